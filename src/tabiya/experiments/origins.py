"""The configuration that made a session, and its files, ready to run again."""

import logging
import os
import re
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from tabiya.books.cache import INDEX_SUFFIX
from tabiya.config.loading.loader import config_from_data, dump_config, with_overrides
from tabiya.config.models.paths import named_files, shipped_file
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.experiments import copies
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.listing import all_series, open_series, series_names
from tabiya.sessions.opening_file import restore_file
from tabiya.sessions.records import Bundle
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import OPENINGS_SOURCE, PLAYER_SOURCE, START
from tabiya.support.errors import InputError, argument
from tabiya.support.files import write_atomically

_LOG = logging.getLogger(__name__)


def session_config(
    session: str | os.PathLike[str], batch: str | None = None, *, files: str | os.PathLike[str] | None = None
) -> Config:
    """What plays the session's games again, with its seed and its present length.

    The copies of its books, openings, code and networks are written to the folder ``files``, if that is given,
    and the configuration then names those. For a tuning it is the starting one, unless ``batch`` names a part.
    """
    with Session.read(session) as store:
        start = None if batch else store.get(START)
        has_games = series_names(store)
        series = [open_series(store, batch)] if start is None else all_series(store) if has_games else []
        with store.interpreting():
            config = config_from_data(start["config"]) if start else _as_extended(series[0])
            config = with_overrides(config, {"ioOptions.persistence.filePath": None})
            # Of a tuning's players, only the starting one has the files that this configuration names.
            bundles = set(start["sources"].values()) if start else None
            kept = [copy for each in series for copy in _copies(each, bundles)]
            own, openings, tables = _start_files(store, start) if start else ({}, {}, {})
            kept += _player_copies(None, config, _singly(own))
            kept += _shared_copies(config, OPENINGS_SOURCE, openings, tables)
            if config.engine or Resources(own).has_code or any(map(_runs_code, series)):
                _LOG.warning("this configuration runs programs or Python code that the session names; read them first")
    if files is not None:
        return _with_files(config, kept, Path(files).absolute())
    if outside := list(dict.fromkeys(str(each.path) for each in kept if each.path != shipped_file(each.path.name))):
        _LOG.warning("it needs %s; %s writes out the session's copies", ", ".join(outside), argument("files"))
    return config


def _as_extended(series: Series) -> Config:
    config = series.config
    if isinstance(series, StoredGeneration):
        return with_overrides(config, {"generation.positions": series.wanted_positions})
    if not isinstance(series, StoredBatch):
        raise InputError(
            f"{series.session.path}: these games are from `tabiya play`, and no configuration repeats them"
        )
    games = series.games_per_pairing
    if games > 1 and any(draws == 0 for _, draws in series.opening_draws()):
        _LOG.warning("this began as one game, which has no random opening: run it, then extend it to %d", games)
        return config
    return config.model_copy(update={"batch": config.batch.model_copy(update={"games": games})})


class _Copy(NamedTuple):
    player: str | None
    key: str
    path: Path
    """Where the file was."""
    suffix: str
    files: Bundle
    """One without a name, or those of a folder."""


def _start_files(store: Session, start: Mapping[str, Any]) -> tuple[copies.Blobs, ...]:
    """A tuning's own copies: its player's files, its openings and its Syzygy tables."""
    digests = *map(start["sources"].get, (PLAYER_SOURCE, OPENINGS_SOURCE)), start.get("tables")
    return tuple(store.files(digest).blobs if digest and store.has_files(digest) else {} for digest in digests)


def _copies(series: Series, bundles: set[str] | None) -> Iterator[_Copy]:
    config = series.config
    yield from _shared_copies(config, copies.openings_key(series), series.opening_files.blobs, series.table_files.blobs)
    for digest in dict.fromkeys(player.files.digest for player in series.players.values()):
        if (bundles is None or digest in bundles) and (blobs := series.session.files(digest).blobs):
            singly = _singly(blobs)
            for player in series.players.values():
                if player.files.digest == digest:
                    yield from _player_copies(player.name, player.config(), singly)


def _shared_copies(config: Config, openings_key: str, openings: copies.Blobs, tables: copies.Blobs) -> Iterator[_Copy]:
    paths = dict(named_files(config))
    if openings:
        suffix, data = restore_file(openings[copies.OPENINGS])
        yield _Copy(None, openings_key, paths[openings_key], suffix, Bundle.of({"": data}))
    if tables:
        for key in (key for key in paths if key.startswith(copies.SYZYGY_KEY)):
            yield _Copy(None, key, paths[key], "", Bundle.of(tables))


def _singly(blobs: copies.Blobs) -> dict[str, Bundle]:
    """Each of a player's files by itself, under the key that names it."""
    return {copies.key_of(name): Bundle.of({"": data}) for name, data in blobs.items()}


def _player_copies(name: str | None, config: Config, singly: Mapping[str, Bundle]) -> Iterator[_Copy]:
    for key, path in named_files(config):
        if key in singly:
            yield _Copy(name, key, path, INDEX_SUFFIX if key.endswith("databaseFilePath") else path.suffix, singly[key])


def _runs_code(series: Series) -> bool:
    players = series.players.values()
    bundles = map(series.session.files, {player.files.digest for player in players})
    return any(player.program for player in players) or any(Resources(each.blobs).has_code for each in bundles)


def _with_files(config: Config, kept: list[_Copy], folder: Path) -> Config:
    written: dict[tuple[Path, Bundle], Path] = {}
    moved: dict[Path, Path] = {}
    own_files: dict[str, dict[str, str]] = {}
    for copy in kept:
        if (copy.path, copy.files) not in written:
            written[copy.path, copy.files] = _write(copy, folder)
        target = written[copy.path, copy.files]
        # One file can have several copies, such as a book that two players cut to different lengths.
        if moved.setdefault(copy.path, target) == target:
            continue
        if copy.player in config.batch.players:
            own_files.setdefault(str(copy.player), {})[copy.key] = str(target)
        else:
            _LOG.warning(
                "the variants have different copies of %s, so they need the file itself",
                copy.path,
            )
            moved[copy.path] = copy.path
    spellings = {old.name if old == shipped_file(old.name) else str(old): str(new) for old, new in moved.items()}
    config = config_from_data(_respelt(dump_config(config), spellings))
    return with_overrides(config, {"batch": {"players": own_files}} if own_files else {})


def _respelt(value: Any, spellings: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _respelt(each, spellings) for key, each in value.items()}
    if isinstance(value, list):
        return [_respelt(each, spellings) for each in value]
    return spellings.get(value, value) if isinstance(value, str) else value


def _plain_name(name: str) -> str:
    """Names come from the session, so none may lead out of the folder."""
    return re.sub(r"[^\w.-]", "_", PureWindowsPath(name).name).lstrip(".")[:100] or "file"


def _write(copy: _Copy, folder: Path) -> Path:
    """Under the first name that is free, or that holds the same already. Nothing is replaced."""
    stem = _plain_name(str(copy.path)).partition(".")[0]
    suffix = copy.suffix and f".{_plain_name(copy.suffix)}"
    try:
        for number in count(1):
            target = folder / f"{stem}{f'-{number}' if number > 1 else ''}{suffix}"
            parts = {target / _plain_name(name) if name else target: data for name, data in copy.files.blobs.items()}
            if not os.path.lexists(target):
                for path, data in parts.items():
                    path.parent.mkdir(parents=True, exist_ok=True)
                    write_atomically(path, data)
                break
            if all(path.is_file() and path.read_bytes() == data for path, data in parts.items()):
                break
    except OSError as error:
        raise InputError(f"{folder}: cannot write the session's files here: {error.strerror}") from None
    return target

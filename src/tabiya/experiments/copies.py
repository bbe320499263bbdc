"""The files of which a session keeps copies, and whether those on disk are still the same."""

import logging
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tabiya.books.book import Book
from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.paths import named_files, shipped_file
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.experiments.design import draw_up
from tabiya.experiments.programs import changed_program_files
from tabiya.play import openings
from tabiya.play.syzygy import gather_tables
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.migrations.openings import as_stored
from tabiya.sessions.opening_file import same_openings
from tabiya.sessions.series import Series
from tabiya.support.errors import InputError, argument, command

OPENINGS = "openings"
SYZYGY_KEY = "batch.adjudication.syzygy"
_LOG = logging.getLogger(__name__)

Blobs = Mapping[str, bytes]


def key_of(blob: str) -> str:
    """The key that names the file of which a player's blob is the copy."""
    kind, _, name = blob.partition("/")
    if blob == "book/taught":
        return "ioOptions.learning.filePath"
    return {
        "book": f"ioOptions.pgnOptions.{name}.databaseFilePath",
        "criterion": f"evaluationOptions.customCriteria.{name}.filePath",
        "rule": f"searchOptions.customRules.{name}.filePath",
        "network": "evaluationOptions.network.filePath",
    }.get(kind, blob)


def openings_key(series: Series) -> str:
    """The key that names its file of openings."""
    return "batch.openings.file" if isinstance(series, StoredBatch) else "generation.openings.file"


def refuse_changed_files(series: Series, config: Config) -> None:
    """``config`` is the one that the series began with, but for where its files are."""
    if changed := changed_files(series, config):
        path = series.session.path
        raise InputError(
            f"{path}: {', '.join(changed)} {'has' if len(changed) == 1 else 'have'} changed since this session began.\n"
            f"To go on with the session's own copies, use {command('resume', path)}.\n"
            f"To start afresh, use {argument('session')} to name another file, "
            f"or {argument('fresh', switch=True)} to replace this one."
        )


def refuse_old_results(series: Series) -> None:
    """Those of a finished series would be taken for the new program's."""
    if changed := changed_program_files(series):
        path = series.session.path
        raise InputError(
            f"{path}: {', '.join(changed)} has changed since it played these games, which {command('status', path)} "
            f"shows.\nTo play the new program, use {argument('session')} to name another file, "
            f"or {argument('fresh', switch=True)} to replace this one."
        )


def changed_files(series: Series, config: Config) -> list[str]:
    """A file that cannot be read has not changed into anything, and gets a warning. Shipped files do not change."""
    changed = []
    for stored, read, path_of in _comparisons(series, config):
        try:
            now = read()
        except InputError as error:
            _LOG.warning("%s; the session has its own copy", error)
            continue
        for name in {**stored, **now}:
            old, new, path = stored.get(name, b""), now.get(name, b""), path_of(name)
            if old != new and path != shipped_file(path.name) and not (name == OPENINGS and same_openings(old, new)):
                changed.append(str(path))
    return list(dict.fromkeys(changed))


def differing_paths(config: Config, old: Blobs, new: Blobs) -> list[str]:
    """The files whose copies differ between two of a player's bundles."""
    return sorted({str(_path_of(config, name)) for name in {**old, **new} if old.get(name) != new.get(name)})


class _Comparison(NamedTuple):
    stored: Blobs
    read: Callable[[], Blobs]
    path_of: Callable[[str], Path]


def _comparisons(series: Series, config: Config) -> Iterator[_Comparison]:
    is_batch, paths = isinstance(series, StoredBatch), dict(named_files(config))
    key, stored = openings_key(series), series.opening_files.blobs
    if stored:
        starts = None if is_batch else config.generation.openings
        copied = partial(as_stored, series.session, config)
        yield _Comparison(stored, lambda: copied(openings.gather(config, starts)).blobs, lambda _: paths[key])
    if tables := series.table_files.blobs:
        folders = tuple(path for named, path in paths.items() if named.startswith(SYZYGY_KEY))
        yield _Comparison(tables, lambda: gather_tables(folders, series.game).blobs, partial(_table_path, folders))
    configs = draw_up(config).players if is_batch else {}
    if isinstance(series, StoredBatch):  # A variant is known by its values, since its name may be spelt otherwise.
        renamed = (each for each in series.pairings() if each.first not in configs)
        configs |= {each.first: with_overrides(config, {**each.varied, **each.conditions}) for each in renamed}
    # A sweep's players mostly share their files. A player that meets itself may have been renamed.
    owners = {}
    for name, player in series.players.items():
        if player.program is None:
            owner = configs.get(name, config)
            named = tuple(named_files((owner.io_options, owner.evaluation_options, owner.search_options)))
            owners[player.files.digest, named] = owner
    for (digest, _), owner in owners.items():
        blobs, path_of = series.session.files(digest).blobs, partial(_path_of, owner)
        books = {name: data for name, data in blobs.items() if name.startswith("book/")}
        yield _Comparison(books, partial(_read_books, owner), path_of)
        yield _Comparison({name: blobs[name] for name in blobs.keys() - books}, partial(_read_rest, owner), path_of)


def _table_path(folders: tuple[Path, ...], name: str) -> Path:
    return next((folder / name for folder in folders if (folder / name).exists()), folders[0] / name)


def _path_of(config: Config, blob: str) -> Path:
    return dict(named_files(config)).get(key_of(blob), Path(blob))


def _read_books(config: Config) -> Blobs:
    return Book.from_config(config).to_blobs()


def _read_rest(config: Config) -> Blobs:
    return Resources.gather_criteria(config).blobs

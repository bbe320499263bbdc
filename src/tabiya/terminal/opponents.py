"""The engine that a game is against, as its session keeps it."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from tabiya.config.loading.loader import config_from_data, dump_config, load_config, with_overrides
from tabiya.config.loading.sources import preset_names
from tabiya.config.models.paths import named_files
from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS
from tabiya.experiments.consent import Consent, ask_for_consent, what_would_run
from tabiya.players.identity import checksum
from tabiya.players.searchers import Searcher
from tabiya.sessions.played_game import (
    KIND,
    PlayedGame,
    stored_opponents,
    stored_records,
    stored_state,
)
from tabiya.sessions.store import SUFFIX, Session, is_session
from tabiya.support.command_lines import join_command
from tabiya.support.errors import InputError
from tabiya.support.sharing import shareable

_CONDITIONS = (*LIMITS, "level", "usePondering")
"""Keys of ``searchOptions`` that may change during a game against one opponent."""


def engine_name(config: Config) -> str:
    return config.name or config.program_name or "Tabiya"


class Opponent(NamedTuple):
    config: dict[str, Any]
    checksums: list[str]
    """Of its network and code, or of its program."""

    @classmethod
    def of(cls, config: Config, engine: Searcher) -> Self:
        if engine.identity:
            return cls(dump_config(config), engine.identity.checksums)
        paths = named_files((config.evaluation_options, config.search_options))
        return cls(dump_config(config), [checksum(str(path)) for _, path in paths if os.path.isfile(path)])

    @property
    def key(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()[:16]

    def plays_as(self, other: "Opponent") -> bool:
        return self.key == other.key or (self.checksums == other.checksums and self._play() == other._play())

    def _play(self) -> object:
        """Its files count by their contents, wherever they are now."""
        data = dump_config(config_from_data(self.config))  # This gives it the keys of later releases.
        search = {key: value for key, value in data["searchOptions"].items() if key not in _CONDITIONS}
        program = data["engine"] and [data["engine"][key] for key in ("options", "startLines")]
        return data["name"], program, shareable([data["evaluationOptions"], search])


def has_unfinished_game(path: Path) -> bool:
    """Whether this is a session of `play` that was left in the middle of a game."""
    if not is_session(path):
        return False
    with suppress(InputError), Session.read(path) as session:
        if session.kind == KIND and (state := stored_state(session)):
            current = stored_records(session)[state.current - 1 : state.current]
            return any(each.moves and not each.ending for each in current)
    return False


def own_opponent(path: Path, number: int | None, trust: Consent) -> Config | None:
    """That of the game which a session of `play` would take up. None where any opponent will do."""
    with Session.read(path) as session:
        if session.kind != KIND:
            return None
        records, state = stored_records(session), stored_state(session)
        number = number or (state.current if state else 0)
        if not 0 < number <= len(records):
            return None
        record = records[number - 1]
        data, _ = stored_opponents(session).get(record.opponent, (None, None))
        config = data and session.config_from(data)
    if not config:
        return _guess(path, number, record)
    ask_for_consent(path, what_would_run(config), trust)
    return with_overrides(config, {"ioOptions.uiOptions.verbosity": "Normal"})


def _guess(path: Path, number: int, record: PlayedGame) -> Config | None:
    """Where the session has only the name. A session is by default called after its configuration."""
    if not (name := record.opponent_name):
        return None
    beside = (path.with_name(path.name.removesuffix(SUFFIX) + suffix) for suffix in (".yaml", ".yml"))
    for source in (*filter(os.path.isfile, beside), *([name] if name in preset_names() else ())):
        with suppress(InputError):
            config = load_config(source, {"variant": record.game} if "960" in record.game else None)
            if engine_name(config) == name and not what_would_run(config):
                return config
    if record.ending:
        return None
    raise InputError(
        f"{path}: game {number} is against {name}, whose configuration this session does not hold; name it, as in "
        f"`tabiya play CONFIG --session {join_command([str(path)])}`"
    )

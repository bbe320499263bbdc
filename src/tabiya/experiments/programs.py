"""Who played a series of games: which outside programs, and which build of Tabiya with which tables."""

import json
import logging
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple, Self

from tabiya.config.models.search import LIMITS
from tabiya.formats.json_data import json_of
from tabiya.players.identity import Identity, TableSet, checksum
from tabiya.sessions.records import Player
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session

_PREFIX = "programs/"
_LOG = logging.getLogger(__name__)


class Version(NamedTuple):
    """Of an outside program."""

    identity: Identity
    games_before: int
    """In the order in which games finished."""


class Build(NamedTuple):
    """Tabiya itself, as a player and as the referee."""

    release: str
    signature: str
    tables: dict[str, TableSet] | None
    """By who uses them. None where the session has no record of them."""
    games_before: int = 0
    changes: tuple[str, ...] = ()
    """Why its games are another player's than those before. Empty if it plays those games again."""

    @property
    def table_digests(self) -> dict[str, str]:
        return {user: tables.digest for user, tables in (self.tables or {}).items()}

    def __str__(self) -> str:
        return f"Tabiya {self.release}, engine {self.signature or 'unknown'}"


@dataclass(frozen=True)
class Programs:
    versions: dict[str, list[Version]] = field(default_factory=dict)
    """By player, the oldest first. There are several where the user accepted a change."""
    twins: list[list[str]] = field(default_factory=list)
    """Groups of players that are the same in all but name."""
    builds: list[Build] = field(default_factory=list)
    """The oldest first."""

    @classmethod
    def of(cls, series: Series) -> Self:
        return cls.read(series.session, series.name).begun_by(series.session.release, series.engine_signature)

    @classmethod
    def read(cls, session: Session, series: str) -> Self:
        programs: Self = session.get(_PREFIX + series, cls(), cls)
        return programs

    def begun_by(self, release: str, signature: str) -> Self:
        """For a series that has no record of its builds."""
        return self if self.builds else replace(self, builds=[Build(release, signature, None)])

    def store(self, session: Session, series: str) -> None:
        versions = {name: [(asdict(each), games) for each, games in all_] for name, all_ in self.versions.items()}
        session.put(_PREFIX + series, {"versions": versions, "twins": self.twins, "builds": self.builds})

    def renamed(self, former_names: Mapping[str, str]) -> Self:
        """``former_names`` has each player's old name under its new one."""

        def rename(by_player: Mapping[str, Any]) -> dict[str, Any]:
            kept = {name: each for name, each in by_player.items() if name not in former}
            return kept | {new: by_player[old] for new, old in former_names.items() if old in by_player}

        former = set(former_names.values())
        builds = [each._replace(tables=each.tables and rename(each.tables)) for each in self.builds]
        return replace(self, versions=rename(self.versions), builds=builds)

    def shareable(self) -> Self:
        """Without the programs' folders and arguments."""
        versions = {
            name: [Version(identity.shareable(), games) for identity, games in all_]
            for name, all_ in self.versions.items()
        }
        return replace(self, versions=versions)

    @property
    def lines(self) -> list[str]:
        """Fit for sharing."""
        return self.shareable().lines_with_paths

    @property
    def lines_with_paths(self) -> list[str]:
        return [
            f"{name}: {'; then '.join(str(each.identity) for each in all_)}" for name, all_ in self.versions.items()
        ]

    @property
    def warnings(self) -> list[str]:
        return [*map(twins_text, self.twins), *self.mixing_warnings]

    @property
    def mixing_warnings(self) -> list[str]:
        changes = [
            f"the program of {name} changed after {version.games_before:,} games, so the results mix its versions"
            for name, versions in self.versions.items()
            for version in versions[1:]
        ]
        changes += [
            f"the results mix two players, since after {build.games_before:,} games {change}"
            for build in self.builds
            for change in build.changes
        ]
        return changes

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        programs = [
            {"player": name} | json_of(identity) | {"gamesBefore": games}
            for name, versions in (self if paths else self.shareable()).versions.items()
            for identity, games in versions
        ]
        builds = [
            json_of(each, "release", engine_signature=each.signature, tables=each.table_digests)
            | json_of(each, "games_before", "changes")
            for each in self.builds
        ]
        return {"programs": programs, "builds": builds}


def find_twins(players: Mapping[str, Player], identities: Mapping[str, Identity]) -> list[list[str]]:
    alike: dict[str, list[str]] = {}
    for name, identity in identities.items():
        alike.setdefault(identity.settings_key + program_settings(players[name]), []).append(name)
    return [names for names in alike.values() if len(names) > 1]


def warn_of_changed_files(series: Series) -> None:
    """For a finished series, whose results could be taken for those of a new build. Nothing is started."""
    for path in changed_program_files(series):
        _LOG.warning("%s has changed since it played: these results are those of the old program", path)


def changed_program_files(series: Series) -> list[str]:
    latest = (versions[-1].identity for versions in Programs.of(series).versions.values())
    files = {path: digest for each in latest for path, digest in ({each.path: each.sha256} | each.files).items()}
    return [path for path, digest in files.items() if os.path.isfile(path) and checksum(path) != digest]


def program_settings(player: Player) -> str:
    """What sets an outside program's play besides its own identity."""
    search, program = json.loads(player.settings)["searchOptions"], json.loads(player.program or "")
    return json.dumps([*map(search.get, LIMITS), *map(program.get, ("protocol", "ponder", "restart", "startLines"))])


def twins_text(names: list[str]) -> str:
    return f"{' and '.join(names)} are the same program, with the same options and limits"

"""A series: the numbered games of a batch, of a generation or of a person."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from tabiya.config.models.root import GAMES, Config
from tabiya.config.models.rules import Variant
from tabiya.games import DEFAULT_GAME, Game, get_game
from tabiya.sessions.migrations.openings import as_drawn
from tabiya.sessions.records import Bundle, GameKey, GameRecord, Player
from tabiya.sessions.store import Session

WINNERS = {0: False, 1: None, 2: True}
"""By White's half points."""


class StoredGame(NamedTuple):
    key: GameKey
    white: str
    black: str
    record: GameRecord


class Series(ABC):
    session: Session
    name: str
    config_data: dict[str, Any]

    @property
    @abstractmethod
    def players(self) -> Mapping[str, Player]:
        """Their bundles are empty; `with_files` fills them."""

    @abstractmethod
    def finished_games(self) -> int: ...

    @abstractmethod
    def games(self) -> Iterator[StoredGame]: ...

    def numbered(self) -> Iterator[tuple[int, StoredGame]]:
        """With the numbers, from 1, by which every command knows them."""
        return enumerate(self.games(), 1)

    @property
    def engine_signature(self) -> str:
        """Of the engine that last played in it."""
        return ""

    @property
    def opening_files(self) -> Bundle:
        """The copy of its file of openings, if it has one."""
        return Bundle.of({})

    @property
    def table_files(self) -> Bundle:
        """The copies of the referee's Syzygy tables, if it has them."""
        return Bundle.of({})

    @property
    def title(self) -> str:
        return str(self.config_data.get("name") or self.session.path.stem)

    @cached_property
    def config(self) -> Config:
        return self.session.config_from(self.config_data)

    @cached_property
    def game(self) -> Game:
        if (name := self.config_data.get("game")) not in GAMES:
            raise self.session.damaged(f"there is no game called {name!r}")
        if (variant := self.config_data.get("variant", Variant.STANDARD)) not in list(Variant):
            raise self.session.damaged(f"there is no variant called {variant!r}")
        if variant != Variant.STANDARD and name != DEFAULT_GAME:
            raise self.session.damaged(f"{name} has no variant {variant}")
        return get_game(name, Variant(variant))

    def openings_to_draw(self) -> Bundle:
        return self.session.decode(as_drawn, self.session, self.config, self.opening_files)

    def settings_of(self, player: Player) -> Config:
        return self.session.decode(player.config)

    def with_files(self, players: Iterable[Player]) -> dict[str, Player]:
        """Ready to play. Files that several share are read once."""
        files_of = cache(self.session.files)
        return {each.name: replace(each, files=files_of(each.files.digest)) for each in players}

"""Games as self-contained jobs, and what a worker says while it plays one."""

import json
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.batch import Adjudication
from tabiya.config.models.generation import GenerationOptions
from tabiya.config.models.root import Config
from tabiya.config.models.rules import DrawRules, Variant
from tabiya.engine.resources import Resources
from tabiya.formats.training.games import ScoredGames
from tabiya.sessions.generation import GeneratedGame
from tabiya.sessions.records import Bundle, GameRecord, Opening, PlayedMove, Player

NO_FILES = Bundle.of({})
_NOT_A_PLAYERS_KEYS = ("name", "engine", "batch", "generation", "tuning", "play", "randomSeed")


def make_player(name: str, config: Config, files: Bundle | None = None) -> Player:
    """``files`` are read from disk unless given: pass another player's when they have the same books and code."""
    settings = {key: value for key, value in dump_config(config).items() if key not in _NOT_A_PLAYERS_KEYS}
    if config.engine is not None:
        return Player(name, json.dumps(settings), NO_FILES, config.engine.model_dump_json())
    return Player(name, json.dumps(settings), files or Bundle.of(Resources.gather(config).blobs))


@dataclass(frozen=True)
class Rules:
    """What the referee applies."""

    game: str
    draw_rules: DrawRules
    maximum_plies: int | None
    adjudication: Adjudication
    tables: Bundle = NO_FILES
    """Syzygy tables that are small enough to travel. Without them, each worker reads the configured folder."""
    affinity: bool | tuple[int, ...] = False
    variant: Variant = Variant.STANDARD

    @classmethod
    def of(cls, config: Config, tables: Bundle = NO_FILES) -> Self:
        endings = config.draw_rules, config.maximum_plies, config.batch.adjudication
        return cls(config.game, *endings, tables, config.batch.affinity, config.variant)


@dataclass(frozen=True)
class Job:
    key: Hashable
    """Names the job in the events about it."""
    white: Player
    black: Player
    opening: Opening
    seed: int | str
    """Seeds the game's own generator, which chooses book moves."""
    rules: Rules
    moves: tuple[PlayedMove, ...] = ()
    """Those played before an interruption."""

    @property
    def bundles(self) -> tuple[Bundle, ...]:
        return self.white.files, self.black.files, self.rules.tables

    def with_players(self, exchange: Callable[[Player], Player]) -> Self:
        return replace(self, white=exchange(self.white), black=exchange(self.black))

    def with_bundles(self, exchange: Callable[[Bundle], Bundle]) -> Self:
        """Bundles can be large, so pools send each once, and jobs travel with only their digests."""
        return replace(
            self,
            white=replace(self.white, files=exchange(self.white.files)),
            black=replace(self.black, files=exchange(self.black.files)),
            rules=replace(self.rules, tables=exchange(self.rules.tables)),
        )


@dataclass(frozen=True)
class GenerationJob:
    """Some training games, numbered from ``first``."""

    key: Hashable
    player: Player
    rules: Rules
    options: GenerationOptions
    seed: int
    first: int
    openings: tuple[Opening, ...]
    old_games: ScoredGames | None = None
    """Games to score again, in place of new ones."""

    @property
    def bundles(self) -> tuple[Bundle, ...]:
        return (self.player.files,)

    def with_players(self, exchange: Callable[[Player], Player]) -> Self:
        return replace(self, player=exchange(self.player))

    def with_bundles(self, exchange: Callable[[Bundle], Bundle]) -> Self:
        return replace(self, player=replace(self.player, files=exchange(self.player.files)))


@dataclass(frozen=True)
class FailedGame(GameRecord):
    """One that an outside program forfeited."""

    log: str = ""
    """The last that the programs heard and said."""


AnyJob = Job | GenerationJob
Result = GameRecord | list[GeneratedGame]


def without_files(job: AnyJob) -> AnyJob:
    return job.with_bundles(lambda bundle: Bundle(bundle.digest))


class Moved(NamedTuple):
    key: Hashable
    ply: int
    """How many moves after the opening come before these."""
    moves: tuple[PlayedMove, ...]


class Finished(NamedTuple):
    key: Hashable
    record: Result


class Notice(NamedTuple):
    """Something that the user should be told."""

    text: str


Event = Moved | Finished | Notice

"""What the solver found."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from tabiya.formats.json_data import json_of
from tabiya.games import Board, Game, Move
from tabiya.problems.stipulation import Stipulation


class Status(StrEnum):
    SOLVED = "solved"
    NO_SOLUTION = "no solution"
    UNKNOWN = "unknown"
    """Stopped, or out of time. What was found until then is sound, but there may be more."""


@dataclass(frozen=True)
class Variation:
    """Defences that are all met in the same way. There is no continuation where they give the selfmate."""

    defences: tuple[Move, ...]
    continuation: "Attack | None"


@dataclass(frozen=True)
class Attack:
    """A winning move of the attacker, and the play after it."""

    move: Move
    duals: tuple[Move, ...] = ()
    """Other moves that win as quickly."""
    threat: "Attack | None" = None
    is_zugzwang: bool = False
    variations: tuple[Variation, ...] = ()
    """The longest first. Defences that let a threat through are left out."""

    def to_json(self) -> dict[str, Any]:
        return json_of(self, "move", "duals", "threat", zugzwang=self.is_zugzwang, variations=self.variations)


@dataclass
class Answer:
    game: Game = field(repr=False)
    board: Board
    stipulation: Stipulation
    status: Status = Status.UNKNOWN
    is_complete: bool = False
    """Whether ``keys`` is proved to hold every key."""
    keys: list[Move] = field(default_factory=list)
    """The first moves that solve, the quickest first."""
    lengths: dict[Move, int] = field(default_factory=dict)
    """The fewest moves in which each key solves."""
    solutions: list[tuple[Move, ...]] = field(default_factory=list)
    """A helpmate's lines; otherwise each key's line against the longest defence."""
    solution_count: int = 0
    """The number of keys, or of a helpmate's lines, including those that were not listed."""
    play: list[Attack] = field(default_factory=list)
    """Each key's threat and variations. A helpmate has none."""
    shorter: Stipulation | None = None
    """The shortest stipulation that has a solution, if that is shorter than the one asked."""
    nodes: int = 0
    seconds: float = 0.0

    def to_json(self) -> dict[str, Any]:
        problem = {"fen": self.board.fen(), "stipulation": str(self.stipulation), "complete": self.is_complete}
        found = json_of(self, "status", "keys", "solutions", "solution_count", "play", "nodes", "seconds")
        return problem | found | {"shorter": self.shorter and str(self.shorter)}

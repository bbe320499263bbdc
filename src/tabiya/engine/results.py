"""What the engine answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from tabiya.games import Move, Outcome
from tabiya.support.notebook import Bar, html_table

if TYPE_CHECKING:
    from tabiya.books.book import BookMove

MATE_CENTIPAWNS = 32000
RULED_WIN_CENTIPAWNS = 31000
"""A win by a rule other than mate, as against perpetual check, or a win in the tablebases. Every mate scores more."""


@dataclass(frozen=True)
class Line:
    """A sequence of moves and its score for the side to move."""

    pv: tuple[Move, ...]
    centipawns: float
    """For a mate, 32,000 less its distance in plies, signed."""
    mate: int | None
    """Moves to mate, negative when being mated."""

    @property
    def whole_centipawns(self) -> int:
        """For interfaces, which take a large score for a mate: an evaluation stays below the mates, in any unit."""
        most = RULED_WIN_CENTIPAWNS if self.mate is None else MATE_CENTIPAWNS
        return round(max(-most, min(self.centipawns, most)))


@dataclass(frozen=True)
class SearchResult:
    """A move, found by a search or in a book. A book move has no lines, depth or nodes."""

    move: Move | None
    """None only when there is no legal move."""
    lines: tuple[Line, ...] = ()
    """The best first; more than one with ``Limits.multipv``."""
    depth: int = 0
    selective_depth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    source: str = "search"
    """"search", or how the book matched."""
    names: tuple[str, ...] = field(default=())
    """The openings that a book move belongs to."""
    tablebase_hits: int = 0

    @classmethod
    def from_book(cls, entry: "BookMove") -> Self:
        return cls(entry.move, source=str(entry.match), names=tuple(entry.names))

    @property
    def pv(self) -> tuple[Move, ...]:
        return self.lines[0].pv if self.lines else () if self.move is None else (self.move,)

    @property
    def centipawns(self) -> float | None:
        return self.lines[0].centipawns if self.lines else None

    @property
    def mate(self) -> int | None:
        return self.lines[0].mate if self.lines else None


@dataclass(frozen=True)
class CriterionShare:
    value: float
    """In BishBosh's own measure for its eight criteria, and in centipawns for the others."""
    weight: float
    fitness: float
    """What it adds to the position's fitness."""
    centipawns: float


@dataclass(frozen=True)
class Evaluation:
    """The static verdict on a position, for the side to move. Criteria are not consulted once the game is over."""

    fitness: float
    centipawns: float
    criteria: Mapping[str, CriterionShare]
    outcome: Outcome | None
    scaling: float = 1.0

    def _repr_html_(self) -> str:
        rows = [
            (name, f"{each.value:.4g}", f"{each.weight:g}", f"{each.centipawns:+z.1f}", Bar.from_zero(each.centipawns))
            for name, each in self.criteria.items()
        ]
        caption = f"{self.centipawns:+z.1f} centipawns for the side to move; fitness {self.fitness:+z.4f}"
        notes = [f"The game is over: {self.outcome.result}, by {self.outcome.reason}."] if self.outcome else []
        return html_table(caption, ("Criterion", "Value", "Weight", "Centipawns", ""), rows, notes)

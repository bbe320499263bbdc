"""What a move cost, and what a player's moves add up to. For chess, the two curves are Lichess's."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean
from typing import NamedTuple, Self

from tabiya.engine.results import Line
from tabiya.engine.wdl import MODELS, material_share
from tabiya.games import DEFAULT_GAME, Board, Game, Move

_LOG_ODDS_PER_CENTIPAWN = 0.00368208
_ACCURACY_SCALE, _ACCURACY_DECAY, _ACCURACY_SHIFT = 103.1668, 4.354, 3.1668


class Mark(NamedTuple):
    name: str
    plural: str
    least_loss: float
    symbol: str
    glyph: str


MARKS = (
    Mark("inaccuracy", "inaccuracies", 0.05, "?!", "$6"),
    Mark("mistake", "mistakes", 0.10, "?", "$2"),
    Mark("blunder", "blunders", 0.15, "??", "$4"),
)


Curve = Callable[[float], float]
"""From centipawns to the points expected, from 0 to 1."""


def lichess_curve(centipawns: float) -> float:
    """The logistic curve, in a form that no score overflows."""
    return (1 + math.tanh(_LOG_ODDS_PER_CENTIPAWN * centipawns / 2)) / 2


def curve_at(game: Game, board: Board) -> Curve:
    """Lichess has a curve only for chess, so other games use the model that was fitted to Tabiya's own."""
    if game.name == DEFAULT_GAME:
        return lichess_curve
    return partial(MODELS[game.name].expected_result, share=material_share(game, board))


def expected_result(line: Line, curve: Curve = lichess_curve) -> float:
    """The mover's points."""
    return curve(line.centipawns) if line.mate is None else float(line.mate > 0)


def rank(line: Line) -> tuple[int, float]:
    """Orders lines for the mover, also where an outside program gives its mates no centipawns to match."""
    if line.mate is None:
        return 0, line.centipawns
    return (1 if line.mate > 0 else -1), -line.mate


def preceded_by(move: Move, reply: Line) -> Line:
    """The line a ply earlier, and for the other side."""
    if reply.mate is None:
        return Line((move, *reply.pv), -reply.centipawns, None)
    if reply.mate > 0:
        return Line((move, *reply.pv), 1 - reply.centipawns, -reply.mate)
    return Line((move, *reply.pv), -1 - reply.centipawns, 1 - reply.mate)


@dataclass(frozen=True, slots=True)
class Verdict:
    """Both lines start in the position before the move, and their scores are the mover's."""

    played: Line
    best: Line
    is_forced: bool = False
    criteria: Mapping[str, float] = field(default_factory=dict)
    """For a marked move: the centipawns that the mover has at the end of ``played``, less those after ``best``."""
    curve: Curve = field(default=lichess_curve, compare=False, repr=False)

    @property
    def loss(self) -> float:
        return max(0.0, expected_result(self.best, self.curve) - expected_result(self.played, self.curve))

    @property
    def mark(self) -> Mark | None:
        return next((mark for mark in reversed(MARKS) if self.loss >= mark.least_loss), None)

    @property
    def accuracy(self) -> float:
        return max(0.0, _ACCURACY_SCALE * math.exp(-_ACCURACY_DECAY * self.loss) - _ACCURACY_SHIFT)


@dataclass(frozen=True)
class PlayerTotals:
    """Over the moves in which there was a choice. ``accuracy`` is a percentage, or None if there were none."""

    name: str
    moves: int
    accuracy: float | None
    inaccuracies: int
    mistakes: int
    blunders: int

    @classmethod
    def of(cls, name: str, verdicts: Iterable[Verdict]) -> Self:
        chosen = [verdict for verdict in verdicts if not verdict.is_forced]
        marks = [verdict.mark for verdict in chosen]
        accuracy = fmean(verdict.accuracy for verdict in chosen) if chosen else None
        return cls(name, len(chosen), accuracy, *map(marks.count, MARKS))

    def plus(self, other: "PlayerTotals | None") -> "PlayerTotals":
        """The same player's, over the moves of both."""
        if other is None or not other.moves:
            return self
        moves = self.moves + other.moves
        accuracy = sum(each.moves * (each.accuracy or 0) for each in (self, other)) / moves
        return PlayerTotals(self.name, moves, accuracy, *(self.counts[mark] + other.counts[mark] for mark in MARKS))

    @property
    def counts(self) -> dict[Mark, int]:
        return dict(zip(MARKS, (self.inaccuracies, self.mistakes, self.blunders), strict=True))

    @property
    def accuracy_text(self) -> str:
        return "-" if self.accuracy is None else f"{self.accuracy:.1f}%"

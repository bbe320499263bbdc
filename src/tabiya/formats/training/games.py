"""Games with a score at each ply, as arrays: the form in which all training data travels."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

NO_SCORE = -(2**15)
LARGEST_SCORE = 32000
"""Centipawns. A mate is this less its distance in plies."""
MATE_SCORES = 30000
"""Scores from here on are mates, or wins by the rules on repetition."""
NO_MOVE = 0
"""Stands for the unknown move of a position that came without its game."""
LONE_POSITIONS_IN_A_GAME = 100
"""Positions that came without their games are held out in runs of this many, since neighbours may share a game."""


class ScoredGame(NamedTuple):
    fen: str
    half_points: float
    """White's, or Red's. It is whole, unless a lone position's label was a fraction."""
    moves: Sequence[int] | NDArray[np.uint16]
    """As ``Game.encode_move`` gives them."""
    scores: Sequence[int] | NDArray[np.int16]
    """White's centipawns before each move, or `NO_SCORE`."""
    is_random: Sequence[bool] | NDArray[np.bool_]
    """Whether chance chose each move, so that what follows says nothing of the position before it."""
    place: str = ""
    """Where it came from, for messages."""


@dataclass(frozen=True)
class ScoredGames:
    """Some games end to end. The last three arrays have an entry for each ply, and the rest for each game."""

    fens: Sequence[str]
    places: Sequence[str]
    half_points: NDArray[Any]
    lengths: NDArray[np.int32]
    moves: NDArray[np.uint16]
    scores: NDArray[np.int16]
    is_random: NDArray[np.bool_]

    @classmethod
    def of(cls, games: Sequence[ScoredGame]) -> Self:
        return cls(
            [game.fen for game in games],
            [game.place for game in games],
            np.array([game.half_points for game in games]),
            np.array([len(game.moves) for game in games], np.int32),
            np.concatenate([np.asarray(game.moves, np.uint16) for game in games]),
            np.concatenate([np.asarray(game.scores, np.int16) for game in games]),
            np.concatenate([np.asarray(game.is_random, np.bool_) for game in games]),
        )

    def spans(self) -> Iterator[slice]:
        """Each game's plies."""
        ends = np.cumsum(self.lengths).tolist()
        return map(slice, [0, *ends], ends)

    def __iter__(self) -> Iterator[ScoredGame]:
        for fen, points, span, place in zip(
            self.fens, self.half_points.tolist(), self.spans(), self.places, strict=True
        ):
            yield ScoredGame(fen, points, self.moves[span], self.scores[span], self.is_random[span], place)

    @property
    def half_points_by_ply(self) -> NDArray[Any]:
        return np.repeat(self.half_points, self.lengths)


class Boards(NamedTuple):
    """The position before each move of some `ScoredGames`."""

    cells: NDArray[np.int8]
    """A row of squares for each: 0, or the type of man counted from 1, plus 8 for Black."""
    black_to_move: NDArray[np.bool_]
    is_quiet: NDArray[np.bool_]
    """No check, no capture that wins material, and the move played is no capture."""
    evaluations: NDArray[np.float32]
    """The static centipawns of quiet positions, for the side to move, where they were asked for."""


def grouped(games: Iterable[ScoredGame], least_plies: int = 20_000) -> Iterator[ScoredGames]:
    """Groups that are large enough for NumPy to pay, and small enough to stream."""
    group, plies = list[ScoredGame](), 0
    for game in games:
        group.append(game)
        plies += len(game.moves)
        if plies >= least_plies:
            yield ScoredGames.of(group)
            group, plies = [], 0
    if group:
        yield ScoredGames.of(group)


def whole_score(centipawns: float) -> int:
    return max(-LARGEST_SCORE, min(LARGEST_SCORE, round(centipawns)))

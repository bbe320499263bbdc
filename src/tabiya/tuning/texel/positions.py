"""Training positions as sparse counts of the evaluation's terms, all as White, or Red, sees them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Sparse = Any
"""A SciPy array in compressed rows."""
_BLOCK_POSITIONS = 30_000


@dataclass(frozen=True)
class Positions:
    """The counts stay in the blocks in which they were read, since joining them would double the peak memory."""

    blocks: tuple[Sparse, ...]
    middle: Floats
    """What multiplies each position's middle-game sum: its phase times its scaling."""
    end: Floats
    result: Floats
    search_score: Floats
    """Centipawns, or NaN where no search's score is known."""
    game: NDArray[np.int64]
    """Numbered from zero, in order and without gaps."""

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        offsets = np.cumsum([0, *(part.games for part in parts)])
        return cls(
            tuple(block for part in parts for block in part.blocks),
            np.concatenate([part.middle for part in parts]),
            np.concatenate([part.end for part in parts]),
            np.concatenate([part.result for part in parts]),
            np.concatenate([part.search_score for part in parts]),
            np.concatenate([part.game + offset for part, offset in zip(parts, offsets, strict=False)]),
        )

    def __len__(self) -> int:
        return len(self.result)

    @property
    def games(self) -> int:
        return int(self.game[-1]) + 1 if len(self) else 0

    def spans(self) -> Iterator[tuple[Sparse, slice]]:
        """Each block with the positions that it holds."""
        start = 0
        for block in self.blocks:
            yield block, slice(start, start + block.shape[0])
            start += block.shape[0]

    def scores(self, middle: Floats, end: Floats) -> Floats:
        """Each position's centipawns, given each term's centipawns in the two phases."""
        middle, end = middle.astype(np.float32), end.astype(np.float32)
        scores = np.empty(len(self))
        for block, span in self.spans():
            scores[span] = self.middle[span] * (block @ middle) + self.end[span] * (block @ end)
        return scores

    def term_sums(self, factors: Floats) -> tuple[Floats, Floats]:
        """The transpose of ``scores``: each term's counts in each phase, summed over positions with these factors."""
        middle, end = (self.middle * factors).astype(np.float32), (self.end * factors).astype(np.float32)
        sums = np.zeros((2, self.blocks[0].shape[1]))
        for block, span in self.spans():
            sums += block.T @ middle[span], block.T @ end[span]
        return sums[0], sums[1]

    def rarities(self) -> Floats:
        """High for a position with rare terms: the sum, over its terms, of 1 / the positions that have the term."""
        holders = sum(np.bincount(block.indices, minlength=block.shape[1]) for block in self.blocks)
        shares = (1 / np.maximum(holders, 1)).astype(np.float32)
        return np.concatenate([abs(block.sign()) @ shares for block in self.blocks]).astype(float)

    def rows(self, chosen: Mask) -> Sparse:
        return sparse.vstack([block[np.flatnonzero(chosen[span])] for block, span in self.spans()], format="csr")


class PositionsBuilder:
    def __init__(self) -> None:
        self._blocks: list[Sparse] = []
        self._pending: list[Sparse] = []
        self._pending_positions = 0
        self._columns: list[Floats] = [np.zeros((4, 0), dtype=np.float32)]
        self._games = [np.zeros(0, dtype=np.int64)]
        self._game_count = 0

    def add(
        self, counts: NDArray[np.int16], middle: Floats, end: Floats, result: Floats, score: Floats, game: Floats
    ) -> None:
        """Positions of whole games, which ``game`` tells apart."""
        if not len(counts):
            return
        self._pending.append(_compress(counts))
        self._pending_positions += len(counts)
        self._columns.append(np.array([middle, end, result, score], dtype=np.float32))
        self._games.append(self._game_count + np.cumsum(np.diff(game, prepend=game[0]) != 0))
        self._game_count = int(self._games[-1][-1]) + 1
        if self._pending_positions >= _BLOCK_POSITIONS:
            self._close_block()

    def _close_block(self) -> None:
        if self._pending:
            self._blocks.append(sparse.vstack(self._pending, format="csr"))
        self._pending, self._pending_positions = [], 0

    def finish(self) -> Positions:
        self._close_block()
        middle, end, result, score = np.concatenate(self._columns, axis=1)
        return Positions(tuple(self._blocks), middle, end, result, score, np.concatenate(self._games))


def _compress(counts: NDArray[np.int16]) -> Sparse:
    """Several times quicker than SciPy's own conversion."""
    rows, width = counts.shape
    places = np.flatnonzero(counts != 0)
    starts = np.searchsorted(places, np.arange(rows + 1) * width).astype(np.int32)
    columns = (places % width).astype(np.int32)
    return sparse.csr_array((counts.ravel()[places].astype(np.float32), columns, starts), shape=counts.shape)

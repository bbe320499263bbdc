"""Asks the kernel that plays how often each term of its evaluation applies to a position."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.terms import Floats, Terms
from tabiya.games import game_for
from tabiya.kernel.model import FULL_SCALE, PHASES, SCORE_LIMIT
from tabiya.kernel.toolchain.library import load_library
from tabiya.support.errors import InputError, TabiyaError

_POSITIONS_TO_CHECK = 500
_MOST_DISAGREEMENT = 1.0


def terms_of(config: Config) -> Terms:
    return Terms(config.evaluation_options, game_for(config), load_library(config.game).manifest["tables"])


class TermCounts(NamedTuple):
    """A row for each quiet position, as White, or Red, sees it."""

    indexes: NDArray[np.intp]
    """Their places among the positions asked about."""
    counts: NDArray[np.int16]
    middle: Floats
    """The phase times the scaling."""
    end: Floats
    sign: NDArray[np.floating[Any]]
    """1 where White is to move, and otherwise -1."""


class UnreadablePosition(InputError):
    def __init__(self, index: int) -> None:
        super().__init__(f"position {index + 1} cannot be read")
        self.index = index


class Tracer:
    def __init__(self, config: Config) -> None:
        self._core = Engine(config).core
        self._unchecked = _POSITIONS_TO_CHECK
        self._counts = np.zeros((0, self._core.terms.size), dtype=np.int16)
        self._rows: list[tuple[int, int, int, int]] = []

    def at(self, fens: Sequence[str], usable: NDArray[np.bool_]) -> TermCounts:
        self._begin(len(fens))
        for index, (fen, is_usable) in enumerate(zip(fens, usable.tolist(), strict=True)):
            try:
                self._core.set_fen(fen)
            except InputError:
                raise UnreadablePosition(index) from None
            if is_usable:
                self._trace(index)
        return self._finish()

    def along(self, fen: str, codes: Sequence[int], usable: Sequence[bool]) -> TermCounts:
        """Of the position before each move. The kernel makes the moves, so it knows who has castled."""
        core = self._core
        core.set_fen(fen)
        core.forget_position()
        self._begin(len(codes))
        for index, (code, is_usable) in enumerate(zip(codes, usable, strict=True)):
            if is_usable:
                self._trace(index)
            if not core.library.push_move(core.address, code):
                raise InputError(f"ply {index + 1} of a game, {core.game.decode_move(code).uci()}, is illegal")
        return self._finish()

    def _begin(self, positions: int) -> None:
        self._rows = []
        if len(self._counts) < positions:
            self._counts = np.zeros((positions, self._core.terms.size), dtype=np.int16)

    def _trace(self, index: int) -> None:
        core = self._core
        library, address, model = core.library, core.address, core.model
        if not library.is_quiet(address):
            return
        score = library.trace_position(address)
        self._counts[len(self._rows)] = core.counts
        self._rows.append((index, model.traced_phase, model.traced_scale, library.side_to_move(address)))
        if self._unchecked:
            self._unchecked -= 1
            self._check(score)

    def _check(self, score: int) -> None:
        """The counts times the weights must give the engine's score, or a tuner would silently fit another model."""
        core = self._core
        features = core.features()
        middle, end = core.terms.centipawns @ features.counts
        modelled = features.scaling * (features.phase * middle + (1 - features.phase) * end)
        played = score / core.grain * (1 if features.turn else -1)
        if abs(score) < SCORE_LIMIT and abs(modelled - played) > _MOST_DISAGREEMENT:
            raise TabiyaError(
                f"the engine scores a position at {played:.1f} centipawns, but its terms add up to {modelled:.1f}, "
                "so a fit would not tune the evaluation that plays"
            )

    def _finish(self) -> TermCounts:
        indexes, phases, scales, sides = np.array(self._rows, dtype=np.intp).reshape(-1, 4).T
        phase, scaling = phases / PHASES, scales / FULL_SCALE
        return TermCounts(
            indexes, self._counts[: len(indexes)], scaling * phase, scaling * (1 - phase), 1.0 - 2 * sides
        )

"""Games that the kernel plays by itself, many moves at a time."""

import ctypes
import math
import time
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.batch import ScoreAdjudication
from tabiya.config.models.search import MAXIMUM_DEPTH
from tabiya.engine.core import Core
from tabiya.engine.default_limits import configured_limits
from tabiya.engine.engine import Engine
from tabiya.engine.settings import cells
from tabiya.games import Board
from tabiya.kernel.model import SCORE_LIMIT
from tabiya.kernel.search import control
from tabiya.kernel.selfplay import records
from tabiya.kernel.selfplay.records import CERTAIN, FOOTPRINT_MODULUS, Contestant, SelfPlay
from tabiya.kernel.toolchain.library import Memory
from tabiya.kernel.toolchain.records import size_of

_UNLIMITED = 2**62
_STRETCH_NODES = 50_000
_SIDES = (True, False)
_clock = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64)(lambda *_: time.perf_counter_ns())


class GameEnding(NamedTuple):
    reason: str
    points: float
    """For the side to move."""
    is_adjudicated: bool = False


_ENDINGS = {
    control.CHECKMATE: GameEnding("checkmate", 0),
    control.STALEMATE: GameEnding("stalemate", 0.5),
    control.DEAD_POSITION: GameEnding("insufficient material", 0.5),
    control.MOVE_COUNT: GameEnding("move-count rule", 0.5),
    control.REPETITION_DRAWN: GameEnding("repetition", 0.5),
    control.REPETITION_WON: GameEnding("perpetual check or chase", 1),
    control.REPETITION_LOST: GameEnding("perpetual check or chase", 0),
    records.RESIGNED: GameEnding("lost on scores", 1, True),
    records.LEVEL: GameEnding("level scores", 0.5, True),
    records.TOO_LONG: GameEnding("maximum plies", 0.5, True),
}


class KernelMove(NamedTuple):
    code: int
    centipawns: float
    """The search's, for the mover."""
    mate: int | None
    depth: int
    nodes: int
    seconds: float
    is_random: bool


class ScoredStretch(NamedTuple):
    codes: list[int]
    centipawns: NDArray[np.float64]
    """White's, before each move."""
    is_random: list[bool]
    nodes: list[int]


class KernelGame:
    """Two repeatable engines, or one that plays both sides. `begin` starts each of their games."""

    def __init__(
        self, white: Engine, black: Engine, adjudication: ScoreAdjudication, *, books: bool, timed: bool
    ) -> None:
        self._engines, self._game = (white, black), white.game
        self._cores = white.core, black.core
        self._library = white.core.library
        self._memory = Memory(size_of(SelfPlay))
        self._address, self._record = self._memory.address, self._memory.view(SelfPlay)
        self._plies = cells(self._record.plies)
        self._record.clock = ctypes.cast(_clock, ctypes.c_void_p).value or 0 if timed else 0
        for side, engine in enumerate(self._engines):
            _seat(self._record.contestants[side], engine, _SIDES[side], adjudication)
        _set_adjudication(self._record, adjudication)
        self._has_unfiltered_book = books and not self._filter_books()
        self._record.stretch_nodes = 0 if self._has_unfiltered_book else _STRETCH_NODES

    def _filter_books(self) -> bool:
        """False if some book cannot say which positions it may hold, and so has to be asked at every move."""
        for side, engine in enumerate(self._engines):
            if (footprints := engine.book.footprints) is None:
                return False
            contestant = self._record.contestants[side]
            contestant.footprints, contestant.footprint_count = footprints.ctypes.data, len(footprints)
        files, squares = self._game.files, self._game.files * self._game.ranks
        by_rank = np.reshape([(1 << square) % FOOTPRINT_MODULUS for square in range(squares)], (-1, files))
        cells(self._record.square_footprints)[:, :squares] = by_rank.ravel(), by_rank[::-1].ravel()
        return True

    def begin(self, board: Board, maximum_plies: int | None) -> None:
        """From this board, with its history. The engines keep what they know: call their ``new_game`` first."""
        record = self._record
        for side, engine in enumerate(self._engines):
            if not side or engine is not self._engines[0]:
                engine.lend_core(board)
            record.contestants[side].losing_moves = record.contestants[side].winning_moves = 0
        record.game_ply, record.level_plies = board.ply(), 0
        record.plies_left = _UNLIMITED if maximum_plies is None else maximum_plies - len(board.move_stack)

    def seed(self, number: int, random_moves: float) -> None:
        """``random_moves`` is the share of moves that chance chooses, after the search has scored the position."""
        self._record.random_state, self._record.random_move_chance = number | 1, round(random_moves * CERTAIN)

    def open_randomly(self, plies: int, largest_lead: float | None) -> list[int]:
        """Play random moves that leave neither side too far ahead, in centipawns, and return their codes."""
        lead = _UNLIMITED if largest_lead is None else round(largest_lead * self._cores[0].grain)
        self._library.open_randomly(self._address, plies, lead)
        return [self._record.plies[index].move for index in range(self._record.length)]

    def follow(self, code: int) -> None:
        """A legal move that the kernel did not choose."""
        self._library.make_game_move(self._address, code)

    def score(self) -> tuple[float, int]:
        """The search's centipawns for the side to move, and its nodes. No move is made."""
        core = self._cores[not self.turn]
        return core.read_score(core.library.score_position(self._address))[0], core.control.nodes

    @property
    def needs_book(self) -> bool:
        """False only where the side to move has no book move."""
        return self._has_unfiltered_book or bool(self._library.needs_book(self._address))

    @property
    def turn(self) -> bool:
        return self._record.game_ply % 2 == 0

    @property
    def ending(self) -> GameEnding | None:
        code = self._library.game_ending(self._address)
        if code == control.STALEMATE and self._library.manifest["stalemateLoses"]:
            return _ENDINGS[code]._replace(points=0)
        return _ENDINGS.get(code)

    def play_scored(self) -> ScoredStretch:
        """As `play`, for one engine on both sides, at a small part of its cost for each move."""
        record, core = self._record, self._cores[0]
        self._library.play_stretch(self._address)
        plies = self._plies[: record.length]
        centipawns = plies["score"] / core.grain
        for index in np.flatnonzero(np.abs(plies["score"]) > SCORE_LIMIT):
            centipawns[index] = core.read_score(int(plies["score"][index]))[0]
        centipawns[(record.game_ply - record.length + 1) % 2 :: 2] *= -1
        return ScoredStretch(plies["move"].tolist(), centipawns, plies["is_random"].tolist(), plies["nodes"].tolist())

    def play(self) -> list[KernelMove]:
        """The next move or moves: up to the end, a position for the books, or some tens of milliseconds of work."""
        record, side = self._record, self._record.game_ply & 1
        self._library.play_stretch(self._address)
        # Only a call through Black's own library reports a fault in one of its custom criteria.
        self._cores[1].library.game_ending(self._address)
        moves = []
        for index in range(record.length):
            ply = record.plies[index]
            score = self._cores[side + index & 1].read_score(ply.score)
            moves.append(KernelMove(ply.move, *score, ply.depth, ply.nodes, ply.nanoseconds / 1e9, ply.is_random))
        return moves


def _seat(contestant: Contestant, engine: Engine, side: bool, adjudication: ScoreAdjudication) -> None:
    options, core = engine.config.search_options, engine.core
    contestant.search = core.address
    limits = configured_limits(options, side)
    deepens = limits.nodes or limits.soft_nodes or options.iterative_deepening
    contestant.last_depth = limits.depth or MAXIMUM_DEPTH
    contestant.first_depth = 1 if deepens else contestant.last_depth
    contestant.nodes, contestant.soft_nodes = limits.nodes or _UNLIMITED, limits.soft_nodes or _UNLIMITED
    if adjudication.resign:
        contestant.decisive_score = _least_score(core, adjudication.resign.centipawns)
    if adjudication.draw:
        contestant.level_score = _least_score(core, adjudication.draw.centipawns + 0.01) - 1


def _least_score(core: Core, centipawns: float) -> int:
    """The least kernel score that is shown, to two places, as this much."""
    return math.ceil((centipawns - 0.005) * core.grain)


def _set_adjudication(record: SelfPlay, options: ScoreAdjudication) -> None:
    if options.resign:
        record.resign_moves, record.two_sided = options.resign.moves, options.resign.two_sided
    if options.draw:
        record.draw_plies, record.first_drawn_ply = 2 * options.draw.moves, 2 * (options.draw.from_move - 1)

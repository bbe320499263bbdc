"""Ranks the moves of a position that is in the tables: first by result, and then by distance to zeroing (DTZ)."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple

from tabiya.config.models.rules import DrawRules
from tabiya.engine.core import Core
from tabiya.engine.syzygy.prober import verdict_under
from tabiya.games import Move
from tabiya.kernel.model import Header
from tabiya.kernel.search.control import CHECKMATE, ONGOING, REPETITION_DRAWN
from tabiya.kernel.syzygy.records import CURSED, TABLES_PLIES, WON
from tabiya.kernel.toolchain.records import overlay

_UNMEASURED = 1 << 20
"""In place of a distance that has not been read. It is beyond every real one."""


class Timing(IntEnum):
    """Whether the winner gets there before the move-count draw. The winner prefers the higher value."""

    LATE = 0
    UNSURE = 1
    IN_TIME = 2


class Rank(NamedTuple):
    winner: int
    """1 if the mover would win but for the move-count draw, -1 if the opponent would, and otherwise 0."""
    timing: Timing = Timing.IN_TIME
    half_plies: int = 0
    """Until the count is next zeroed, this move included; odd where rounded. It is 0 for a mate, and for a draw."""

    @property
    def merit(self) -> tuple[int, int, int]:
        """Higher is better: a shorter distance for the winner, and a longer one for the loser."""
        return self.winner, self.winner * self.timing, -self.winner * self.half_plies


class Ranking:
    """Of the core's present position. Results are cheap to read and distances dearer, so they are read in two steps."""

    def __init__(self, core: Core, rules: DrawRules) -> None:
        assert core.prober is not None
        self._core, self._prober, self._rules = core, core.prober, rules
        self.has_repeated = bool(core.library.has_repeated(core.address))
        self._clock = self._read_clock()
        self.plies_left = 2 * rules.reversible_moves - self._clock
        self.ranks: dict[Move, Rank] = {}
        self._results: dict[Move, int] = {}
        """The opponent's, after each move whose distance has yet to be settled."""
        self.hits = 0

    def read_results(self, moves: Iterable[Move]) -> bool:
        """False if a table is missing."""
        for move in moves:
            with self._core.after(self._core.game.encode_move(move)):
                if (rank := self._result(move)) is None:
                    return False
            self.ranks[move] = rank
            self.hits += 1
        return True

    def read_distances(self, count: int, is_out_of_time: Callable[[], bool]) -> None:
        """For the moves that might be among the best ``count``."""
        worst = self.ranks[self.best(count)[-1]].winner
        for move, result in self._results.items():
            if (winner := self.ranks[move].winner) < worst or is_out_of_time():
                continue
            with self._core.after(self._core.game.encode_move(move)):
                if (distance := self._prober.half_plies(result)) is None:
                    continue
            spare = 2 * self.plies_left - 2 - distance if abs(result) == WON else -2
            timing = Timing.IN_TIME if spare >= 0 else Timing.UNSURE if spare == -1 else Timing.LATE
            self.ranks[move], self.hits = Rank(winner, timing, distance + 2), self.hits + 1

    def settle_rounding(self, count: int) -> None:
        """Find the true distance of each of the best ``count`` moves whose rounding leaves its result open."""
        self._prober.begin_proofs(self._core.stop_flag)
        while move := next((move for move in self.best(count) if self._is_on_the_edge(move)), None):
            with self._core.after(self._core.game.encode_move(move)):
                is_in_time = self._prober.is_within(self._results.pop(move), self.plies_left - 1)
            if is_in_time is not None:
                timing, plies = (Timing.IN_TIME, self.plies_left) if is_in_time else (Timing.LATE, self.plies_left + 1)
                self.ranks[move] = Rank(self.ranks[move].winner, timing, 2 * plies)

    def _is_on_the_edge(self, move: Move) -> bool:
        rank = self.ranks[move]
        return move in self._results and rank.timing is Timing.UNSURE and rank.half_plies != _UNMEASURED

    def prefer(self, move: Move) -> None:
        """Put first a move that is known to mate."""
        self.ranks[move] = Rank(1)

    def best(self, count: int = 1) -> list[Move]:
        """So many moves, the best first; or all that tie for first, if those are more."""
        moves = sorted(self.ranks, key=lambda move: self.ranks[move].merit, reverse=True)
        return moves[: max(count, sum(rank == self.ranks[moves[0]] for rank in self.ranks.values()))]

    @property
    def winning_moves(self) -> list[Move]:
        """Those that surely keep the win. Without distances, the search must choose among all that might."""
        best = self.ranks[self.best()[0]]
        timing = Timing.UNSURE if best.half_plies == _UNMEASURED else Timing.IN_TIME
        return [move for move, rank in self.ranks.items() if rank.winner > 0 and rank.timing is timing]

    @property
    def lacks_progress(self) -> bool:
        """Whether it wins, but without knowing which move comes nearer."""
        best = self.ranks[self.best()[0]]
        return best.winner > 0 and best.half_plies == _UNMEASURED

    def verdict(self, move: Move) -> int | None:
        """1, 0 or -1 for the mover, or None where the tables leave it open."""
        rank = self.ranks[move]
        if rank.half_plies == 0:
            return rank.winner
        if rank.timing is Timing.UNSURE and (self._clock or rank.half_plies != _UNMEASURED):
            return None
        return verdict_under(self._rules, rank.winner * (CURSED if rank.timing is Timing.LATE else WON))

    def _read_clock(self) -> int:
        return overlay(Header, self._core.library.position_address(self._core.address)).clock

    def _standing(self) -> int:
        return self._core.library.game_standing(self._core.address)

    def _result(self, move: Move) -> Rank | None:
        """Of the move just made."""
        if (standing := self._standing()) != ONGOING:
            return Rank(int(standing == CHECKMATE))
        if (result := self._prober.result()) is None:
            return None
        if result == 0 or (result < 0 and self._can_repeat()):
            return Rank(0)
        winner, is_cursed = 1 if result < 0 else -1, abs(result) != WON
        if not self._read_clock():
            return Rank(winner, Timing.LATE, 2 * TABLES_PLIES + 2) if is_cursed else Rank(winner, Timing.IN_TIME, 2)
        self._results[move] = result
        return Rank(winner, Timing.LATE if is_cursed else Timing.UNSURE, _UNMEASURED)

    def _can_repeat(self) -> bool:
        """Whether the side to move has a move that draws by repetition."""
        if not self.has_repeated and self._rules.repetitions > 2:
            return False
        for reply in self._core.legal_codes():
            with self._core.after(reply):
                if self._standing() == REPETITION_DRAWN:
                    return True
        return False

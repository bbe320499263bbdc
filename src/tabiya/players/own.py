"""Tabiya's own engine as a player."""

import random
from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter

from tabiya.engine.clocks import Clock
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.resources import Resources
from tabiya.games import Board, Move
from tabiya.players.seat import Seat
from tabiya.sessions.records import PlayedMove, Player


def book_move(move: Move, match: str, names: Sequence[str], seconds: float = 0.0) -> PlayedMove:
    return PlayedMove(move.uci(), seconds=round(seconds, 6), book=str(match), names=tuple(names))


def searched_move(
    move: Move, centipawns: float, mate: int | None, depth: int, nodes: int, seconds: float
) -> PlayedMove:
    return PlayedMove(move.uci(), round(centipawns, 2), mate, depth, nodes, round(seconds, 6))


class OwnSeat(Seat):
    """Tabiya's engine, in this process."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.engine = Engine(self.config, Resources(player.files.blobs))
        search = self.config.search_options
        self.is_repeatable = not search.runs_in_real_time and search.threads == 1
        self.plays_in_kernel = self.is_repeatable and not (search.time_control or search.is_weakened or search.syzygy)
        """Whether the kernel alone would choose the same moves. Clocks, levels and tablebases need Python."""
        if search.runs_in_real_time:
            # The first move loads the book and the first search its code, which no clock should pay for.
            board = self.engine.game.board()
            self.engine.choose(board, random.Random(0), Limits(depth=1))
            self.engine.search(board, Limits(depth=1))

    def new_game(self, board: Board) -> None:
        self.engine.new_game()

    def move(
        self, board: Board, rng: random.Random, clock: Clock | None, other_clock: Clock | None, margin: float
    ) -> tuple[Move, PlayedMove]:
        started = perf_counter()
        limits = self.engine.configured_limits(board, clock)
        if clock is not None:
            limits = replace(limits, time=clock.budget(other_clock))
        result = self.engine.choose(board, rng, limits)
        seconds = result.seconds if clock is None else perf_counter() - started
        assert result.move is not None
        if result.centipawns is None:
            return result.move, book_move(result.move, result.source, result.names, seconds)
        return result.move, searched_move(
            result.move, result.centipawns, result.mate, result.depth, result.nodes, seconds
        )

    def close(self) -> None:
        del self.engine

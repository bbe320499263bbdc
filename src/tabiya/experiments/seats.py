"""A player at the board, as the referee sees it."""

import json
import random
from abc import ABC, abstractmethod
from dataclasses import replace
from time import perf_counter

from tabiya.config.loader import config_from_data
from tabiya.engine.clocks import Clock
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.resources import Resources
from tabiya.games import Board, Move
from tabiya.sessions.records import PlayedMove, Player, Termination


class Forfeit(Exception):
    """The player to move loses without making a move."""

    def __init__(self, termination: Termination, reason: str, detail: str = "") -> None:
        super().__init__(detail or reason)
        self.termination = termination
        self.reason = reason
        self.detail = detail


class Seat(ABC):
    is_repeatable = False
    """Whether the same game so far always gets the same move."""

    def __init__(self, player: Player) -> None:
        self.config = config_from_data(json.loads(player.settings))

    def new_clock(self) -> Clock | None:
        control = self.config.search_options.time_control
        return None if control is None else Clock(control)

    @abstractmethod
    def new_game(self, board: Board) -> None:
        """Forget the last game and do all loading now, before any clock runs."""

    @abstractmethod
    def move(
        self, board: Board, rng: random.Random, clock: Clock | None, other_clock: Clock | None, margin: float
    ) -> tuple[Move, PlayedMove]:
        """May raise ``Forfeit``. There is no need to wait longer than ``margin`` after the flag has fallen."""

    @abstractmethod
    def close(self) -> None: ...


class OwnSeat(Seat):
    """Tabiya's engine, in this process."""

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._engine = Engine(self.config, Resources.from_blobs(dict(player.files.blobs)))
        search = self.config.search_options
        self.is_repeatable = search.time_control is None and search.threads == 1
        if search.time_control is not None:
            # The first move loads the book and the first search its code, which no clock should pay for.
            board = self._engine.game.board()
            self._engine.choose(board, random.Random(0), Limits(depth=1))
            self._engine.search(board, Limits(depth=1))

    def new_game(self, board: Board) -> None:
        self._engine.new_game()

    def move(
        self, board: Board, rng: random.Random, clock: Clock | None, other_clock: Clock | None, margin: float
    ) -> tuple[Move, PlayedMove]:
        started = perf_counter()
        limits = self._engine.configured_limits(board, clock)
        if clock is not None:
            limits = replace(limits, time=clock.budget(other_clock))
        result = self._engine.choose(board, rng, limits)
        seconds = result.seconds if clock is None else perf_counter() - started
        assert result.move is not None
        centipawns = result.centipawns
        return result.move, PlayedMove(
            result.move.uci(),
            None if centipawns is None else round(centipawns, 2),
            result.mate,
            result.depth,
            result.nodes,
            round(seconds, 6),
            "" if result.source == "search" else str(result.source),
            result.names,
        )

    def close(self) -> None:
        del self._engine

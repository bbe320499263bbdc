"""An outside program in a refereed game: its restarts, deadlines and forfeits."""

import math
import random
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from tabiya.config.models.engine import OutsideEngine
from tabiya.config.models.time_control import TimeMode
from tabiya.engine.clocks import Clock
from tabiya.games import Board, Move, Outcome, game_for
from tabiya.players.identity import Identity
from tabiya.players.outside.client import Request
from tabiya.players.outside.options import UnsupportedSetting
from tabiya.players.outside.process import Exited, Silent
from tabiya.players.outside.starting import starting
from tabiya.players.pinning import require_pinned
from tabiya.players.seat import Forfeit, Seat
from tabiya.sessions.records import PlayedMove, Player, Termination
from tabiya.support.errors import InputError


class OutsideSeat(Seat):
    def __init__(self, player: Player) -> None:
        """Raises ``InputError`` if the program cannot start."""
        super().__init__(player)
        self._name, self._program = player.name, OutsideEngine.model_validate_json(player.program or "")
        self._player, self._game = player, game_for(self.config)
        self._start(self._game.board())

    def _start(self, board: Board) -> None:
        with starting(self._name, self._program, self._game) as self._client:
            if self._player.pinned:
                require_pinned(self._player, self._client.identify())
            self._begin_game(board)
        self._is_running, self._has_played = True, False

    def _begin_game(self, board: Board) -> None:
        """The first period is announced before any move, since programs count it from there."""
        self._client.new_game(board)
        self._client.prepare(board.root(), self._request(board.turn, self.new_clock(), None))

    def new_game(self, board: Board) -> None:
        if self._has_played and not self._client.is_reusable:
            self.close()
        if self._is_running:
            with self._stopping_if_it_fails():
                self._begin_game(board)
        if not self._is_running:
            self._start(board)

    @contextmanager
    def _stopping_if_it_fails(self) -> Iterator[None]:
        """Between games, a failure costs only a restart."""
        try:
            yield
        except (Silent, Exited):
            self._stop(politely=False)
        except UnsupportedSetting as error:
            raise InputError(f"the player {self._name} cannot play: {error}") from None

    def _request(self, side: bool, clock: Clock | None, other_clock: Clock | None) -> Request:
        search = self.config.search_options
        depth, nodes = search.depth_for(side), search.node_budget
        if clock is None:
            return Request(depth, nodes)
        if clock.time_control.forfeits:
            other = other_clock if other_clock and other_clock.time_control.forfeits else clock
            return Request(depth, nodes, clocks=(clock, other))
        if clock.time_control.mode is TimeMode.FIXED:
            return Request(depth, nodes, clock.time_control.seconds)
        budget = clock.budget(other_clock)
        return Request(depth, nodes, budget.target if budget else None)

    def move(
        self, board: Board, rng: random.Random, clock: Clock | None, other_clock: Clock | None, margin: float
    ) -> tuple[Move, PlayedMove]:
        self._has_played = True
        try:
            return self._move(board, self._request(board.turn, clock, other_clock), margin)
        except Exited as error:
            self._stop(politely=False)
            raise Forfeit(Termination.ABANDONED, "crash", str(error)) from None
        except Forfeit as forfeit:
            if forfeit.termination is not Termination.NORMAL:
                self._stop(politely=False)  # It may be thinking still, or its board may differ from ours.
            raise

    def _move(self, board: Board, request: Request, margin: float) -> tuple[Move, PlayedMove]:
        flag = request.clocks[0].remaining + margin if request.clocks else math.inf
        patience = flag if request.clocks else self._program.hang_seconds + (request.seconds or 0)
        try:
            self._client.prepare(board, request)
        except Silent:
            raise Forfeit(Termination.ABANDONED, "hang", "it did not answer between its moves") from None
        started = perf_counter()
        self._client.go(board, request)
        try:
            move, reply = self._client.listen(board, patience)
        except Silent:
            if request.clocks:
                raise Forfeit(Termination.TIME_FORFEIT, "time forfeit", "its time ran out") from None
            raise Forfeit(Termination.ABANDONED, "hang", f"no move after {patience:g} s; see hangSeconds") from None
        seconds, best = round(perf_counter() - started, 6), reply.variations.get(1)
        centipawns, mate = (best.centipawns, best.mate) if best else (None, None)
        return move, PlayedMove(move.uci(), centipawns, mate, reply.depth, reply.nodes, seconds)

    def ponder(self, board: Board, clock: Clock | None, other_clock: Clock | None) -> None:
        if self._program.ponder and (request := self._request(not board.turn, clock, other_clock)).clocks:
            self._client.ponder(board, request)

    def end_game(self, outcome: Outcome | None) -> None:
        if self._is_running:
            with self._stopping_if_it_fails():
                self._client.end_game(outcome)

    def identify(self) -> Identity:
        return self._client.identify()

    def log(self) -> str:
        return self._client.process.log()

    def _stop(self, *, politely: bool) -> None:
        self._is_running = False
        self._client.process.close(politely=politely)

    def close(self) -> None:
        self._stop(politely=True)

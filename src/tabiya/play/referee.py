"""Plays one job's game."""

import random
from collections.abc import Callable, Sequence
from time import perf_counter

from tabiya.games import Move, Outcome, game_for
from tabiya.play.adjudication import adjudicate
from tabiya.play.jobs import Event, FailedGame, Job, Moved, Notice
from tabiya.players.kernel_pair import KernelPair
from tabiya.players.seat import Forfeit
from tabiya.players.seating import Seating
from tabiya.sessions.records import Effort, GameRecord, PlayedMove, Termination
from tabiya.support.errors import TabiyaError


class Referee:
    def __init__(self, job: Job, seating: Seating, tell: Callable[[Event], None], patience: float) -> None:
        """Moves are told in groups, which hold back at most about ``patience`` seconds of work."""
        self._job, self._rules, self._tell, self._patience = job, job.rules, tell, patience
        self._game = game_for(job.rules)
        self._board = job.opening.board(self._game)
        self._first_to_move = self._board.turn
        self._names = {True: job.white.name, False: job.black.name}
        self._seats = seating.seats(job.white, job.black)
        self._clocks = {side: seat.new_clock() for side, seat in self._seats.items()}
        for ply in range(len(self._board.move_stack), 0, -1):
            # An xboard program counts the opening's moves towards its period, so every player's clock does.
            if clock := self._clocks[self._board.turn == (ply % 2 == 0)]:
                clock.count_move()
        self._pair = KernelPair.of(self._seats, job.rules.adjudication)
        self._rng = random.Random(job.seed)
        self._moves: list[PlayedMove] = []
        self._told, self._told_at = len(job.moves), perf_counter()

    def play(self, is_cancelled: Callable[[], bool] = lambda: False) -> GameRecord | None:
        for seat in self._seats.values():
            seat.new_game(self._board)
        if self._pair:
            self._pair.begin(self._board, self._rules.maximum_plies)
        self._replay()
        record = self._play_on(is_cancelled)
        for seat in self._seats.values():
            seat.end_game(record.outcome if record else None)
        return record

    def _play_on(self, is_cancelled: Callable[[], bool]) -> GameRecord | None:
        while not is_cancelled():
            if outcome := self._game.outcome(self._board, self._rules.draw_rules):
                return self._record(outcome, Termination.NORMAL)
            if outcome := adjudicate(self._rules, self._board, self._moves):
                return self._record(outcome, Termination.ADJUDICATION)
            self._tell_moves()
            try:
                self._make(*self._ask())
            except Forfeit as forfeit:
                return self._forfeited(forfeit)
        return None

    def _replay(self) -> None:
        """Repeating the searches rebuilds the tables and killers that an unbroken game would have."""
        repeating = all(seat.is_repeatable for seat in self._seats.values())
        for stored in self._job.moves:
            if repeating and self._ask()[1]._replace(seconds=0) != stored._replace(seconds=0):
                repeating, self._pair = False, None
                self._tell(
                    Notice(
                        f"{self._names[self._board.turn]} no longer repeats its search at ply "
                        f"{len(self._board.move_stack) + 1} of a resumed game; the game goes on from its stored moves"
                    )
                )
            self._make(self._game.move_from_uci(stored.move), stored)

    def _ask(self) -> tuple[Move, PlayedMove]:
        if self._pair:
            return self._pair.move(self._board, self._rng)
        side, margin = self._board.turn, self._rules.adjudication.time_margin
        clock, other_clock = self._clocks[side], self._clocks[not side]
        self._seats[not side].ponder(self._board, other_clock, clock)
        move, played = self._seats[side].move(self._board, self._rng, clock, other_clock, margin)
        if clock is not None and (late := clock.charge_for(played.seconds, played.nodes) - clock.remaining) > margin:
            raise Forfeit(Termination.TIME_FORFEIT, "time forfeit", f"it moved {late:.3f} s after its time ran out")
        return move, played

    def _make(self, move: Move, played: PlayedMove) -> None:
        side = self._board.turn
        if not self._board.is_legal(move):
            raise TabiyaError(f"the move {played.move} of {self._names[side]} is illegal in {self._board.fen()}")
        if clock := self._clocks[side]:
            clock.spend(clock.charge_for(played.seconds, played.nodes))
        self._board.push(move)
        self._moves.append(played)

    def _tell_moves(self) -> None:
        moves, now = self._moves, perf_counter()
        expected = moves[-2].seconds if len(moves) > 1 and not moves[-2].book else self._patience
        if len(moves) > self._told and now + expected - self._told_at >= self._patience:
            self._tell(Moved(self._job.key, self._told, tuple(moves[self._told :])))
            self._told, self._told_at = len(moves), now

    def _forfeited(self, forfeit: Forfeit) -> GameRecord:
        winner = not self._board.turn
        outcome = Outcome(winner, forfeit.reason)
        if forfeit.termination is Termination.TIME_FORFEIT and not self._game.can_win(self._board, winner):
            outcome = Outcome(None, "time forfeit against insufficient material")
        detail = f"{self._names[not winner]}: {forfeit.detail}" if forfeit.detail else ""
        record = self._record(outcome, forfeit.termination, detail)
        logs = [f"== {self._names[side]}\n{log}" for side in (not winner, winner) if (log := self._seats[side].log())]
        return FailedGame(**vars(record), log="\n".join(logs)) if detail and logs else record

    def _record(self, outcome: Outcome, termination: Termination, detail: str = "") -> GameRecord:
        white = 0 if self._first_to_move else 1
        efforts = _effort(self._moves[white::2]), _effort(self._moves[1 - white :: 2])
        return GameRecord(self._job.opening, tuple(self._moves), outcome, termination, detail, *efforts)


def _effort(moves: Sequence[PlayedMove]) -> Effort:
    searched = [move for move in moves if not move.book]
    return Effort(
        len(searched),
        sum(move.depth for move in searched),
        sum(move.nodes for move in searched),
        sum(move.seconds for move in searched),
    )

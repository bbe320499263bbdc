"""Searches for the best move and for the move that was played, from cleared tables, so any thread gets the same."""

from dataclasses import replace
from threading import Event

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import SearcherPool
from tabiya.annotation.causes import Causes
from tabiya.annotation.verdicts import MARKS, Curve, Verdict, curve_at, expected_result, preceded_by, rank
from tabiya.config.models.root import Config
from tabiya.engine.limits import Limits
from tabiya.engine.results import MATE_CENTIPAWNS, Line
from tabiya.games import Board, Move, game_for
from tabiya.players.searchers import Searcher

_MOST_ALTERNATIVES = 3
_SURPRISE = MARKS[0].least_loss
"""A change in the expected result from one ply's search to the next that is more than noise."""


class Reviewer:
    def __init__(self, config: Config, flags: LimitFlags) -> None:
        self._config, self._flags, self._causes = config, flags, Causes(config)
        self._pool = SearcherPool(config)

    @property
    def program_name(self) -> str | None:
        """What an outside program calls itself."""
        identity = self._pool.first.identity
        return (identity.name or self._config.program_name) if identity else None

    def close(self) -> None:
        self._pool.close()

    def judge(self, board: Board, move: Move, cancel: Event) -> Verdict | None:
        """By this position's searches alone. None if an outside program gives no score, as it may from its book."""
        with self._pool.borrowed() as searcher:
            limits = self._flags.limits(searcher, board)
            searcher.new_game()
            result = searcher.start(board, limits).finish(cancel)
            if not result.lines or cancel.is_set():
                return None
            best, curve = result.lines[0], curve_at(searcher.game, board)
            if result.move == move:
                return Verdict(best, best, is_forced=sum(1 for _ in board.legal_moves) == 1, curve=curve)
            # To the same depth, since scores from odd and even depths can differ by more than a mistake costs.
            if searcher.can_limit_root_moves:
                alone = replace(limits, depth=max(result.depth, 1), root_moves=(move,))
                played = next(iter(searcher.start(board, alone).finish(cancel).lines), None)
            else:
                shallower = replace(limits, depth=limits.depth and max(limits.depth - 1, 1))
                played = _line_by_reply(searcher, board, move, shallower, cancel)
        return Verdict(played, best, curve=curve) if played else None

    def settle(self, board: Board, move: Move, verdict: Verdict, following: Verdict | None) -> Verdict:
        """The final verdict, given the final one on the next move, whose searches saw further."""
        if following and not game_for(self._config).outcome(_after(board, move), self._config.draw_rules):
            later = preceded_by(move, max(following.best, following.played, key=rank))
            if _overturns(later, verdict.played, verdict.curve):
                verdict = replace(
                    verdict, played=later, best=self._best_beside(board, later, verdict.best, verdict.curve)
                )
        if verdict.mark is None:
            return verdict
        best = self._continued(board, verdict.best)
        return replace(verdict, best=best, criteria=self._causes.between(board, best, verdict.played))

    def _continued(self, board: Board, line: Line) -> Line:
        """A search that is stopped just after it changes its mind has no line beyond its move."""
        with self._pool.borrowed() as searcher:
            if len(line.pv) > 1 or searcher.own_engine is None:
                return line
            searcher.new_game()
            longer = _line_by_reply(searcher, board, line.pv[0], self._flags.limits(searcher, board))
        return replace(line, pv=longer.pv) if longer else line

    def _best_beside(self, board: Board, played: Line, first_choice: Line, curve: Curve) -> Line:
        """Other moves are searched as far as the played one now has been, since the same surprise may await them."""
        if rank(played) >= rank(first_choice):
            return played
        best, untried = played, [move for move in board.legal_moves if move != played.pv[0]]
        promised: Line | None = first_choice
        with self._pool.borrowed() as searcher:
            limits = self._flags.limits(searcher, board)
            for _ in range(_MOST_ALTERNATIVES):
                if promised and promised.pv[0] not in untried:
                    promised = self._best_among(searcher, board, untried, limits)
                if promised is None or rank(promised) <= rank(best):
                    break
                untried.remove(promised.pv[0])
                if tested := _tested(searcher, board, promised.pv[0], played.pv[1], limits):
                    best = max(best, tested, key=rank)
                    if expected_result(promised, curve) - expected_result(tested, curve) < _SURPRISE:
                        break
        return best

    def _best_among(self, searcher: Searcher, board: Board, moves: list[Move], limits: Limits) -> Line | None:
        """Many programs cannot be told to leave a move out, so Tabiya proposes for them, and they give the score."""
        if not moves:
            return None
        if not searcher.can_limit_root_moves:
            return _line_by_reply(searcher, board, self._causes.propose(board, moves), limits)
        searcher.new_game()
        return next(iter(searcher.start(board, replace(limits, root_moves=tuple(moves))).finish().lines), None)


def _overturns(later: Line, own: Line, curve: Curve) -> bool:
    """A mate is a proof, which only a shorter mate improves on."""
    if later.mate is not None:
        return own.mate is None or abs(later.mate) < abs(own.mate)
    return own.mate is None and abs(expected_result(later, curve) - expected_result(own, curve)) >= _SURPRISE


def _after(board: Board, move: Move) -> Board:
    after = board.copy()
    after.push(move)
    return after


def _tested(searcher: Searcher, board: Board, move: Move, refutation: Move, limits: Limits) -> Line | None:
    """The move's line against the best reply, or against the one that refuted the game's move if that is stronger."""
    searcher.new_game()
    line, after = _line_by_reply(searcher, board, move, limits), _after(board, move)
    if line is None or line.pv[1:2] in ((), (refutation,)) or not after.is_legal(refutation):
        return line
    reply = _line_by_reply(searcher, after, refutation, limits)
    return min(line, preceded_by(move, reply), key=rank) if reply else line


def _line_by_reply(
    searcher: Searcher, board: Board, move: Move, limits: Limits, cancel: Event | None = None
) -> Line | None:
    """Scores a move by searching the position after it."""
    after = _after(board, move)
    if outcome := searcher.game.outcome(after, searcher.config.draw_rules):
        if outcome.winner is None:
            return Line((move,), 0, None)
        has_won = outcome.winner == board.turn
        return Line((move,), MATE_CENTIPAWNS - 1, 1) if has_won else Line((move,), -MATE_CENTIPAWNS, None)
    lines = searcher.start(after, limits).finish(cancel).lines
    return preceded_by(move, lines[0]) if lines else None

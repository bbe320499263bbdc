"""A small alpha-beta search in plain Python, for the moves that fall due before the kernel has been compiled."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from tabiya.config.models.rules import DrawRules
from tabiya.engine.results import MATE_CENTIPAWNS, Line, SearchResult
from tabiya.games import Board, Game, Move

_DEEPEST = 8
_MOST_CAPTURES = 5
"""Plies of quiescence."""
_PROMOTION = 800
_CENTRE = {"k": -5, "q": 1, "r": 1, "a": 0, "p": 5}
_MINOR_PIECE_CENTRE = 8
"""Centipawns for each file or rank nearer the centre, for the men that `_CENTRE` does not list."""


class _OutOfTime(Exception):
    pass


class StandIn:
    """It counts material and nearness to the centre, and sees draws by rule only one ply ahead."""

    def __init__(self, game: Game, rules: DrawRules, board: Board, must_stop: Callable[[], bool]) -> None:
        self._game, self._rules, self._board, self._must_stop = game, rules, board.copy(), must_stop
        self._nodes = 0

    def deepen(self, root_moves: Sequence[Move] | None = None) -> Iterator[SearchResult]:
        """Ever better answers. The first needs no search, so it comes however little time there is."""
        started, board = time.perf_counter(), self._board
        men = self._game.pieces(board)
        score = sum(self._worth(man, at) * (1 if man.isupper() == board.turn else -1) for at, man in men.items())
        moves = self._by_gain(root_moves or list(board.legal_moves), men)
        yield SearchResult(moves[0][1], (Line((moves[0][1],), score, None),))
        with suppress(_OutOfTime):
            for depth in range(1, _DEEPEST + 1):
                best = -MATE_CENTIPAWNS - 1.0
                for index, (gain, move) in enumerate(moves.copy()):
                    if (found := self._root_score(move, score + gain, depth, best)) > best:
                        best = found
                        moves.insert(0, moves.pop(index))
                        lines, seconds = (_line(move, best),), time.perf_counter() - started
                        yield SearchResult(move, lines, depth, depth, self._nodes, seconds)

    def _root_score(self, move: Move, score: float, depth: int, alpha: float) -> float:
        board = self._board
        board.push(move)
        if (outcome := self._game.outcome(board, self._rules)) is None:
            found = -self._search(-score, depth - 1, 1, -MATE_CENTIPAWNS, -alpha)
        else:
            found = 0 if outcome.winner is None else (1 - MATE_CENTIPAWNS) * (1 if outcome.winner == board.turn else -1)
        board.pop()
        return found

    def _search(self, score: float, depth: int, ply: int, alpha: float, beta: float) -> float:
        """``score`` is the static one, for the side to move."""
        if self._must_stop():
            raise _OutOfTime
        self._nodes += 1
        board = self._board
        is_check = board.is_check()
        may_stand = depth <= 0 and not is_check
        if depth <= -_MOST_CAPTURES or (may_stand and score >= beta):
            return score
        if not (moves := list(board.legal_moves)):
            outcome = self._game.outcome(board, self._rules)
            return 0 if outcome is None or outcome.winner is None else ply - MATE_CENTIPAWNS
        men = self._game.pieces(board)
        if may_stand:
            alpha, moves = max(alpha, score), [move for move in moves if move.to_square in men or move.promotion]
        for gain, move in self._by_gain(moves, men):
            if alpha >= beta or (may_stand and score + gain <= alpha):
                break
            board.push(move)
            alpha = max(alpha, -self._search(-score - gain, depth - 1, ply + 1, -beta, -alpha))
            board.pop()
        return alpha

    def _by_gain(self, moves: Sequence[Move], men: Mapping[int, str]) -> list[tuple[float, Move]]:
        return sorted(((self._gain(move, men), move) for move in moves), key=lambda pair: -pair[0])

    def _gain(self, move: Move, men: Mapping[int, str]) -> float:
        man, victim = men[move.from_square], men.get(move.to_square)
        gain = self._worth(man, move.to_square) - self._worth(man, move.from_square)
        if victim and victim.isupper() != man.isupper():  # In Chess960 a king castles by taking its own rook.
            gain += self._worth(victim, move.to_square)
        return gain + (_PROMOTION if move.promotion and move.uci().endswith("q") else 0)

    def _worth(self, man: str, square: int) -> float:
        game, kind = self._game, man.lower()
        rank, file = divmod(square, game.files)
        if kind == "p":  # A pawn should go on past the centre.
            distance = abs(file - (game.files - 1) / 2) / 2 - (rank if man.isupper() else game.ranks - 1 - rank)
        else:
            distance = abs(file - (game.files - 1) / 2) + abs(rank - (game.ranks - 1) / 2)
        return 100 * game.piece_values[kind] - _CENTRE.get(kind, _MINOR_PIECE_CENTRE) * distance


def _line(move: Move, score: float) -> Line:
    plies = MATE_CENTIPAWNS - abs(round(score))
    is_mate = plies <= _DEEPEST + _MOST_CAPTURES
    return Line((move,), score, (plies + 1) // 2 * (1 if score > 0 else -1) if is_mate else None)

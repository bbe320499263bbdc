"""Whether a recorded game counts its ranks from 0, as ICCS and XBoard do, or from 1, as Fairy-Stockfish does."""

import re
from collections.abc import Sequence

from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.notation import parse_move
from tabiya.support.errors import InputError

_ENDS_IN_A_POINT = re.compile(r"[a-i](?:10|[0-9])[+#!?]*\Z", re.IGNORECASE)
"""No move of WXF's does: it ends in a direction and a number."""
_RANK = re.compile("[0-9]{1,2}")
_PLIES_TRIED = 30


def shift_ranks(move: str, shift: int) -> str:
    if not shift or not _ENDS_IN_A_POINT.search(move):
        return move
    return _RANK.sub(lambda rank: str(int(rank[0]) + shift), move)


def first_rank(fen: str, moves: Sequence[str], usual: int) -> int:
    """The numbering by which more of the moves can be played, and more marks of check are true."""
    ranks = set(_RANK.findall(" ".join(filter(_ENDS_IN_A_POINT.search, moves))))
    if not ranks or ("0" in ranks and "10" not in ranks):
        return 0
    return max((1, 0) if usual or "10" in ranks else (0, 1), key=lambda first: _fit(fen, moves, first))


def _fit(fen: str, moves: Sequence[str], first: int) -> tuple[int, int]:
    plies = checks = 0
    try:
        board = Board(fen)
        for move in moves[:_PLIES_TRIED]:
            board.push(parse_move(board, shift_ranks(move, -first)))
            plies += 1
            checks += move.rstrip("!?").endswith(("+", "#")) and board.is_check()
    except InputError:
        pass
    return plies, checks

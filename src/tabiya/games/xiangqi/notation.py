"""Reading a move in any xiangqi notation, and writing it in one."""

import re
import unicodedata
from collections.abc import Callable

from tabiya.config.models.ui import MoveNotation
from tabiya.games.xiangqi import wxf
from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.geometry import FILES, SQUARE_BY_NAME, SQUARE_NAMES, letter
from tabiya.games.xiangqi.moves import Move, can_go
from tabiya.support.errors import InputError

_LONGEST_MOVE = 20
_ICCS = re.compile(r"[a-i][0-9][-x:]?[a-i][0-9]|[A-I][0-9][-xX:]?[A-I][0-9]")
_SAN = re.compile(r"(?P<piece>[A-Z])?(?P<file>[a-i])?(?P<rank>[0-9])?[-x:]?(?P<target>[a-i][0-9])")
_SMALL_PIECE_AND_ORIGIN = re.compile(r"[a-z][a-i][0-9][-x:]?[a-i][0-9]")
"""Without the whole origin, a small letter could be a pawn's file."""


def _write_iccs(_: Board, move: Move) -> str:
    return f"{SQUARE_NAMES[move.from_square]}-{SQUARE_NAMES[move.to_square]}".upper()


WRITERS: dict[MoveNotation, Callable[[Board, Move], str]] = {
    MoveNotation.COORDINATE: lambda _, move: move.uci(),
    MoveNotation.ICCS: _write_iccs,
    MoveNotation.WXF: wxf.write_wxf,
    MoveNotation.CHINESE: wxf.write_chinese,
}


def parse_move(board: Board, text: str) -> Move:
    if len(text) > _LONGEST_MOVE:
        raise InputError(f"{text[:_LONGEST_MOVE] + '…'!r} is too long to be a move")
    plain = unicodedata.normalize("NFKC", text).strip().replace("–", "-").replace("×", "x").rstrip("+#!?")
    for reader in (_matching_iccs, wxf.matching_moves, _matching_san):
        if (moves := reader(board, plain)) is not None:
            break
    else:
        raise InputError(f"{text!r} is not a xiangqi move: write it like h2e2, H2-E2, C2=5 or 炮二平五 (ranks are 0-9)")
    if not moves:
        raise InputError(f"{text!r} is illegal in {board.fen()}")
    if len(moves) > 1:
        raise InputError(f"{text!r} is ambiguous in {board.fen()}: it could be {' or '.join(map(str, moves))}")
    return moves[0]


def _matching_iccs(board: Board, text: str) -> list[Move] | None:
    if not _ICCS.fullmatch(text):
        return None
    move = Move.from_uci(text[:2].lower() + text[-2:].lower())
    return [move] if board.is_legal(move) else []


def _matching_san(board: Board, text: str) -> list[Move] | None:
    """Short or long algebraic notation, with ranks 0-9."""
    parts = _SAN.fullmatch(text.capitalize() if _SMALL_PIECE_AND_ORIGIN.fullmatch(text) else wxf.with_letters(text))
    if not parts or (kind := wxf.KINDS.get(parts["piece"] or "P")) is None:
        return None
    piece = letter(kind, board.turn)
    target = SQUARE_BY_NAME[parts["target"]]
    moves = [
        Move(origin, target)
        for origin, (file, rank) in enumerate(map(tuple, SQUARE_NAMES))
        if board.cells[origin] == piece and parts["file"] in (None, file) and parts["rank"] in (None, rank)
        if can_go(board.cells, origin, target)
    ]
    # A pawn that steps sideways is written with its file, so a bare square means the step forward.
    forward = [move for move in moves if move.from_square % FILES == target % FILES]
    return forward if forward and not parts["piece"] else moves

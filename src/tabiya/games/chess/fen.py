"""Reading a FEN. The kernel trusts every position that passes."""

import re
from collections.abc import Iterator

import chess

from tabiya.errors import InputError

MAXIMUM_HALFMOVE_CLOCK = 9_999
MAXIMUM_MOVE_NUMBER = 9_999
_LONGEST_FEN = 200
_MEN_AT_START = {chess.KNIGHT: 2, chess.BISHOP: 2, chess.ROOK: 2, chess.QUEEN: 1}


def read_fen(fen: str) -> chess.Board:
    text = " ".join(fen.split())
    if len(text) > _LONGEST_FEN:
        raise InputError(f"the FEN {text[:40]!r}... cannot be read: it has over {_LONGEST_FEN} characters")
    if fault := next(_syntax_faults(text.split()), None):
        raise InputError(f"the FEN {text!r} cannot be read: {fault}")
    board = chess.Board(text)
    if faults := list(_position_faults(board)):
        raise InputError(f"the position {text!r} is illegal: {'; '.join(faults)}")
    return board


def _syntax_faults(fields: list[str]) -> Iterator[str]:
    if not 2 <= len(fields) <= 6:
        yield "it needs the placement and the side to move, then castling rights, en passant square and two counters"
        return
    placement, turn, castling, en_passant, clock, number = fields + ["-", "-", "0", "1"][len(fields) - 2 :]
    yield from _placement_faults(placement.split("/"))
    if turn not in ("w", "b"):
        yield f"the side to move is {turn!r}, not w or b"
    if not chess.FEN_CASTLING_REGEX.match(castling):
        yield f"the castling rights are {castling!r}, not - or letters of KQkq in that order"
    if en_passant != "-" and en_passant not in chess.SQUARE_NAMES:
        yield f"the en passant square is {en_passant!r}, not - or a square"
    for name, text, limit in (
        ("halfmove clock", clock, MAXIMUM_HALFMOVE_CLOCK),
        ("move number", number, MAXIMUM_MOVE_NUMBER),
    ):
        if not (text.isascii() and text.isdigit() and int(text) <= limit):
            yield f"the {name} is {text!r}, not a whole number from 0 to {limit}"


def _placement_faults(rows: list[str]) -> Iterator[str]:
    if len(rows) != 8:
        yield f"it has {len(rows)} ranks, not 8"
    for rank, row in zip(range(8, 0, -1), rows, strict=False):
        if stray := re.search(r"[^1-8pnbrqkPNBRQK]", row):
            yield f"{stray[0]!r} on rank {rank} is not a piece or a count of squares"
        elif (width := sum(int(item) if item.isdigit() else 1 for item in row)) != 8:
            yield f"rank {rank} has {width} squares, not 8"
        elif re.search(r"\d\d", row):
            yield f"rank {rank} has two digits in a row"


def _position_faults(board: chess.Board) -> Iterator[str]:
    for side in chess.COLORS:
        yield from _army_faults(board, side)
    status = board.status()
    if status & chess.STATUS_PAWNS_ON_BACKRANK:
        yield "a pawn stands on the first or last rank"
    if status & chess.STATUS_OPPOSITE_CHECK:
        yield f"{_side_name(not board.turn)} is in check, but it is {_side_name(board.turn)}'s move"
    if board.checkers_mask().bit_count() > 2:
        yield f"{_side_name(board.turn)} is in check from more than two men"
    if status & chess.STATUS_INVALID_CASTLING_RIGHTS:
        yield "a castling right needs the king and that rook on their starting squares"
    if status & chess.STATUS_INVALID_EP_SQUARE:
        yield "no pawn has just passed the en passant square"


def _army_faults(board: chess.Board, side: bool) -> Iterator[str]:
    counts = {kind: board.pieces_mask(kind, side).bit_count() for kind in chess.PIECE_TYPES}
    promoted = sum(max(0, counts[kind] - usual) for kind, usual in _MEN_AT_START.items())
    name = _side_name(side)
    if counts[chess.KING] != 1:
        yield f"{name} has {counts[chess.KING]} kings" if counts[chess.KING] else f"{name} has no king"
    if sum(counts.values()) > 16:
        yield f"{name} has more than 16 men"
    elif counts[chess.PAWN] > 8:
        yield f"{name} has more than 8 pawns"
    elif promoted > 8:
        # This also bounds the number of moves in a position.
        yield f"{name} has more pieces than 8 promotions could give"


def _side_name(side: bool) -> str:
    return chess.COLOR_NAMES[side].title()

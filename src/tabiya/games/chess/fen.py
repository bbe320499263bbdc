"""Reading a FEN. The kernel trusts every position that passes."""

import logging
import re
from collections.abc import Iterator

import chess

from tabiya.support.errors import InputError

MAXIMUM_HALFMOVE_CLOCK = 9_999
MAXIMUM_MOVE_NUMBER = 9_999
NEEDS_CHESS960 = "set variant: chess960 (in UCI, UCI_Chess960; in solve and book check, --game chess960)"
_LONGEST_FEN = 200
_MEN_AT_START = {chess.KNIGHT: 2, chess.BISHOP: 2, chess.ROOK: 2, chess.QUEEN: 1}
_BAD_CASTLING = "a castling right needs the king and that rook on their starting squares"
_BAD_EN_PASSANT = "no pawn has just passed the en passant square"
_LOG = logging.getLogger(__name__)


def read_fen(fen: str, *, chess960: bool = False) -> chess.Board:
    """Loose spellings are read, and a field that the board contradicts is dropped."""
    text = " ".join(fen.split())
    if len(text) > _LONGEST_FEN:
        raise InputError(f"the FEN {text[:40]!r}... cannot be read: it has over {_LONGEST_FEN} characters")
    fields = _respelt(text.split())
    if fault := next(_syntax_faults(fields), None):
        raise InputError(f"the FEN {text!r} cannot be read: {fault}")
    board = chess.Board(" ".join(fields), chess960=chess960)
    faults = list(_position_faults(board))
    hint = ""
    if _BAD_CASTLING in faults and not chess960 and _holds_in_chess960(fields):
        if len(faults) == 1 + (_BAD_EN_PASSANT in faults) and _is_no_slip(fields[2], board):
            cause = "its castling rights are those of Chess960"
            raise InputError(f"the position {text!r} is illegal: {cause}; {NEEDS_CHESS960}")
        hint = f"; for Chess960, {NEEDS_CHESS960}"
    if faults and set(faults) <= {_BAD_CASTLING, _BAD_EN_PASSANT}:
        board.castling_rights = board.clean_castling_rights()
        board.ep_square = None if _BAD_EN_PASSANT in faults else board.ep_square
        reasons = "; ".join(faults)
        _LOG.warning("the FEN %r is read as %r: %s%s", text, board.fen(), reasons, hint, extra={"topic": reasons})
    elif faults:
        raise InputError(f"the position {text!r} is illegal: {'; '.join(faults)}{hint}")
    return board


def _respelt(fields: list[str]) -> list[str]:
    """Problemists write S for a knight, keeping N for the nightrider. Castling rights may come in any order."""
    if fields and "n" not in fields[0].lower():
        fields[0] = fields[0].replace("S", "N").replace("s", "n")
    if len(fields) > 2 and set(fields[2].lower()) <= set("kqabcdefgh") and len(fields[2]) <= 4:
        rights = "".join(sorted(fields[2]))
        fields[2] = rights if chess.FEN_CASTLING_REGEX.match(rights) else fields[2]
    return fields


def _holds_in_chess960(fields: list[str]) -> bool:
    return not chess.Board(" ".join(fields), chess960=True).status() & chess.STATUS_INVALID_CASTLING_RIGHTS


def _is_no_slip(rights: str, board: chess.Board) -> bool:
    """Whether rights that only Chess960 allows name an inner file, or misfit for both sides."""
    misfits = board.castling_rights & ~board.clean_castling_rights()
    return bool(re.search("[B-Gb-g]", rights) or (misfits & chess.BB_RANK_1 and misfits & chess.BB_RANK_8))


def _syntax_faults(fields: list[str]) -> Iterator[str]:
    if not 2 <= len(fields) <= 6:
        yield "it needs the placement and the side to move, then castling rights, en passant square and two counters"
        return
    placement, turn, castling, en_passant, clock, number = fields + ["-", "-", "0", "1"][len(fields) - 2 :]
    yield from _placement_faults(placement.split("/"))
    if turn not in ("w", "b"):
        yield f"the side to move is {turn!r}, not w or b"
    if not chess.FEN_CASTLING_REGEX.match(castling):
        yield f"the castling rights are {castling!r}, not - or letters of KQkq, or the rooks' files"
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
        yield _BAD_CASTLING
    if status & chess.STATUS_INVALID_EP_SQUARE:
        yield _BAD_EN_PASSANT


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

"""The four ways of writing a chess move."""

import re

import chess

from tabiya.config.models.ui import MoveNotation
from tabiya.support.errors import InputError

_ICCF_PROMOTIONS = "qrbn"
_NULL_MOVES = frozenset({"--", "Z0", "0000", "@@@@"})
_LONGEST_SHOWN = 40
_PLAIN_CHARACTERS = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟‐‑–—−×:", "KQRBNPKQRBNP-----xx", "\ufe0e\ufe0f")
_MARKS = re.compile(r" ?(?:e\.p\.?|ep)?[+#!?‼⁇⁈⁉†‡ ]{0,6}\Z")
_SQUARES = re.compile(r"([a-h][1-8])[-x]?([a-h][1-8])([cCE]|[prnbq]?=?[QRNB]?|=[qrnb])")
_ICCF = re.compile(r"([1-8])([1-8])([1-8])([1-8])([1-4]?)")
_CASTLING = re.compile(r"[Oo0]-[Oo0](-[Oo0])?|OO(O)?")
_DRESSED_PROMOTION = re.compile(r"(?<=[18])(?:\(([QRBN])\)|/([QRBN]))\Z")


def format_move(board: chess.Board, move: chess.Move, notation: MoveNotation) -> str:
    if notation is MoveNotation.SAN or not move:
        return board.san(move)
    if notation is MoveNotation.COORDINATE:
        return move.uci()
    if notation is MoveNotation.SMITH:
        return move.uci()[:4] + _smith_mark(board, move) + move.uci()[4:].upper()
    if notation is MoveNotation.ICCF_NUMERIC:
        digits = "".join(f"{square % 8 + 1}{square // 8 + 1}" for square in (move.from_square, move.to_square))
        return digits + (str(_ICCF_PROMOTIONS.index(move.uci()[4]) + 1) if move.promotion else "")
    raise InputError(f"{notation} is not a notation of chess: use Coordinate, ICCFNumeric, Smith or SAN")


def _smith_mark(board: chess.Board, move: chess.Move) -> str:
    if board.is_castling(move):
        return "c" if board.is_kingside_castling(move) else "C"
    if board.is_en_passant(move):
        return "E"
    victim = board.piece_type_at(move.to_square)
    return chess.piece_symbol(victim) if victim else ""


def parse_typed_move(board: chess.Board, text: str) -> chess.Move:
    """A person may leave out the queen of a promotion, and type ``nf3`` or ``E2E4``."""
    plain = _plain(text)
    if re.fullmatch(r"[A-H][1-8]-?[A-H][1-8][QRBN]?", plain):
        plain = plain.lower()
    elif plain.startswith(("n", "r", "q", "k")):
        plain = plain.capitalize()
    return _parse(board, plain, text, default_promotion=chess.QUEEN)


def parse_recorded_move(board: chess.Board, text: str) -> chess.Move:
    """A file may hold null moves, but must name the piece of a promotion."""
    plain = _plain(text)
    if plain not in _NULL_MOVES:
        return _parse(board, plain, text, default_promotion=None)
    if board.is_check():
        raise InputError(f"the null move {_shown(text)} leaves the king in check in {board.fen()}")
    return chess.Move.null()


def _plain(text: str) -> str:
    plain = _MARKS.sub("", text.strip()[:_LONGEST_SHOWN].translate(_PLAIN_CHARACTERS), count=1)
    return plain.removeprefix("P")


def _shown(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "...")


def _parse(board: chess.Board, plain: str, text: str, default_promotion: int | None) -> chess.Move:
    try:
        if match := _ICCF.fullmatch(plain):
            plain = _iccf_as_coordinates(match)
        if match := _SQUARES.fullmatch(plain):
            return _parse_squares(board, match, default_promotion)
        return _parse_san(board, plain)
    except chess.AmbiguousMoveError:
        raise InputError(f"{_shown(text)} is ambiguous in {board.fen()}") from None
    except chess.IllegalMoveError:
        raise InputError(f"{_shown(text)} is illegal in {board.fen()}") from None
    except chess.InvalidMoveError:
        raise InputError(f"{_shown(text)} is not a move in any notation of chess") from None


def _iccf_as_coordinates(match: re.Match[str]) -> str:
    squares = "".join(chess.FILE_NAMES[int(match[group]) - 1] + match[group + 1] for group in (1, 3))
    return squares + (_ICCF_PROMOTIONS[int(match[5]) - 1] if match[5] else "")


def _parse_squares(board: chess.Board, match: re.Match[str], default_promotion: int | None) -> chess.Move:
    source, target = chess.parse_square(match[1]), chess.parse_square(match[2])
    mark, promotion = match[3].replace("=", ""), None
    if board.piece_type_at(source) == chess.PAWN and chess.BB_SQUARES[target] & chess.BB_BACKRANKS:
        # A lone small letter could be Smith's victim or UCI's promotion. UCI wins.
        if mark and mark[-1] in "qrbnQRBN":
            mark, promotion = mark[:-1], chess.PIECE_SYMBOLS.index(mark[-1].lower())
        elif (promotion := default_promotion) is None:
            raise chess.IllegalMoveError
    move = board.find_move(source, _castling_rook(board, source, target) if board.chess960 else target, promotion)
    if mark and mark != _smith_mark(board, move):
        raise chess.IllegalMoveError
    return move


def _castling_rook(board: chess.Board, source: int, target: int) -> int:
    """Where a king's leap to the c or g file can only mean castling, the rook's square; otherwise the target."""
    if source == board.king(board.turn) and chess.square_distance(source, target) > 1:
        for move in board.generate_castling_moves():
            if target == source & 56 | (6 if board.is_kingside_castling(move) else 2):
                return move.to_square
    return target


def _parse_san(board: chess.Board, plain: str) -> chess.Move:
    if match := _CASTLING.fullmatch(plain):
        plain = "O-O-O" if match[1] or match[2] else "O-O"
    move = board.parse_san(_DRESSED_PROMOTION.sub(r"=\1\2", plain))
    if not move:
        raise chess.IllegalMoveError
    return move

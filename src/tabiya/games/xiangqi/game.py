"""Xiangqi behind the interface that every game has."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, cast

from tabiya.config.models.engine import FenDialect
from tabiya.config.models.rules import DrawRules
from tabiya.config.models.ui import MoveNotation
from tabiya.games import base
from tabiya.games.base import Game, Outcome
from tabiya.games.xiangqi import geometry
from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.fen import START_FEN, FenFields, write_fen
from tabiya.games.xiangqi.moves import Move, attackers
from tabiya.games.xiangqi.notation import WRITERS, parse_move
from tabiya.games.xiangqi.ranks import first_rank, shift_ranks
from tabiya.games.xiangqi.repetition import judge_repetition
from tabiya.support.errors import InputError

_ATTACKERS = (frozenset("pncr"), frozenset("PNCR"))
_HORSE_AND_ELEPHANT = str.maketrans("nNbB", "hHeE")


def _own(board: base.Board) -> Board:
    if not isinstance(board, Board):
        raise InputError(f"xiangqi needs a xiangqi board, not {board!r}")
    return board


class Xiangqi(Game):
    name = "xiangqi"
    files = geometry.FILES
    ranks = geometry.RANKS
    river = geometry.RANKS // 2
    palaces = ((3, 23), (66, 86))
    start_fen = START_FEN
    side_names = geometry.SIDE_NAMES
    piece_names = geometry.PIECE_NAMES
    piece_values: ClassVar[Mapping[str, float]] = {"k": 0, "r": 9, "c": 4.5, "n": 4, "b": 2, "a": 2, "p": 1}
    figurines: ClassVar[Mapping[str, str]] = dict(zip("KABNRCPkabnrcp", "帥仕相傌俥炮兵將士象馬車砲卒", strict=True))
    notations = tuple(WRITERS)
    pgn_notation = MoveNotation.ICCS
    pgn_tags: ClassVar[Mapping[str, str]] = {"Game": "Chinese Chess", "Format": "ICCS"}
    pgn_variants = frozenset({"xiangqi", "chinesechess"})
    protocol_variant = "xiangqi"
    legacy_encodings = ("gb2312", "cp950", "gbk", "gb18030")

    def board(self, fen: str | None = None) -> Board:
        return Board(START_FEN if fen is None else fen)

    def square_name(self, square: int) -> str:
        return geometry.SQUARE_NAMES[square]

    def pieces(self, board: base.Board) -> dict[int, str]:
        return {square: piece for square, piece in enumerate(_own(board).cells) if piece != geometry.EMPTY}

    def attackers(self, board: base.Board, side: bool, square: int) -> list[int]:
        return attackers(_own(board).cells, side, square)

    def between(self, origin: int, target: int) -> list[int]:
        return geometry.between(origin, target)

    def move_from_uci(self, text: str) -> Move:
        return Move.from_uci(text)

    def parse_move(self, board: base.Board, text: str) -> Move:
        return parse_move(_own(board), text)

    def format_move(self, board: base.Board, move: base.Move, notation: MoveNotation) -> str:
        if notation not in WRITERS:
            raise InputError(f"xiangqi moves are written in {', '.join(WRITERS)}, not in {notation}")
        return WRITERS[notation](_own(board), cast(Move, move))

    def fen_in_dialect(self, fen: str, dialect: FenDialect) -> str:
        if dialect is FenDialect.STANDARD:
            return fen
        placement, *rest = fen.split()
        if dialect is FenDialect.HORSE_ELEPHANT_SHORT:
            rest = [field for field in rest if field != "-"]
        return " ".join([placement.translate(_HORSE_AND_ELEPHANT), *rest])

    def shift_ranks(self, move: str, shift: int) -> str:
        return shift_ranks(move, shift)

    def first_rank(self, fen: str | None, moves: Sequence[str], usual: int = 0) -> int:
        return first_rank(fen or START_FEN, moves, usual)

    def outcome(self, board: base.Board, rules: DrawRules) -> Outcome | None:
        board = _own(board)
        if not any(board.generate_legal_moves()):
            return Outcome(not board.turn, "checkmate" if board.is_check() else "stalemate")
        if len(earlier := board.earlier_occurrences()) >= rules.repetitions - 1:
            return judge_repetition(board, earlier[rules.repetitions - 2])
        if board.halfmove_clock >= 2 * rules.reversible_moves:
            return Outcome(None, f"{rules.reversible_moves}-move rule")
        if not self.can_win(board, geometry.RED) and not self.can_win(board, geometry.BLACK):
            return Outcome(None, "insufficient material")
        return None

    def can_win(self, board: base.Board, side: bool) -> bool:
        return not _ATTACKERS[side].isdisjoint(_own(board).cells)

    def position_key(self, board: base.Board) -> int:
        return _own(board).key

    def flipped(self, board: base.Board) -> Board:
        cells = [_own(board).cells[geometry.flipped(square)].swapcase() for square in geometry.SQUARES]
        return Board(write_fen(FenFields(cells, not board.turn, board.halfmove_clock, board.fullmove_number)))

    def flipped_move(self, move: base.Move) -> Move:
        return Move(geometry.flipped(move.from_square), geometry.flipped(move.to_square))

    def encode_move(self, move: base.Move) -> int:
        return move.from_square | move.to_square << 7

    def decode_move(self, code: int) -> Move:
        return Move(code & 127, code >> 7 & 127)

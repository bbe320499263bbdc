"""Chess960. Castling is the king's move to its own rook, in the kernel and in whatever is stored."""

import re
from collections.abc import Sequence
from functools import lru_cache

import chess

from tabiya.config.models.engine import FenDialect
from tabiya.config.models.ui import MoveNotation
from tabiya.games.base import Board, Game, Move, Replay
from tabiya.games.chess.fen import read_fen
from tabiya.games.chess.game import CHESS960_NAMES, Chess, native
from tabiya.support.errors import InputError

_NUMBERS = re.compile(r"\s*([0-9]{1,9})(?:/([0-9]{1,9}))?\s*")
_ROOK_SQUARES = {chess.G1: chess.H1, chess.C1: chess.A1, chess.G8: chess.H8, chess.C8: chess.A8}


@lru_cache(maxsize=960)
def _back_rank(number: int) -> str:
    """In lower case, by Scharnagl's number."""
    return chess.BaseBoard.from_chess960_pos(number).board_fen()[:8]


class Chess960(Chess):
    is_chess960 = True
    back_ranks = 960
    pgn_variants = Chess.pgn_variants | CHESS960_NAMES
    protocol_variant = "fischerandom"

    @property
    def title(self) -> str:
        return "chess960"

    def board(self, fen: str | None = None) -> chess.Board:
        """A starting position may be given by its number, or by White's and Black's, as in ``0/959``."""
        if fen is None:
            return chess.Board(chess960=True)
        if numbers := _NUMBERS.fullmatch(fen):
            white, black = int(numbers[1]), int(numbers[2] or numbers[1])
            if max(white, black) >= self.back_ranks:
                raise InputError(f"there is no starting position {max(white, black)}: they are numbered 0 to 959")
            fen = self.start_with(white, black)
        return read_fen(fen, chess960=True)

    def start_with(self, first: int, second: int) -> str:
        return f"{_back_rank(second)}/pppppppp/8/8/8/8/PPPPPPPP/{_back_rank(first).upper()} w KQkq - 0 1"

    def check_board(self, board: Board) -> None:
        if not native(board).chess960:
            raise InputError("under variant: chess960, a board must be made as chess.Board(fen, chess960=True)")

    def variant_hint(self, other: str) -> str:
        return "; set variant: standard" if other == self.name else ""

    def setup_tags(self, fen: str) -> dict[str, str]:
        return {"Variant": "Chess960", "SetUp": "1", "FEN": fen}

    def fen_in_dialect(self, fen: str, dialect: FenDialect) -> str:
        """Shredder-FEN, which names each castling rook by its file."""
        return self.board(fen).shredder_fen()

    def xboard_move(self, board: Board, move: Move) -> str:
        if isinstance(move, chess.Move) and native(board).is_castling(move):
            return self.format_move(board, move, MoveNotation.SAN).rstrip("+#")
        return move.uci()

    def replay(self, fen: str | None, tokens: Sequence[str]) -> Replay:
        if fen is not None or (line := self._quick_replay(None, tokens)) is None:
            return Game.replay(self, fen, tokens)
        # Books of standard chess are large, so they keep the quick way, and only their castling is respelt.
        for ply, move in enumerate(map(self.decode_move, line.codes)):
            if line.letters[ply] in "Kk" and abs(move.to_square - move.from_square) == 2:
                line.codes[ply] = self.encode_move(chess.Move(move.from_square, _ROOK_SQUARES[move.to_square]))
        return line

"""Chess behind the interface that both games share."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar, cast

import chess

from tabiya.config.models.rules import DrawRules
from tabiya.config.models.ui import MoveNotation
from tabiya.games.base import Board, Game, Move, Outcome, Replay
from tabiya.games.chess import keys
from tabiya.games.chess.fen import NEEDS_CHESS960, read_fen
from tabiya.games.chess.notation import format_move, parse_recorded_move, parse_typed_move
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.games.chess.replay import QuickReplayer

CHESS960_NAMES = frozenset(
    {
        "chess960",
        "960",
        "fischerandom",
        "fischerrandom",
        "fischerrandomchess",
        "frc",
        "wildfr",
        "doublechess960",
        "dfrc",
    }
)


def native(board: Board) -> chess.Board:
    return cast(chess.Board, board)


@lru_cache(maxsize=16)
def _replayer(fen: str | None) -> "QuickReplayer":
    from tabiya.games.chess.replay import QuickReplayer

    return QuickReplayer(chess.Board() if fen is None else read_fen(fen))


class Chess(Game):
    name = "chess"
    files = 8
    ranks = 8
    start_fen = chess.STARTING_FEN
    side_names: ClassVar[Mapping[bool, str]] = {True: "White", False: "Black"}
    piece_names: ClassVar[Mapping[str, str]] = {
        chess.piece_symbol(kind): chess.piece_name(kind) for kind in chess.PIECE_TYPES
    }
    piece_values: ClassVar[Mapping[str, float]] = {"k": 0, "q": 9, "r": 5, "b": 3, "n": 3, "p": 1}
    figurines: ClassVar[Mapping[str, str]] = chess.UNICODE_PIECE_SYMBOLS
    notations = (MoveNotation.COORDINATE, MoveNotation.ICCF_NUMERIC, MoveNotation.SMITH, MoveNotation.SAN)
    pgn_notation = MoveNotation.SAN
    pgn_variants = frozenset({"chess", "standard", "normal", "classical", "fromposition", "standardchess", "odds"})

    def board(self, fen: str | None = None) -> chess.Board:
        return chess.Board() if fen is None else read_fen(fen)

    def can_castle(self, fen: str) -> bool:
        board = chess.Board(fen, chess960=self.is_chess960)
        return bool(board.castling_rights) and board.castling_rights == board.clean_castling_rights()

    def check_board(self, board: Board) -> None:
        if native(board).chess960 and native(board).root().has_chess960_castling_rights():
            raise InputError(f"the position {board.root().fen()!r} is of Chess960; {NEEDS_CHESS960}")

    def variant_hint(self, other: str) -> str:
        return f"; {NEEDS_CHESS960}" if other in CHESS960_NAMES else ""

    def square_name(self, square: int) -> str:
        return chess.SQUARE_NAMES[square]

    def pieces(self, board: Board) -> dict[int, str]:
        masks = zip("pPnNbBrRqQkK", keys.men_masks(native(board)), strict=True)
        return {square: letter for letter, mask in masks for square in chess.scan_reversed(mask)}

    def attackers(self, board: Board, side: bool, square: int) -> list[int]:
        return list(native(board).attackers(side, square))

    def between(self, origin: int, target: int) -> list[int]:
        return list(chess.scan_forward(chess.between(origin, target)))

    def move_from_uci(self, text: str) -> chess.Move:
        try:
            return chess.Move.from_uci(text)
        except ValueError:
            raise InputError(f"{text[:40]!r} is not a move in UCI form") from None

    def parse_move(self, board: Board, text: str) -> chess.Move:
        return parse_typed_move(native(board), text)

    def parse_pgn_move(self, board: Board, token: str) -> chess.Move:
        return parse_recorded_move(native(board), token)

    def format_move(self, board: Board, move: Move, notation: MoveNotation) -> str:
        return format_move(native(board), cast(chess.Move, move), notation)

    def outcome(self, board: Board, rules: DrawRules) -> Outcome | None:
        position = native(board)
        if not any(position.generate_legal_moves()):
            return Outcome(not board.turn, "checkmate") if position.is_check() else Outcome(None, "stalemate")
        # A position takes at least four reversible plies to come round again.
        if board.halfmove_clock >= 4 * (rules.repetitions - 1) and position.is_repetition(rules.repetitions):
            return Outcome(None, "repetition")
        if board.halfmove_clock >= 2 * rules.reversible_moves:
            return Outcome(None, f"{rules.reversible_moves}-move rule")
        if not position.pawns and position.is_insufficient_material():
            return Outcome(None, "insufficient material")
        return None

    def can_win(self, board: Board, side: bool) -> bool:
        return not native(board).has_insufficient_material(side)

    def position_key(self, board: Board) -> int:
        return keys.position_key(native(board))

    def footprint(self, board: Board, side: bool) -> int:
        return native(board).occupied_co[side]

    def flipped(self, board: Board) -> chess.Board:
        flipped = native(board).copy(stack=False)
        flipped.apply_mirror()
        return flipped

    def flipped_move(self, move: Move) -> chess.Move:
        return chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)

    def encode_move(self, move: Move) -> int:
        return move.from_square | move.to_square << 6 | (move.promotion or 0) << 12

    def decode_move(self, code: int) -> chess.Move:
        code = int(code)
        return chess.Move(code & 63, code >> 6 & 63, code >> 12 & 7 or None)

    def replay(self, fen: str | None, tokens: Sequence[str]) -> Replay:
        return self._quick_replay(fen, tokens) or super().replay(fen, tokens)

    def _quick_replay(self, fen: str | None, tokens: Sequence[str]) -> Replay | None:
        return _replayer(fen).replay(tokens)

    def polyglot_key(self, board: Board) -> int:
        return keys.polyglot_key(native(board))

    def polyglot_move(self, board: Board, word: int) -> chess.Move | None:
        promotion = word >> 12 & 7
        try:
            # This also turns Polyglot's king-takes-rook into castling.
            return native(board).find_move(word >> 6 & 63, word & 63, promotion + 1 if promotion else None)
        except chess.IllegalMoveError:
            return None

"""Positions that are arranged rather than played to."""

import re

from tabiya.games.base import Board, Game
from tabiya.support.errors import InputError

_CASTLING_RIGHTS = "KQkq"
_CHESS960_RIGHTS = "KHGFEDCBAQkhgfedcbaq"


def after_pass(game: Game, board: Board) -> Board:
    """The position with the other side to move, and no history. It is refused if the passing side is in check."""
    placement, _, castling, _, *counters = board.fen().split()
    return game.board(" ".join([placement, "b" if board.turn else "w", castling, "-", *counters]))


class Setup:
    """The parts of a position, which may be changed freely and need not be legal."""

    def __init__(self, game: Game, board: Board) -> None:
        self.game = game
        self._known_rights = _CHESS960_RIGHTS if game.is_chess960 else _CASTLING_RIGHTS
        self.load(board)

    def load(self, board: Board) -> None:
        self.pieces = self.game.pieces(board)
        self.turn = board.turn
        self.move_number = board.fullmove_number
        self._loaded = board.fen()
        self.castling = self._loaded.split()[2].strip("-")
        """The rights wanted. Each counts only while its king and rook are at home."""

    def state(self) -> object:
        """A value that differs after any change."""
        return dict(self.pieces), self.turn, self.move_number, self.castling

    def wipe(self) -> None:
        self.pieces = {}
        self.castling = _CASTLING_RIGHTS

    def set_castling(self, rights: str) -> None:
        if not re.fullmatch(f"-|[{self._known_rights}]{{1,4}}", rights):
            files = " or the rooks' files" if self.game.is_chess960 else ""
            raise InputError(f"give the castling rights as letters of KQkq{files}, or - for none")
        self.castling = rights.strip("-")

    def fen(self) -> str:
        wanted = (right for right in self._known_rights if right in self.castling)
        rights = "".join(right for right in wanted if self.game.can_castle(self._fen(right)))
        fen = self._fen(rights or "-")
        placed, loaded = fen.split(), self._loaded.split()
        # An untouched position keeps its en passant square and its count of reversible moves.
        return " ".join([*loaded[:5], placed[5]]) if placed[:3] == loaded[:3] else fen

    def fault(self) -> str | None:
        """What makes the position illegal."""
        try:
            self.game.board(self.fen())
        except InputError as error:
            return str(error).rpartition(": ")[2]
        return None

    def _fen(self, castling: str) -> str:
        files = self.game.files
        rows = (
            "".join(self.pieces.get(rank * files + file, ".") for file in range(files))
            for rank in reversed(range(self.game.ranks))
        )
        placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))
        return f"{placement} {'w' if self.turn else 'b'} {castling} - 0 {self.move_number}"

"""Setting up a position. It may be illegal until the editor is left."""

import re

from tabiya.errors import InputError
from tabiya.games import Board, Game

EMPTY = "-"
_CASTLING_RIGHTS = "KQkq"


def parse_square(game: Game, name: str) -> int:
    names = [game.square_name(square) for square in range(game.files * game.ranks)]
    if name.lower() not in names:
        raise InputError(f"{name[:20]!r} is not a square; they run from {names[0]} to {names[-1]}")
    return names.index(name.lower())


class Editor:
    def __init__(self, game: Game, board: Board) -> None:
        self.game = game
        self.original = board.copy(stack=False)
        self.load(board)

    def load(self, board: Board) -> None:
        self.pieces = self.game.pieces(board)
        self.turn = board.turn
        self.move_number = board.fullmove_number
        self._loaded = board.fen()
        self.castling = self._loaded.split()[2].strip("-")
        """The rights wanted. Each counts only while its king and rook are at home."""

    def revert(self) -> None:
        self.load(self.original)

    def wipe(self) -> None:
        self.pieces = {}
        self.castling = _CASTLING_RIGHTS

    def put(self, letter: str, square: int) -> None:
        if letter == EMPTY:
            self.pieces.pop(square, None)
        else:
            self.pieces[square] = letter

    def is_piece(self, letter: str) -> bool:
        return letter == EMPTY or (letter.isascii() and letter.lower() in self.game.piece_names)

    def enter(self, text: str) -> None:
        """Words such as ``Ke1 ke8 -d2``. One wrong word leaves the board as it was."""
        changes = []
        for word in text.replace(",", " ").split():
            if len(word) != 3 or not self.is_piece(word[0]):
                raise InputError(f"{word[:20]!r} is not a piece and a square. {self.instructions()}")
            changes.append((word[0], parse_square(self.game, word[1:])))
        for letter, square in changes:
            self.put(letter, square)

    def instructions(self) -> str:
        letters, square = "".join(self.game.piece_names), self.game.square_name(4)
        first = self.game.side_names[True]
        return (
            f"K{square} puts a piece ({letters.upper()} for {first}, {letters} for Black); -{square} clears a square."
        )

    def set_castling(self, rights: str) -> None:
        if not re.fullmatch(r"-|[KQkq]{1,4}", rights):
            raise InputError("give the castling rights as letters of KQkq, or - for none")
        self.castling = rights.strip("-")

    def fen(self) -> str:
        rights = "".join(right for right in _CASTLING_RIGHTS if right in self.castling and self._allows(right))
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

    def _allows(self, right: str) -> bool:
        try:
            return self.game.board(self._fen(right)).fen().split()[2] == right
        except InputError:
            return False

    def _fen(self, castling: str) -> str:
        files = self.game.files
        rows = (
            "".join(self.pieces.get(rank * files + file, ".") for file in range(files))
            for rank in reversed(range(self.game.ranks))
        )
        placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))
        return f"{placement} {'w' if self.turn else 'b'} {castling} - 0 {self.move_number}"

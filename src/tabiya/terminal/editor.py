"""Setting up a position. It may be illegal until the editor is left."""

from tabiya.games import Board, Game
from tabiya.games.setup import Setup
from tabiya.support.errors import InputError

EMPTY = "-"


def parse_square(game: Game, name: str) -> int:
    names = [game.square_name(square) for square in range(game.files * game.ranks)]
    if name.lower() not in names:
        raise InputError(f"{name[:20]!r} is not a square; they run from {names[0]} to {names[-1]}")
    return names.index(name.lower())


class Editor(Setup):
    def __init__(self, game: Game, board: Board) -> None:
        super().__init__(game, board)
        self.original = board.copy(stack=False)

    def revert(self) -> None:
        self.load(self.original)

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

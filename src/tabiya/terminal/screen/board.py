"""The board on the screen, with its cursor and the piece in hand."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import Static

from tabiya.games import Move
from tabiya.terminal import views
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing import Highlight, Look, Picture, Scene, draw_board
from tabiya.terminal.editor import EMPTY
from tabiya.terminal.screen.dialogs import PromotionDialog


class BoardPane(Static):
    ALLOW_SELECT = False
    DEFAULT_CSS = """
    BoardPane { width: auto; height: auto; }
    """

    @dataclass
    class Moved(Message):
        uci: str

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.cursor: int | None = None
        self.selected: int | None = None
        self.brush = "P"
        """What a click puts on a square in the editor."""
        self.picture: Picture | None = None
        self._room = (0, 0)
        self._drawn: tuple[Scene, Look, tuple[int, int]] | None = None
        self._position = ""

    def sync(self, room: tuple[int, int] | None = None) -> None:
        controller = self._controller
        self._room = room or self._room
        position = "" if controller.editor else controller.board.fen()
        if position != self._position:
            self._position, self.selected = position, None
        wanted = views.scene_of(controller, self._marks()), views.look_of(controller, not self.app.no_color), self._room
        if wanted != self._drawn:
            self._drawn = wanted
            self.picture = draw_board(*wanted)
            self.update(self.picture.text())

    def _moves_of_selected(self) -> list[Move]:
        return [move for move in self._controller.board.legal_moves if move.from_square == self.selected]

    def _marks(self) -> dict[int, Highlight]:
        marks = {}
        if self.selected is not None:
            if self._controller.config.play.show_legal_moves:
                marks = {move.to_square: Highlight.TARGET for move in self._moves_of_selected()}
            marks[self.selected] = Highlight.SELECTED
        if self.cursor is not None and self.cursor != self.selected:
            marks[self.cursor] = Highlight.CURSOR
        return marks

    def move_cursor(self, right: int, down: int) -> None:
        """The first press shows it, on the near side. It leaves by one edge and returns by the other."""
        game, sign = self._controller.game, -1 if self._controller.flipped else 1
        if self.cursor is None:
            self.cursor = (game.ranks - 2 if self._controller.flipped else 1) * game.files + game.files // 2
        else:
            rank, file = divmod(self.cursor, game.files)
            self.cursor = (rank - sign * down) % game.ranks * game.files + (file + sign * right) % game.files
        self.sync()

    def press_cursor(self) -> None:
        if self.cursor is None:
            self.move_cursor(0, 0)
        else:
            self._press(self.cursor)

    def take_brush(self, letter: str) -> None:
        """A letter typed in the editor also fills the cursor's square, and moves the cursor on."""
        self.brush = letter
        if self._controller.editor and self.cursor is not None:
            self._controller.editor.put(letter, self.cursor)
            self.move_cursor(1, 0)

    def drop(self) -> None:
        self.selected = self.cursor = None
        self.sync()

    def _square_at(self, event: events.MouseEvent) -> int | None:
        return self.picture.squares.get((event.x, event.y)) if self.picture else None

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if (square := self._square_at(event)) is not None:
            self.cursor = None
            self._press(square)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        square = self._square_at(event)
        if square is not None and any(move.to_square == square for move in self._moves_of_selected()):
            self._press(square)

    def _press(self, square: int) -> None:
        controller = self._controller
        if editor := controller.editor:
            editor.put(EMPTY if editor.pieces.get(square) == self.brush else self.brush, square)
        elif moves := [move for move in self._moves_of_selected() if move.to_square == square]:
            self.selected = None
            self._offer(moves)
        else:
            letter = controller.game.pieces(controller.board).get(square)
            is_movable = letter and letter.isupper() == controller.board.turn and not controller.is_engines_turn
            self.selected = square if is_movable and square != self.selected else None
        self.sync()

    def _offer(self, moves: list[Move]) -> None:
        def play(move: Move | None) -> None:
            if move is not None:
                self.post_message(self.Moved(move.uci()))

        if len(moves) == 1:
            play(moves[0])
        else:
            self.app.push_screen(PromotionDialog(self._controller.game, moves), play)

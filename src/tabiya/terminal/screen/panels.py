"""The panels beside the board. They are given ``Text``, never strings, so that nothing is read as markup."""

from rich.cells import set_cell_size
from rich.style import Style
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from tabiya.support.text import printable
from tabiya.terminal import conditions, views
from tabiya.terminal.controller import Controller
from tabiya.terminal.editor import EMPTY
from tabiya.terminal.notes import Note, NoteKind
from tabiya.terminal.screen.board import BoardPane

_MOVE_COLUMNS = 10
_LABEL_COLUMNS = 8
_MESSAGES_KEPT = 3


class Pane(VerticalScroll, can_focus=False):
    """A panel that is redrawn only when its state changes. Text whose style holds an ``enter`` can be clicked."""

    DEFAULT_CSS = """
    Pane { height: auto; border-top: solid $foreground 25%; border-title-color: $primary; }
    Pane.unused { display: none; }
    """

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.text = Text()
        self._body = Static()
        self._state: object = self

    def compose(self) -> ComposeResult:
        yield self._body

    def state(self) -> object:
        """Whatever the text depends on; None hides the panel."""
        raise NotImplementedError

    def write(self) -> Text:
        raise NotImplementedError

    def sync(self) -> None:
        if (state := self.state()) != self._state:
            self._state = state
            self.set_class(state is None, "unused")
            self.text = Text() if state is None else self.write()
            self._body.update(self.text)

    async def on_click(self, event: events.Click) -> None:
        if line := event.style.meta.get("enter"):
            await self.run_action(f"app.enter({line!r})")


def _button(line: str, style: str = "none") -> Style:
    return Style.parse(style) + Style.from_meta({"enter": line})


class PlayersPane(Pane):
    DEFAULT_CSS = """
    PlayersPane { border-top: none; }
    """

    def state(self) -> object:
        controller = self.controller
        clocks, sides = views.clock_texts(controller), (controller.flipped, controller.board.fen())
        state = views.state_of(controller)
        return controller.names(), clocks, state, controller.opening, sides, self.size.width, controller.config.play

    def write(self) -> Text:
        controller = self.controller
        names, clocks = controller.names(), views.clock_texts(controller)
        text = Text()
        for side in (controller.flipped, not controller.flipped):
            is_to_move = side == controller.board.turn and not controller.outcome
            label = f"{'▸' if is_to_move else ' '} {controller.game.side_names[side]:<6}"
            name = " ".join(printable(names.get(side, "?")).split())
            text.append(label, "dim")
            room = max(1, self.size.width - len(label) - len(clocks[side]) - 2)
            text.append(set_cell_size(f"{name} {views.surplus(controller, side)}", room))
            text.append(f" {clocks[side]} ", "bold reverse" if is_to_move else "")
            text.append("\n")
        text.append(views.state_of(controller), "bold" if controller.outcome else "")
        if controller.opening and not controller.editor:
            text.append(f"\n{printable(controller.opening)}", "italic dim")
        return text


class MovesPane(Pane):
    BORDER_TITLE = "Moves"
    DEFAULT_CSS = """
    MovesPane { height: 1fr; min-height: 3; }
    """

    def state(self) -> object:
        controller = self.controller
        record, layout = controller.record, (controller.cursor, controller.notation, self.size.height)
        return None if controller.editor else (record.fen, list(record.moves), layout)

    def write(self) -> Text:
        cursor, current = self.controller.cursor, 0
        lines: list[Text] = []
        for number, row in views.move_rows(self.controller):
            line = Text.assemble((f"{number:>3}. ", "dim"))
            for side in (True, False):
                plies, move = row.get(side, (None, "..." if side else ""))
                if plies is None:
                    line.append(f" {move}")
                elif plies == cursor:
                    line.append(f" {move} ", "bold reverse")
                    current = len(lines)
                else:
                    line.append(
                        f" {move} ", _button(f":{'back' if plies < cursor else 'forward'} {abs(plies - cursor)}")
                    )
                line.pad_right(max(0, 5 + _MOVE_COLUMNS + 1 - line.cell_len))
            lines.append(line)
        self.call_after_refresh(lambda: self.scroll_to(y=current - self.size.height // 2, animate=False))
        return Text("\n").join(lines)


class AsidePane(Pane):
    DEFAULT_CSS = """
    AsidePane { max-height: 50%; }
    AsidePane.table { overflow-x: auto; scrollbar-size-horizontal: 1; }
    AsidePane.table Static { width: auto; }
    """

    def state(self) -> object:
        return self.controller.aside

    def write(self) -> Text:
        assert self.controller.aside is not None
        self.scroll_home(animate=False)
        self.set_class(self.controller.aside.kind is NoteKind.TABLE, "table")
        lines = self.controller.aside.text.splitlines()
        return Text("\n").join(Text(line, "" if "  " in line else "bold") for line in lines)


class ThinkingPane(Pane):
    DEFAULT_CSS = """
    ThinkingPane { height: 30%; min-height: 8; max-height: 10; overflow-y: hidden; }
    """

    def state(self) -> object:
        controller = self.controller
        return None if controller.editor else (controller.thinker.thought(), id(controller.config))

    def write(self) -> Text:
        self.border_title = Text(f"Engine: {conditions.describe_limits(self.controller.config)}")
        lines = views.thinking_lines(self.controller).items()
        return Text("\n").join(Text.assemble((f"{label:<{_LABEL_COLUMNS}} ", "dim"), text) for label, text in lines)


class EditorPane(Pane):
    BORDER_TITLE = "Position editor"
    DEFAULT_CSS = """
    EditorPane { height: 1fr; }
    """

    def __init__(self, controller: Controller, board: BoardPane) -> None:
        super().__init__(controller)
        self._board = board

    def state(self) -> object:
        editor = self.controller.editor
        return editor and (editor.state(), self._board.brush)

    def write(self) -> Text:
        editor, game = self.controller.editor, self.controller.game
        assert editor is not None
        text = Text()
        for side, name in game.side_names.items():
            text.append(f"{name:<6}", "dim")
            for letter in game.piece_names:
                self._offer_brush(text, letter.upper() if side else letter)
            text.append("\n")
        text.append(f"{'Clear':<6}", "dim")
        self._offer_brush(text, EMPTY)
        text.append("\nChoose a piece, then click its squares; or type, as in Ke1.\n\n", "dim")
        for name in ("side", "wipe", "revert", "cancel", "done"):
            text.append(f":{name}", _button(f":{name}", "underline"))
            text.append(" ")
        fault = editor.fault()
        text.append(f"\n\n{editor.fen()}\n\n", "dim")
        text.append(f"Illegal: {fault}." if fault else "The position is legal.", "bold")
        return text

    def _offer_brush(self, text: Text, letter: str) -> None:
        text.append(f" {letter} ", Style(reverse=letter == self._board.brush) + Style.from_meta({"brush": letter}))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._board.brush = event.style.meta.get("brush", self._board.brush)
        self.sync()


class MessagePane(Static):
    """What has been said since the player last did something."""

    DEFAULT_CSS = """
    MessagePane { height: auto; min-height: 3; max-height: 7; border-top: solid $foreground 25%; }
    """

    def __init__(self) -> None:
        super().__init__()
        self.notes: list[Note] = []

    def clear(self) -> None:
        self.notes = []
        self.update()

    def show(self, notes: list[Note]) -> None:
        if notes:
            is_new_move = any(note.kind is NoteKind.MOVE for note in notes)
            earlier = [note for note in self.notes if not (is_new_move and note.kind is NoteKind.MOVE)]
            self.notes = [*earlier, *notes][-_MESSAGES_KEPT:]
            styled = (Text(note.text, "bold #ff8a70" if note.kind is NoteKind.ERROR else "") for note in self.notes)
            self.update(Text("\n").join(styled))

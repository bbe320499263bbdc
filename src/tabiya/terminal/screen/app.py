"""The playing screen: it turns keys and clicks into commands, and shows the controller's state."""

from itertools import islice
from typing import ClassVar

from textual import on
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.theme import Theme
from textual.widgets import Footer, Input

from tabiya.config.models.ui import BoardView, ColourScheme
from tabiya.terminal import commands
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing.palette import menu_colours
from tabiya.terminal.notes import Note, NoteKind
from tabiya.terminal.screen.board import BoardPane
from tabiya.terminal.screen.dialogs import Pager
from tabiya.terminal.screen.panels import AsidePane, EditorPane, MessagePane, MovesPane, Pane, PlayersPane, ThinkingPane
from tabiya.terminal.screen.prompt import Prompt
from tabiya.trees.text import configured_tree

INTERRUPTED = 130
_TICK_SECONDS = 0.1
_LEAST_SIDE_COLUMNS = 31
_LINES_BELOW_BOARD = 2
_ROOMY_LINES = 40
_MOST_TREE_LINES = 2_000
_KEYS = """Keys
  Mouse                 Click or drag a piece. Click a move to see it.
  Arrows, Enter, Space  Move the cursor; pick up and put down.
  Escape                Put the piece back; make the engine move; stop.
  F1 F2 F3 F4 F5        :help, :go or :now, :hint, :next, :threats
  F6 F7 F8 F9           :flip, flat or perspective, :edit or :done, :swap
  PageUp PageDown       :back, :forward
  Home End              :first, :last
  Shift+Arrows          Scroll the text beside the board.
  Ctrl+Z Ctrl+N Ctrl+T  :rollBack, :new, :teach
  Ctrl+S Ctrl+Q         :save, :quit"""


class PlayApp(App[int]):
    TITLE = "Tabiya"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Prompt"
    CSS = """
    #table { height: 1fr; align-horizontal: center; }
    #side { width: 1fr; max-width: 56; padding: 0 1; }
    #side.crowded MovesPane, #side.crowded ThinkingPane { display: none; }
    #side.crowded AsidePane { height: 1fr; max-height: 100%; }
    * { scrollbar-size-vertical: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "enter(':help')", "Help"),
        Binding("f2", "go", "Go"),
        Binding("f3", "enter(':hint')", "Hint"),
        Binding("f4", "enter(':next')", "Next"),
        Binding("f5", "enter(':threats')", "Threats"),
        Binding("f6", "enter(':flip')", "Flip"),
        Binding("f7", "change_view", "3D"),
        Binding("f8", "edit", "Edit"),
        Binding("f9", "enter(':swap')", show=False),
        Binding("pageup", "enter(':back')", show=False),
        Binding("pagedown", "enter(':forward')", show=False),
        Binding("ctrl+z", "enter(':rollBack')", show=False),
        Binding("ctrl+n", "enter(':new')", show=False),
        Binding("ctrl+t", "enter(':teach')", show=False),
        Binding("ctrl+s", "enter(':save')", show=False),
        Binding("shift+left", "scroll_aside(-12, 0)", show=False, priority=True),
        Binding("shift+right", "scroll_aside(12, 0)", show=False, priority=True),
        Binding("shift+up", "scroll_aside(0, -3)", show=False),
        Binding("shift+down", "scroll_aside(0, 3)", show=False),
        Binding("escape", "escape", show=False),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("ctrl+c", "interrupt", show=False, priority=True),
    ]

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.board = BoardPane(controller)
        self.aside = AsidePane(controller)
        self.message = MessagePane()
        self.prompt = Prompt()
        self._panes: list[Pane] = [
            PlayersPane(controller),
            EditorPane(controller, self.board),
            MovesPane(controller),
            self.aside,
            ThinkingPane(controller),
        ]
        self._side = Vertical(*self._panes, self.message, id="side")
        self._scheme: ColourScheme | None = None

    def compose(self) -> ComposeResult:
        yield Horizontal(self.board, self._side, id="table")
        yield self.prompt
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._apply_scheme()
        self._show_move_tree()
        self.call_after_refresh(self.advance)
        self.set_interval(_TICK_SECONDS, self.advance)

    def _show_move_tree(self) -> None:
        controller = self.controller
        with controller.acting():
            lines = list(islice(configured_tree(controller.config, controller.board), _MOST_TREE_LINES + 1))
            if lines:
                ending = ["...and more, which `tabiya tree` prints"] if len(lines) > _MOST_TREE_LINES else []
                controller.tell(NoteKind.DOCUMENT, "\n".join([*lines[:_MOST_TREE_LINES], *ending]))

    def advance(self) -> None:
        controller = self.controller
        if not self.is_running or not self.prompt.is_attached:
            return
        controller.tick()
        self._show_notes(controller.take_notes())
        if controller.has_quit:
            self.exit(0)
            return
        self._apply_scheme()
        self.board.sync((self.size.width - _LEAST_SIDE_COLUMNS, self.size.height - _LINES_BELOW_BOARD))
        for pane in self._panes:
            pane.sync()
        is_long = controller.aside is not None and controller.aside.text.count("\n") > 3
        self._side.set_class(is_long and self.size.height < _ROOMY_LINES and not controller.editor, "crowded")

    def _show_notes(self, notes: list[Note]) -> None:
        if self.controller.config.play.bell and any(note.kind in (NoteKind.MOVE, NoteKind.ERROR) for note in notes):
            self.bell()
        self.message.show(
            [note for note in notes if note.kind in (NoteKind.MOVE, NoteKind.REPLY, NoteKind.NEWS, NoteKind.ERROR)]
        )
        if documents := [note.text for note in notes if note.kind is NoteKind.DOCUMENT]:
            text = "\n\n".join(documents)
            self.push_screen(Pager(f"{_KEYS}\n\n{text}" if text == commands.help_text() else text))

    def _apply_scheme(self) -> None:
        scheme = self.controller.config.io_options.ui_options.colour_scheme
        if scheme != self._scheme:
            self._scheme = scheme
            theme = _theme(scheme)
            self.register_theme(theme)
            self.theme = theme.name

    def action_enter(self, line: str) -> None:
        self.message.clear()
        commands.execute(self.controller, line)
        self.advance()

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        line, editor = event.value.strip(), self.controller.editor
        self.prompt.clear()
        if not line:
            self.board.press_cursor()
        elif editor and editor.is_piece(line):
            self.board.take_brush(line)
        else:
            self.action_enter(line)

    @on(BoardPane.Moved)
    def _move(self, event: BoardPane.Moved) -> None:
        self.action_enter(event.uci)

    @on(Prompt.Pasted)
    def _load_pasted(self, event: Prompt.Pasted) -> None:
        self.action_enter(f":pgn {event.text}")

    def action_cursor(self, right: int, down: int) -> None:
        self.board.move_cursor(right, down)

    def action_go(self) -> None:
        self.action_enter(":now" if self.controller.is_thinking else ":go")

    def action_change_view(self) -> None:
        is_flat = self.controller.config.play.view is BoardView.FLAT
        self.action_enter(f":set view {BoardView.PERSPECTIVE if is_flat else BoardView.FLAT}")

    def action_edit(self) -> None:
        self.action_enter(":done" if self.controller.editor else ":edit")

    def action_scroll_aside(self, columns: int, lines: int) -> None:
        self.aside.scroll_relative(columns, lines, animate=False)

    def action_escape(self) -> None:
        controller = self.controller
        if self.prompt.value:
            self.prompt.clear()
        elif self.board.selected is not None:
            self.board.drop()
        elif controller.task or controller.teaching:
            self.action_enter(":now" if controller.is_thinking and controller.record.humans else ":stop")
        else:
            controller.aside = None
            self.board.drop()
            self.advance()

    async def action_quit(self) -> None:
        self.exit(0)

    def action_interrupt(self) -> None:
        self.exit(INTERRUPTED)


def _theme(scheme: ColourScheme) -> Theme:
    label, background = (f"#{bytes(colour).hex()}" for colour in menu_colours(scheme))
    accent = label if scheme.menu_label_colour or scheme.menu_background_colour else "#d9a95b"
    return Theme(
        name=f"tabiya{label}{background}{accent}".replace("#", "-"),
        primary=accent,
        accent=accent,
        foreground=label,
        background=background,
        surface=background,
        panel=background,
    )

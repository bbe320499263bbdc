"""What opens over the board."""

from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from tabiya.games import Game, Move


class Pager(ModalScreen[None]):
    AUTO_FOCUS = "VerticalScroll"
    DEFAULT_CSS = """
    Pager { align: center middle; }
    Pager VerticalScroll { width: 100%; max-width: 100; height: auto; max-height: 100%; border: round $primary; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,f1", "dismiss"), Binding("c", "copy")]

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text

    def compose(self) -> ComposeResult:
        with VerticalScroll() as frame:
            frame.border_subtitle = "Escape closes, c copies, arrows scroll"
            yield Static(Text(self.text))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.text)
        self.dismiss()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()


class PromotionDialog(ModalScreen[Move | None]):
    AUTO_FOCUS = "OptionList"
    DEFAULT_CSS = """
    PromotionDialog { align: center middle; }
    PromotionDialog OptionList, PromotionDialog OptionList:focus { width: 22; border: round $primary; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, game: Game, moves: list[Move]) -> None:
        super().__init__()
        self._game = game
        self._moves = {move.uci()[-1]: move for move in moves}

    def compose(self) -> ComposeResult:
        game = self._game
        choices = OptionList(*(f"{key}  {game.figurines[key]} {game.piece_names[key]}" for key in self._moves))
        choices.border_title = "Promote to"
        yield choices

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(list(self._moves.values())[event.option_index])

    def on_key(self, event: events.Key) -> None:
        if move := self._moves.get(event.key.lower()):
            event.stop()
            self.dismiss(move)

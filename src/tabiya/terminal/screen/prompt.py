"""The line on which moves and commands are typed. While it is empty, its keys belong to the board."""

from dataclasses import dataclass

from textual import events
from textual.message import Message
from textual.widgets import Input

_WHILE_EMPTY = {
    "left": "app.cursor(-1, 0)",
    "right": "app.cursor(1, 0)",
    "up": "app.cursor(0, -1)",
    "down": "app.cursor(0, 1)",
    "space": "submit",
    "home": "app.enter(':first')",
    "end": "app.enter(':last')",
}


class Prompt(Input):
    DEFAULT_CSS = """
    Prompt, Prompt:focus { background: $foreground 10%; }
    """

    @dataclass
    class Pasted(Message):
        """Several lines, which can only be PGN."""

        text: str

    def __init__(self) -> None:
        super().__init__(placeholder="Type a move or a :command, or use the mouse or the arrow keys", compact=True)
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        if not self.value and event.key in _WHILE_EMPTY:
            event.stop()
            event.prevent_default()
            await self.run_action(_WHILE_EMPTY[event.key])

    def on_paste(self, event: events.Paste) -> None:
        if len(event.text.strip().splitlines()) > 1:
            event.stop()
            event.prevent_default()
            self.post_message(self.Pasted(event.text))

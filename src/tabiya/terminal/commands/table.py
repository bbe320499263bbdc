"""How a command is declared."""

from collections.abc import Callable
from dataclasses import dataclass

from tabiya.support.errors import InputError
from tabiya.terminal.controller import Controller


@dataclass(frozen=True)
class PlayCommand:
    name: str
    arguments: str
    """As the help shows them; in brackets if they may be left out. The action gets them as one string."""
    summary: str
    action: Callable[..., None]

    @property
    def usage(self) -> str:
        return f":{self.name} {self.arguments}".strip()

    def run(self, controller: Controller, rest: str) -> None:
        if (rest and not self.arguments) or (not rest and self.arguments and not self.arguments.startswith("[")):
            raise InputError(f"write {self.usage}  ({self.summary.rstrip('.')})")
        self.action(controller, *([rest] if self.arguments else []))

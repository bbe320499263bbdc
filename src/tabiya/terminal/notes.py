"""What the controller has to say. The screen and the line mode each show a kind in their own way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from tabiya.terminal.drawing import Highlight


class NoteKind(Enum):
    MOVE = auto()
    """The engine has moved."""
    REPLY = auto()
    NEWS = auto()
    """A remark that the player did not ask for. The verbosity Silent leaves it out."""
    ERROR = auto()
    ASIDE = auto()
    """Belongs beside the board, until the position changes."""
    TABLE = auto()
    """An aside whose lines must not be wrapped."""
    DOCUMENT = auto()
    BOARD = auto()


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    text: str = ""
    marks: Mapping[int, Highlight] = field(default_factory=dict)

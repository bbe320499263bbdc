"""What a picture shows, and how it should look."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

from tabiya.config.models.ui import BoardMagnification, ColourScheme, MoveNotation
from tabiya.games import Game

Rgb = tuple[int, int, int]


class Highlight(Enum):
    """Why a square stands out: its tint, and the signs on either side of it where there is no colour."""

    LAST_MOVE = ((214, 214, 40), "<>")
    BETWEEN = ((245, 190, 110), "--")
    ATTACKER = ((240, 125, 20), "{}")
    ATTACKED = ((235, 30, 30), "!!")
    HINT = ((150, 110, 235), "??")
    TARGET = ((60, 170, 90), "**")
    SELECTED = ((20, 130, 60), "()")
    CURSOR = ((50, 140, 255), "[]")

    def __init__(self, tint: Rgb, signs: str) -> None:
        self.tint = tint
        self.signs = signs


@dataclass(frozen=True)
class Scene:
    game: Game
    pieces: Mapping[int, str]
    marks: Mapping[int, Highlight] = field(default_factory=dict)


@dataclass(frozen=True)
class Look:
    perspective: bool = False
    flipped: bool = False
    coloured: bool = True
    figurines: bool = True
    spoken: bool = False
    """Colour is only decoration: the characters alone say everything, for screen readers."""
    magnification: BoardMagnification = field(default_factory=BoardMagnification)
    scheme: ColourScheme = field(default_factory=ColourScheme)
    notation: MoveNotation = MoveNotation.SMITH
    """It decides how files and ranks are labelled."""

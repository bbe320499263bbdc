"""A colour scheme as red, green and blue."""

from dataclasses import dataclass
from math import dist

from rich.color import Color
from rich.style import Style

from tabiya.config.models.ui import ColourScheme
from tabiya.terminal.drawing.scene import Highlight, Rgb

NAMED: dict[str, Rgb] = {
    "Black": (0, 0, 0),
    "Red": (205, 49, 49),
    "Green": (60, 160, 80),
    "Yellow": (229, 190, 40),
    "Blue": (50, 100, 220),
    "Magenta": (188, 63, 188),
    "Cyan": (17, 168, 205),
    "White": (255, 255, 255),
}
FRAME: Rgb = (74, 48, 30)
TABLE: Rgb = (62, 84, 76)
DISC: Rgb = (252, 240, 212)
_INK: Rgb = (226, 220, 208)
_PAPER: Rgb = (30, 28, 26)
_LEAST_CONTRAST = 75


@dataclass(frozen=True)
class Palette:
    light_square: Rgb
    dark_square: Rgb
    light_piece: Rgb
    dark_piece: Rgb
    axis_label: Rgb

    @classmethod
    def of(cls, scheme: ColourScheme, lined: bool) -> "Palette":
        light = named(scheme.light_square_colour) or ((212, 168, 104) if lined else (192, 156, 110))
        dark = named(scheme.dark_square_colour) or ((104, 66, 30) if lined else (142, 100, 64))
        first = (196, 24, 24) if lined else (255, 252, 242)
        return cls(
            light,
            dark,
            named(scheme.light_piece_colour) or visible_on((light, dark), first, NAMED["Yellow"], NAMED["Cyan"]),
            named(scheme.dark_piece_colour) or visible_on((light, dark), (22, 18, 16), NAMED["Blue"]),
            named(scheme.axis_label_colour) or (172, 160, 140),
        )

    def piece(self, letter: str) -> Rgb:
        return self.light_piece if letter.isupper() else self.dark_piece


def named(colour: str | None) -> Rgb | None:
    return None if colour is None else NAMED[str(colour)]


def menu_colours(scheme: ColourScheme) -> tuple[Rgb, Rgb]:
    """The text and the background of panels."""
    label, background = named(scheme.menu_label_colour), named(scheme.menu_background_colour)
    background = background or visible_on((label or _INK,), _PAPER, _INK)
    return label or visible_on((background,), _INK, _PAPER), background


def menu_style(scheme: ColourScheme) -> Style:
    """For text among other output, which keeps the terminal's own colours unless the scheme names some."""
    label, background = named(scheme.menu_label_colour), named(scheme.menu_background_colour)
    return Style(color=label and Color.from_rgb(*label), bgcolor=background and Color.from_rgb(*background))


def visible_on(grounds: tuple[Rgb, ...], *choices: Rgb) -> Rgb:
    """The first of the colours that contrasts with every one of the backgrounds."""
    clear = (choice for choice in choices if all(dist(choice, ground) >= _LEAST_CONTRAST for ground in grounds))
    return next(clear, choices[0])


def blend(base: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, other, strict=True))
    return red, green, blue


def tinted(base: Rgb, mark: Highlight | None) -> Rgb:
    return base if mark is None else blend(base, mark.tint, 0.4 if mark is Highlight.LAST_MOVE else 0.65)

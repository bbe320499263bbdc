"""The options that a program declares, and the values that they allow."""

import difflib
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

_UCI_OPTION = re.compile(r"option\s+(?:name\s+)?(?P<name>.+?)\s+type\s+(?P<kind>\w+)(?P<rest>.*)")
_UCI_FIELD = re.compile(r"\s(default|min|max|var)(?=\s|$)")
_XBOARD_OPTION = re.compile(
    r"(?P<name>.+?)\s+-(?P<kind>button|save|reset|check|string|spin|combo|slider|file|path)\b\s*(?P<rest>.*)"
)
_XBOARD_KINDS = {"save": "button", "reset": "button", "slider": "spin", "file": "string", "path": "string"}


class UnsupportedSetting(Exception):
    """The program runs, but cannot play as configured."""


def whole_number(word: str) -> int | None:
    """None for any other word, and beyond 13 digits, so that a game's total of nodes fits a 64-bit integer."""
    digits = word[1:] if word[:1] in "+-" else word
    return int(word) if len(digits) <= 13 and digits.isascii() and digits.isdigit() else None


@dataclass(frozen=True)
class DeclaredOption:
    name: str
    kind: str
    """In UCI's words: check, spin, combo, button or string."""
    default: str = ""
    minimum: float = -math.inf
    maximum: float = math.inf
    choices: tuple[str, ...] = ()

    @classmethod
    def from_uci(cls, line: str) -> Self | None:
        if not (match := _UCI_OPTION.match(line)):
            return None
        parts = [part.strip() for part in _UCI_FIELD.split(match["rest"])]
        pairs = list(zip(parts[1::2], parts[2::2], strict=True))
        fields, choices = dict(pairs), tuple(value for key, value in pairs if key == "var")
        bounds = _bounds(fields.get("min", ""), fields.get("max", ""))
        return cls(match["name"], match["kind"].lower(), fields.get("default", ""), *bounds, choices)

    @classmethod
    def from_xboard(cls, feature: str) -> Self | None:
        if not (match := _XBOARD_OPTION.match(feature)):
            return None
        name, kind, rest = match["name"], _XBOARD_KINDS.get(match["kind"], match["kind"]), match["rest"]
        if kind == "spin":
            default, low, high = [*rest.split(), "", "", ""][:3]
            return cls(name, kind, default, *_bounds(low, high))
        if kind == "combo":
            marked = [choice.strip() for choice in rest.split("///")]
            default = next((choice[1:] for choice in marked if choice.startswith("*")), "")
            return cls(name, kind, default, choices=tuple(choice.removeprefix("*") for choice in marked))
        return cls(name, kind, str(rest.strip() == "1").lower() if kind == "check" else rest)

    def spell(self, value: bool | float | str) -> str:
        """The value as UCI writes it. One that the declaration forbids is refused: programs ignore those in silence."""
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if self.kind in ("check", "button"):
            truth = {"1": "true", "0": "false", "": "true" * (self.kind == "button")}.get(text, text.lower())
            return self._among(truth, ("true", "false"))
        if self.kind == "combo" and self.choices:
            return self._among(text, self.choices)
        if self.kind != "spin":
            return text
        number = whole_number(text.removesuffix(".0"))
        if number is None or not self.minimum <= number <= self.maximum:
            bounds = ("from", self.minimum), ("to", self.maximum)
            span = "".join(f" {word} {bound}" for word, bound in bounds if math.isfinite(bound))
            raise UnsupportedSetting(f"its option {self.name} takes a whole number{span}, not {text!r}")
        return str(number)

    def _among(self, text: str, choices: tuple[str, ...]) -> str:
        if (found := next((choice for choice in choices if choice.lower() == text.lower()), None)) is None:
            raise UnsupportedSetting(f"its option {self.name} takes {' or '.join(choices)}, not {text!r}")
        return found


def _bounds(low: str, high: str) -> tuple[float, float]:
    least, most = whole_number(low), whole_number(high)
    return -math.inf if least is None else least, math.inf if most is None else most


def find_option(name: str, declared: Iterable[DeclaredOption]) -> DeclaredOption:
    """In any letter case. An unknown one is refused."""
    options = {option.name.lower(): option for option in declared}
    if name.lower() not in options:
        nearest = difflib.get_close_matches(name.lower(), options, 1)
        known = ", ".join(option.name for option in options.values()) or "none"
        hint = f"did you mean {options[nearest[0]].name!r}?" if nearest else f"its options: {known}"
        raise UnsupportedSetting(f"it has no option {name!r}; {hint}")
    return options[name.lower()]

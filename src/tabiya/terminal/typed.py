"""Making sense of what a person types: abbreviations, numbers and mistyped moves."""

import math
import os
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from tabiya.config.models.ui import MoveNotation
from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError

_MOST_SUGGESTIONS = 5
_LONGEST_SHOWN = 30


def complete(word: str, names: Sequence[str], what: str, preferred: Collection[str] = ()) -> str:
    """The name that ``word`` begins, in any case. Among several, a ``preferred`` one wins."""
    matches = [name for name in names if word and name.lower().startswith(word.lower())]
    exact = [name for name in matches if len(name) == len(word)]
    matches = exact or [name for name in matches if name in preferred] or matches
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise InputError(f"{word!r} could be {alternatives(matches)}")
    if close := _closest(word, {name: [name] for name in names}, least=0.6):
        raise InputError(f"there is no {what} {word[:_LONGEST_SHOWN]!r}. Did you mean {alternatives(close)}?")
    start = f"there is no {what} {word[:_LONGEST_SHOWN]!r}" if word else f"which {what}?"
    raise InputError(f"{start}{'.' if word else ''} Choose from {alternatives(names)}.")


def alternatives(words: Sequence[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}" if len(words) > 1 else words[0]


def parse_count(text: str, what: str, most: int = 9_999) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 12 and 1 <= int(text) <= most):
        raise InputError(f"{what} must be a whole number from 1 to {most:,}, not {text[:_LONGEST_SHOWN]!r}")
    return int(text)


def parse_duration(text: str) -> float:
    """Seconds, ``m:ss`` or ``h:mm:ss``."""
    try:
        parts = [float(part) for part in text.split(":")]
    except ValueError:
        parts = []
    if not 1 <= len(parts) <= 3 or not all(math.isfinite(part) and 0 <= part <= 1e6 for part in parts):
        raise InputError(f"{text[:_LONGEST_SHOWN]!r} is not a time: write seconds, m:ss or h:mm:ss")
    return float(sum(part * 60**place for place, part in enumerate(reversed(parts))))


def typed_path(text: str) -> Path:
    if "\0" in text:
        raise InputError("a file's name cannot hold a null character")
    return Path(os.path.expanduser(text.strip("\"'")))


def read_move(game: Game, board: Board, text: str, notation: MoveNotation) -> Move:
    """A refusal suggests the legal moves that are most like the text in any notation."""
    try:
        return game.parse_move(board, text)
    except InputError as error:
        cause = str(error).removesuffix(f" in {board.fen()}")
    spellings = {
        game.format_move(board, move, notation): [game.format_move(board, move, each) for each in game.notations]
        for move in board.legal_moves
    }
    close = _closest(text, spellings, least=0.45)
    raise InputError(f"{cause}. Did you mean {alternatives(close)}?" if close else f"{cause}. Type ? for help.")


def _closest(text: str, spellings: dict[str, list[str]], least: float) -> list[str]:
    typed = text[:_LONGEST_SHOWN].lower()
    similarity = {
        name: max(SequenceMatcher(None, typed, form.lower()).ratio() for form in forms)
        for name, forms in spellings.items()
    }
    best = max([least, *similarity.values()])
    return sorted(name for name, ratio in similarity.items() if ratio == best)[:_MOST_SUGGESTIONS]

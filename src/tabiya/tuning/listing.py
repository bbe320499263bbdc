"""A tuning's numbers as people read them, for the command's output and the report alike."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any, NamedTuple

from tabiya.config.loading.parameters import parameters
from tabiya.config.models.root import Config, model_for
from tabiya.sessions.tuning import NEVER_SEEN, Worth
from tabiya.tuning.selection import TUNABLE_SECTIONS, is_under
from tabiya.tuning.texel.tables import PIECE_SQUARE_TABLES, RANK_VALUES, SquareTables

PHASE_NAMES = {"middleGame": "middle game", "endGame": "end game"}
_CLEARLY_MORE = 1.45
"""A rook's usual worth over a bishop's is beyond this, and a bishop's over a knight's is not."""


class Difference(NamedTuple):
    """One number as the two files have it."""

    path: str
    """With a piece-square cell named by its square."""
    before: float
    after: float
    is_chosen: bool
    """False for one that changed only to bring others into their ranges."""

    @property
    def is_cell(self) -> bool:
        return is_under(self.path, PIECE_SQUARE_TABLES) or self.path.rpartition(".")[2].isdecimal()


def differences(start: Config, tuned: Config, chosen: Sequence[str], flagged: Mapping[str, str]) -> list[Difference]:
    """In the file's order, without the numbers that cannot matter."""
    tables, named = SquareTables(start), set(chosen)
    before, after = (
        {each.path: each.value for section in (*TUNABLE_SECTIONS, "engine") for each in parameters(config, section)}
        for config in (start, tuned)
    )
    return [
        Difference(tables.by_square(path), before[path], value, path in named or not named)
        for path, value in after.items()
        if value != before.get(path, value) and not _cannot_matter(path, flagged)
    ]


def undetermined(config: Config, flagged: Mapping[str, str]) -> dict[str, str]:
    """The values that are worth a warning, with the reasons."""
    tables = SquareTables(config)
    return {tables.by_square(path): reason for path, reason in flagged.items() if not _cannot_matter(path, flagged)}


def _cannot_matter(path: str, flagged: Mapping[str, str]) -> bool:
    """The king's value, and the squares on which a piece never stood, such as a pawn's on the back ranks."""
    is_unvisited = is_under(path, PIECE_SQUARE_TABLES) and flagged.get(path) == NEVER_SEEN
    return is_unvisited or is_under(path, f"{RANK_VALUES}.king")


def oddities(game: str, worths: Sequence[Worth]) -> list[str]:
    """A sentence for each piece that is worth no more than one which the game's defaults put far below it."""
    usual: Any = model_for(game)().evaluation_options.rank_values
    return [
        f"Implausible: in the {PHASE_NAMES[high.phase]}, the {high.piece} ({high.after:.0f}) is worth no more than "
        f"the {low.piece} ({low.after:.0f})."
        for high, low in permutations(worths, 2)
        if high.phase == low.phase
        and high.after <= low.after
        and getattr(usual, high.piece).middle_game > _CLEARLY_MORE * getattr(usual, low.piece).middle_game
    ]

"""What verifying a session finds."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tabiya.formats.json_data import json_of
from tabiya.support.notebook import html_table

_MOST_SHOWN = 10


class Finding(NamedTuple):
    what: str
    """"opening", "move", "search", "result", "totals" or "statistics"."""
    stored: str
    expected: str
    ply: int | None = None
    """From 1, with the opening's."""


@dataclass(frozen=True)
class Discrepancy:
    batch: str
    game: int | None
    """From 1, in the order of ``export``; None for a batch's statistics."""
    ply: int | None
    what: str
    stored: str
    expected: str

    def describe(self) -> str:
        place = [self.batch, self.game and f"game {self.game:,}", self.ply and f"ply {self.ply}"]
        return (
            f"{', '.join(map(str, filter(None, place)))}, {self.what}: "
            f"the session has {self.stored}; expected {self.expected}"
        )


@dataclass(frozen=True)
class Verification:
    games: int
    """All that the session holds. Each counts in the check of the statistics."""
    checked: int
    """Those that were followed move by move."""
    replayed: int
    """Of those, the ones that were played again. The rest were checked against the rules."""
    identical: int
    """Of those played again, the ones that came out the same."""
    differences: tuple[Discrepancy, ...]
    """The first in each game that has one, in the session's order."""
    notes: tuple[str, ...]
    """Why some games could not be played again."""

    @property
    def passed(self) -> bool:
        return not self.differences

    def describe(self) -> str:
        found, lines = len(self.differences), list[str]()
        verdict = f"{found:,} {'difference' if found == 1 else 'differences'}" if found else "No difference"
        lines.append(f"{verdict} in {self.checked:,} checked of {self.games:,} games.")
        if self.replayed:
            lines.append(f"Played again: {self.replayed:,}, of which {self.identical:,} came out identical.")
        if audited := self.checked - self.replayed:
            lines.append(f"Checked only for legal moves and the right result: {audited:,}.")
        lines += [*self.notes, "The statistics were checked against every game."]
        lines += [each.describe() for each in self.differences[:_MOST_SHOWN]]
        return "\n".join(lines + [f"and {found - _MOST_SHOWN:,} more"] * (found > _MOST_SHOWN))

    def to_json(self) -> dict[str, Any]:
        return json_of(self, "passed") | json_of(self)

    def _repr_html_(self) -> str:
        heading, *notes = self.describe().splitlines()
        return html_table(heading, (), (), notes)

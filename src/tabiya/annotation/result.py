"""What `annotate` returns."""

from dataclasses import dataclass, field

from tabiya.analysis.wording import table
from tabiya.annotation.documents import document_for, totals_json
from tabiya.annotation.games import AnnotatedGame
from tabiya.annotation.sources import Contents, SkippedGame
from tabiya.annotation.verdicts import MARKS, PlayerTotals
from tabiya.formats.json_data import json_of
from tabiya.support.notebook import html_table

Entry = AnnotatedGame | SkippedGame
_HEADINGS = ("Player", "Moves", "Accuracy", *(mark.plural.capitalize() for mark in MARKS))


def encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


@dataclass(frozen=True)
class Annotations:
    contents: Contents = field(repr=False)
    annotator: str
    """Who searched, and how far."""
    players: tuple[PlayerTotals, ...]
    """Each name's totals over all of its games."""
    entries: tuple[Entry, ...] = field(repr=False)

    @property
    def games(self) -> tuple[AnnotatedGame, ...]:
        return tuple(each for each in self.entries if isinstance(each, AnnotatedGame))

    @property
    def skipped(self) -> tuple[SkippedGame, ...]:
        return tuple(each for each in self.entries if isinstance(each, SkippedGame))

    def to_pgn(self) -> str:
        return self._text("pgn")

    def to_html(self) -> str:
        return self._text("html")

    def encoded(self, form: str) -> bytes:
        return encoded(self._text(form))

    def _text(self, form: str) -> str:
        document = document_for(form, self.contents, self.annotator)
        games = (
            document.skipped(each) if isinstance(each, SkippedGame) else document.game(each) for each in self.entries
        )
        return "".join([document.start(), *games, document.end(self.players)])

    def to_json(self) -> dict[str, object]:
        return json_of(self, "annotator", "games") | totals_json(self.contents, self.players)

    def describe(self) -> str:
        return "\n".join(table([_HEADINGS, *self._rows()], "<>>>>>"))

    def _repr_html_(self) -> str:
        return html_table(f"{self.contents.title}, annotated by {self.annotator}", _HEADINGS, self._rows())

    def _rows(self) -> list[list[str]]:
        return [
            [each.name, f"{each.moves:,}", each.accuracy_text, *(f"{count:,}" for count in each.counts.values())]
            for each in self.players
        ]

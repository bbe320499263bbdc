"""The forms that annotations are written in. Each is written a game at a time, and nothing of a game is held after."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from textwrap import indent

from tabiya.annotation.games import AnnotatedGame
from tabiya.annotation.pgn import as_pgn, as_unannotated_pgn
from tabiya.annotation.sources import Contents, SkippedGame
from tabiya.annotation.verdicts import PlayerTotals
from tabiya.support.text import printable


class Document:
    def __init__(self, contents: Contents, annotator: str) -> None:
        self.contents, self.annotator = contents, annotator

    def start(self) -> str:
        return ""

    def game(self, game: AnnotatedGame) -> str:
        raise NotImplementedError

    def skipped(self, game: SkippedGame) -> str:
        return ""

    def end(self, players: Sequence[PlayerTotals]) -> str:
        """Only where every game was reached."""
        return ""


class PgnDocument(Document):
    def game(self, game: AnnotatedGame) -> str:
        return printable(as_pgn(game, self.annotator))

    def skipped(self, game: SkippedGame) -> str:
        return printable(as_unannotated_pgn(game))


class JsonDocument(Document):
    _separator = ""

    def start(self) -> str:
        return f'{{\n  "annotator": {_json(self.annotator)},\n  "games": [\n'

    def game(self, game: AnnotatedGame) -> str:
        separator, self._separator = self._separator, ",\n"
        return separator + indent(_json(game.to_json()), "    ", bool)

    def end(self, players: Sequence[PlayerTotals]) -> str:
        return "\n  ]," + _json(totals_json(self.contents, players)).removeprefix("{") + "\n"


def totals_json(contents: Contents, players: Sequence[PlayerTotals]) -> dict[str, object]:
    skipped = [{"number": number, "reason": reason} for number, reason in contents.skipped.items()]
    return {"players": list(map(asdict, players)), "skipped": skipped}


def document_for(form: str, contents: Contents, annotator: str) -> Document:
    if form == "html":
        from tabiya.annotation.page import PageDocument

        return PageDocument(contents, annotator)
    return {"pgn": PgnDocument, "json": JsonDocument}[form](contents, annotator)


def _json(data: object) -> str:
    return json.dumps(data, indent=2)

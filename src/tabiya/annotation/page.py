"""Annotated games as one page, with the data that ``annotation_viewer.js`` reads."""

import re
from collections.abc import Sequence
from typing import Any

from markupsafe import Markup

from tabiya.annotation.documents import Document
from tabiya.annotation.games import AnnotatedGame, JudgedPly
from tabiya.annotation.verdicts import MARKS, PlayerTotals
from tabiya.formats.numbering import numbered_move
from tabiya.formats.pgn_annotations import annotations_of, outside_variations
from tabiya.formats.pgn_words import symbol_of
from tabiya.games import Board, Move
from tabiya.web.assets import board_data, script_json
from tabiya.web.templating import fill

_COMMENT_OR_GLYPH = re.compile(r"\{([^}]*)\}|\$\d+")
_COMMAND = re.compile(r"\[%(\w+)")
_DRAWING, _SHAPE = re.compile(r"\[%c[as]l ([^\[\]]*)\]"), re.compile(r"[GRBY](?:[a-i]\d){1,2}")
_COMMAND_NAMES = {"clk": "clock", "emt": "took", "cal": "arrows", "csl": "squares"}


class PageDocument(Document):
    """The board and its script come first, so that a page which was never finished shows the games that it has."""

    def start(self) -> str:
        return self._fill("annotation.html", viewer_data=Markup(script_json({"board": board_data(self.contents.game)})))

    def game(self, game: AnnotatedGame) -> str:
        return f'<script class="game" type="application/json">{script_json(_game_data(game))}</script>\n'

    def end(self, players: Sequence[PlayerTotals]) -> str:
        return self._fill("annotation_end.html", players=players)

    def _fill(self, template: str, **values: object) -> str:
        values |= self.contents._asdict() | {"annotator": self.annotator, "marks": MARKS}
        return fill(template, values, "annotation_viewer.js", "annotation.css")


def _game_data(annotated: AnnotatedGame) -> dict[str, Any]:
    start, raw = annotated.source.board.root(), annotated.source.raw
    notes = annotations_of(raw, annotated.notation)
    players = annotated.players
    return {
        "number": annotated.number,
        "players": [player.name for player in players],
        "totals": [[player.accuracy_text, *player.counts.values()] for player in players],
        "result": annotated.result,
        "opening": " · ".join(
            value for name in ("Event", "Date", "Opening") if (value := raw.tag(name) or "").strip("?. ")
        ),
        "tags": list(annotated.tags.items()),
        "fen": start.fen(),
        "firstPly": start.ply(),
        **_note_data(notes.get(0, [])),
        "plies": [
            _ply_data(annotated, ply) | _note_data(notes.get(number, []))
            for number, ply in enumerate(annotated.plies(), 1)
        ],
    }


def _ply_data(annotated: AnnotatedGame, ply: JudgedPly) -> dict[str, Any]:
    board, move, verdict = ply
    after = board.copy()
    after.push(move)
    data = {"uci": move.uci(), "text": annotated.written(board, [move])[0], "fen": after.fen(), "kind": ""}
    if verdict is None or ply.score is None:
        return data | {"kind": "book"}
    score, mate = ply.score
    if verdict.mark is None:
        return data | {"score": score, "mate": mate}
    return data | {
        "text": data["text"] + verdict.mark.symbol,
        "kind": verdict.mark.name,
        "score": score,
        "mate": mate,
        "remark": annotated.remark(ply),
        "better": _line_data(annotated, board, verdict.best.pv),
        "expected": _line_data(annotated, board, verdict.played.pv),
    }


def _line_data(annotated: AnnotatedGame, start: Board, moves: Sequence[Move]) -> list[dict[str, str]]:
    board, steps = start.copy(), list[dict[str, str]]()
    for move, text in zip(moves, annotated.written(start, moves), strict=False):
        numbered = numbered_move(board.ply(), text, follows_on=bool(steps))
        board.push(move)
        steps.append({"uci": move.uci(), "text": numbered, "fen": board.fen()})
    return steps


def _note_data(words: list[str]) -> dict[str, object]:
    """``drawing`` has the user's arrows and rings for this position, each a colour's letter and its squares."""
    own = " ".join(word for _, word, _ in outside_variations(words))
    shapes = [shape for command in _DRAWING.findall(own) for shape in _SHAPE.findall(command)]
    return {"note": _note_text(words), "drawing": shapes}


def _note_text(words: Sequence[str]) -> str:
    """The user's glyphs, comments, commands and variations, in words rather than programs' signs."""

    def readable(match: re.Match[str]) -> str:
        if match[1] is None:
            return symbol_of(match[0])
        return _COMMAND.sub(lambda command: f"[{_COMMAND_NAMES.get(command[1], command[1])}", match[1])

    return _COMMENT_OR_GLYPH.sub(readable, " ".join(words)).strip()

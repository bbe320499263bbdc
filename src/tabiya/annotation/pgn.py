"""Verdicts merged into a game's own PGN. Nothing of the user's is removed or contradicted in the same field."""

import re
from collections.abc import Sequence

from tabiya.annotation.games import SIDES, AnnotatedGame, JudgedPly
from tabiya.annotation.sources import SkippedGame, first_ply_as_numbered
from tabiya.annotation.verdicts import PlayerTotals
from tabiya.formats.pgn import RawGame
from tabiya.formats.pgn_annotations import annotations_of, outside_variations, words_as_written
from tabiya.formats.pgn_words import RESULTS
from tabiya.formats.pgn_writer import comment_words, format_game, format_words, move_words

_MOVE_GLYPH = re.compile(r"\$[1-6]")


def as_pgn(annotated: AnnotatedGame, annotator: str) -> str:
    game, raw = annotated.game, annotated.source.raw
    annotations = annotations_of(raw, annotated.notation)
    for number, ply in enumerate(annotated.plies(), 1):
        annotations[number] = _with_verdict(annotations.get(number, []), annotated, ply)
    tags, totals = {"Annotator": annotator}, []
    for side, player in zip(SIDES, annotated.players, strict=True):
        if player.name != game.side_names[side]:
            tags[game.side_names[side]] = player.name
        if player.accuracy is not None:
            tags[f"{game.side_names[side]}Accuracy"] = f"{player.accuracy:.1f}"
            totals.append(f"{game.side_names[side]}: {_totals_text(player)}.")
    if totals:
        opening = annotations.get(0, [])
        annotations[0] = opening + _unless_in(opening, comment_words(" ".join([f"{annotator}.", *totals])))
    tags = raw.tags | {name: value for name, value in tags.items() if raw.tag(name) is None}
    result, result_tag = _results(raw)
    board, notation = annotated.source.board, annotated.notation
    return format_game(game, board, tags, result, notation=notation, annotations=annotations, result_tag=result_tag)


def as_unannotated_pgn(skipped: SkippedGame) -> str:
    """A game that cannot be played is passed on, so that it is not lost and the later games keep their numbers."""
    raw = skipped.raw
    words = [*words_as_written(raw.main, first_ply_as_numbered(raw)), _results(raw)[0]]
    note = _unless_in(words, comment_words(f"Not annotated: {skipped.reason}."))
    return format_words(raw.tags or {"Event": "?"}, note + words)


def _results(raw: RawGame) -> tuple[str, str | None]:
    """The move text's result, and the user's Result tag where that says something else, such as ``+/-``."""
    result, tag = raw.result if raw.ending in (None, "*") else raw.ending, raw.tags.get("Result", "").strip()
    return result or "*", None if tag in ("", "?", "*") or RESULTS.get(tag) == result else tag


def _totals_text(player: PlayerTotals) -> str:
    counts = (f"{count} {mark.name if count == 1 else mark.plural}" for mark, count in player.counts.items())
    return ", ".join([f"accuracy {player.accuracy_text}", *counts])


def _with_verdict(words: list[str], annotated: AnnotatedGame, ply: JudgedPly) -> list[str]:
    """PGN's order after a move is glyphs, comments, variations. The user's come first among each."""
    board, _, verdict = ply
    if verdict is None:
        return words
    own = list(outside_variations(words))
    first_variation = next((index for index, word, is_comment in own if word == "(" and not is_comment), len(words))
    notes, variations = words[:first_variation], words[first_variation:]
    if (command := ply.score and ply.score.command()) and not any("[%eval" in word for _, word, _ in own):
        notes += comment_words(command)
    if verdict.mark:
        if not any(_MOVE_GLYPH.fullmatch(word) for _, word, is_comment in own if not is_comment):
            notes.insert(0, verdict.mark.glyph)
        notes += _unless_in(notes, comment_words(annotated.remark(ply)))
        better = ["(", *move_words(board.ply(), annotated.written(board, verdict.best.pv), {}), ")"]
        variations += _unless_in(variations, better)
    return notes + variations


def _unless_in(words: Sequence[str], new: list[str]) -> list[str]:
    """So that annotating a file a second time does not say everything twice."""
    return [] if " ".join(new) in " ".join(words) else new

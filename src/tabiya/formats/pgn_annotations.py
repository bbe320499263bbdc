"""A game's comments, clocks, glyphs and variations, as words that `format_game` can write again."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from tabiya.config.models.ui import MoveNotation
from tabiya.formats.pgn_record import MoveText, RawGame
from tabiya.formats.pgn_words import symbol_of
from tabiya.formats.pgn_writer import comment_words, move_words
from tabiya.games import Board, Game
from tabiya.support.errors import InputError

_GLYPH = re.compile(r"\$\d+")


def annotations_of(raw: RawGame, notation: MoveNotation | None = None) -> dict[int, list[str]]:
    """By the number of plies that they follow. The game must have been scanned with ``keep_notes``."""
    return _line(raw.game, raw.play(0), raw.main, notation or raw.game.pgn_notation)[1]


def words_as_written(text: MoveText, first_ply: int) -> Iterator[str]:
    """For moves that cannot be played."""

    def variation(index: int, inner: MoveText) -> list[str]:
        return ["(", *words_as_written(inner, first_ply + max(index, 0)), ")"]

    return move_words(first_ply, text.tokens, _in_order(text, variation))


def outside_variations(words: list[str]) -> Iterator[tuple[int, str, bool]]:
    """A move's own words, and each variation's first: its index, itself, and whether it is in a comment."""
    depth, is_comment = 0, False
    for index, word in enumerate(words):
        is_comment = is_comment or word.startswith("{")
        if not depth:
            yield index, word, is_comment
        depth += 0 if is_comment else (word == "(") - (word == ")")
        is_comment = is_comment and not word.endswith("}")


def _line(game: Game, start: Board, text: MoveText, notation: MoveNotation) -> tuple[list[str], dict[int, list[str]]]:
    """Its moves and its annotations."""
    board, moves, forks = start.copy(stack=False), list[str](), dict.fromkeys(dict(text.variations), start)
    for index, token in enumerate(text.tokens):
        if index in forks:
            forks[index] = board.copy(stack=False)
        move = game.parse_pgn_move(board, token)
        moves.append(game.format_move(board, move, notation) if move else "--")
        board.push(move)
    return moves, _in_order(text, lambda index, inner: _variation(game, forks[index], inner, notation))


def _in_order(text: MoveText, variation: Callable[[int, MoveText], list[str]]) -> dict[int, list[str]]:
    """Glyphs must stand next to their move. Comments keep their places among the variations, which they may discuss."""
    parts = [
        (plies, place, comment_words(note[1:])) if note.startswith("{") else (plies, -1.0, [note])
        for place, (plies, note) in enumerate(text.notes)
    ]
    parts += [(index + 1, inner.notes_before - 0.5, variation(index, inner)) for index, inner in text.variations]
    annotations: dict[int, list[str]] = {}
    for plies, _, words in sorted(parts, key=lambda part: part[:2]):
        annotations.setdefault(plies, []).extend(words)
    return annotations


def _variation(game: Game, board: Board, text: MoveText, notation: MoveNotation) -> list[str]:
    """One that has no moves, or cannot be played, is kept as a comment."""
    with suppress(InputError):
        if text.tokens:
            return ["(", *move_words(board.ply(), *_line(game, board, text, notation)), ")"]
    plain = _GLYPH.sub(lambda glyph: symbol_of(glyph[0]), " ".join(words_as_written(text, board.ply())))
    # Its commands, such as clocks, must not be taken for those of the game's move.
    return comment_words(plain.replace("[%", "["))

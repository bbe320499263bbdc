"""Writing PGN, for any game."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tabiya.config.models.ui import MoveNotation
from tabiya.formats.numbering import numbered_move
from tabiya.games import Board, Game

PARAGRAPH_BREAK = "\n"
"""A word that stands for a blank line in a comment."""
_WIDTH = 79
_BLANK_LINE = re.compile(r"\n[ \t]*\n(?=[ \t]*[^\s\[%;])")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_COMMENT_WORD = re.compile(r"(?:\[%[^\[\]]*\]|[^ ]| (?=[\[%;]))+")
"""Lines are not broken within a command, nor before a sign that would mean something else at a line's start."""
_BRACES = str.maketrans("{}", "()")
_NOT_IN_A_TAG_NAME = re.compile(r"[^\w+#=:-]")
_TRADITIONAL = str.maketrans("帅将马车进后", "帥將馬車進後")


def format_game(
    game: Game,
    board: Board,
    tags: Mapping[str, object] | None = None,
    result: str = "*",
    comments: Sequence[str | None] = (),
    *,
    notation: MoveNotation | None = None,
    traditional: bool = False,
    annotations: Mapping[int, Sequence[str]] | None = None,
    result_tag: str | None = None,
) -> str:
    """The moves that led to ``board``, each followed by its comment, if any. It ends with a blank line.

    The seven required tags, and the FEN of a game that needs one, are supplied. ``traditional`` writes Chinese
    moves in the characters that Big5 has. ``annotations``, from `annotations_of`, take the place of ``comments``.
    ``result_tag`` is for a Result tag that says something else than ``result``.
    """
    start = board.root()
    roster = dict.fromkeys(("Event", "Site", "Date", "Round", game.side_names[True], game.side_names[False]), "?")
    roster |= {"Date": "????.??.??", "Result": result_tag or result}
    setup = game.setup_tags(start.fen())
    given = {name: value for name, value in (tags or {}).items() if name not in ("SetUp", "FEN", "Result")}
    header = {**game.pgn_tags, **roster, **given, **game.pgn_tags, **setup}
    if notation and "Format" in game.pgn_tags:
        header["Format"] = notation.value
    moves = game.format_line(start, board.move_stack, notation or game.pgn_notation)
    moves = [move.translate(_TRADITIONAL) for move in moves] if traditional else moves
    commented = {plies: comment_words(comment) for plies, comment in enumerate(comments, 1) if comment}
    return format_words(header, [*move_words(start.ply(), moves, annotations or commented), result])


def format_words(tags: Mapping[str, object], words: Iterable[str]) -> str:
    return "\n".join([*(format_tag(name, value) for name, value in tags.items()), "", *_wrapped(words), "", ""])


def format_tag(name: str, value: object) -> str:
    escaped = _CONTROL_CHARACTERS.sub(" ", str(value)).replace("\\", "\\\\").replace('"', '\\"')
    return f'[{_NOT_IN_A_TAG_NAME.sub("_", name) or "_"} "{escaped}"]'


def move_words(first_ply: int, moves: Sequence[str], annotations: Mapping[int, Sequence[str]]) -> Iterator[str]:
    yield from annotations.get(0, ())
    for index, text in enumerate(moves):
        yield numbered_move(first_ply + index, text, follows_on=index > 0 and not annotations.get(index))
        yield from annotations.get(index + 1, ())


def comment_words(comment: str) -> list[str]:
    """PGN has no way to put a closing brace in a comment, so a comment with one gets round brackets."""
    words, text = list[str](), comment.translate(_BRACES) if "}" in comment else comment
    paragraphs = (" ".join(_CONTROL_CHARACTERS.sub(" ", each).split()) for each in _BLANK_LINE.split(text))
    for paragraph in ("{" + "\n".join(filter(None, paragraphs)) + "}").split("\n"):
        words += [PARAGRAPH_BREAK, *_COMMENT_WORD.findall(paragraph)]
    return words[1:]


def _wrapped(words: Iterable[str]) -> Iterator[str]:
    line = ""
    for word in words:
        if word == PARAGRAPH_BREAK:
            yield from (line, "")
            line = ""
        elif line and len(line) + 1 + len(word) > _WIDTH:
            yield line
            line = word
        else:
            line = f"{line} {word}" if line else word
    yield line

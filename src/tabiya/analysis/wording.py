"""Scores, lines, boards and tables as plain text. Rich is not used, since it would slow every start."""

import unicodedata
from collections.abc import Iterable, Sequence

from tabiya.config.models.root import Config
from tabiya.games import Board, Move, game_for
from tabiya.support.text import printable


def score_text(centipawns: float, mate: int | None) -> str:
    return f"{centipawns:+z.1f}" if mate is None else f"mate {mate}"


def line_text(config: Config, board: Board, moves: Iterable[Move]) -> str:
    return " ".join(game_for(config).format_line(board, moves, config.io_options.ui_options.move_notation))


def fraction_text(config: Config, value: float) -> str:
    return f"{value:z.{config.io_options.ui_options.n_decimal_digits}f}"


def speed_text(nodes: int, seconds: float) -> str:
    return f"{nodes:,} nodes in {seconds:.3f} s, {nodes / max(seconds, 1e-9):,.0f} a second"


def game_over_text(config: Config, board: Board) -> str | None:
    outcome = game_for(config).outcome(board, config.draw_rules)
    return f"The game is over: {outcome.result} ({outcome.reason})." if outcome else None


def board_lines(config: Config, board: Board) -> list[str]:
    game = game_for(config)
    pieces, files = game.pieces(board), range(game.files)
    rows = [
        [game.square_name(first)[1:], *(pieces.get(first + file, ".") for file in files)]
        for first in reversed(range(0, game.files * game.ranks, game.files))
    ]
    return [" ".join(row) for row in [*rows, [" ", *(game.square_name(file)[0] for file in files)]]]


def text_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def table(rows: Sequence[Sequence[str]], alignments: str) -> list[str]:
    """``alignments`` has ``<`` or ``>`` for each column."""
    cells = [[" ".join(printable(cell).split()) for cell in row] for row in rows]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(_pad, row, widths, alignments)).rstrip() for row in cells]


def _pad(text: str, width: int, alignment: str) -> str:
    padding = " " * (width - text_width(text))
    return text + padding if alignment == "<" else padding + text

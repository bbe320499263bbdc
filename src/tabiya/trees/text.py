"""``printMoveTree``, for the commands that play."""

from collections.abc import Iterator

from tabiya.config.models.root import Config
from tabiya.games import Board
from tabiya.trees.formats import as_text
from tabiya.trees.move_tree import move_tree


def tree_lines(config: Config, board: Board, depth: int) -> Iterator[str]:
    for piece in as_text(move_tree(config, board, depth)):
        yield from piece.splitlines()


def configured_tree(config: Config, board: Board) -> Iterator[str]:
    """Nothing, unless the configuration asks for a tree."""
    if depth := config.io_options.ui_options.print_move_tree:
        yield from tree_lines(config, board, depth)

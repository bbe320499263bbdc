"""A tree as one page that needs no network. Its script draws the nodes and boards that are opened."""

import json
from collections.abc import Iterator
from pathlib import Path

from tabiya.analysis.outline import PASS, Siblings, Tree
from tabiya.games import Board, Game, get_game

_TEMPLATE = Path(__file__).with_name("tree_page.html")


def _embedded(data: object) -> str:
    """JSON that cannot close the element that holds it."""
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def as_page(tree: Tree) -> Iterator[str]:
    game, board = get_game(tree.config.game), tree.board.copy(stack=False)
    setting = {
        "title": ": ".join(filter(None, (tree.config.name, tree.title))),
        "root": tree.root or "start",
        "fen": board.fen(),
        "files": game.files,
        "ranks": game.ranks,
        "river": game.river,
        "palaces": game.palaces,
        "squares": [game.square_name(square) for square in range(game.files * game.ranks)],
        "figurines": dict(game.figurines),
        "pieces": game.pieces(board),
    }
    before, after = _TEMPLATE.read_text(encoding="utf-8").split("TREE_DATA")
    yield f'{before}{_embedded(setting)[:-1]},"children":['
    yield from _nodes(tree.children, game, board)
    yield "]}" + after


def _nodes(siblings: Siblings | None, game: Game, board: Board) -> Iterator[str]:
    """Each is [text, label, is best, the squares that it changes, children]."""
    if siblings is None:
        return
    before = game.pieces(board).items()
    for index, (name, label) in enumerate(zip(siblings.names, siblings.labels(), strict=True)):
        following = board.copy(stack=False)
        if name.uci != PASS.uci:
            following.push(game.move_from_uci(name.uci))
        elif name == PASS:
            following.turn = not following.turn
        after = game.pieces(following).items()
        changes = {square: "" for square, _ in sorted(before - after)} | dict(sorted(after - before))
        yield ("," if index else "") + _embedded([name.text, label, int(index == siblings.best), changes])[:-1] + ",["
        yield from _nodes(siblings.below(index), game, following)
        yield "]]"

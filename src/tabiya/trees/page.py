"""A tree as one page that needs no network. Its script draws the nodes and boards that are opened."""

from collections.abc import Iterator

from tabiya.trees.boxes import Box, root_box, title, unfold
from tabiya.trees.legend import notation_legend
from tabiya.trees.outline import Tree
from tabiya.web.assets import asset, board_data, script_json

_BOXES_OPEN_AT_FIRST = 120


def as_page(tree: Tree) -> Iterator[str]:
    root = root_box(tree)
    unfold(root, _BOXES_OPEN_AT_FIRST)
    setting = {"title": title(tree), "fen": root.board.fen(), "units": tree.units, "board": board_data(root.game)}
    setting["notation"] = notation_legend(tree.config)
    style = asset("board.css") + asset("tree.css")
    script = "".join(map(asset, ("board.js", "tree_view.js", "tree_steps.js")))
    before, after = asset("tree.html").replace("/*STYLE*/", style).replace("/*SCRIPT*/", script).split("/*DATA*/")
    yield f'{before}{script_json(setting)[:-1]},"root":'
    yield from _node(root, {})
    yield "}" + after


def _node(box: Box, before: dict[int, str]) -> Iterator[str]:
    """An array in the order that ``tree_view.js`` reads, with the position as the squares that changed."""
    pieces = box.game.pieces(box.board)
    changes = dict.fromkeys(sorted(before.keys() - pieces), "") | dict(sorted(pieces.items() - before.items()))
    (uci, text), *figures = box.caption
    yield script_json([text, uci, *figures, int(box.is_best), int(bool(box.children)), changes])[:-1] + ",["
    for index, child in enumerate(box.children or box.make_children()):
        yield "," * bool(index)
        yield from _node(child, pieces)
    yield "]]"

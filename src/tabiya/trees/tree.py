"""Either tree, in any format."""

from collections.abc import Callable, Iterator
from functools import partial
from html import escape

from tabiya.config.models.root import Config
from tabiya.config.models.search import DEFAULT_DEPTH, MAXIMUM_DEPTH
from tabiya.engine.limits import Limits
from tabiya.engine.perft import perft
from tabiya.games import Board
from tabiya.support.errors import InputError, argument, check_range
from tabiya.trees.formats import as_dot, as_json, as_text
from tabiya.trees.move_tree import move_tree
from tabiya.trees.outline import MOST_HELD_NODES, Tree
from tabiya.trees.page import as_page
from tabiya.trees.scale import UNITS
from tabiya.trees.svg import as_svg

DEFAULT_TREE_DEPTH = 2
DEFAULT_SEARCH_NODES = 10_000
DEFAULT_DRAWN_NODES = 500
MOST_DRAWN_NODES = 20_000

_MOST_MOVES = 255
_LARGEST_NOTEBOOK_PAGE = 2_000_000
_FORMATS: dict[str, Callable[..., Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "dot": as_dot,
    "svg": as_svg,
    "html": as_page,
}


def tree(
    config: Config,
    board: Board,
    depth: int | None = None,
    *,
    format: str = "text",
    minimax: bool = False,
    top: int | None = None,
    search: bool = False,
    maximum_nodes: int | None = None,
    plies: int | None = None,
    untried: bool = False,
    units: str | None = None,
) -> Iterator[str]:
    """The tree of all moves, or the one that a search visits, in pieces to be written one after another."""
    if format not in _FORMATS:
        raise InputError(f"a tree's format is one of {', '.join(_FORMATS)}, not {format!r}")
    if units not in (None, *UNITS):
        raise InputError(f"a tree's units are {' or '.join(UNITS)}, not {units!r}")
    check_range("depth", depth, 1, MAXIMUM_DEPTH)
    check_range("top", top, 1, _MOST_MOVES)
    check_range("plies", plies, 1, MAXIMUM_DEPTH)
    check_range("maximum_nodes", maximum_nodes, 1, MOST_DRAWN_NODES if format == "svg" else MOST_HELD_NODES)
    searching, room = argument("search", switch=True), maximum_nodes or DEFAULT_DRAWN_NODES
    if search:
        if minimax:
            raise InputError(
                f"{argument('minimax', switch=True)} is for the tree of all moves; "
                f"{searching} always shows scores and the best line"
            )
        from tabiya.trees.search_tree import search_tree

        limits = _search_limits(config, board, depth)
        # A picture opens the best line beyond the plies that fit it, so it needs more of the search than it draws.
        held = max(room, DEFAULT_SEARCH_NODES) if format == "svg" else maximum_nodes or DEFAULT_SEARCH_NODES
        return _Pieces(format, search_tree(config, board, limits, held, plies, untried, units, top), room)
    if untried:
        raise InputError(f"{argument('untried', switch=True)} needs {searching}; the tree of all moves spares none")
    if plies or (maximum_nodes and format != "svg"):
        raise InputError(
            f"{argument('maximum_nodes')} and {argument('plies')} need {searching}; "
            f"the tree of all moves is limited by {argument('depth')}"
        )
    depth = depth or config.io_options.ui_options.print_move_tree or DEFAULT_TREE_DEPTH
    if format == "html":
        _check_page_size(config, board, depth, top)
    # Naming the units makes a drawing add the digits that tell moves apart. Plain text keeps nDecimalDigits.
    drawn = partial(move_tree, config, board.copy(), depth, minimax, units or "fitness", top)
    if format in ("html", "svg"):
        return _Pieces(format, drawn(), room)
    return _Pieces(format, move_tree(config, board, depth, minimax, units, top), room, drawn)


class _Pieces(Iterator[str]):
    """A tree's text. Jupyter shows its picture, or else its page in a frame that keeps the script from the notebook."""

    def __init__(self, form: str, tree: Tree, room: int, drawn: Callable[[], Tree] | None = None) -> None:
        self._drawn = drawn or (lambda: tree)
        self._tree, self._room, self._is_picture = tree, room, form == "svg"
        self._pieces = as_svg(tree, room) if self._is_picture else _FORMATS[form](tree)

    def __next__(self) -> str:
        return next(self._pieces)

    def _repr_svg_(self) -> str | None:
        return "".join(as_svg(self._tree, self._room)) if self._is_picture else None

    def _repr_html_(self) -> str | None:
        if self._is_picture:
            return None
        page, size = list[str](), 0
        for piece in as_page(self._drawn()):
            page.append(piece)
            if (size := size + len(piece)) > _LARGEST_NOTEBOOK_PAGE:
                return "<p>This tree is too large for a notebook. Give a smaller depth, or write it to a file.</p>"
        return f'<iframe sandbox="allow-scripts" width="100%" height="560" srcdoc="{escape("".join(page))}"></iframe>'


def _search_limits(config: Config, board: Board, depth: int | None) -> Limits:
    """A tree shows a whole iteration, so of the configuration's limits it uses those that let one finish."""
    options = config.search_options
    limits = Limits(depth) if depth else Limits(options.depth_for(board.turn), soft_nodes=options.soft_nodes)
    return Limits(DEFAULT_DEPTH) if limits.is_endless else limits


def _check_page_size(config: Config, board: Board, depth: int, top: int | None) -> None:
    nodes = 0
    for ply in range(1, depth + 1):
        nodes += top**ply if top else perft(config, board, ply).nodes
        if nodes > MOST_HELD_NODES:
            raise InputError(
                f"a page holds at most {MOST_HELD_NODES:,} moves, so here {argument('depth')} is at most {ply - 1}"
            )

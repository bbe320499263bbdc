"""Probing endgame tablebases inside the search."""

from tabiya.kernel.rules import HAS_TABLEBASES, tablebase_men
from tabiya.kernel.search.control import TABLEBASE_DRAWN, TABLEBASE_LOST, TABLEBASE_UNKNOWN
from tabiya.kernel.search.endings import draw_score
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.state import TABLEBASE_WIN, UNKNOWN, Node, Search, note, position_of, search_node, settle
from tabiya.kernel.syzygy.records import NO_ANSWER
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import call_address

_TABLEBASE = declare_event("syzygy", "end")
_MATE_SOUGHT = declare_event("syzygy.mateSought", "again")


@inlined
def _ask(search: Search, node: Node) -> int:
    probe = search.tablebase
    return probe.answers[call_address(probe.function, probe.prober, node.position) - NO_ANSWER]


@inlined
def _seek_mate(search: Search, node: Node, score: int) -> int:
    """A win in the tables is only a lower bound, since a mate scores more. A loss is likewise an upper bound."""
    note(search, node, _MATE_SOUGHT, 0, 0)
    alpha, beta = (score, node.beta) if score > 0 else (node.alpha, score)
    found = search_node(search, node, alpha, beta, node.depth)
    if found > score if score > 0 else found < score:
        return found
    node.pv.length = 0
    return settle(search, node, _TABLEBASE, score)


@compiled
def _probe(search: Search, node: Node) -> int:
    win = TABLEBASE_WIN - node.ply
    # Only a mate can matter in such a window. This also keeps `_seek_mate` from probing again.
    if node.alpha >= win or node.beta <= -win or node.excluded:
        return UNKNOWN
    if (answer := _ask(search, node)) == TABLEBASE_UNKNOWN:
        return UNKNOWN
    search.tablebase.hits += 1
    if answer == TABLEBASE_DRAWN:
        return settle(search, node, _TABLEBASE, draw_score(search, node))
    score = -win if answer == TABLEBASE_LOST else win
    if score >= node.beta if score > 0 else score <= node.alpha:
        return settle(search, node, _TABLEBASE, score)
    return _seek_mate(search, node, score)


@inlined
def probe_tablebases(search: Search, node: Node) -> int:
    """A score, or `UNKNOWN`. The tables' results hold only just after a capture or a pawn move."""
    if not HAS_TABLEBASES or not search.tablebase.most_men:
        return UNKNOWN
    position = position_of(node)
    if position.clock or tablebase_men(position) > search.tablebase.most_men:
        return UNKNOWN
    return _probe(search, node) if node.depth >= search.tablebase.minimum_depth or node.ply == 1 else UNKNOWN

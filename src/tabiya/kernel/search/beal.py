"""Beal's null-move quiescence, of the second order.

A side may stand pat only at the score that passing leaves it, once the opponent has had a first-order search. So
threats, and the answers to them, are searched without anyone listing which moves those are.
"""

from tabiya.kernel.model import NOISY, QUIET
from tabiya.kernel.rules import has_move, in_check, is_legal
from tabiya.kernel.search.control import MAXIMUM_PLY
from tabiya.kernel.search.descent import child_after, child_after_pass, prefetch_child
from tabiya.kernel.search.endings import score_by_rule, score_without_moves
from tabiya.kernel.search.events import ENTER_BEAL, STAND_PAT, declare_event
from tabiya.kernel.search.ordering import take_best
from tabiya.kernel.search.picker import list_moves
from tabiya.kernel.search.quiescence import search_captures
from tabiya.kernel.search.state import (
    UNKNOWN,
    Node,
    Search,
    count_node,
    enter,
    extend_line,
    leave,
    position_of,
    settle,
)
from tabiya.kernel.toolchain.jit import defines, forward, inlined

_BEAL_NODE = declare_event("nullMoveQuiescence", "count")


@forward
def search_threats(search: Search, node: Node, alpha: int, beta: int, depth: int) -> int:
    raise NotImplementedError


@inlined
def _second_order(search: Search, node: Node) -> int:
    if not count_node(search, node):
        return 0
    search.counters[_BEAL_NODE] += 1
    position = position_of(node)
    if (best := score_by_rule(search, node)) != UNKNOWN:
        return best
    if not has_move(position):
        return score_without_moves(search, node)
    if not in_check(position):
        best = -search_captures(search, child_after_pass(search, node), -node.beta, -node.alpha)
        if best >= node.beta:
            return settle(search, node, STAND_PAT, best)
    list_moves(search, node, NOISY | QUIET, True)
    while best < node.beta and not search.stopped and (move := take_best(node)):
        if is_legal(position, move):
            prefetch_child(search, node, move)
            child = child_after(search, node, move)
            score = -search_threats(search, child, -node.beta, -max(node.alpha, best), node.depth - 1)
            if score > max(node.alpha, best):
                extend_line(node, move)
            best = max(best, score)
    return best


@defines(search_threats)
def _search_threats(search: Search, node: Node, alpha: int, beta: int, depth: int) -> int:
    if depth == 0 or node.ply >= MAXIMUM_PLY - 1:
        return search_captures(search, node, alpha, beta)
    enter(search, node, ENTER_BEAL, alpha, beta, depth)
    return leave(search, node, _second_order(search, node))


@inlined
def search_horizon(search: Search, node: Node, alpha: int, beta: int) -> int:
    """The search at depth 0: Beal's if it is switched on, and otherwise `search_captures`."""
    if search.settings.null_move_quiescence.on:
        return search_threats(search, node, alpha, beta, search.settings.null_move_quiescence.depth)
    return search_captures(search, node, alpha, beta)

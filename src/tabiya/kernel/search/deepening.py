"""Iterative deepening, aspiration windows and several best lines."""

from tabiya.kernel.model import NOISY, QUIET
from tabiya.kernel.rules import evaluate, is_legal
from tabiya.kernel.search.control import MAXIMUM_LINES, MAXIMUM_PLY
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.histories import age_histories
from tabiya.kernel.search.ordering import take_best
from tabiya.kernel.search.picker import list_moves
from tabiya.kernel.search.state import (
    ANCESTORS,
    INFINITE,
    UNKNOWN,
    Node,
    Search,
    is_mate_score,
    note,
    root_node,
    root_position,
    search_node,
)
from tabiya.kernel.toolchain.jit import compiled, exported, inlined
from tabiya.kernel.toolchain.primitives import address_of, copy

_ASPIRATION = declare_event("aspirationWindows", "again")

_MOST_PLIES_LOST_TO_FAILING_HIGH = 3


@compiled
def open_root(search: Search) -> Node:
    node = root_node(search)
    node.position = address_of(root_position(search))
    node.is_principal = True
    node.expects_cutoff = node.on_refutation = False
    node.extended = node.piece_to = 0
    return node


@inlined
def _is_allowed(search: Search, move: int) -> bool:
    found = search.allowed_count == 0
    for index in range(search.allowed_count):
        found |= search.allowed[index] == move
    return found


@exported
def begin_search(search: Search) -> int:
    """Returns the number of root moves. The first stands as the best until a search says otherwise."""
    search.nodes = search.completed_depth = search.selective_depth = search.best_move_nodes = 0
    search.stopped, search.tablebase.hits = False, 0
    for index in range(ANCESTORS + MAXIMUM_PLY):
        search.stack[index].ply = index - ANCESTORS
        search.stack[index].evaluation = UNKNOWN
        search.stack[index].cutoffs = 0
    age_histories(search)
    node, moves = open_root(search), search.root_moves
    node.killers[0] = node.killers[1] = moves.count = 0
    list_moves(search, node, NOISY | QUIET, False)
    while move := take_best(node):
        if is_legal(root_position(search), move) and _is_allowed(search, move):
            moves.moves[moves.count] = move
            search.root_move_nodes[moves.count] = search.refutations[moves.count].length = 0
            moves.count += 1
    search.line_count = min(search.line_count, moves.count, MAXIMUM_LINES - 1)
    for index in range(search.line_count):
        search.lines[index].pv.length = 0
    search.lines[0].score = evaluate(search.tables, root_position(search))
    search.lines[0].pv.moves[0], search.lines[0].pv.length = moves.moves[0], min(moves.count, 1)
    return moves.count


@inlined
def _search_line(search: Search, depth: int) -> None:
    options, expected = search.settings.aspiration_windows, search.lines[search.line_index].score
    is_narrow = options.on and depth >= options.minimum_depth and search.completed_depth > 0
    width = max(options.window, 1) if is_narrow and not is_mate_score(expected) else 2 * INFINITE
    alpha, beta, shortfall = max(expected - width, -INFINITE), min(expected + width, INFINITE), 0
    while True:
        score = search_node(search, open_root(search), alpha, beta, max(depth - shortfall, 1))
        if search.stopped or alpha < score < beta:
            return
        note(search, root_node(search), _ASPIRATION, 0, 0)
        width += width * options.growth // 100 + 1
        if score <= alpha:
            alpha, beta, shortfall = max(score - width, -INFINITE), (alpha + beta + 1) >> 1, 0
        else:
            beta = min(score + width, INFINITE)
            shortfall = 0 if is_mate_score(score) else min(shortfall + 1, _MOST_PLIES_LOST_TO_FAILING_HIGH)


@inlined
def _sort_in_line(search: Search) -> None:
    lines, spare, index = search.lines, search.lines[MAXIMUM_LINES - 1], search.line_index
    while index > 0 and lines[index].score > lines[index - 1].score:
        copy(spare, lines[index])
        copy(lines[index], lines[index - 1])
        copy(lines[index - 1], spare)
        index -= 1


@exported
def deepen(search: Search, first_depth: int, last_depth: int) -> None:
    for depth in range(first_depth, last_depth + 1):
        search.root_depth, search.trace_length = depth, 0
        for index in range(search.line_count):
            search.line_index = index
            _search_line(search, depth)
            if search.stopped:
                return
            _sort_in_line(search)
        search.completed_depth = depth
        search.nodes_by_depth[depth] = search.nodes

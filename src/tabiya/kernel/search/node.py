"""The search of one position, as a list of steps."""

from tabiya.kernel.model import NO_MOVE
from tabiya.kernel.rules import in_check, is_noisy
from tabiya.kernel.search.beal import search_horizon
from tabiya.kernel.search.control import MAXIMUM_PLY
from tabiya.kernel.search.custom_rules import custom_ending, custom_extension, custom_skip
from tabiya.kernel.search.descent import child_after, prefetch_child
from tabiya.kernel.search.endings import score_by_rule, score_without_moves
from tabiya.kernel.search.estimates import damped, learn_error, set_static_evaluation
from tabiya.kernel.search.events import ENTER, declare_event
from tabiya.kernel.search.extensions import (
    evades_check,
    examine_table_move,
    extend_forced_node,
    extend_node,
    extend_shallow_table_move,
    may_be_singular,
    move_extension,
)
from tabiya.kernel.search.histories import (
    learn_continuations,
    learn_from_cutoff,
    learn_from_evaluation,
    learn_from_failure,
    learn_from_table_cutoff,
    move_history,
)
from tabiya.kernel.search.move_pruning import late_move_reduction, research_depth_change, skips_move
from tabiya.kernel.search.node_pruning import mate_distance, prune_node, reduce_unknown_node, review_reduction
from tabiya.kernel.search.picker import count_saved_generation, next_move, start_picking
from tabiya.kernel.search.root import lead_with_last_best, record_root_move, select_root_move
from tabiya.kernel.search.settings import MINIMAX, PRINCIPAL_VARIATION
from tabiya.kernel.search.state import (
    EXACT,
    INFINITE,
    LOWER,
    REMEMBERED_MOVES,
    UNKNOWN,
    UPPER,
    Node,
    Search,
    count_node,
    enter,
    extend_line,
    leave,
    note,
    position_of,
    search_node,
)
from tabiya.kernel.search.tablebases import probe_tablebases
from tabiya.kernel.search.transpositions import probe, store
from tabiya.kernel.toolchain.jit import defines, inlined
from tabiya.kernel.toolchain.primitives import step

_CUTOFF = declare_event("cutoff", "end")
_LATE_MOVE_REDUCTION = declare_event("lateMoveReductions", "depth")
_CHECK_EVASION = declare_event("extensions.checkEvasion", "depth")
_VERIFIED_REDUCTION = declare_event("lateMoveReductions.searchedAgain", "again")
_WIDENED_WINDOW = declare_event("principalVariation", "again")
_FIRST_MOVE_CUTOFF = declare_event("firstMoveCutoff", "count")


@inlined
def _search_late_move(search: Search, node: Node, child: Node, move: int, depth: int) -> int:
    """Tries a move after the first with a null window or less depth, and again in full only if it beats alpha."""
    scouts = search.settings.algorithm == PRINCIPAL_VARIATION
    alpha, beta = node.alpha, node.alpha + 1 if scouts else node.beta
    if reduction := late_move_reduction(search, node, move, depth):
        note(search, node, _LATE_MOVE_REDUCTION, move, -reduction)
        child.expects_cutoff, child.reduced = True, reduction
        score = -search_node(search, child, -alpha - 1, -alpha, depth - reduction)
        if score <= alpha:
            return score
        note(search, node, _VERIFIED_REDUCTION, move, 0)
        change = research_depth_change(search, node, score) if reduction > 1 else 0
        depth, child.extended = depth + change, child.extended + max(change, 0)
        child.expects_cutoff, child.reduced = not node.expects_cutoff, 0
    score = -search_node(search, child, -beta, -alpha, depth)
    updates_history = reduction > 0 and search.settings.late_move_reductions.teach_continuations and not search.stopped
    if updates_history and not is_noisy(position_of(node), move):
        learn_continuations(search, node, move, max(depth, 1), score > alpha)
    if score > alpha and beta < node.beta and (score < node.beta or node.ply == 0):
        note(search, node, _WIDENED_WINDOW, move, 0)
        child.is_principal, child.expects_cutoff = node.is_principal, False
        score = -search_node(search, child, -node.beta, -alpha, depth)
    return score


@inlined
def _search_move(search: Search, node: Node, move: int) -> int:
    extension = custom_extension(search, node, move, move_extension(search, node, move))
    child, depth = child_after(search, node, move), node.depth - 1 + extension
    child.extended += max(extension, 0)
    child.on_refutation = search.settings.refutation_table and (
        node.ply == 0 or _follows_refutation(search, node, move)
    )
    if node.move_count > 1 and search.settings.algorithm != MINIMAX:
        return _search_late_move(search, node, child, move, depth)
    child.is_principal = node.is_principal
    child.expects_cutoff &= not node.is_principal
    if search.settings.algorithm == MINIMAX:
        return -search_node(search, child, -INFINITE, INFINITE, depth)
    return -search_node(search, child, -node.beta, -node.alpha, depth)


@inlined
def _follows_refutation(search: Search, node: Node, move: int) -> bool:
    return node.on_refutation and search.refutations[search.root_index].moves[node.ply - 1] == move


@inlined
def _accept_score(search: Search, node: Node, move: int, score: int) -> None:
    if score > node.best_score:
        node.best_score = score
        if score > node.alpha or search.settings.refutation_table:
            extend_line(node, move)
        if score > node.alpha:
            node.alpha, node.best_move = score, move
            return
    if node.failure_count < REMEMBERED_MOVES:
        node.failures[node.failure_count] = move
        node.failure_count += 1


@inlined
def _search_moves(search: Search, node: Node) -> None:
    node.best_score, node.best_move = -INFINITE, NO_MOVE
    node.move_count = node.failure_count = 0
    start_picking(search, node)
    while node.alpha < node.beta and (move := next_move(search, node)):
        if node.ply == 0 and not select_root_move(search, move):
            continue
        prefetch_child(search, node, move)
        node.move_count += 1
        node.history = move_history(search, node, move)
        if node.ply > 0 and (custom_skip(search, node, move) or skips_move(search, node, move)):
            continue
        nodes_before = search.nodes
        score = _search_move(search, node, move)
        if search.stopped:
            return
        _accept_score(search, node, move, score)
        if node.ply == 0:
            record_root_move(search, node, score, search.nodes - nodes_before)


@inlined
def _finish_node(search: Search, node: Node) -> int:
    if search.stopped:
        return 0
    if node.move_count == 0:
        return node.alpha if node.excluded else score_without_moves(search, node)
    bound = LOWER if node.best_score >= node.beta else EXACT if node.best_move else UPPER
    if bound == LOWER:
        note(search, node, _CUTOFF, node.best_move, 0)
        search.counters[_FIRST_MOVE_CUTOFF] += node.move_count == 1
        node.cutoffs += 1
        count_saved_generation(search, node)
        learn_from_cutoff(search, node)
        node.best_score = damped(search, node, node.best_score)
    elif bound == UPPER and not node.excluded:
        learn_from_failure(search, node)
    if not node.excluded and (node.ply > 0 or (search.line_index == 0 and not search.allowed_count)):
        learn_error(search, node, bound)
        store(search, node, node.depth, node.best_score, bound, node.best_move)
    return node.best_score


@inlined
def _score_before_moves(search: Search, node: Node) -> int:
    """The steps that may give a score before any move is searched, or `UNKNOWN`."""
    if (score := score_by_rule(search, node)) != UNKNOWN:
        return score
    if (score := mate_distance(search, node)) != UNKNOWN:
        return score
    if (score := probe_tablebases(search, node)) != UNKNOWN:
        return score
    if (score := probe(search, node)) != UNKNOWN:
        learn_from_table_cutoff(search, node)
        return score
    if node.table_move:
        prefetch_child(search, node, node.table_move)
    set_static_evaluation(search, node)
    learn_from_evaluation(search, node)
    review_reduction(search, node)
    if (score := custom_ending(search, node)) != UNKNOWN:
        return score
    if (score := prune_node(search, node, in_check(position_of(node)))) != UNKNOWN:
        return score
    reduce_unknown_node(search, node)
    extend_forced_node(search, node)
    extend_shallow_table_move(search, node)
    return examine_table_move(search, node) if may_be_singular(search, node) else UNKNOWN


@inlined
def _visit(search: Search, node: Node) -> int:
    if not count_node(search, node):
        return 0
    node.singularity = step(node, 1).killers[0] = step(node, 1).killers[1] = step(node, 2).cutoffs = 0
    if node.ply == 0:
        probe(search, node)
        lead_with_last_best(search, node)
        set_static_evaluation(search, node)
    elif (score := _score_before_moves(search, node)) != UNKNOWN:
        return score
    _search_moves(search, node)
    return _finish_node(search, node)


@defines(search_node)
def _search_node(search: Search, node: Node, alpha: int, beta: int, depth: int) -> int:
    is_evading, extended = evades_check(search, node, depth), node.extended
    if (depth <= 0 and not is_evading) or node.ply >= MAXIMUM_PLY - 1:
        return search_horizon(search, node, alpha, beta)
    enter(search, node, ENTER, alpha, beta, max(depth, 0))
    if is_evading:
        extend_node(search, node, _CHECK_EVASION)
    score = _visit(search, node)
    # The parent may search this node again.
    node.extended = extended
    return leave(search, node, score)

"""Techniques that may end a node before any of its moves is searched in full. Each gives a score or `UNKNOWN`."""

from tabiya.kernel.model import NOISY
from tabiya.kernel.rules import can_pass, is_legal, wins_exchange
from tabiya.kernel.search.descent import child_after, child_after_pass, prefetch_child
from tabiya.kernel.search.estimates import correction_size
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.histories import by_history, move_history
from tabiya.kernel.search.ordering import take_best
from tabiya.kernel.search.picker import list_moves
from tabiya.kernel.search.quiescence import search_captures
from tabiya.kernel.search.settings import ABSENT
from tabiya.kernel.search.state import (
    LOWER,
    UNKNOWN,
    Node,
    Search,
    is_mate_score,
    last_move_gain,
    mated_at,
    note,
    position_of,
    resume,
    search_node,
    settle,
    suspend,
)
from tabiya.kernel.search.transpositions import may_miss_draw, store
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import divide, step

_MATE_DISTANCE = declare_event("mateDistancePruning", "end")
_REVERSE_FUTILITY = declare_event("reverseFutility", "end")
_RAZORING = declare_event("razoring", "end")
_NULL_MOVE = declare_event("nullMove", "end")
_PROB_CUT = declare_event("probCut", "end")
_INTERNAL_REDUCTION = declare_event("internalIterativeReduction", "depth")
_HINDSIGHT = declare_event("hindsight", "depth")
_ADAPTIVE_NULL_MOVE = declare_event("adaptiveNullMove", "count")

_MOST_PLIES_FOR_A_LEAD = 3
_DEEP_PASS = 10


@inlined
def mate_distance(search: Search, node: Node) -> int:
    if search.settings.mate_distance_pruning:
        node.alpha, node.beta = max(node.alpha, mated_at(node.ply)), min(node.beta, -mated_at(node.ply + 1))
        if node.alpha >= node.beta:
            return settle(search, node, _MATE_DISTANCE, node.alpha)
    return UNKNOWN


@inlined
def _reverse_futility(search: Search, node: Node) -> int:
    options = search.settings.reverse_futility
    if not options.on or node.depth > options.maximum_depth:
        return UNKNOWN
    margin = options.margin_per_ply * node.depth - (options.improving_margin if node.improving else 0)
    worsening = options.opponent_worsening
    margin -= worsening.margin if UNKNOWN < last_move_gain(node) < -worsening.threshold else 0
    margin += divide(correction_size(node) * options.correction_share, 100)
    margin += options.principal_margin if node.was_principal else 0
    margin += by_history(options.history_margin, step(node, -1).history) if node.piece_to else 0
    if node.estimate - max(margin, 0) < node.beta:
        return UNKNOWN
    return settle(search, node, _REVERSE_FUTILITY, (node.estimate + node.beta) >> 1)


@inlined
def _razoring(search: Search, node: Node) -> int:
    options, alpha = search.settings.razoring, node.alpha
    if not options.on or node.depth > options.maximum_depth or is_mate_score(alpha):
        return UNKNOWN
    if node.estimate + options.margin_per_ply * node.depth > alpha:
        return UNKNOWN
    suspend(node)
    score = search_captures(search, node, alpha, alpha + 1)
    resume(node)
    return settle(search, node, _RAZORING, score) if score <= alpha else UNKNOWN


@inlined
def _null_move(search: Search, node: Node) -> int:
    options, adaptive = search.settings.null_move, search.settings.adaptive_null_move
    if not options.on or node.depth < options.minimum_depth or not node.piece_to or not can_pass(position_of(node)):
        return UNKNOWN
    if options.only_at_cut_nodes and not node.expects_cutoff:
        return UNKNOWN
    reduction = options.reduction
    if adaptive.on:
        margin = divide(adaptive.shallow_margin * max(_DEEP_PASS - node.depth, 0), _DEEP_PASS)
        if min(node.estimate, node.evaluation + adaptive.margin_per_ply) < node.beta + margin:
            return UNKNOWN
        lead = min((node.estimate - node.beta) // max(adaptive.margin_per_ply, 1), _MOST_PLIES_FOR_A_LEAD)
        reduction += node.depth // adaptive.depth_divisor + lead
        search.counters[_ADAPTIVE_NULL_MOVE] += 1
    score = -search_node(search, child_after_pass(search, node), -node.beta, 1 - node.beta, node.depth - 1 - reduction)
    if score < node.beta or search.stopped:
        return UNKNOWN
    return settle(search, node, _NULL_MOVE, node.beta if is_mate_score(score) else score)


@compiled
def _prob_cut(search: Search, node: Node) -> int:
    options, position = search.settings.prob_cut, position_of(node)
    bar, depth = node.beta + options.margin, node.depth - 1 - options.reduction
    if node.table_bound and node.table_depth > depth and node.table_score < bar:
        return UNKNOWN
    list_moves(search, node, NOISY, True)
    while not search.stopped and (move := take_best(node)):
        if is_legal(position, move) and wins_exchange(search.tables, position, move, bar - node.evaluation):
            prefetch_child(search, node, move)
            node.history = move_history(search, node, move)
            child = child_after(search, node, move)
            score = -search_captures(search, child, -bar, 1 - bar)
            if score >= bar and depth > 0:
                score = -search_node(search, child, -bar, 1 - bar, depth)
            if score >= bar and not search.stopped:
                store(search, node, max(depth, 0) + 1, score, LOWER, move)
                return settle(search, node, _PROB_CUT, score)
    return UNKNOWN


@inlined
def _prob_cut_by_table(search: Search, node: Node) -> int:
    options = search.settings.prob_cut
    if not options.on or options.table_margin == ABSENT or not node.table_bound & LOWER:
        return UNKNOWN
    bar, is_deep_enough = node.beta + options.table_margin, node.table_depth >= node.depth - 1 - options.reduction
    if (
        is_deep_enough
        and node.table_score >= bar
        and not is_mate_score(node.table_score)
        and not may_miss_draw(search, node)
    ):
        return settle(search, node, _PROB_CUT, bar)
    return UNKNOWN


@inlined
def prune_node(search: Search, node: Node, in_check: bool) -> int:
    if node.is_principal or node.excluded or is_mate_score(node.beta):
        return UNKNOWN
    if (score := _prob_cut_by_table(search, node)) != UNKNOWN or in_check:
        return score
    if (score := _reverse_futility(search, node)) != UNKNOWN:
        return score
    if (score := _razoring(search, node)) != UNKNOWN:
        return score
    if (score := _null_move(search, node)) != UNKNOWN:
        return score
    node.improving |= search.settings.late_move_pruning.improving_above_beta and node.evaluation >= node.beta
    if search.settings.prob_cut.on and node.depth >= search.settings.prob_cut.minimum_depth:
        return _prob_cut(search, node)
    return UNKNOWN


@inlined
def reduce_unknown_node(search: Search, node: Node) -> None:
    """Internal iterative reduction: without a move from the table, ordering is poor, so search less deeply."""
    options = search.settings.internal_iterative_reduction
    matters = node.is_principal or node.expects_cutoff
    if options.on and matters and node.depth >= options.minimum_depth and not node.table_move and not node.excluded:
        note(search, node, _INTERNAL_REDUCTION, 0, -1)
        node.depth -= 1


@inlined
def review_reduction(search: Search, node: Node) -> None:
    """Hindsight: adjusts the depth after a reduced move, now that the static evaluation shows how good it was."""
    options, gain = search.settings.hindsight, last_move_gain(node)
    if not options.on or not node.reduced or node.excluded or gain == UNKNOWN:
        return
    if node.reduced >= options.reduction and gain > 0:
        note(search, node, _HINDSIGHT, 0, 1)
        node.depth += 1
    elif node.depth > 1 and gain < -options.margin:
        note(search, node, _HINDSIGHT, 0, -1)
        node.depth -= 1

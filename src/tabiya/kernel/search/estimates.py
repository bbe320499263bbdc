"""A node's static evaluation, and correction history: how far it erred in searches of similar positions."""

from tabiya.kernel.model import NO_MOVE, PHASES, SCORE_LIMIT
from tabiya.kernel.rules import evaluate, game_phase, in_check, is_noisy
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.state import (
    CORRECTIONS,
    LOWER,
    UNKNOWN,
    UPPER,
    Correction,
    Node,
    Search,
    bounds,
    is_mate_score,
    position_of,
)
from tabiya.kernel.search.transpositions import store
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, divide, prefetch, step

_FADING = declare_event("moveCountFading", "count")
_DAMPING = declare_event("cutoffDamping", "count")
_MATERIAL_SCALING = declare_event("materialScaling", "count")
_CORRECTION = declare_event("correctionHistory", "count")

_CORRECTION_KINDS = 4
_LEARNING_DEPTH = 12
_LEARNING_DIVISOR = 64
_LINE_MIXER = 1237
_FIRST_FADING_PLY = 4
"""Fading starts at this clock. Most positions are below it, which saves them a division."""


@inlined
def _correction(search: Search, node: Node, kind: int) -> Correction:
    """The entry for one kind of similarity: 0 and 1 are each side's pieces, 2 the pawns, 3 the last two moves."""
    position = position_of(node)
    if kind < 2:
        key = position.piece_keys[kind]
    else:
        key = position.structure_key if kind == 2 else node.piece_to + _LINE_MIXER * step(node, -1).piece_to
    return search.histories.corrections[kind, key & CORRECTIONS - 1]


@inlined
def prefetch_corrections(search: Search, node: Node) -> None:
    if search.settings.correction_history.on:
        prefetch(address_of(_correction(search, node, position_of(node).side ^ 1)))
        prefetch(address_of(_correction(search, node, 2)))
        prefetch(address_of(_correction(search, node, 3)))


@inlined
def scaled_evaluation(search: Search, node: Node) -> int:
    """It depends on the position alone, so the transposition table can keep it."""
    options, evaluation = search.settings.material_scaling, evaluate(search.tables, position_of(node))
    if not options.on:
        return evaluation
    search.counters[_MATERIAL_SCALING] += 1
    surplus = game_phase(search.tables, position_of(node)) - PHASES // 2
    return max(-SCORE_LIMIT, min(SCORE_LIMIT, evaluation + divide(evaluation * options.share * surplus, 100 * PHASES)))


@inlined
def _faded(search: Search, node: Node) -> int:
    options, clock = search.settings.move_count_fading, position_of(node).clock
    if not options.on or clock < _FIRST_FADING_PLY:
        return node.raw_evaluation
    search.counters[_FADING] += 1
    plies, lead = search.settings.derived.reversible_plies, abs(node.raw_evaluation)
    loss = divide(max(min(lead, 2 * options.limit - lead), 0) * options.share * min(clock, plies), 100 * plies)
    return node.raw_evaluation - (loss if node.raw_evaluation > 0 else -loss)


@inlined
def corrected(search: Search, node: Node) -> int:
    options, evaluation = search.settings.correction_history, _faded(search, node)
    if not options.on:
        return evaluation
    side = position_of(node).side
    error = _correction(search, node, 0).by_side[side] + _correction(search, node, 1).by_side[side]
    error += _correction(search, node, 2).by_side[side] + _correction(search, node, 3).by_side[side]
    return max(-SCORE_LIMIT, min(SCORE_LIMIT, evaluation + divide(error * options.weight, 100)))


@inlined
def correction_size(node: Node) -> int:
    """A sign that the evaluation is unreliable here."""
    return 0 if node.evaluation == UNKNOWN else abs(node.evaluation - node.raw_evaluation)


@compiled
def estimate_statically(search: Search, node: Node) -> None:
    """For a node that is not in check, after the table's probe."""
    if node.raw_evaluation == UNKNOWN:
        node.raw_evaluation = scaled_evaluation(search, node)
    node.evaluation = node.estimate = corrected(search, node)
    if bounds(node.table_bound, node.table_score, node.evaluation) and not is_mate_score(node.table_score):
        node.estimate = node.table_score


@inlined
def set_static_evaluation(search: Search, node: Node) -> None:
    node.evaluation = node.estimate = UNKNOWN
    node.improving = False
    if search.settings.derived.evaluates_inner_nodes and not in_check(position_of(node)):
        is_new = node.raw_evaluation == UNKNOWN and not node.table_bound
        estimate_statically(search, node)
        if is_new:
            # Store the evaluation now: a pruned node stores nothing later, and would be evaluated again.
            store(search, node, 0, UNKNOWN, 0, NO_MOVE)
        earlier = step(node, -2).evaluation
        node.improving = node.evaluation > (earlier if earlier != UNKNOWN else step(node, -4).evaluation)


@inlined
def damped(search: Search, node: Node, score: int) -> int:
    """A score above beta, pulled toward it."""
    options = search.settings.cutoff_damping
    if not options.on or score <= node.beta or max(score, -node.beta) > SCORE_LIMIT:
        return score
    search.counters[_DAMPING] += 1
    share = divide(options.share, node.depth + 1) if node.depth else options.quiescence_share
    return score - divide((score - node.beta) * share, 100)


@compiled
def learn_error(search: Search, node: Node, bound: int) -> None:
    options, position = search.settings.correction_history, position_of(node)
    error = node.best_score - node.evaluation
    if not options.on or node.evaluation == UNKNOWN or bound == (LOWER if error < 0 else UPPER):
        return
    if node.best_move and is_noisy(position, node.best_move):
        return
    search.counters[_CORRECTION] += 1
    limit = max(options.limit, 1)
    change = divide(error * min(node.depth, _LEARNING_DEPTH) * options.rate, 100 * _LEARNING_DIVISOR)
    change = max(-limit >> 2, min(limit >> 2, change))
    decay = divide(abs(change) << 16, limit)
    for kind in range(_CORRECTION_KINDS):
        errors = _correction(search, node, kind).by_side
        errors[position.side] += change - divide(errors[position.side] * decay, 1 << 16)

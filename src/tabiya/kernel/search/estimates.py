"""A node's static evaluation, and the correction that earlier searches of like positions suggest."""

from tabiya.kernel.jit import compiled, inlined
from tabiya.kernel.model import SCORE_LIMIT
from tabiya.kernel.primitives import divide, step
from tabiya.kernel.search.events import CORRECTION
from tabiya.kernel.search.rules import evaluate, in_check, is_noisy
from tabiya.kernel.search.state import (
    CORRECTIONS,
    LOWER,
    UNKNOWN,
    UPPER,
    Node,
    Search,
    bounds,
    is_mate_score,
    position_of,
)

_LIKENESSES = 4
_LEARNING_DEPTH = 12
_LEARNING_DIVISOR = 64
_LINE_MIXER = 1237


@inlined
def _likeness(node: Node, kind: int) -> int:
    """Positions are alike that share the pawns, or one side's pieces, or the last two moves."""
    position = position_of(node)
    if kind < 2:
        return position.piece_keys[kind] & CORRECTIONS - 1
    key = position.structure_key if kind == 2 else node.arrival + _LINE_MIXER * step(node, -1).arrival
    return key & CORRECTIONS - 1


@inlined
def _corrected(search: Search, node: Node) -> int:
    options = search.settings.correction_history
    if not options.on:
        return node.raw_evaluation
    errors, side = search.experience.corrections, position_of(node).side
    error = errors[side, 0, _likeness(node, 0)] + errors[side, 1, _likeness(node, 1)]
    error += errors[side, 2, _likeness(node, 2)] + errors[side, 3, _likeness(node, 3)]
    return max(-SCORE_LIMIT, min(SCORE_LIMIT, node.raw_evaluation + divide(error * options.weight, 100)))


@compiled
def estimate_statically(search: Search, node: Node) -> None:
    """For a node that is not in check, after the table's probe."""
    if node.raw_evaluation == UNKNOWN:
        node.raw_evaluation = evaluate(search.tables, position_of(node))
    node.evaluation = node.estimate = _corrected(search, node)
    if bounds(node.table_bound, node.table_score, node.evaluation) and not is_mate_score(node.table_score):
        node.estimate = node.table_score


@inlined
def assess(search: Search, node: Node) -> None:
    node.evaluation = node.estimate = UNKNOWN
    node.improving = False
    if search.settings.derived.evaluates_inner_nodes and not in_check(position_of(node)):
        estimate_statically(search, node)
        earlier = step(node, -2).evaluation
        node.improving = node.evaluation > (earlier if earlier != UNKNOWN else step(node, -4).evaluation)


@compiled
def learn_error(search: Search, node: Node, bound: int) -> None:
    options, position = search.settings.correction_history, position_of(node)
    error = node.best_score - node.evaluation
    if not options.on or node.evaluation == UNKNOWN or bound == (LOWER if error < 0 else UPPER):
        return
    if node.best_move and is_noisy(position, node.best_move):
        return
    search.counters[CORRECTION] += 1
    limit = max(options.limit, 1)
    change = max(-limit >> 2, min(limit >> 2, divide(error * min(node.depth, _LEARNING_DEPTH), _LEARNING_DIVISOR)))
    decay = divide(abs(change) << 16, limit)
    for kind in range(_LIKENESSES):
        index = _likeness(node, kind)
        entry = search.experience.corrections[position.side, kind, index]
        search.experience.corrections[position.side, kind, index] = entry + change - divide(entry * decay, 1 << 16)

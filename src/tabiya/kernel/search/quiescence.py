"""The first-order search beyond the horizon: the static score, or captures until the position is quiet."""

from tabiya.kernel.model import NO_MOVE, NOISY, QUIET
from tabiya.kernel.rules import (
    has_move,
    in_check,
    is_legal,
    is_noisy,
    material_gain,
    target,
    wins_exchange,
)
from tabiya.kernel.search.control import MAXIMUM_PLY
from tabiya.kernel.search.descent import child_after, prefetch_child
from tabiya.kernel.search.endings import score_by_rule, score_without_moves
from tabiya.kernel.search.estimates import corrected, damped, estimate_statically, scaled_evaluation
from tabiya.kernel.search.events import ENTER, ENTER_QUIESCENCE, STAND_PAT, declare_event
from tabiya.kernel.search.move_pruning import is_spared
from tabiya.kernel.search.ordering import take_best
from tabiya.kernel.search.picker import list_forcing_moves, list_moves
from tabiya.kernel.search.settings import ABSENT
from tabiya.kernel.search.state import (
    DECIDED,
    LOWER,
    UNKNOWN,
    UPPER,
    Node,
    Search,
    count_node,
    enter,
    extend_line,
    is_mate_score,
    leave,
    note,
    position_of,
    settle,
)
from tabiya.kernel.search.transpositions import probe, store
from tabiya.kernel.toolchain.jit import compiled, defines, forward, inlined

_DELTA_PRUNING = declare_event("quiescence.deltaMargin", "skip")
_EXCHANGE_PRUNING = declare_event("quiescence.exchangeMargin", "skip")
_LATE_CAPTURE = declare_event("quiescence.maximumCaptures", "skip")
_LOSING_CAPTURE = declare_event("quiescence.skipLosingCaptures", "skip")
_QUIESCENCE_NODE = declare_event("quiescence", "count")


@forward
def search_captures(search: Search, node: Node, alpha: int, beta: int) -> int:
    raise NotImplementedError


@compiled
def static_score(search: Search, node: Node) -> int:
    position = position_of(node)
    if not has_move(position):
        return score_without_moves(search, node)
    node.raw_evaluation = scaled_evaluation(search, node)
    return corrected(search, node)


@inlined
def _is_hopeless(search: Search, node: Node, move: int) -> bool:
    options, position = search.settings.quiescence, position_of(node)
    is_late = options.maximum_captures != ABSENT and node.move_count >= options.maximum_captures
    if is_late and target(move) != target(position.move) and not is_spared(options.spare_checks, node, move):
        note(search, node, _LATE_CAPTURE, move, 0)
        return True
    if options.delta_margin != ABSENT and node.evaluation != UNKNOWN:
        ceiling = node.evaluation + material_gain(search.tables, position, move) + options.delta_margin
        if ceiling <= node.alpha and not is_spared(options.spare_checks, node, move):
            note(search, node, _DELTA_PRUNING, move, 0)
            node.best_score = max(node.best_score, ceiling)
            return True
    if options.exchange_margin != ABSENT and node.evaluation != UNKNOWN:
        needed = node.alpha - node.evaluation - options.exchange_margin
        if needed > 0 and not is_mate_score(node.alpha) and not is_spared(options.spare_checks, node, move):
            if wins_exchange(search.tables, position, move, needed):
                return False
            note(search, node, _EXCHANGE_PRUNING, move, 0)
            node.best_score = max(node.best_score, node.evaluation + options.exchange_margin)
            return True
    if options.skip_losing_captures and not wins_exchange(search.tables, position, move, -options.losing_margin):
        note(search, node, _LOSING_CAPTURE, move, 0)
        return True
    return False


@inlined
def _try_captures(search: Search, node: Node) -> None:
    """In check, quiet moves are tried too, until one shows that the check is no mate."""
    position = position_of(node)
    tries_checks = search.settings.quiescence.checks_after_pass and not node.piece_to and not in_check(position)
    if tries_checks:
        list_forcing_moves(search, node)
    else:
        list_moves(search, node, NOISY | QUIET if in_check(position) else NOISY, True)
    node.move_count = 0
    while move := take_best(node):
        prefetch_child(search, node, move)
        if not is_legal(position, move):
            continue
        is_forcing = tries_checks or is_noisy(position, move)
        if node.best_score > -DECIDED and (not is_forcing or _is_hopeless(search, node, move)):
            continue
        node.move_count += 1
        child = child_after(search, node, move)
        child.is_principal = node.is_principal
        score = -search_captures(search, child, -node.beta, -node.alpha)
        if search.stopped:
            return
        node.best_score = max(node.best_score, score)
        if score > node.alpha:
            node.alpha, node.best_move = score, move
            if node.is_principal:
                extend_line(node, move)
            if score >= node.beta:
                return


@inlined
def _quiesce(search: Search, node: Node) -> int:
    search.counters[_QUIESCENCE_NODE] += 1
    if (score := probe(search, node)) != UNKNOWN:
        return score
    node.evaluation = node.best_score = UNKNOWN
    node.best_move = NO_MOVE
    if not in_check(position_of(node)):
        estimate_statically(search, node)
        if node.estimate >= node.beta:
            score = damped(search, node, node.estimate)
            if not node.table_bound:
                store(search, node, 0, score, LOWER, NO_MOVE)
            return settle(search, node, STAND_PAT, score)
        node.best_score, node.alpha = node.estimate, max(node.alpha, node.estimate)
    _try_captures(search, node)
    if search.stopped:
        return 0
    if node.best_score == UNKNOWN:
        return score_without_moves(search, node)
    node.best_score = damped(search, node, node.best_score)
    store(search, node, 0, node.best_score, LOWER if node.best_score >= node.beta else UPPER, node.best_move)
    return node.best_score


@inlined
def _first_order(search: Search, node: Node) -> int:
    if not count_node(search, node):
        return 0
    if (score := score_by_rule(search, node)) != UNKNOWN:
        return score
    if node.ply >= MAXIMUM_PLY - 1 or not search.settings.quiescence.on:
        return static_score(search, node)
    return _quiesce(search, node)


@defines(search_captures)
def _search_captures(search: Search, node: Node, alpha: int, beta: int) -> int:
    enter(search, node, ENTER_QUIESCENCE if search.settings.quiescence.on else ENTER, alpha, beta, 0)
    return leave(search, node, _first_order(search, node))

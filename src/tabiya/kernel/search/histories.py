"""What the search learns about moves: killers, and the plain, continuation, pawn and capture histories."""

from tabiya.kernel.rules import SQUARES, Position, is_attacked, is_noisy, origin, piece_at, target, victim
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.settings import ABSENT, History
from tabiya.kernel.search.state import (
    HISTORY_PAGES,
    PAWN_STRUCTURES,
    PIECE_SQUARES,
    UNKNOWN,
    VICTIMS,
    Node,
    Search,
    last_move_gain,
    position_of,
)
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import divide, step

_KILLER = declare_event("retireKillerMovesAfter", "count")
_PLY_KILLER = declare_event("plyKillers", "count")
_HISTORY = declare_event("historyHeuristic", "count")
_CONTINUATION_HISTORY = declare_event("continuationHistory", "count")
_PAWN_HISTORY = declare_event("pawnHistory", "count")
_EVALUATION_HISTORY = declare_event("evaluationHistory", "count")
_SURPRISE = declare_event("surpriseBonus", "count")
_FAIL_LOW = declare_event("failLowBonus", "count")
_AGEING = declare_event("historyAgeing", "count")
_CAPTURE_HISTORY = declare_event("captureHistory", "count")

HISTORY_LIMIT = 16384
_HISTORY_UNIT = 8192
_KILLER_LIMIT = 1 << 18
_AGEING_SHIFT = 7


@inlined
def piece_to(position: Position, move: int) -> int:
    """The moving piece and where it lands, as one index."""
    return piece_at(position, origin(move)) * SQUARES + target(move)


@inlined
def killer_cutoffs(search: Search, position: Position, move: int) -> int:
    killer = search.histories.killers[piece_to(position, move), origin(move)]
    return (
        killer.cutoffs if abs(search.game_ply - killer.last_ply) <= 2 * search.settings.retire_killer_moves_after else 0
    )


@inlined
def _history_page(node: Node, move: int) -> int:
    exposure = is_attacked(node.dangers, origin(move)) << 1 | is_attacked(node.dangers, target(move))
    return position_of(node).side << 2 | exposure


@inlined
def quiet_history(search: Search, node: Node, move: int) -> int:
    """A history that is switched off stays at 0."""
    position, histories = position_of(node), search.histories
    score = 0 + histories.butterfly[_history_page(node, move), origin(move), target(move)]
    if search.settings.continuation_history.on:
        index = piece_to(position, move)
        score += histories.continuations[node.piece_to, index] + histories.continuations[step(node, -1).piece_to, index]
        score += histories.continuations[step(node, -3).piece_to, index] >> 1
    if search.settings.pawn_history.on:
        score += histories.by_pawns[position.structure_key & PAWN_STRUCTURES - 1, piece_to(position, move)]
        score -= score >> 3  # Keeps the sum on the scale that the margins of pruning expect.
    return score


@inlined
def capture_history(search: Search, position: Position, move: int) -> int:
    return search.histories.captures[piece_to(position, move), victim(position, move)]


@inlined
def move_history(search: Search, node: Node, move: int) -> int:
    position = position_of(node)
    return capture_history(search, position, move) if is_noisy(position, move) else quiet_history(search, node, move)


@inlined
def by_history(amount: int, history: int) -> int:
    """The settings give such amounts for each 8,192 of history."""
    return divide(amount * history, _HISTORY_UNIT)


@inlined
def _change(options: History, depth: int, succeeded: bool) -> int:
    size = min(
        (options.bonus_per_ply if succeeded else options.penalty_per_ply) * (2 * depth - 1) >> 1, options.maximum_change
    )
    return size if succeeded else -size


@inlined
def _nudged(entry: int, change: int) -> int:
    """History gravity: the nearer an entry is to the limit, the less it moves towards it."""
    return entry + change - divide(entry * abs(change), HISTORY_LIMIT)


@inlined
def _nudge_continuation(search: Search, earlier: int, index: int, change: int) -> None:
    if earlier:
        search.histories.continuations[earlier, index] = _nudged(search.histories.continuations[earlier, index], change)


@inlined
def _nudge_history(search: Search, node: Node, move: int, change: int) -> None:
    history, page, start, end = search.histories.butterfly, _history_page(node, move), origin(move), target(move)
    history[page, start, end] = _nudged(history[page, start, end], change)


@compiled
def learn_continuations(search: Search, node: Node, move: int, depth: int, succeeded: bool) -> None:
    """For a quiet move."""
    if search.settings.continuation_history.on:
        search.counters[_CONTINUATION_HISTORY] += 1
        change, index = (
            _change(search.settings.continuation_history, depth, succeeded),
            piece_to(position_of(node), move),
        )
        _nudge_continuation(search, node.piece_to, index, change)
        _nudge_continuation(search, step(node, -1).piece_to, index, change)
        _nudge_continuation(search, step(node, -3).piece_to, index, divide(change, 2))


@compiled
def learn_move(search: Search, node: Node, move: int, depth: int, succeeded: bool) -> None:
    position, settings, histories = position_of(node), search.settings, search.histories
    index = piece_to(position, move)
    if is_noisy(position, move):
        if settings.capture_history.on:
            search.counters[_CAPTURE_HISTORY] += 1
            change, taken = _change(settings.capture_history, depth, succeeded), victim(position, move)
            histories.captures[index, taken] = _nudged(histories.captures[index, taken], change)
        return
    if settings.history_heuristic.on:
        search.counters[_HISTORY] += 1
        _nudge_history(search, node, move, _change(settings.history_heuristic, depth, succeeded))
    if settings.pawn_history.on:
        search.counters[_PAWN_HISTORY] += 1
        change, pawns = _change(settings.pawn_history, depth, succeeded), position.structure_key & PAWN_STRUCTURES - 1
        histories.by_pawns[pawns, index] = _nudged(histories.by_pawns[pawns, index], change)
    learn_continuations(search, node, move, depth, succeeded)


@inlined
def learn_from_evaluation(search: Search, node: Node) -> None:
    """Credits the quiet move that led here with what it did to the static evaluation."""
    options, parent, position = search.settings.evaluation_history, step(node, -1), position_of(node)
    if not options.on or not node.piece_to or node.excluded or is_noisy(position_of(parent), position.move):
        return
    if (gain := last_move_gain(node)) != UNKNOWN:
        search.counters[_EVALUATION_HISTORY] += 1
        full_gain = max(options.full_gain, 1)
        gain = max(-full_gain, min(full_gain, options.tempo + gain))
        _nudge_history(search, parent, position.move, divide(gain * options.maximum_change, full_gain))


@inlined
def _surprise(search: Search, node: Node, is_quiet: bool) -> int:
    """Plies to add to a cutoff's depth, since one that evaluation or move order did not foresee teaches more."""
    options = search.settings.surprise_bonus
    if not options.on:
        return 0
    plies = int(UNKNOWN < node.evaluation < node.beta) + int(node.best_score > node.beta + options.margin)
    plies += min(node.failure_count >> 1, options.lateness_plies) if is_quiet else 0
    search.counters[_SURPRISE] += plies > 0
    return plies


@inlined
def _record_killer(search: Search, node: Node, move: int) -> None:
    position = position_of(node)
    if search.settings.retire_killer_moves_after != ABSENT:
        search.counters[_KILLER] += 1
        killer = search.histories.killers[piece_to(position, move), origin(move)]
        killer.cutoffs = min(killer_cutoffs(search, position, move) + 1, _KILLER_LIMIT)
        killer.last_ply = search.game_ply
    if search.settings.ply_killers and node.killers[0] != move:
        search.counters[_PLY_KILLER] += 1
        node.killers[1] = node.killers[0]
        node.killers[0] = move


@compiled
def learn_from_cutoff(search: Search, node: Node) -> None:
    """Rewards the move that cut off, and penalises those tried before it. A noisy cutoff penalises no quiet move."""
    position = position_of(node)
    is_quiet = not is_noisy(position, node.best_move)
    depth = node.depth + _surprise(search, node, is_quiet)
    if is_quiet:
        _record_killer(search, node, node.best_move)
    learn_move(search, node, node.best_move, depth, True)
    for index in range(node.failure_count):
        if is_quiet or is_noisy(position, node.failures[index]):
            learn_move(search, node, node.failures[index], depth, False)


@inlined
def learn_from_failure(search: Search, node: Node) -> None:
    """When an expected cut node fails low, rewards the opponent's quiet move that led to it."""
    options, position = search.settings.fail_low_bonus, position_of(node)
    earns_it_anyway = options.on and node.depth >= options.minimum_depth
    if (node.expects_cutoff or earns_it_anyway) and node.piece_to and not position.captured:
        search.counters[_FAIL_LOW] += not node.expects_cutoff
        learn_move(search, step(node, -1), position.move, node.depth, True)


@inlined
def learn_from_table_cutoff(search: Search, node: Node) -> None:
    """Penalises the quiet move that led here, if it was sorted early and a stored score has refuted it."""
    parent, move = step(node, -1), position_of(node).move
    is_early = parent.move_count <= search.settings.transpositions.blamed_moves
    if node.table_score >= node.beta and node.piece_to and not is_noisy(position_of(parent), move) and is_early:
        learn_continuations(search, parent, move, node.depth, False)


@compiled
def age_histories(search: Search) -> None:
    """Shrinks the plain and capture histories, which ignore a move's context and so go stale soonest."""
    options, histories = search.settings.history_ageing, search.histories
    if not options.on:
        return
    search.counters[_AGEING] += 1
    kept = divide(100 - options.share << _AGEING_SHIFT, 100)
    for page in range(HISTORY_PAGES):
        for start in range(SQUARES):
            for end in range(SQUARES):
                histories.butterfly[page, start, end] = histories.butterfly[page, start, end] * kept >> _AGEING_SHIFT
    for index in range(PIECE_SQUARES):
        for taken in range(VICTIMS):
            histories.captures[index, taken] = histories.captures[index, taken] * kept >> _AGEING_SHIFT

"""The move picker: gives a node its legal moves one at a time, generating them in stages."""

from tabiya.kernel.model import NO_MOVE, NOISY, QUIET
from tabiya.kernel.rules import find_dangers, generate, is_candidate, is_legal, is_noisy, wins_exchange
from tabiya.kernel.search.custom_rules import custom_order
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.histories import by_history, capture_history
from tabiya.kernel.search.ordering import keep_checks, key_moves, key_quiet_moves, take_best
from tabiya.kernel.search.state import Node, Search, position_of
from tabiya.kernel.toolchain.jit import compiled, inlined

_REFUTATION = declare_event("refutationTable", "count")
_THREAT_ORDERING = declare_event("threatOrdering", "count")
_QUIETS_NOT_GENERATED = declare_event("stagedMoveGeneration", "count")

_TABLE_MOVE, _SUGGESTION, _GENERATE, _UNSTAGED, _SOUND_CAPTURES, _QUIETS, _LOSING_CAPTURES = range(7)
_EVEN_EXCHANGE_SHIFT = 1
"""A capture that loses less than half of the least piece, such as bishop for knight, is still sound."""


@inlined
def _look_for_dangers(search: Search, node: Node) -> None:
    """Without ``threatOrdering``, a node's dangers stay empty."""
    if search.settings.threat_ordering.on:
        search.counters[_THREAT_ORDERING] += 1
        find_dangers(search.tables, position_of(node), node.dangers)


@inlined
def start_picking(search: Search, node: Node) -> None:
    _look_for_dangers(search, node)
    node.stage, node.skips_quiets = _TABLE_MOVE, False
    node.first = node.postponed = node.list.count = node.suggestion = 0
    if node.on_refutation and node.ply <= search.refutations[search.root_index].length:
        move = search.refutations[search.root_index].moves[node.ply - 1]
        if move != node.table_move and is_candidate(position_of(node), move):
            search.counters[_REFUTATION] += 1
            node.suggestion = move


@inlined
def _is_new(node: Node, move: int) -> bool:
    return move != node.table_move and move != node.suggestion


@inlined
def _next_sound_capture(search: Search, node: Node) -> int:
    threshold = -(search.tables.piece_values[1] >> _EVEN_EXCHANGE_SHIFT)
    position, history_margin = position_of(node), search.settings.static_exchange_pruning.history_margin
    while move := take_best(node):
        if _is_new(node, move):
            allowance = by_history(history_margin, capture_history(search, position, move))
            if wins_exchange(search.tables, position, move, threshold - allowance):
                return move
            node.losing[node.postponed] = move
            node.postponed += 1
    return NO_MOVE


@inlined
def _next_candidate(search: Search, node: Node) -> int:
    position = position_of(node)
    if node.stage == _TABLE_MOVE:
        node.stage = _SUGGESTION
        if node.table_move:
            return node.table_move
    if node.stage == _SUGGESTION:
        node.stage = _GENERATE
        if node.suggestion:
            return node.suggestion
    if node.stage == _GENERATE:
        node.stage = _SOUND_CAPTURES if search.settings.staged_move_generation else _UNSTAGED
        generate(position, NOISY if node.stage == _SOUND_CAPTURES else NOISY | QUIET, node.list)
        key_moves(search, node, True)
        custom_order(search, node)
    if node.stage == _SOUND_CAPTURES:
        if move := _next_sound_capture(search, node):
            return move
        node.stage, node.first = _QUIETS, node.list.count
        if not node.skips_quiets:
            generate(position, QUIET, node.list)
            key_quiet_moves(search, node)
            custom_order(search, node)
    if node.stage == _UNSTAGED or (node.stage == _QUIETS and not node.skips_quiets):
        while move := take_best(node):
            if _is_new(node, move) and (not node.skips_quiets or is_noisy(position, move)):
                return move
    if node.stage != _LOSING_CAPTURES:
        node.stage, node.first = _LOSING_CAPTURES, 0
    node.first += 1
    return node.losing[node.first - 1] if node.first <= node.postponed else NO_MOVE


@compiled
def next_move(search: Search, node: Node) -> int:
    """`NO_MOVE` when there are no more."""
    while move := _next_candidate(search, node):
        if move != node.excluded and is_legal(position_of(node), move):
            return move
    return NO_MOVE


@inlined
def is_known_sound(node: Node) -> bool:
    """Whether the move just picked has passed a static exchange."""
    return node.stage == _SOUND_CAPTURES


@inlined
def count_saved_generation(search: Search, node: Node) -> None:
    search.counters[_QUIETS_NOT_GENERATED] += node.stage == _SOUND_CAPTURES


@inlined
def list_moves(search: Search, node: Node, kinds: int, learnt: bool) -> None:
    """Prepares these kinds of candidate for `take_best`, without stages."""
    if learnt and kinds & QUIET:
        _look_for_dangers(search, node)
    node.first = node.list.count = 0
    generate(position_of(node), kinds, node.list)
    key_moves(search, node, learnt)


@compiled
def list_forcing_moves(search: Search, node: Node) -> None:
    """Prepares the noisy moves and the quiet checks for `take_best`."""
    position, moves = position_of(node), node.list
    node.first = moves.count = 0
    generate(position, QUIET, moves)
    keep_checks(node)
    generate(position, NOISY, moves)
    key_moves(search, node, False)

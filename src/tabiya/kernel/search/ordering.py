"""Sort keys for moves; the greatest is tried first.

    bits   | 60-59 | 58-35 | 34-23          | 22-16           | 15-9   | 8-0               |
    field  | class | value | book frequency | centre progress | origin | place in the list |

The class ranks captures above killers, and killers above other moves. The value is a capture's worth or a move's
history. The rest is the static order, which breaks ties as BishBosh's stable sorts do. The origin and the place are
stored inverted, so that the lowest comes first. The progress and the value have an offset, so that neither is negative.
"""

import numpy as np

from tabiya.kernel.model import NO_MOVE, NOISY, MoveList
from tabiya.kernel.rules import (
    FILES,
    KING,
    RANKS,
    SQUARES,
    Position,
    generate,
    gives_check,
    is_attacked_by_lesser,
    is_dead,
    is_legal,
    is_noisy,
    origin,
    piece_at,
    play,
    target,
    victim,
)
from tabiya.kernel.search.histories import capture_history, killer_cutoffs, quiet_history
from tabiya.kernel.search.settings import ABSENT, MVVLVA, SEE
from tabiya.kernel.search.state import Node, Search, position_of
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import squares

_ORIGIN, _CENTRE, _FREQUENCY, _VALUE, _CLASS = 9, 16, 23, 35, 59
_LAST_PLACE, _LAST_ORIGIN = 511, 127
_NO_PROGRESS, _NO_VALUE = 64, 1 << 22
_KILLER_CLASS, _CAPTURE_CLASS = 1 << _CLASS, 3 << _CLASS
_HIGHEST_RANK = (1 << 63 - _VALUE) - 1
"""The most that the bits from the value upwards can hold."""
_TAKEN = -1
"""The key of a move that has been handed out."""
_TO_HISTORY_SCALE = 5
_MOVES_IN_A_WORD = 64

# Each square's squared distance from the board's centre, rounded down.
_FROM_CENTRE = np.array(
    [((2 * (s % FILES) - FILES + 1) ** 2 + (2 * (s // FILES) - RANKS + 1) ** 2) // 4 for s in range(SQUARES)], np.int8
)


@inlined
def _static_key(search: Search, position: Position, move: int) -> int:
    start, end = origin(move), target(move)
    key = _LAST_ORIGIN - start << _ORIGIN
    if search.settings.prefer_moves_towards_centre:
        key |= _NO_PROGRESS + int(_FROM_CENTRE[start]) - int(_FROM_CENTRE[end]) << _CENTRE
    if search.settings.sort_on_standard_opening_move_frequency:
        key |= 0 + search.frequencies[piece_at(position, start), start, end] << _FREQUENCY
    return key


@inlined
def _attacker_rank(search: Search, position: Position, move: int) -> int:
    kind = piece_at(position, origin(move)) & 7
    return 7 if kind == KING else search.sort_ranks[kind]


@compiled
def _cheapest_capture(search: Search, position: Position, square: int) -> int:
    search.spare.count = 0
    generate(position, NOISY, search.spare)
    best, best_rank = NO_MOVE, 8
    for index in range(search.spare.count):
        move = search.spare.moves[index]
        if target(move) == square and _attacker_rank(search, position, move) < best_rank and is_legal(position, move):
            best, best_rank = move, _attacker_rank(search, position, move)
    return best


@compiled
def _exchange_value(search: Search, position: Position, move: int) -> int:
    """BishBosh's static exchange: the cheapest legal captures in turn, where either side may decline."""
    if not is_legal(position, move):
        return 0
    # Either side may stop capturing, so the mover gets at least `floor` and at most `ceiling`.
    balance, floor, ceiling, sign = 0, 0, 1 << 40, 1
    while move:
        balance += sign * search.sort_values[victim(position, move)]
        sign = -sign
        if sign < 0:
            ceiling = max(floor, min(ceiling, balance))
        else:
            floor = min(ceiling, max(floor, balance))
        position = play(search.tables, position, move)
        move = NO_MOVE if is_dead(position) else _cheapest_capture(search, position, target(move))
    return ceiling if sign < 0 else floor


@inlined
def _noisy_key(search: Search, position: Position, move: int) -> int:
    settings, taken, value, is_first = search.settings, victim(position, move), 0, False
    if settings.capture_move_sort_algorithm == MVVLVA and taken:
        value, is_first = search.sort_ranks[taken] * 8 + 7 - _attacker_rank(search, position, move), True
    elif settings.capture_move_sort_algorithm == SEE and taken:
        value = _exchange_value(search, position, move)
        is_first = value > 0
    if settings.capture_history.on:
        by_exchange = settings.capture_move_sort_algorithm == SEE
        value = value >> _TO_HISTORY_SCALE if by_exchange else search.victim_values[taken]
        value += capture_history(search, position, move) >> 1
    is_first |= settings.staged_move_generation
    return (_CAPTURE_CLASS if is_first else 0) | _NO_VALUE + value << _VALUE


@inlined
def _quiet_key(search: Search, node: Node, move: int) -> int:
    value = quiet_history(search, node, move)
    if search.settings.threat_ordering.on:
        kind, dangers = piece_at(position_of(node), origin(move)) & 7, node.dangers
        escape = is_attacked_by_lesser(dangers, kind, origin(move)) - is_attacked_by_lesser(dangers, kind, target(move))
        value += escape * search.settings.threat_ordering.bonus
    if search.settings.retire_killer_moves_after != ABSENT:
        value += killer_cutoffs(search, position_of(node), move)
    killer_class = 2 * _KILLER_CLASS if move == node.killers[0] else _KILLER_CLASS if move == node.killers[1] else 0
    return killer_class | _NO_VALUE + value << _VALUE


@inlined
def _base_key(search: Search, position: Position, move: int, index: int) -> int:
    return _LAST_PLACE - index | (
        _static_key(search, position, move) if search.settings.derived.sorts_statically else 0
    )


@compiled
def key_moves(search: Search, node: Node, learnt: bool) -> None:
    """Gives sort keys to the moves of the node's present stage. Killers and histories count only if ``learnt``."""
    position = position_of(node)
    for index in range(node.first, node.list.count):
        move = node.list.moves[index]
        if is_noisy(position, move):
            key = _noisy_key(search, position, move)
        else:
            key = _quiet_key(search, node, move) if learnt else _NO_VALUE << _VALUE
        node.keys[index] = key | _base_key(search, position, move, index)


@compiled
def key_quiet_moves(search: Search, node: Node) -> None:
    position = position_of(node)
    for index in range(node.first, node.list.count):
        move = node.list.moves[index]
        node.keys[index] = _quiet_key(search, node, move) | _base_key(search, position, move, index)


@inlined
def add_bonus(node: Node, index: int, bonus: int) -> None:
    """Adds to a move's value. A large bonus carries into the class."""
    rank = node.keys[index] >> _VALUE
    node.keys[index] += max(-rank, min(_HIGHEST_RANK - rank, bonus)) * (1 << _VALUE)


@inlined
def _forcing_moves(position: Position, moves: MoveList, first: int) -> int:
    """A bit for each check or noisy move among the `_MOVES_IN_A_WORD` that begin at ``first``.

    This loop writes no memory, so the compiler can look out from the enemy king once for all the moves.
    """
    found = 0
    for offset in range(min(moves.count - first, _MOVES_IN_A_WORD)):
        move = moves.moves[first + offset]
        found |= (gives_check(position, move) | is_noisy(position, move)) << offset
    return found


@compiled
def keep_checks(node: Node) -> None:
    """For a stage of quiet moves that have no keys yet."""
    position, count = position_of(node), node.first
    for first in range(node.first, node.list.count, _MOVES_IN_A_WORD):
        for offset in squares(_forcing_moves(position, node.list, first)):
            node.list.moves[count] = node.list.moves[first + offset]
            count += 1
    node.list.count = count


@compiled
def keep_forcing_moves(node: Node) -> None:
    """Drops the stage's quiet moves that give no check, and closes the gaps."""
    position, count = position_of(node), node.first
    for first in range(node.first, node.list.count, _MOVES_IN_A_WORD):
        for offset in squares(_forcing_moves(position, node.list, first)):
            move, key = node.list.moves[first + offset], node.keys[first + offset]
            if key != _TAKEN:
                node.list.moves[count], node.keys[count] = move, key & ~_LAST_PLACE | _LAST_PLACE - count
                count += 1
    node.list.count = count


@inlined
def take_best(node: Node) -> int:
    """The best move of the stage that has not been taken, or `NO_MOVE`."""
    best = _TAKEN
    for index in range(node.first, node.list.count):
        best = max(best, node.keys[index])
    if best == _TAKEN:
        return NO_MOVE
    index = _LAST_PLACE - (best & _LAST_PLACE)
    node.keys[index] = _TAKEN
    return node.list.moves[index]

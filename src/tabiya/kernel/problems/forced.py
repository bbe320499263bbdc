"""Direct mates and selfmates: the attacker reaches the goal against every defence.

``length`` is always the number of moves that the attacker has left.
"""

from tabiya.kernel.model import NO_MOVE
from tabiya.kernel.problems.ordering import last_answer, list_legal, note_success, rate_moves, take_best
from tabiya.kernel.problems.shortcuts import list_forcing_tries, may_force
from tabiya.kernel.problems.state import Solver, SolverNode, count_mates, enter, is_mated, is_stopped
from tabiya.kernel.problems.table import ABSENT, recall, remember
from tabiya.kernel.rules import STALEMATE_LOSES, Position, gives_check, in_check, is_candidate, is_legal
from tabiya.kernel.toolchain.jit import compiled, defines, forward, inlined
from tabiya.kernel.toolchain.primitives import step

_FAR_FROM_LEAVES = 3
_SUCCEEDS = 1
"""The table holds ``least << 1 | succeeds``: the shortest length not yet refuted, and whether it is proved."""


@forward
def attack_succeeds(solver: Solver, node: SolverNode, position: Position, length: int) -> bool:
    """The attacker is to move."""
    raise NotImplementedError


@compiled
def _must_mate(solver: Solver, node: SolverNode, position: Position) -> bool:
    """Whether the side to move has moves, and all of them mate."""
    list_legal(node, position)
    for index in range(0 if STALEMATE_LOSES else node.list.count):
        if not gives_check(position, node.list.moves[index]):
            return False
    for index in range(node.list.count):
        if not is_mated(enter(solver, position, node.list.moves[index])):
            return False
    return node.list.count > 0


@compiled
def _forces_mate(solver: Solver, node: SolverNode, position: Position) -> bool:
    """A selfmate in one."""
    node.list.count = 0
    list_forcing_tries(position, node.list)
    for index in range(node.list.count):
        move = node.list.moves[index]
        is_try = may_force(position, move) and is_legal(position, move)
        if is_try and _must_mate(solver, step(node, 1), enter(solver, position, move)):
            return True
    return False


@inlined
def _refutes(solver: Solver, node: SolverNode, position: Position, move: int, length: int) -> bool:
    if attack_succeeds(solver, step(node, 1), enter(solver, position, move), length):
        return False
    note_success(solver, node, position, move)
    return True


@inlined
def _is_playable(position: Position, move: int) -> bool:
    return move != NO_MOVE and is_candidate(position, move) and is_legal(position, move)


@compiled
def defence_fails(solver: Solver, node: SolverNode, position: Position, length: int) -> bool:
    """The defender is to move."""
    tried = NO_MOVE
    if length == 1:
        # An earlier refutation usually works again, and saves listing the moves.
        answer = last_answer(solver, position)
        tried = answer if _is_playable(position, answer) else node.killer if _is_playable(position, node.killer) else 0
        if tried and _refutes(solver, node, position, tried, length):
            return False
    list_legal(node, position)
    if not node.list.count:
        return not solver.is_selfmate and (STALEMATE_LOSES or in_check(position))
    rate_moves(solver, node, position, length >= _FAR_FROM_LEAVES)
    while move := take_best(node):
        if move != tried and _refutes(solver, node, position, move, length):
            return False
    return True


@compiled
def _has_winning_move(solver: Solver, node: SolverNode, position: Position, length: int) -> bool:
    list_legal(node, position)
    rate_moves(solver, node, position, length >= _FAR_FROM_LEAVES)
    while move := take_best(node):
        if defence_fails(solver, step(node, 1), enter(solver, position, move), length - 1):
            note_success(solver, node, position, move)
            return True
    return False


@inlined
def _succeeds_at_once(solver: Solver, node: SolverNode, position: Position) -> bool:
    if solver.is_selfmate:
        return is_mated(position) or _forces_mate(solver, node, position)
    return count_mates(solver, node, position, 1) > 0


@defines(attack_succeeds)
def _attack_succeeds(solver: Solver, node: SolverNode, position: Position, length: int) -> bool:
    if length == 0:
        return solver.is_selfmate and is_mated(position)
    if length == 1:
        return _succeeds_at_once(solver, node, position)
    facts = recall(solver, position, 0)
    if facts == ABSENT:
        if _succeeds_at_once(solver, node, position):
            return True
        facts = 2 << 1
    least = facts >> 1
    if facts & _SUCCEEDS or least > length:
        return least <= length
    # Shorter lengths cost little, and one of them often settles it.
    while least <= length and not is_stopped(solver) and not _has_winning_move(solver, node, position, least):
        least += 1
    if is_stopped(solver):
        return False
    remember(solver, position, 0, least << 1 | (_SUCCEEDS if least <= length else 0), min(least, length))
    return least <= length

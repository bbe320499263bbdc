"""Helpmates: both sides work towards a mate on the last ply."""

from tabiya.kernel.model import NOISY, QUIET
from tabiya.kernel.problems.shortcuts import is_hopeful, is_within_reach
from tabiya.kernel.problems.state import Solver, SolverNode, count_mates, enter, is_mated, is_stopped
from tabiya.kernel.problems.table import ABSENT, recall, remember
from tabiya.kernel.rules import Position, generate, is_legal
from tabiya.kernel.toolchain.jit import defines, forward, inlined
from tabiya.kernel.toolchain.primitives import step


@forward
def count_lines(solver: Solver, node: SolverNode, position: Position, plies: int) -> int:
    """The lines of exactly so many plies that end in mate, counted until there are enough."""
    raise NotImplementedError


@inlined
def _list_hopeful(solver: Solver, node: SolverNode, position: Position) -> None:
    moves = node.list
    moves.count = kept = 0
    generate(position, NOISY | QUIET, moves)
    for index in range(moves.count):
        if is_hopeful(solver.plans, position, moves.moves[index]) and is_legal(position, moves.moves[index]):
            moves.moves[kept] = moves.moves[index]
            kept += 1
    moves.count = kept


@defines(count_lines)
def _count_lines(solver: Solver, node: SolverNode, position: Position, plies: int) -> int:
    if plies == 0:
        return int(is_mated(position))
    if plies == 1:
        return count_mates(solver, node, position, solver.enough_lines)
    if not is_within_reach(solver.plans, position, plies) or is_stopped(solver):
        return 0
    lines = recall(solver, position, plies)
    if lines != ABSENT:
        return lines
    lines = 0
    _list_hopeful(solver, node, position)
    for index in range(node.list.count):
        lines += count_lines(solver, step(node, 1), enter(solver, position, node.list.moves[index]), plies - 1)
        if lines >= solver.enough_lines:
            lines = solver.enough_lines
            break
    remember(solver, position, plies, lines, plies)
    return lines

"""The solver's memory, and the questions that every kind of problem asks."""

from typing import Annotated

from tabiya.kernel.model import MAXIMUM_MOVES, MoveList
from tabiya.kernel.problems.control import MAXIMUM_LENGTH, SolverControl
from tabiya.kernel.problems.shortcuts import Plans, list_mating_tries, may_mate
from tabiya.kernel.rules import STALEMATE_LOSES, Position, Tables, has_move, in_check, is_legal, play
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, load_shared
from tabiya.kernel.toolchain.records import I16, Cells, Record

_PLIES = 2 * MAXIMUM_LENGTH + 4


class SolverNode(Record):
    list: MoveList
    merits: Annotated[Cells[int], MAXIMUM_MOVES]
    killer: int
    """The move that last succeeded at this ply."""


class Solver(SolverControl):
    ply: int
    """The index in ``positions`` of the position that Python has set up with `push_move`."""
    positions: Annotated[Cells[Position], _PLIES]
    stack: Annotated[Cells[SolverNode], _PLIES]
    answers: Annotated[Cells[I16], 2, 1 << 15]
    """By side and the opponent's move: the reply that last succeeded."""
    tables: Tables
    plans: Plans


@inlined
def is_stopped(solver: Solver) -> bool:
    # ``stop`` is the record's first field, so it has the record's address.
    return load_shared(address_of(solver)) != 0


@inlined
def enter(solver: Solver, position: Position, move: int) -> Position:
    solver.nodes += 1
    return play(solver.tables, position, move)


@inlined
def is_mated(position: Position) -> bool:
    return (STALEMATE_LOSES or in_check(position)) and not has_move(position)


@compiled
def count_mates(solver: Solver, node: SolverNode, position: Position, enough: int) -> int:
    """The moves that mate at once, counted until there are enough."""
    node.list.count = mates = 0
    list_mating_tries(position, node.list)
    for index in range(node.list.count):
        move = node.list.moves[index]
        if may_mate(position, move) and is_legal(position, move) and is_mated(enter(solver, position, move)):
            mates += 1
            if mates == enough:
                break
    return mates

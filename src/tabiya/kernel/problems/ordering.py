"""The order in which moves are tried. It changes how long a proof takes, and never what is proved."""

from tabiya.kernel.model import NO_MOVE, NOISY, QUIET
from tabiya.kernel.problems.state import Solver, SolverNode, enter
from tabiya.kernel.rules import (
    KING,
    Position,
    count_moves,
    generate,
    gives_check,
    is_legal,
    origin,
    piece_at,
    victim,
)
from tabiya.kernel.toolchain.jit import compiled, inlined

_CHECK, _ANSWER, _KILLER, _CAPTURE, _KING_STEP = 64, 24, 16, 8, 6
_PER_REPLY = 2


@inlined
def last_answer(solver: Solver, position: Position) -> int:
    return solver.answers[position.side, position.move]


@inlined
def note_success(solver: Solver, node: SolverNode, position: Position, move: int) -> None:
    node.killer = solver.answers[position.side, position.move] = move


@compiled
def list_legal(node: SolverNode, position: Position) -> None:
    moves = node.list
    moves.count = kept = 0
    generate(position, NOISY | QUIET, moves)
    for index in range(moves.count):
        if is_legal(position, moves.moves[index]):
            moves.moves[kept] = moves.moves[index]
            kept += 1
    moves.count = kept


@compiled
def rate_moves(solver: Solver, node: SolverNode, position: Position, by_replies: bool) -> None:
    """Checks and earlier refutations come first. Counting replies is slower, and pays far from the leaves."""
    answer = last_answer(solver, position)
    for index in range(node.list.count):
        move = node.list.moves[index]
        merit = (_ANSWER if move == answer else 0) + (_KILLER if move == node.killer else 0)
        merit += _CAPTURE if victim(position, move) else 0
        merit += _KING_STEP if piece_at(position, origin(move)) & 7 == KING else 0
        if by_replies:
            merit -= _PER_REPLY * count_moves(enter(solver, position, move))
        elif gives_check(position, move):
            merit += _CHECK
        node.merits[index] = merit


@compiled
def take_best(node: SolverNode) -> int:
    """Removes the move of most merit from the list."""
    last, best = node.list.count - 1, 0
    if last < 0:
        return NO_MOVE
    for index in range(1, last + 1):
        if node.merits[index] > node.merits[best]:
            best = index
    move = node.list.moves[best]
    node.list.moves[best], node.merits[best] = node.list.moves[last], node.merits[last]
    node.list.count = last
    return move

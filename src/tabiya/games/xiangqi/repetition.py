"""Who loses a repetition under the Asian rules: a side that checks on every move, or chases one piece on every move."""

from tabiya.games.base import Outcome
from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.geometry import BLACK, EMPTY, RED, has_crossed
from tabiya.games.xiangqi.moves import Cells, Move, after, can_go, legal_targets, squares_of

# A protector does not excuse an attack on a piece that is worth more than its attacker.
_WORTH_MORE = {"n": "r", "c": "r", "a": "rnc", "b": "rnc", "r": ""}


def judge_repetition(board: Board, plies: int) -> Outcome:
    """The verdict on the last ``plies`` moves, which began from the position that now stands."""
    moves = board.move_stack[-plies:]
    replay = board.copy(stack=plies).root()
    checks: dict[bool, list[bool]] = {RED: [], BLACK: []}
    for move in moves:
        replay.push(move)
        checks[not replay.turn].append(replay.is_check())
    if any(checks[RED] + checks[BLACK]):
        offence, offends = "perpetual check", {side: all(checks[side]) for side in checks}
    else:
        offence, offends = "perpetual chase", {side: _chases_one_piece(board.cells, moves, side) for side in checks}
    if offends[RED] == offends[BLACK]:
        return Outcome(None, "repetition")
    return Outcome(offends[BLACK], offence)


def threatened(cells: Cells, side: bool) -> set[int]:
    """The squares of the pieces that ``side``, were it to move, threatens in the sense of the chase rule."""
    return {
        target
        for origin in squares_of(cells, side)
        if cells[origin].lower() in _WORTH_MORE
        for target in legal_targets(cells, origin)
        if cells[target] != EMPTY and _is_threat(cells, origin, target)
    }


def _is_threat(cells: Cells, origin: int, target: int) -> bool:
    attacker, victim, defender = cells[origin].lower(), cells[target].lower(), cells[target].isupper()
    if victim == "k" or (victim == "p" and not has_crossed(target, defender)):
        return False
    if victim in _WORTH_MORE[attacker]:
        return True
    if attacker == victim and can_go(cells, target, origin):
        return False  # An offer to trade.
    taken = after(cells, origin, target)
    return not any(can_go(taken, guard, target) for guard in squares_of(taken, defender))


def _chases_one_piece(cells: Cells, moves: list[Move], side: bool) -> bool:
    chased = set(squares_of(cells, not side))
    for origin, target in moves:
        before, cells = cells, after(cells, origin, target)
        if cells[target].isupper() == side:
            chased &= threatened(cells, side) - threatened(before, side)
        elif origin in chased:
            chased ^= {origin, target}
        if not chased:
            return False
    return True

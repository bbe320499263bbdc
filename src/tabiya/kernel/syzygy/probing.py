"""A position's true result and distance, as the search and Python ask for them.

The tables compress better by storing anything at all where a capture, or for a distance a pawn move, is best. They also
know nothing of en passant. So those moves are tried first.

A distance (DTZ) is the plies until a capture, pawn move or mate. It is given in *half plies*: an odd number stands for
a distance that the table has rounded, and that is either of the two whole numbers beside it.
"""

from tabiya.kernel.chess.bitboards import BISHOP, KING, KNIGHT, PAWN
from tabiya.kernel.chess.generation import count_moves, generate
from tabiya.kernel.chess.legality import is_legal
from tabiya.kernel.chess.making import play
from tabiya.kernel.chess.position import Position, Tables, is_dead, origin, piece_at, pieces, victim
from tabiya.kernel.model import NOISY, QUIET, MoveList
from tabiya.kernel.syzygy.lookup import OTHER_SIDE_ONLY, look_up
from tabiya.kernel.syzygy.records import (
    DISTANCES,
    DRAWN,
    LOST,
    NO_ANSWER,
    PROOFS,
    RESULTS,
    TABLES_PLIES,
    WON,
    ProberState,
)
from tabiya.kernel.toolchain.jit import compiled, defines, exported, forward, inlined
from tabiya.kernel.toolchain.primitives import load_shared, popcount, viewer

_MOST_PLIES_TO_A_STORED_DISTANCE = 2
"""One to lose an en passant right, and one to reach the side that is stored."""
_ENDLESS = 1 << 20
_MOST_READS, _READS_WHEN_STOPPED = 1_000_000, 3000
"""For one move's proofs: a second or two of work, or a few milliseconds once the search's time is up."""

_tables_at = viewer(Tables)


@forward
def syzygy_result_between(prober: ProberState, position: Position, level: int, alpha: int, beta: int) -> int:
    raise NotImplementedError


@forward
def syzygy_half_plies(prober: ProberState, position: Position, level: int, result: int, plies_left: int) -> int:
    raise NotImplementedError


@forward
def syzygy_is_within(prober: ProberState, position: Position, level: int, result: int, plies: int) -> bool:
    raise NotImplementedError


@compiled
def _legal_moves(prober: ProberState, position: Position, level: int, kinds: int) -> MoveList:
    moves, count = prober.lists[level], 0
    moves.count = 0
    generate(position, kinds, moves)
    for index in range(moves.count):
        moves.moves[count] = moves.moves[index]
        count += is_legal(position, moves.moves[index])
    moves.count = count
    return moves


@inlined
def _after(prober: ProberState, position: Position, move: int) -> Position:
    return play(_tables_at(prober.tables), position, move)


@compiled
def _is_zeroing(position: Position, move: int) -> bool:
    return victim(position, move) != 0 or piece_at(position, origin(move)) & 7 == PAWN


@defines(syzygy_result_between)
def _result_between(prober: ProberState, position: Position, level: int, alpha: int, beta: int) -> int:
    """A fail-hard search of the captures."""
    if is_dead(position):
        return min(max(alpha, DRAWN), beta)
    moves, captures = _legal_moves(prober, position, level, NOISY), 0
    for index in range(moves.count):
        if victim(position, moves.moves[index]):
            captures += 1
            after = _after(prober, position, moves.moves[index])
            alpha = -syzygy_result_between(prober, after, level + 1, -beta, -alpha)
            if alpha >= beta:
                return beta
    # With only en passant to play, the table would see a stalemate.
    if captures and captures == count_moves(position):
        return alpha
    return min(max(alpha, look_up(prober, RESULTS, position, 0)), beta)


@compiled
def _result_after(prober: ProberState, after: Position, level: int, result: int) -> int:
    """The opponent's result after a move from a position of this result. Nothing saves a side that is lost."""
    return WON if result == LOST else syzygy_result_between(prober, after, level + 1, LOST, WON)


@defines(syzygy_half_plies)
def _half_plies(prober: ProberState, position: Position, level: int, result: int, plies_left: int) -> int:
    moves, quiet_count = _legal_moves(prober, position, level, NOISY | QUIET), 0
    at_once = 2 if abs(result) == WON else 2 * TABLES_PLIES + 2
    if not moves.count:
        return 0
    for index in range(moves.count):
        move = moves.moves[index]
        if not _is_zeroing(position, move):
            moves.moves[quiet_count] = move
            quiet_count += 1
        elif result > DRAWN and _result_after(prober, _after(prober, position, move), level, result) == -result:
            return at_once
    if quiet_count and not position.en_passant:
        stored = look_up(prober, DISTANCES, position, result)
        if stored != OTHER_SIDE_ONLY:
            return stored
    best = _ENDLESS if result > DRAWN else at_once
    for index in range(quiet_count if plies_left else 0):
        after = _after(prober, position, moves.moves[index])
        reply = _result_after(prober, after, level, result)
        if reply == -result or (reply * result < 0 and abs(result) != WON):
            through = 2 + syzygy_half_plies(prober, after, level + 1, reply, plies_left - 1)
            best = min(best, through) if result > DRAWN else max(best, through)
    prober.has_failed |= best == _ENDLESS or (quiet_count > 0 and plies_left == 0)
    return min(best, 2 * TABLES_PLIES) if abs(result) == WON else best


@inlined
def _cannot_zero(position: Position, loser: int) -> bool:
    """Whether the loser has no pawn, and any capture would leave the winner too little to win with."""
    winners_men = position.by_side[loser ^ 1] & ~position.by_type[KING]
    if popcount(winners_men) == 2 and popcount(position.by_side[loser]) == 1:
        return winners_men & ~(position.by_type[KNIGHT] | position.by_type[BISHOP]) == 0
    return popcount(winners_men) == 1 and not pieces(position, loser, PAWN)


@defines(syzygy_is_within)
def _is_within(prober: ProberState, position: Position, level: int, result: int, plies: int) -> bool:
    """Where rounding leaves it open, this follows the lines that are as long as the distance, to their ends."""
    half_plies = syzygy_half_plies(prober, position, level, result, _MOST_PLIES_TO_A_STORED_DISTANCE)
    if half_plies != 2 * plies + 1:
        return half_plies <= 2 * plies
    wins = result == WON
    if _cannot_zero(position, position.side ^ int(wins)):
        return (plies & 1 != 0) == wins  # The last ply is the winner's.
    slot = position.key >> 1 & PROOFS - 1
    if prober.proofs[slot] >> 1 == position.key >> 1:
        return prober.proofs[slot] & 1 != 0
    prober.has_failed |= prober.reads > (_READS_WHEN_STOPPED if load_shared(prober.stop_flag) else _MOST_READS)
    moves, is_within = _legal_moves(prober, position, level, NOISY | QUIET), not wins
    for index in range(moves.count):
        if prober.has_failed or is_within == wins:
            break
        if not _is_zeroing(position, moves.moves[index]):
            after = _after(prober, position, moves.moves[index])
            if _result_after(prober, after, level, result) == -result:
                is_within = syzygy_is_within(prober, after, level + 1, -result, plies - 1)
    if not prober.has_failed:
        prober.proofs[slot] = position.key & ~1 | int(is_within)
    return is_within


@inlined
def _answer(prober: ProberState, value: int) -> int:
    has_failed, prober.has_failed = prober.has_failed, False
    return NO_ANSWER if has_failed else value


@exported
def probe_result(prober: ProberState, position: Position) -> int:
    """The position must have no castling right, and at most `MOST_MEN` men."""
    return _answer(prober, syzygy_result_between(prober, position, 0, LOST, WON))


@exported
def probe_half_plies(prober: ProberState, position: Position, result: int) -> int:
    """``result`` is the position's own, and not a draw. A mated side has 0."""
    return _answer(prober, syzygy_half_plies(prober, position, 0, result, _MOST_PLIES_TO_A_STORED_DISTANCE))


@exported
def prove_distance(prober: ProberState, position: Position, result: int, plies: int) -> int:
    """1 if the true distance of a position that is `WON` or `LOST` is at most so many plies, and 0 if it is more."""
    return _answer(prober, int(syzygy_is_within(prober, position, 0, result, min(plies, TABLES_PLIES))))

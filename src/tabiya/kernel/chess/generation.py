"""Move generation. It respects checks and pins, but leaves `is_legal` to see whether a king steps into check."""

from tabiya.kernel.chess.bitboards import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    advance,
    all_pawn_attacks,
    bishop_attacks,
    bit,
    east,
    king_attacks,
    knight_attacks,
    line_through,
    rank_set,
    rook_attacks,
    west,
)
from tabiya.kernel.chess.castling import castling_targets
from tabiya.kernel.chess.legality import (
    ALL_SQUARES,
    LAST_RANKS,
    answers_to,
    en_passant_capturers,
    is_safe_for_king,
    pawn_targets,
)
from tabiya.kernel.chess.position import (
    Position,
    diagonal_sliders,
    king_square,
    occupied,
    pieces,
    straight_sliders,
)
from tabiya.kernel.model import MAXIMUM_MOVES, NOISY, QUIET, MoveList
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, popcount, squares
from tabiya.kernel.toolchain.processor import can_compress_bytes
from tabiya.kernel.toolchain.records import offset_of
from tabiya.kernel.toolchain.vectors import PLACE_LANES, store_places

_MOVES = offset_of(MoveList, "moves")


@inlined
def _pin_line(king: int, pinned: int, square: int) -> int:
    return line_through(king, square) if pinned & bit(square) else ALL_SQUARES


if can_compress_bytes():

    @inlined
    def _add_each(moves: MoveList, count: int, targets: int, factor: int, offset: int) -> int:
        """This has no loop, whose end the processor would often mispredict."""
        assert popcount(targets) <= PLACE_LANES <= MAXIMUM_MOVES - count, "the list of moves is full"
        store_places(address_of(moves) + _MOVES + 8 * count, targets, factor, offset)
        return count + popcount(targets)

else:

    @inlined
    def _add_each(moves: MoveList, count: int, targets: int, factor: int, offset: int) -> int:
        for end in squares(targets):
            moves.moves[count] = end * factor + offset
            count += 1
        return count


@inlined
def _add(moves: MoveList, count: int, start: int, targets: int) -> int:
    return _add_each(moves, count, targets, 1 << 6, start)


@compiled
def _add_promotions(position: Position, kinds: int, moves: MoveList, count: int, start: int, targets: int) -> int:
    for end in squares(targets):
        move = start | end << 6
        if kinds & NOISY:
            moves.moves[count] = move | QUEEN << 12
            count += 1
        if kinds & (NOISY if position.cells[end] else QUIET):
            moves.moves[count] = move | ROOK << 12
            moves.moves[count + 1] = move | KNIGHT << 12
            moves.moves[count + 2] = move | BISHOP << 12
            count += 3
    return count


@inlined
def _add_pawn_moves(moves: MoveList, count: int, targets: int, stride: int) -> int:
    return _add_each(moves, count, targets, 1 << 6 | 1, -stride)


@inlined
def _add_pawns(position: Position, side: int, kinds: int, moves: MoveList, answers: int, wanted: int) -> int:
    count, pawns = moves.count, pieces(position, side, PAWN)
    singly = pawns & (position.pinned | rank_set(side, 6))
    for start in squares(singly):
        targets = pawn_targets(position, side, start) & answers
        targets &= _pin_line(king_square(position, side), position.pinned, start)
        if targets & LAST_RANKS:
            count = _add_promotions(position, kinds, moves, count, start, targets)
        else:
            count = _add(moves, count, start, targets & wanted)
    front, stride = advance(side, pawns ^ singly), 8 if side == WHITE else -8
    if kinds & NOISY:
        prey = position.by_side[side ^ 1] & answers
        count = _add_pawn_moves(moves, count, west(front) & prey, stride - 1)
        count = _add_pawn_moves(moves, count, east(front) & prey, stride + 1)
        if position.en_passant:
            for start in squares(en_passant_capturers(position, position.en_passant)):
                count = _add(moves, count, start, bit(position.en_passant))
    if kinds & QUIET:
        single = front & ~occupied(position)
        double = advance(side, single & rank_set(side, 2)) & ~occupied(position)
        count = _add_pawn_moves(moves, count, single & answers, stride)
        count = _add_pawn_moves(moves, count, double & answers, 2 * stride)
    return count


@compiled
def generate(position: Position, kinds: int, moves: MoveList) -> None:
    side, men, pinned = position.side, occupied(position), position.pinned
    ours, king = position.by_side[side], king_square(position, side)
    wanted = (men ^ ours if kinds & NOISY else 0) | (~men if kinds & QUIET else 0)
    answers = answers_to(king, position.checkers)
    if side == WHITE:
        count = _add_pawns(position, WHITE, kinds, moves, answers, wanted)
    else:
        count = _add_pawns(position, BLACK, kinds, moves, answers, wanted)
    targets = wanted & answers
    for start in squares(position.by_type[KNIGHT] & ours & ~pinned):
        count = _add(moves, count, start, knight_attacks(start) & targets)
    for start in squares(diagonal_sliders(position) & ours):
        count = _add(moves, count, start, bishop_attacks(start, men) & targets & _pin_line(king, pinned, start))
    for start in squares(straight_sliders(position) & ours):
        count = _add(moves, count, start, rook_attacks(start, men) & targets & _pin_line(king, pinned, start))
    castling = castling_targets(position, side) if kinds & QUIET and not position.checkers else 0
    moves.count = _add(moves, count, king, king_attacks(king) & wanted | castling)


@inlined
def _count_pawn_targets(targets: int) -> int:
    return popcount(targets) + 3 * popcount(targets & LAST_RANKS)


@inlined
def _count_king_steps(position: Position, side: int, king: int) -> int:
    steps = king_attacks(king) & ~position.by_side[side]
    if not steps:
        return 0
    theirs, men = position.by_side[side ^ 1], occupied(position) ^ bit(king)
    guarded = all_pawn_attacks(side ^ 1, position.by_type[PAWN] & theirs) | king_attacks(
        king_square(position, side ^ 1)
    )
    for square in squares(position.by_type[KNIGHT] & theirs):
        guarded |= knight_attacks(square)
    for square in squares(diagonal_sliders(position) & theirs):
        guarded |= bishop_attacks(square, men)
    for square in squares(straight_sliders(position) & theirs):
        guarded |= rook_attacks(square, men)
    return popcount(steps & ~guarded)


@compiled
def count_moves_of(position: Position, side: int, checkers: int, pinned: int) -> int:
    """The side's legal moves as though it were to move, without en passant and without taking the king."""
    men, ours, king = occupied(position), position.by_side[side], king_square(position, side)
    targets = answers_to(king, checkers) & ~ours & ~position.by_type[KING]
    front = advance(side, position.by_type[PAWN] & ours & ~pinned)
    single = front & ~men
    count = _count_pawn_targets((single | advance(side, single & rank_set(side, 2)) & ~men) & targets)
    count += _count_pawn_targets(west(front) & men & targets) + _count_pawn_targets(east(front) & men & targets)
    for start in squares(position.by_type[PAWN] & pinned):
        count += _count_pawn_targets(pawn_targets(position, side, start) & targets & line_through(king, start))
    for start in squares(position.by_type[KNIGHT] & ours & ~pinned):
        count += popcount(knight_attacks(start) & targets)
    for start in squares(diagonal_sliders(position) & ours):
        count += popcount(bishop_attacks(start, men) & targets & _pin_line(king, pinned, start))
    for start in squares(straight_sliders(position) & ours):
        count += popcount(rook_attacks(start, men) & targets & _pin_line(king, pinned, start))
    return (
        count
        + _count_king_steps(position, side, king)
        + (0 if checkers else popcount(castling_targets(position, side)))
    )


@inlined
def count_moves(position: Position) -> int:
    count = count_moves_of(position, position.side, position.checkers, position.pinned)
    return count + (popcount(en_passant_capturers(position, position.en_passant)) if position.en_passant else 0)


@compiled
def has_move(position: Position) -> bool:
    side = position.side
    if not position.checkers and advance(side, pieces(position, side, PAWN) & ~position.pinned) & ~occupied(position):
        return True
    for square in squares(king_attacks(king_square(position, side)) & ~position.by_side[side]):
        if is_safe_for_king(position, side, square):
            return True
    return count_moves(position) != 0

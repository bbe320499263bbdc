"""A position's index in a table: a number whose digits are the placements of its groups of men."""

from tabiya.kernel.chess.bitboards import PAWN, bit
from tabiya.kernel.chess.position import Position, pieces
from tabiya.kernel.syzygy.geometry import (
    BELOW_NUMBERS,
    BINOMIALS,
    KING_PAIR_NUMBERS,
    LEADING_PAWN_STARTS,
    PAWN_NUMBERS,
    TRIANGLE_NUMBERS,
)
from tabiya.kernel.syzygy.records import TableSection
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import lowest, popcount, squares

_MIRROR_FILES, _MIRROR_RANKS, _TRANSPOSE, _SWAP_COLOURS = 7, 56, 64, 128
"""The bits of a *view*, which says how the table sees the board."""
FROM_BLACKS_SIDE = _MIRROR_RANKS | _SWAP_COLOURS


@compiled
def _men(position: Position, piece: int, view: int) -> int:
    """Where the table sees the men that it calls ``piece``."""
    seen = 0
    for square in squares(pieces(position, piece >> 3 ^ (1 if view & _SWAP_COLOURS else 0), piece & 7)):
        mirrored = square ^ view & 63
        seen |= bit(mirrored >> 3 | (mirrored & 7) << 3 if view & _TRANSPOSE else mirrored)
    return seen


@inlined
def _height(square: int) -> int:
    """Above the diagonal a1-h8."""
    return (square >> 3) - (square & 7)


@inlined
def _count_below(bits: int, place: int) -> int:
    return popcount(bits & ~(-1 << place))


@compiled
def _with_groups(section: TableSection, position: Position, view: int, leaders: int, leaders_number: int) -> int:
    """Each further group is a combination of the squares that are still free."""
    index, taken = leaders_number * section.leaders_factor, leaders
    for place in range(section.group_count):
        group = section.groups[place]
        men, unusable = _men(position, group.piece, view), 8 if group.piece & 7 == PAWN else 0
        for square in squares(men):
            free_below = square - unusable - _count_below(taken, square)
            index += group.factor * BINOMIALS[_count_below(men, square) + 1, free_below]
        taken |= men
    return index


@compiled
def leading_pawn_square(position: Position, piece: int, view: int) -> int:
    pawns = _men(position, piece, view)
    leader = lowest(pawns)
    for square in squares(pawns):
        if PAWN_NUMBERS[square] > PAWN_NUMBERS[leader]:
            leader = square
    return leader


@compiled
def index_with_pawns(section: TableSection, position: Position, view: int, piece: int, leader: int) -> int:
    if leader & 7 > 3:
        view, leader = view ^ _MIRROR_FILES, leader ^ _MIRROR_FILES
    pawns, others = _men(position, piece, view), 0
    for square in squares(pawns ^ bit(leader)):
        others |= bit(PAWN_NUMBERS[square])
    number = LEADING_PAWN_STARTS[popcount(pawns), leader & 7, (leader >> 3) - 1]
    for other in squares(others):
        number += BINOMIALS[_count_below(others, other) + 1, other]
    return _with_groups(section, position, view, pawns, number)


@inlined
def _triple_number(first: int, second: int, third: int) -> int:
    """Placements are in order of how many of the men, from the first, stand on the diagonal."""
    before_second, before_third = int(first < second), int(first < third) + int(second < third)
    if _height(first):
        return (int(TRIANGLE_NUMBERS[first]) * 63 + second - before_second) * 62 + third - before_third
    start = 6 * 63 * 62
    if _height(second):
        return start + ((first >> 3) * 28 + int(BELOW_NUMBERS[second])) * 62 + third - before_third
    start, pair = start + 4 * 28 * 62, (first >> 3) * 7 + (second >> 3) - before_second
    if _height(third):
        return start + pair * 28 + int(BELOW_NUMBERS[third])
    return start + 4 * 7 * 28 + pair * 6 + (third >> 3) - before_third


@inlined
def _leader(section: TableSection, place: int, position: Position, view: int) -> int:
    return lowest(_men(position, section.leaders[place], view))


@compiled
def index_without_pawns(section: TableSection, position: Position, view: int) -> int:
    """The board is turned until the first leader is in a1-d1-d4, and the first off the diagonal is below it."""
    first, height = _leader(section, 0, position, view), 0
    view ^= (_MIRROR_FILES if first & 7 > 3 else 0) | (_MIRROR_RANKS if first >> 3 > 3 else 0)
    for place in range(3 if section.leaders[2] else 2):
        height = height or _height(_leader(section, place, position, view))
    view |= _TRANSPOSE if height > 0 else 0
    first, second = _leader(section, 0, position, view), _leader(section, 1, position, view)
    if not section.leaders[2]:
        return _with_groups(section, position, view, bit(first) | bit(second), KING_PAIR_NUMBERS[first, second])
    third = _leader(section, 2, position, view)
    leaders = bit(first) | bit(second) | bit(third)
    return _with_groups(section, position, view, leaders, _triple_number(first, second, third))

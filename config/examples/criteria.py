"""Criteria of one's own. custom-criterion.yaml puts the first to the test."""

from tabiya.bitboards.chess import (
    BISHOP,
    FILES,
    KNIGHT,
    PAWN,
    ROOK,
    attacks,
    file_of,
    men,
    pieces,
    popcount,
    relative_rank,
)


def activity(position, side):
    """How many squares the side's knights, bishops and rooks can move to."""
    count = 0
    for kind in (KNIGHT, BISHOP, ROOK):
        for square in pieces(position, side, kind):
            count += popcount(attacks(position, square) & ~men(position, side))
    return count


def free_rooks(position, side):
    """How many of the side's rooks stand on a file without a pawn of their own."""
    pawns = pieces(position, side, PAWN)
    count = 0
    for square in pieces(position, side, ROOK):
        if not pawns & FILES[file_of(square)]:
            count += 1
    return count


def pawn_ranks(position, side, counts):
    """A criterion with a table: the side's pawns by rank. Its middleGame and endGame are lists of 8."""
    for square in pieces(position, side, PAWN):
        counts[relative_rank(side, square)] += 1

"""A criterion of one's own, which config/custom-criterion.yaml puts to the test."""

from tabiya.bitboards.chess import FILES, PAWN, ROOK, Position, file_of, pieces


def free_rooks(position: Position, side: int) -> int:
    """How many of the side's rooks stand on a file without a pawn of their own."""
    pawns = pieces(position, side, PAWN)
    count = 0
    for square in pieces(position, side, ROOK):
        if not pawns & FILES[file_of(square)]:
            count += 1
    return count

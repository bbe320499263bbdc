"""Seeded random positions that are rich in mates, pins, promotions, castling and en passant."""

import chess

from tabiya.games import get_game
from tabiya.support.errors import InputError


def _try_position(rng, men):
    board = chess.Board.empty()
    board.turn = rng.choice(chess.COLORS)
    centre = rng.choice([chess.A1, chess.H8, chess.E8, chess.E1, chess.H4, rng.randrange(64)])
    near = [square for square in chess.SQUARES if chess.square_distance(square, centre) <= rng.choice([2, 3, 7])]
    first = rng.choice(chess.COLORS)
    letters = ["kK"[first], "kK"[not first], *rng.choices("qrrbbnnpppQRRBBNNPPP", k=men)]
    for letter, square in zip(letters, [centre, *rng.sample(near, min(len(near), men + 1))], strict=False):
        board.set_piece_at(square, chess.Piece.from_symbol(letter))
    for side, home, corners in ((chess.WHITE, chess.E1, (0, 7)), (chess.BLACK, chess.E8, (56, 63))):
        if board.king(side) == home and rng.random() < 0.6:
            board.set_piece_at(corner := rng.choice(corners), chess.Piece(chess.ROOK, side))
            board.castling_rights |= 1 << corner
    if rng.random() < 0.15:
        passed = chess.square(rng.randrange(7), 4 if board.turn else 3)
        board.set_piece_at(passed, chess.Piece(chess.PAWN, not board.turn))
        board.set_piece_at(passed + 1, chess.Piece(chess.PAWN, board.turn))
        board.ep_square = passed ^ 8
    return get_game("chess").board(board.fen(en_passant="fen"))


def random_position(rng, men):
    """With about so many men besides the kings."""
    while True:
        try:
            return _try_position(rng, men)
        except InputError:
            continue

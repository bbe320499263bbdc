"""The headerless training formats, packed here from their descriptions."""

import gzip
import struct

import chess
import pytest

from tabiya.formats.training.files import is_binary, read_binary
from tabiya.games import get_game
from tabiya.support.errors import InputError

CHESS = get_game("chess")


def men(board):
    codes = 0
    for index, square in enumerate(chess.SquareSet(board.occupied)):
        piece = board.piece_at(square)
        kind = 6 if board.castling_rights >> square & 1 else piece.piece_type - 1
        codes |= (kind + 8 * (not piece.color)) << 4 * index
    return board.occupied, codes.to_bytes(16, "little")


def marlin(fen, score, result):
    board = chess.Board(fen)
    state, (clock, number) = 128 * (not board.turn) + (board.ep_square or 64), map(int, fen.split()[4:])
    return struct.pack("<Q16sBBHhBx", *men(board), state, clock, number, score, result)


def bullet(fen, score, result):
    board = chess.Board(fen)
    return struct.pack("<Q16shBBB3x", *men(board), score, result, board.king(True), board.king(False) ^ 56)


@pytest.fixture
def read(tmp_path):
    def games(data, name="file.data"):
        (path := tmp_path / name).write_bytes(data)
        assert is_binary(path)
        return [(each.fen, list(each.scores), each.half_points) for each in read_binary(path, CHESS)]

    return games


POSITIONS = [
    ("r3k2r/8/8/8/3pP3/8/8/R3K2R b Kq e3 0 31", -45, 0),
    ("4k3/8/8/8/8/8/4P3/4K3 w - - 12 300", 250, 2),
    ("4k3/8/8/8/8/8/8/4K3 w - - 0 1", 0, 0),
]


@pytest.mark.parametrize("count", [1, 2, 3, 40])
def test_marlinformat(read, count):
    positions = (POSITIONS * count)[:count]
    data = b"".join(marlin(*each) for each in positions)
    assert read(data) == read(gzip.compress(data)) == [(fen, [score], result) for fen, score, result in positions]


def test_damage_in_marlinformat_is_reported_as_such(read):
    with pytest.raises(InputError, match="at byte 64: not a whole marlinformat position: the file ends 27 bytes"):
        read(b"".join(marlin(*each) for each in POSITIONS)[:-5])


@pytest.mark.parametrize("magic", [b"\x1f\x8b\x08", b"\x5d\0\0", b"PK\3\4", b"BZh9", b"\x28\xb5\x2f\xfd", b"BINP"])
def test_a_record_may_begin_like_another_kind_of_file(read, magic):
    board = chess.Board("k7/8/8/8/8/8/8/8 w - - 0 1")
    for index, square in enumerate(chess.SquareSet(int.from_bytes(magic, "little"))):
        board.set_piece_at(square, chess.Piece.from_symbol("Nn"[index % 2] if index else "K"))
    data = bullet(board.fen(), 64, 1)
    assert data.startswith(magic)
    assert read(data) == read(gzip.compress(data)) == [(board.fen(), [64], 1)]


@pytest.mark.parametrize("plies", [1, 7])
def test_viriformat_may_begin_like_bulletformat(read, plies):
    fen = "k7/8/8/8/8/8/7R/K7 w - - 0"
    moves = [chess.H2 | chess.G2 << 6, chess.A8 | chess.B8 << 6, chess.G2 | chess.H2 << 6, chess.B8 | chess.A8 << 6]
    body = b"".join(struct.pack("<Hh", move, 500) for move in (moves * 2)[:plies])
    assert read(marlin(f"{fen} 0", 0, 0) + body + bytes(4), "file.bin") == [(f"{fen} 1", [500] * plies, 0)]

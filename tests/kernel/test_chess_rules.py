import os
import subprocess
import sys

import chess
import chess.polyglot
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabiya import InputError
from tabiya.engine.settings import cells
from tabiya.engine.zobrist import draw_keys
from tests.engine.positions import BUSY, make_engine, random_boards
from tests.support import public_data


@pytest.fixture(scope="module")
def core():
    return make_engine().core


@pytest.mark.parametrize(
    "start",
    [
        chess.STARTING_FEN,
        BUSY,
        "4k2r/PP3ppp/8/2pP4/8/8/5ppp/R3K3 w Qk c6 0 1",
        pytest.param("5k2/8/8/8/8/8/8/4K2R w K - 0 1", id="castling checks"),
        pytest.param("8/8/8/k1pP3R/8/8/8/4K3 w - c6 0 1", id="en passant uncovers a rank"),
        pytest.param("8/1P6/1k6/8/3N4/8/1K6/1R4B1 w - - 0 1", id="promotions and uncovered checks"),
    ],
)
def test_legal_moves_and_checks_agree_with_python_chess(core, start):
    for board in random_boards(1, 6, start=start):
        core.set_board(board)
        moves = core.legal_moves()
        assert sorted(moves, key=str) == sorted(board.legal_moves, key=str), board.fen()
        for move in moves:
            checks = core.library.move_gives_check(core.address, core.game.encode_move(move))
            assert checks == board.gives_check(move), (board.fen(), move)


def test_of_all_codes_only_the_legal_moves_are_accepted(core):
    boards = [chess.Board(BUSY), chess.Board("k3r3/6P1/8/2pP4/8/8/8/4K2R w K c6 0 1")]
    for board in [*boards, chess.Board("8/8/8/K1pP3r/8/8/6p1/7k w - c6 0 1")]:
        core.set_board(board)
        accepted = set()
        for code in range(1, 1 << 15):
            if core.library.push_move(core.address, code):
                core.library.pop_move(core.address)
                accepted.add(code)
        assert accepted == {core.game.encode_move(move) for move in board.legal_moves}


def test_keys_are_polyglots_when_given_its_numbers():
    core = make_engine().core
    numbers = np.array(chess.polyglot.POLYGLOT_RANDOM_ARRAY, np.uint64).view(np.int64)
    for kind in range(6):
        for side in range(2):
            cells(core.model.square_keys)[side << 3 | kind + 1, :64] = numbers[64 * (2 * kind + 1 - side) :][:64]
    cells(core.model.state_keys)[:14] = [*numbers[768:772], 0, 0, *numbers[772:780]]
    core.model.side_key = int(numbers[780])
    core.library.prepare_tables(core.address)
    for board in random_boards(2, 12, start=BUSY):
        core.set_board(board)
        # Polyglot marks White to move, and an en passant square even where the capture is illegal.
        expected = chess.polyglot.zobrist_hash(chess.Board(board.fen())) ^ chess.polyglot.POLYGLOT_RANDOM_ARRAY[780]
        assert core.library.position_key(core.address) % 2**64 == expected, board.fen()


@pytest.mark.parametrize("distance", [16, 22])
def test_keys_keep_their_hamming_distance(distance):
    model = make_engine(minimumHammingDistance=distance).core.model
    keys = np.concatenate([cells(model.square_keys).ravel(), cells(model.state_keys), [model.side_key]])
    keys = keys[keys != 0].view(np.uint64)
    distances = np.bitwise_count(keys[:, None] ^ keys)
    assert len(keys) == 783
    assert distances[~np.eye(len(keys), dtype=bool)].min() >= distance


def test_without_a_bound_some_keys_are_nearer():
    keys = draw_keys(783, 0, None).view(np.uint64)
    assert np.sort(np.bitwise_count(keys[:, None] ^ keys), axis=1)[:, 1].min() < 18


def test_a_distance_that_cannot_be_met_is_refused():
    with pytest.raises(InputError, match="minimumHammingDistance"):
        make_engine(minimumHammingDistance=30)


def test_the_zobrist_seed_changes_the_keys_and_the_random_seed_does_not():
    def key(**options):
        core = make_engine(**options).core
        core.set_fen(BUSY)
        return core.library.position_key(core.address)

    assert key() != key(zobristSeed=1)
    assert key() == key(zobristSeed=0)


@given(st.lists(st.sampled_from([*"kKqpPR/1899 wb-a3é\0", "8/", "4k3/", "4K3 ", "KQkq "]), max_size=90).map("".join))
def test_any_text_is_loaded_safely_or_refused(core, text):
    try:
        core.set_fen(text)
    except InputError as error:
        assert "not a legal chess position" in str(error)
    else:
        assert len(core.legal_moves()) == core.library.perft(core.address, 1)


@pytest.mark.parametrize(
    "fen", ["8/8/8/8/8/8/8/4K3 w - -", "4k2P/8/8/8/8/8/8/4K3 w - -", "4k3/4R3/8/8/8/8/8/4K3 w - -"]
)
def test_positions_that_the_kernel_is_not_safe_in_are_refused(core, fen):
    with pytest.raises(InputError):
        core.set_board(chess.Board(fen))


def test_a_game_longer_than_the_kernels_memory_is_followed():
    engine, board = make_engine(searchDepth=2), chess.Board()
    for _ in range(700):
        for move in ("g1f3", "g8f6", "f3g1", "f6g8"):
            board.push(chess.Move.from_uci(move))
    engine.core.set_board(board)
    assert engine.core.library.perft(engine.core.address, 3) == 8902


def test_static_exchanges_of_the_public_suite():
    values = {"pawn": 0.1, "knight": 0.3, "bishop": 0.3, "rook": 0.5, "queen": 0.9}
    core, wrong = make_engine(**{"evaluationOptions.rankValues": values}).core, 0
    rows = [line.split(";") for line in public_data("suites/see.epd").read_text().splitlines() if ";" in line]
    del rows[71]  # Its move is ambiguous.
    for fen, san, value, *_ in rows:
        core.set_fen(fen)
        code, gain = core.game.encode_move(chess.Board(fen).parse_san(san.strip())), round(int(value) * core.grain)
        reaches = [core.library.exchange_reaches(core.address, code, gain + extra) for extra in (0, 1)]
        wrong += reaches != [True, False]
    # The suite counts pins and promotions by the recapturing side, which a quick exchange leaves out.
    assert len(rows) > 60
    assert wrong <= 8


_FALLBACK = """
import random, chess, numba
from tabiya.kernel.chess import bitboards
assert not hasattr(bitboards, "_ROOK_ATTACKS")
attacks = numba.njit(lambda kind, square, men: bitboards.piece_attacks(kind, square, men))
generator, board = random.Random(1), chess.Board.empty()
for _ in range(3000):
    kind, square = generator.choice([chess.BISHOP, chess.ROOK, chess.QUEEN]), generator.randrange(64)
    board.set_piece_map({square: chess.Piece(kind, True)})
    board.occupied |= generator.getrandbits(64) & generator.getrandbits(64)
    men = bitboards.set_of(chess.SquareSet(board.occupied))
    assert attacks(kind, square, men) % 2**64 == board.attacks_mask(square)
"""


def test_sliding_attacks_without_pext():
    environment = os.environ | {"TABIYA_CPU": "generic", "NUMBA_CPU_NAME": "generic"}
    process = subprocess.run([sys.executable, "-c", _FALLBACK], env=environment, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr

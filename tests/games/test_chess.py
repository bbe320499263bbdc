import random

import chess
import chess.polyglot
import pytest

from tabiya.config.models.rules import DrawRules
from tabiya.config.models.ui import MoveNotation
from tabiya.games import Game, get_game
from tabiya.games.chess.replay import QuickReplayer
from tabiya.support.errors import InputError

CHESS = get_game("chess")
BUSY = "r3k2r/1P6/8/3pP3/2B5/8/8/R3K2R w KQkq d6 0 1"
KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
PINNED_EN_PASSANT = "k3r1n1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1"


def play(fen, moves):
    board = CHESS.board(fen)
    for text in moves.split():
        board.push(CHESS.parse_move(board, text))
    return board


@pytest.mark.parametrize(
    "texts",
    [
        ("c4d5", "3445", "c4d5p", "Bxd5"),
        ("e5d6", "5546", "e5d6E", "exd6"),
        ("e1g1", "5171", "e1g1c", "O-O"),
        ("e1c1", "5131", "e1c1C", "O-O-O"),
        ("b7b8q", "27281", "b7b8Q", "b8=Q+"),
        ("b7a8n", "27184", "b7a8rN", "bxa8=N"),
        ("b7a8r", "27182", "b7a8rR", "bxa8=R+"),
        ("b7b8b", "27283", "b7b8B", "b8=B"),
        ("a1a8", "1118", "a1a8r", "Rxa8+"),
    ],
)
def test_each_notation_is_written_and_read(texts):
    board, move = CHESS.board(BUSY), chess.Move.from_uci(texts[0])
    assert tuple(CHESS.format_move(board, move, notation) for notation in CHESS.notations) == texts
    assert {CHESS.parse_move(board, text) for text in texts} == {move}
    assert CHESS.decode_move(CHESS.encode_move(move)) == move


@pytest.mark.parametrize(
    ("text", "uci"),
    {
        "b7b8": "b7b8q",
        "2728": "b7b8q",
        "0-0": "e1g1",
        "o-o-o!?": "e1c1",
        "e1h1": "e1g1",
        "♗×d5": "c4d5",
        "exd6 e.p.": "e5d6",
        "b8(N)": "b7b8n",
        "Bc4-b5+": "c4b5",
        "E5E6": "e5e6",
        "rb1": "a1b1",
    }.items(),
)
def test_loose_spellings(text, uci):
    assert CHESS.parse_move(CHESS.board(BUSY), text).uci() == uci


@pytest.mark.parametrize(
    "text", ["c4d5q", "e5e6Q", "e1g1C", "b7a8nQ", "Sf3", "Nf9", "--", "", "b8=K", "e1e1", "x" * 9999]
)
def test_what_is_not_a_legal_move_is_refused(text):
    with pytest.raises(InputError, match=r"illegal|not a move"):
        CHESS.parse_move(CHESS.board(BUSY), text)


def test_a_file_must_name_its_promotion_and_an_ambiguity_is_named():
    with pytest.raises(InputError, match="illegal"):
        CHESS.parse_pgn_move(CHESS.board(BUSY), "b7b8")
    with pytest.raises(InputError, match="ambiguous"):
        CHESS.parse_move(play(None, "d4 d5 Nf3 Nf6"), "Nd2")
    with pytest.raises(InputError, match="not a notation of chess"):
        CHESS.format_move(CHESS.board(), chess.Move.from_uci("e2e4"), MoveNotation.WXF)


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("", "needs the placement"),
        ("8/8/8 w - -", "3 ranks"),
        ("4k3/8/8/8/8/8/8/4K4 w - -", "rank 1 has 9 squares"),
        ("4k3/8/8/8/8/8/8/Q~3K3 w - -", "'~' on rank 1"),
        ("4k3/8/8/8/8/8/8/4K3 x - -", "side to move"),
        ("4k3/8/8/8/8/8/8/4K3 w - - -1 1", "halfmove clock"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "move number"),
        ("8/8/8/8/8/8/8/4K3 w - -", "Black has no king"),
        ("4k3/8/8/8/8/8/8/K3K3 w - -", "White has 2 kings"),
        ("4k3/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w - -", "more than 16 men"),
        ("4k3/8/8/8/8/P7/PPPPPPPP/4K3 w - -", "more than 8 pawns"),
        ("4k3/pppppppp/8/8/8/QQ6/QQQQQQQQ/4K3 w - -", "8 promotions"),
        ("P3k3/8/8/8/8/8/8/4K3 w - -", "first or last rank"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - -", "Black is in check, but it is White's move"),
        ("4k3/8/8/8/1b2r2b/8/8/4K3 w - -", "more than two"),
        ("rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB w KQkq -", "Chess960"),
        ("4k3/8/8/8/8/8/8/4K1R1 w G -", "Chess960"),
        ("4k3/8/8/8/8/8/8/SN2K3 w - -", "'S' on rank 1 is not a piece"),
    ],
)
def test_a_bad_fen_is_refused_with_its_reason(fen, reason):
    with pytest.raises(InputError, match=reason):
        CHESS.board(fen)


@pytest.mark.parametrize(("fen", "ply"), [(PINNED_EN_PASSANT, 9), ("k1r3n1/3p4/8/4P3/8/8/8/4K1N1 b - - 0 1", 10)])
def test_only_a_legal_en_passant_capture_distinguishes_positions(fen, ply):
    moves = ["d7d5", *["g1f3", "g8f6", "f3g1", "f6g8"] * 2, "g1f3"]
    assert CHESS.outcome(play(fen, " ".join(moves[: ply - 1])), DrawRules()) is None
    assert CHESS.outcome(play(fen, " ".join(moves[:ply])), DrawRules()).reason == "repetition"
    assert CHESS.outcome(play(fen, " ".join(moves[:ply])), DrawRules(repetitions=5)) is None


def test_mate_comes_before_the_fifty_move_rule():
    fen = "6k1/8/6K1/8/8/8/8/R7 w - - 99 80"
    assert CHESS.outcome(play(fen, ""), DrawRules()) is None
    assert CHESS.outcome(play(fen, "a1a8"), DrawRules()).result == "1-0"
    assert CHESS.outcome(play(fen, "a1a2"), DrawRules()).reason == "50-move rule"
    assert CHESS.outcome(play(fen, "a1a2"), DrawRules(reversible_moves=75)) is None
    assert CHESS.outcome(play("7k/5Q2/6K1/8/8/8/8/8 b - -", ""), DrawRules()).reason == "stalemate"


@pytest.mark.parametrize(
    ("fen", "drawn"),
    [
        ("4k3/8/8/8/8/4b3/8/2B1K3 w", True),
        ("4k3/8/8/8/8/4B3/8/2B1K3 b", True),
        ("4k3/8/8/8/8/3b4/8/2B1K3 w", False),
        ("4k1n1/8/8/8/8/8/8/1N2K3 w", False),
        ("4k3/8/8/8/8/8/8/1N2K1N1 w", False),
    ],
)
def test_insufficient_material(fen, drawn):
    assert (CHESS.outcome(CHESS.board(fen), DrawRules()) is not None) == drawn


def test_a_bare_king_cannot_win_on_time():
    board = CHESS.board("4k3/8/8/8/8/8/8/R3K3 w")
    assert (CHESS.can_win(board, True), CHESS.can_win(board, False)) == (True, False)


def test_keys_never_change():
    assert CHESS.position_key(CHESS.board()) == 0x463B96181691FC9C
    pinned = play(PINNED_EN_PASSANT, "d5")
    assert CHESS.position_key(pinned) == CHESS.position_key(CHESS.board(pinned.fen()))
    assert CHESS.polyglot_key(pinned) == chess.polyglot.zobrist_hash(pinned) != CHESS.position_key(pinned)


def test_flipping_exchanges_the_colours():
    flipped = CHESS.flipped(play(None, "e4 a6 e5 d5 Ke2"))
    assert flipped.epd() == "rnbq1bnr/ppppkppp/8/8/3Pp3/P7/1PP1PPPP/RNBQKBNR w KQ -"
    assert CHESS.flipped_move(chess.Move.from_uci("b7a8n")).uci() == "b2a1n"


@pytest.mark.parametrize(
    "fen", [chess.STARTING_FEN, BUSY, KIWIPETE, PINNED_EN_PASSANT, "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w"]
)
def test_the_quick_replay_agrees_with_python_chess(fen):
    rng, replayer, seen = random.Random(fen), QuickReplayer(CHESS.board(fen)), ["O-O", "O-O-O"]
    for _ in range(12):
        board, tokens = CHESS.board(fen), []
        while len(tokens) < 40 and (moves := list(board.legal_moves)):
            # Moves that leave the king in check, and moves of other positions, must not slip through.
            unsafe = [move for move in board.pseudo_legal_moves if move not in moves]
            for token in [*(board.san(move) for move in unsafe[:3]), *rng.choices(seen, k=2), *seen[:2]]:
                if replayer.replay([*tokens, token]):
                    assert board.parse_san(token)
            special = [move for move in moves if board.is_castling(move) or board.is_en_passant(move)]
            tokens.append(board.san_and_push(rng.choice(special * 9 + moves)))
        seen += tokens
        assert replayer.replay(tokens) == Game.replay(CHESS, fen, tokens)


def test_attackers_and_the_squares_between():
    assert CHESS.attackers(CHESS.board(), True, chess.F3) == [chess.G1, chess.E2, chess.G2]
    assert CHESS.between(chess.A1, chess.D4) == [chess.B2, chess.C3]
    assert CHESS.between(chess.G1, chess.F3) == []


@pytest.mark.parametrize(
    ("written", "read", "warns"),
    [
        ("r3k2r/8/8/8/8/8/8/4K2R w KQkq - 0 2", "r3k2r/8/8/8/8/8/8/4K2R w Kkq - 0 2", True),
        ("4k2r/8/8/8/8/8/8/4K2R w KQkq - 0 2", "4k2r/8/8/8/8/8/8/4K2R w Kk - 0 2", True),
        ("4k3/8/8/8/8/8/8/4K1R1 w K -", "4k3/8/8/8/8/8/8/4K1R1 w - - 0 1", True),
        ("4k3/8/8/4P3/8/8/8/4K3 w q d6", "4k3/8/8/4P3/8/8/8/4K3 w - - 0 1", True),
        ("r3k3/8/8/8/8/8/8/4K2R w qK -", "r3k3/8/8/8/8/8/8/4K2R w Kq - 0 1", False),
        ("kbK5/pp6/1P6/8/8/8/7S/R7 w", "kbK5/pp6/1P6/8/8/8/7N/R7 w - - 0 1", False),
    ],
)
def test_fens_as_people_write_them(caplog, written, read, warns):
    assert (CHESS.board(written).fen(), bool(caplog.records)) == (read, warns)

import random

import pytest

from tabiya.config.models.ui import MoveNotation
from tabiya.games.xiangqi import GAME
from tabiya.support.errors import InputError

TWO_CANNONS = "3k5/9/9/9/7C1/9/9/7C1/9/4K4 w"
THREE_PAWNS = "3k5/9/4P4/4P4/4P4/9/9/9/9/4K4 w"
FIVE_PAWNS = "3k5/2P6/2P6/2P3P2/6P2/9/9/9/9/4K4 w"


@pytest.mark.parametrize(
    ("fen", "move", "written", "also_read"),
    [
        (None, "h2e2", "h2e2 H2-E2 C2=5 炮二平五", "H2E2 h2-e2 C2.5 c2=5 Ｃ２＝５ Che2 砲二平五 炮2平5 C2=5!?"),
        (None, "b0c2", "b0c2 B0-C2 H8+7 马八进七", "N8+7 傌八進七 Hc2 Nc2"),
        (GAME.start_fen.replace("w", "b"), "c9e7", "c9e7 C9-E7 E3+5 象３进５", "B3+5 象3進5 Ece7"),
        (TWO_CANNONS, "h5f5", "h5f5 H5-F5 C+=4 前炮平四", "+C=4 C+.4"),
        (TWO_CANNONS, "h2h0", "h2h0 H2-H0 C--2 后炮退二", "-C-2 後炮退二"),
        (THREE_PAWNS, "e6d6", "e6d6 E6-D6 25=6 中兵平六", "P..6 Pb.6 二兵平六 中五平六 ed6"),
        (FIVE_PAWNS, "c8b8", "c8b8 C8-B8 17=8 三兵平八", "Pc.8 前七平八 +7=8 前兵七平八"),
    ],
)
def test_one_move_in_every_notation(fen, move, written, also_read):
    board, move = GAME.board(fen), GAME.move_from_uci(move)
    assert [GAME.format_move(board, move, notation) for notation in GAME.notations] == written.split()
    for text in f"{written} {also_read}".split():
        assert GAME.parse_move(board, text) == move, text


@pytest.mark.parametrize("fen", [None, TWO_CANNONS, THREE_PAWNS, FIVE_PAWNS])
def test_what_is_written_reads_back(fen):
    rng = random.Random(2)
    for board in (GAME.board(fen), GAME.flipped(GAME.board(fen))):
        while board.ply() < 12 and (moves := board.legal_moves):
            for move in moves:
                for notation in GAME.notations:
                    assert GAME.parse_move(board, GAME.format_move(board, move, notation)) == move
            board.push(rng.choice(moves))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("C2=4", "ambiguous.*h5f5 or h2f2"),
        ("h2h6", "illegal"),
        ("R1+1", "illegal"),
        ("K5=6", "illegal"),
        ("h10g8", "ranks are 0-9"),
        ("", "not a xiangqi move"),
        ("x" * 1000, "too long"),
    ],
)
def test_a_bad_move_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        GAME.parse_move(GAME.board(TWO_CANNONS), text)


def test_a_chess_notation_is_refused():
    with pytest.raises(InputError, match="not in Smith"):
        GAME.format_move(GAME.board(), GAME.move_from_uci("h2e2"), MoveNotation.SMITH)

"""Xiangqi games as other programs and sites write them."""

import random

import pyffish
import pytest

from tabiya.formats.pgn import BadRecord, parse_games
from tabiya.games import get_game

XIANGQI = get_game("xiangqi")
LINE = "h2e2 h9g7 h0g2 i9h9 g3g4"


def read(text):
    return list(parse_games(text, XIANGQI))


def moves_of(text):
    return [" ".join(move.uci() for move in game.board.move_stack) for game in read(text)]


@pytest.mark.parametrize(
    "moves",
    [
        "1. Che3 Hg8 2. Hg3 Rh10 3. Pg5",
        "1. Che3 Ng8 2. Ng3 Rh10 3. g5",
        "1. Ch3-e3 Nh10-g8 2. Nh1-g3 Ri10-h10 3. Sg4-g5",
        "1. Ch3e3 hh10g8 2. Hh1g3 ri10h10 3. g4g5",
        "1. H3-E3 H10-G8 2. H1-G3 I10-H10 3. G4-G5",
        "h3e3 h10g8 h1g3 i10h10 g4g5",
        "1. Ch2e2 Nh9g7 2. 馬h0g2 R9h9 3. Pg3–g4",
        "1. C2.5 n8+7 2. N2+3 r9.8 3. S3+1",
    ],
)
def test_ranks_letters_and_origins_vary(moves):
    assert moves_of(moves) == [LINE]


@pytest.mark.parametrize("notation", [pyffish.NOTATION_SAN, pyffish.NOTATION_LAN, pyffish.NOTATION_XIANGQI_WXF])
def test_what_fairy_stockfish_writes(notation):
    rng, board = random.Random(notation), XIANGQI.board()
    while len(board.move_stack) < 120 and board.legal_moves:
        board.push(rng.choice(board.legal_moves))
    theirs = [XIANGQI.shift_ranks(move.uci(), 1) for move in board.move_stack]
    (game,) = read(" ".join(pyffish.get_san_moves("xiangqi", XIANGQI.start_fen, theirs, False, notation)))
    assert game.board.move_stack == board.move_stack


def test_each_game_has_its_own_numbering_and_a_doubtful_one_follows_the_last():
    text = "1. Ra2 * 1. Che3 (1. Hg3 Ra9) Hg8 * 1. Ra2 * 1. Che2 Hg7 *"
    assert moves_of(text) == ["a0a2", "h2e2 h9g7", "a0a1", "h2e2 h9g7"]
    read(text)[1].raw.check_variations()


def test_a_mark_of_check_tells_the_numbering():
    assert moves_of('[FEN "9/3k5/9/9/9/9/9/9/9/R3K4 w"] 1. Ra9+') == ["a0a8"]


def test_a_fault_quotes_the_move_as_it_was_written():
    with pytest.raises(BadRecord, match="line 2: game 1: 'Rb5', with ranks from 1, is illegal"):
        read("1. Che3 Hg8\n2. Rb5 *")


def test_g_is_a_general_or_a_guard():
    assert moves_of("1. G4+5 g5+1 2. M3+5 *") == ["f0e1 e9e8 g0e2"]


WXF = """FORMAT  WXF
GAME    Ann vs Bo
RED     Ann "A" ; 1500 ;;
BLACK   ;;;
RESULT  1-0 (resigned)
DATE    2024-02-03 09:00:00

START{
 1. C2.5 h8+7 {usual}  2. H2+3 r9.8
 3. P3+1 }END
"""


def test_wxf_files():
    first, second = read(f"{WXF}\nFORMAT WXF\nFEN 3k5/9/9/9/9/9/9/9/9/R3K4 b\nSTART{{ 1. ... k4+1 2. R9+8 }}END")
    assert moves_of(WXF * 2) == [LINE, LINE]
    tags = [first.tags[name] for name in ("Red", "RedElo", "Black", "Date")]
    assert (tags, first.result, first.raw.main.notes) == (
        ['Ann "A"', "1500", "?", "2024.02.03"],
        "1-0",
        [(2, "{usual")],
    )
    assert [move.uci() for move in second.board.move_stack] == ["d9d8", "a0a8"]
    with pytest.raises(BadRecord, match=r"line 10: game 1: 'P3\+2' is illegal"):
        read(WXF.replace("P3+1", "P3+2"))


def dhtmlxq(**fields):
    lines = (f"[DhtmlXQ_{name}]{value}[/DhtmlXQ_{name}]" for name, value in fields.items())
    return "\n".join(["[DhtmlXQ]", *lines, "[/DhtmlXQ]\n"])


def test_dhtmlxq_with_its_variations_and_comments():
    text = dhtmlxq(
        red="甲",
        result="黑胜",
        date="1999-05-00",
        binit="",
        movelist="77477062796780706665",
        move_0_2_1="72427967",
        move_1_3_2="1927",
        comment1="中炮||常见",
        comment1_3="顺炮",
    )
    page = f"<html>\n<div>{text}</div>\n{dhtmlxq(movelist='2625')}"
    assert moves_of(page) == [LINE, "c3c4"]
    game = read(page)[0]
    assert (game.tags["Red"], game.tags["Date"], game.result) == ("甲", "1999.05.??", "0-1")
    assert game.raw.main.notes == [(1, "{中炮\n常见")]
    [(index, variation)] = game.raw.main.variations
    assert (index, variation.tokens, variation.notes) == (1, ["h7e7", "h0g2"], [(2, "{顺炮")])
    assert [(index, inner.tokens) for index, inner in variation.variations] == [(1, ["b0c2"])]


def test_dhtmlxq_from_a_position_with_black_to_move():
    (game,) = read(dhtmlxq(binit=f"09{'99' * 3}49{'99' * 15}30{'99' * 11}", movelist="30310901"))
    assert game.board.root().fen() == "3k5/9/9/9/9/9/9/9/9/R3K4 b - - 0 1"
    assert game.board.is_check()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (dhtmlxq(movelist="774770"), "the moves '774770' are not four digits each"),
        (dhtmlxq(movelist="77477747"), "line 2: game 1: 'h2e2' is illegal"),
        (dhtmlxq(binit="12", movelist="7747"), "its binit is '12', not 64 digits"),
        (dhtmlxq(movelist="7747", move_0_5_1="7062"), "its variation 1 starts at ply 5"),
        (dhtmlxq(movelist="7747", move_1_1_1="7967"), "a variation leaves line 1"),
        (dhtmlxq(movelist="77477062")[:-35], r"\[DhtmlXQ_movelist\] on line 2 is never closed"),
    ],
    ids=range(6),
)
def test_bad_dhtmlxq_is_refused(text, message):
    with pytest.raises(BadRecord, match=message):
        read(text)


@pytest.mark.parametrize("text", [WXF, dhtmlxq(movelist="7747")], ids=["wxf", "dhtmlxq"])
def test_these_formats_say_that_they_are_not_chess(text):
    with pytest.raises(BadRecord, match="its Game is 'Chinese Chess', not chess"):
        list(parse_games(text, get_game("chess")))

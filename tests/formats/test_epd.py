from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabiya.formats.epd import format_epd, parse_epd
from tabiya.formats.faults import BadRecord
from tabiya.games import get_game

CHESS = get_game("chess")
POSITION = "4k3/8/8/8/8/8/8/R3K3 w - -"


def record(text):
    (only,) = parse_epd(["# a comment", "", text], CHESS, "a.epd")
    return only


@pytest.mark.parametrize("end", [" 37 60", " 37 60;", " hmvc 37; fmvn 60;", "\t37 60 [0.5]", " 37 60 bm Ra8+;"])
def test_counters(end):
    assert record(POSITION + end).board().fen() == f"{POSITION} 37 60"


@pytest.mark.parametrize("rest", ["", "1-0", "1.0", "1/2-1/2", ";D1 20", 'c9 "1-0";'])
def test_what_follows_a_position_is_not_taken_for_counters(rest):
    line = record(f"{POSITION} {rest}")
    assert (line.fen, line.rest) == (f"{POSITION} 0 1", rest)


def test_loose_operations():
    line = record(f'{POSITION} ; bm Ra8 + Kd2!, Ke2 ; id BK.01 ; c0 "a; \\"b\\""; seen in a post; id other')
    assert [move.uci() for move in line.moves("bm")] == ["a1a8", "e1d2", "e1e2"]
    assert (line.operand("id"), line.operand("c0"), line.operand("c1")) == ("BK.01", 'a; "b"', None)
    assert line.moves("am") == []


def test_faults_name_their_place():
    with pytest.raises(BadRecord, match=r"a\.epd, line 3: in 'bm', 'Rb2' is illegal"):
        record(f"{POSITION} bm Rb2;").moves("bm")
    with pytest.raises(BadRecord, match=r"a\.epd, line 3: .*castling rights are 'best'"):
        record("4k3/8/8/8/8/8/8/R3K3 w best Ra2;").board()


@given(st.text('a é;"\\#', max_size=20))
def test_writing_then_reading(text):
    line = record(format_epd(CHESS.board(f"{POSITION} 3 9"), {"id": text, "bm": ["Ra2", "Kd1"], "note": text}))
    assert (line.fen, line.operand("id"), line.operand("note")) == (f"{POSITION} 3 9", text, text)
    assert len(line.moves("bm")) == 2


@given(st.text('kK18/ wb-;"²٣hmvc', max_size=30))
def test_any_line_is_read_or_refused(text):
    for line in parse_epd([text, POSITION + text, f"{POSITION} hmvc {text}"], CHESS, "a.epd"):
        with suppress(BadRecord):
            assert line.board().is_valid()


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        (" 0 1 bm Kg6 dm 2", {"bm": ["Kg6"], "dm": ["2"]}),
        (' BM: c4 c5 c1 "x" id A.1 am c7', {"bm": ["c4", "c5"], "c1": ["x"], "id": ["A.1"], "am": ["c7"]}),
        (' id "bm" bm e4; c0 I am sure', {"id": ["bm"], "bm": ["e4"], "c0": ["I", "am", "sure"]}),
    ],
)
def test_loose_operations_are_read_where_they_can_mean_only_one_thing(end, expected):
    assert record(POSITION + end).operations == expected


def test_operations_may_follow_the_side_to_move():
    assert record("4k3/8/8/8/8/8/8/R3K3 w bm Ra2").moves("bm")[0].uci() == "a1a2"


@pytest.mark.parametrize(
    ("operands", "moves"),
    [
        ("a8 = Q +", "a7a8q"),
        ("a8= N, a8 =R+ !", "a7a8n a7a8r"),
        ("a x b8 = Q + a8 Q", "a7b8q a7a8q"),
        ("1. R x h7 or R h2 +-", "h1h7 h1h2"),
        ("e1 - e2 O - O", "e1e2 e1g1"),
        ("a8=Q Rh2 = Kd2", "a7a8q h1h2 e1d2"),
        ("a8=Q h1h2 Rh3 +- e1e2", "a7a8q h1h2 h1h3 e1e2"),
    ],
)
def test_a_move_may_have_spaces_inside_it(operands, moves):
    line = record(f"1n2k3/P6p/8/8/8/8/8/4K2R w K - bm {operands}; id x")
    assert [move.uci() for move in line.moves("bm")] == moves.split()

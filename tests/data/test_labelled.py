import math

import pytest

from tabiya.config.models.tuning import LabelOptions
from tabiya.data.labelled import read_labelled
from tabiya.data.labelled_lines import looks_labelled
from tabiya.formats.faults import FaultLog
from tabiya.support.errors import InputError

FEN = "4k3/8/8/8/8/8/4P3/4K3 b - -"


def read(*lines, **whose):
    assert looks_labelled(lines)
    return list(read_labelled(lambda: lines, "data.epd", LabelOptions(**whose), FaultLog("data.epd")))


def labels(*lines, **whose):
    return [(each.result, None if math.isnan(each.score) else each.score) for each in read(*lines, **whose)]


@pytest.mark.parametrize(
    ("line", "result", "score"),
    [
        (f"{FEN} 0 1 [1.0]", 1, None),
        (f"{FEN} [0.5]", 0.5, None),
        (f"{FEN} 3 9 [0-1]", 0, None),
        (f"{FEN} 0 1 [0.0] -250", 0, -250),
        (f"{FEN} 0 1 | 1 | 0.0", 0, 1),
        (f"{FEN} 0 1 | 250 | 1-0", 1, 250),
        (f"{FEN} 0 1; 1/2-1/2", 0.5, None),
        (f"{FEN} 1-0", 1, None),
        (f"{FEN} 0 1;1,0", 1, None),
        (f'{FEN} 0 1,"0,5"', 0.5, None),
        (f"{FEN} 0 1,35,1", 1, 35),
        (f"{FEN} 0 1;–1\xa0250;1", 1, -1250),
        (f"{FEN} 0 1 0.73", 0.73, None),
        (f"{FEN} 0 1 0", 0, None),
        (f'"{FEN} 0 1",1', 1, None),
        (f'{FEN} c9 "1/2-1/2";', 0.5, None),
        (f'{FEN} c9 "0-1"; ce 40; acd 5; id "game 1 ply 9";', 0, -40),
        (f'{FEN} c0 "2021-0-1 1-0 in the match"; c9 "0-1";', 0, None),
        (f'{FEN} c1 0; c2 "1.000";', 1, None),
        (f"{FEN} 0 1; pgn=0.5", 0.5, None),
        (f"{FEN} 0 1|White", 1, None),
        (f"{FEN}|Draw", 0.5, None),
        (f"{FEN} 0 1 | -80 | black", 0, -80),
        (f"{FEN} 0 1,White wins,80", 1, 80),
        (f"{FEN} 0 1 [L]", 0, None),
        (f'{FEN} c9 "Black";', 0, None),
    ],
)
def test_the_usual_formats(line, result, score):
    [position] = read(line)
    assert position.fen.startswith(FEN)
    assert position.result == result
    assert (None if math.isnan(position.score) else position.score) == score


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"{FEN} 0 1", "has no result"),
        (f"{FEN} 0 1 [2.0]", "is not a result"),
        (f"{FEN} 0 1 [nan]", "is not a result"),
        (f"{FEN} 0 1 -1", "is not a result"),
        (f'{FEN} c9 "*";', "is not a result"),
        (f"{FEN} bm e4;", "is not a result"),
        ("hello", "expected a FEN"),
        (f"1.0,{FEN}", "a header must name the columns"),
    ],
)
def test_a_bad_line_is_skipped_and_named(line, cause, caplog):
    assert len(read("A title", f"{FEN},0.5", "# a remark", ",", line, f"{FEN},1")) == 2
    [warning] = caplog.messages
    assert warning.startswith("data.epd, line 5: skipped: ")
    assert cause in warning


def test_many_bad_labels_stop_the_reading():
    with pytest.raises(InputError, match=r"line 1: '250' is not a result.* 20 lines are as bad"):
        read(*[f"{FEN},1.0,250", f"{FEN},0.5,0"] * 20)


@pytest.mark.parametrize(
    ("header", "row", "score"),
    [
        ("fen,result,win_probability", f"{FEN},1,0.25", None),
        ("fen,result,score", f"{FEN},1,0", 0),
        ("result,fen", f"1.0,{FEN}", None),
        ("id;Eval;FEN;Game Result", f"7;-35,5;{FEN} 0 1;1-0", -35.5),
        ('"cp"\t"fen"\t"y"', f'35\t"{FEN}"\t1', 35),
        ("fen result score", f"{FEN} 0 1 1.0 0", 0),
        ("# fen | result | score", f"{FEN} | 1.0 | ", None),
        ("fen,result,score", f"{FEN},1,#-3", math.inf),
        ("fen,a,b", f"{FEN},35,1", 35),
    ],
)
def test_columns_go_by_their_names(header, row, score):
    assert labels("Each position as a FEN", header, row) == [(1, score)]


def test_a_table_without_results_is_refused():
    with pytest.raises(InputError, match="line 1: no column is named result"):
        read("fen,score", f"{FEN},1")


def test_results_of_0_1_and_2_are_the_movers_and_so_are_their_scores():
    lines = f"{FEN},30,1", f"{FEN},400,2", f"{FEN.replace(' b ', ' w ')},400,2", f"{FEN},-400,0"
    assert labels(*lines) == [(0.5, -30), (0, -400), (1, 400), (1, 400)]
    assert labels(*lines, results="white") == [(0.5, 30), (1, 400), (1, 400), (0, -400)]
    assert labels(f"{FEN},n/a,0", f"{FEN},30,1.0", f"{FEN},400,2.0") == [(0.5, -30), (0, -400)]
    assert labels(f"{FEN},0", f"{FEN},-1", f"{FEN},1") == [(0.5, None), (0, None), (1, None)]


def test_labels_that_contradict_the_material_name_the_key():
    black_ahead = "4k3/4p3/8/8/8/8/8/4K3"
    movers = [f"{FEN},-300,0.0", f"{black_ahead} b - -,300,1.0", f"{black_ahead} w - -,-300,0.0"] * 20
    with pytest.raises(InputError, match=r"tuning\.labels\.results is taken as white.*set it to mover"):
        read(*movers)
    with pytest.raises(InputError, match=r"tuning\.labels\.scores is taken as white"):
        read(*movers, results="mover", scores="white")
    assert labels(*movers, results="mover")[:3] == [(1, 300), (0, -300), (0, -300)]
    assert len(read(*[f"{FEN},0.0"] * 100)) == 100  # One game may well be won with fewer men.


@pytest.mark.parametrize(
    ("draw", "written", "score"),
    [("0,5", "1.250", 1250), ("0,5", "1,250", 1.25), ("0.5", "1,250", 1250), ("0.5", "-1.250", -1.25)],
)
def test_the_files_decimal_mark_tells_thousands_from_decimals(draw, written, score):
    assert labels(f"{FEN};{written};1", f"{FEN};0;{draw}") == [(1, score), (0.5, 0)]


def test_a_score_that_could_be_either_is_refused():
    with pytest.raises(InputError, match=r"line 1: the score 1\.250 may have thousands or decimals"):
        read(f"{FEN};1.250;1-0")


def test_a_game_lasts_until_the_result_changes_or_men_reappear():
    more = "4k3/7p/8/8/8/8/4P3/4K3 w - -"
    positions = read(f"{more} 1-0", f"{FEN} 1-0", f"{more} 1-0", f"{more} 0-1", f"{more} 0-1")
    assert [position.starts_game for position in positions] == [True, False, True, True, False]


def test_pgn_is_told_apart_even_with_a_fen_in_a_comment():
    assert looks_labelled(["# positions", f"{FEN} 1-0"])
    assert not looks_labelled(['[Event "a"]', "1. e4 {", FEN, "} 1-0"])


def test_a_result_that_names_the_winner_is_never_the_movers():
    assert labels(f"{FEN}|White", f"{FEN}|win", results="mover") == [(1, None), (0, None)]


def test_stockfishs_plain_data_is_the_movers_whatever_the_options_say(caplog):
    white = FEN.replace(" b ", " w ")
    records = [(white, 90, 1), (FEN, -70, -1), (FEN, 32002, 0), (FEN, 15, 1), (FEN, 0, 2)]
    text = "".join(f"fen {fen} 0 9\nmove e1e2\nscore {cp}\nply 16\nresult {won}\ne\n" for fen, cp, won in records)
    expected = [(1, 90), (1, 70), (0.5, None), (0, -15)]
    assert labels(*text.splitlines()) == labels(*text.splitlines(), results="mover", scores="white") == expected
    assert "line 25: skipped: its result is '2', not 1, 0 or -1" in caplog.text

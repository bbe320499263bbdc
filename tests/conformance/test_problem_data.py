import csv

import pytest

import tabiya
from tabiya.formats.epd import scan_epd
from tabiya.games import get_game
from tests.support import public_data

# benchmarks/speed/problems.py checks the long helpmates and selfmates too.
QUICK = ["#2", "#3", "#4", "#5", "s#2", "s#3", "s#4", "h#2", "h#3"]


@pytest.mark.parametrize("stipulation", QUICK)
def test_keys_and_helpmate_counts_are_popeyes(stipulation):
    with public_data("problems/problems.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["stipulation"] == stipulation]
    assert rows
    for row in rows:
        answer = tabiya.solve("chess", row["fen"], stipulation, variations=0)
        assert {move.uci() for move in answer.keys} == set(row["keys"].split()), row["fen"]
        assert len(answer.solutions) == int(row["helpmate_solutions"] or len(answer.keys)), row["fen"]


def test_xiangqi_mates_have_their_one_key():
    problems = list(scan_epd(public_data("xiangqi/mates.epd"), get_game("xiangqi")))
    assert len(problems) == 45
    for record in problems:
        board = record.board()
        answer = tabiya.solve("xiangqi", board, f"#{record.operand('dm')}")
        assert (answer.keys, answer.shorter) == (record.moves("bm"), None), record.fen

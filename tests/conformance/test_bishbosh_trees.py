import csv
import json
import re

import chess
import pytest

import tabiya
from tests.support import public_data

POSITIONS = [
    "castled_vs_forfeit", "castling_short", "en_passant", "fivefold_next", "in_check", "insufficient_next",
    "mate_in_one", "promotion", "start",
]  # fmt: skip


def read_tree(name):
    heading, *lines = public_data(f"bishbosh/trees/{name}.tsv").read_text().splitlines()
    board = chess.Board()
    for move in heading.removeprefix("# moves:").split():
        board.push_uci(move)
    return board, list(csv.DictReader(lines, delimiter="\t"))


def configuration(column, overrides=None):
    return tabiya.load_config(public_data(f"bishbosh/configs/{column}.yaml"), overrides)


def flatten(node, line=()):
    for child in node["children"]:
        yield " ".join([*line, child["move"]]), child
        yield from flatten(child, (*line, child["move"]))


@pytest.mark.parametrize("name", POSITIONS)
def test_every_value_and_every_move_is_bishboshs(name):
    board, rows = read_tree(name)
    columns = list(rows[0])[2:]
    assert len(columns) == 11
    for column in columns:
        nodes = dict(flatten(json.loads("".join(tabiya.tree(configuration(column), board, 2, format="json")))))
        assert {line: node["text"] for line, node in nodes.items()} == {row["line"]: row["smith"] for row in rows}
        errors = {row["line"]: abs(nodes[row["line"]]["fitness"] - float(row[column])) for row in rows}
        assert {line: error for line, error in errors.items() if not error < 1e-9} == {}, column


@pytest.mark.parametrize("name", POSITIONS)
def test_eval_gives_the_same_values_for_the_other_side(name):
    board, rows = read_tree(name)
    engine = tabiya.Engine(configuration("all_custom"))
    for row in rows[::7]:
        after = board.copy()
        for move in row["line"].split():
            after.push_uci(move)
        assert -engine.evaluate(after).fitness == pytest.approx(float(row["all_custom"]), abs=1e-9), row["line"]


def test_the_text_holds_bishboshs_digits():
    board, rows = read_tree("promotion")
    text = "".join(tabiya.tree(configuration("all", {"ioOptions.uiOptions.nDecimalDigits": 12}), board, 2))
    printed = sorted((smith, float(value)) for smith, value in re.findall(r"- (\w+)\t=> (-?\d\.\d{12})\n", text))
    expected = sorted((row["smith"], float(row["all"])) for row in rows)
    assert [smith for smith, _ in printed] == [smith for smith, _ in expected]
    assert [value for _, value in printed] == pytest.approx([value for _, value in expected], abs=1e-9)

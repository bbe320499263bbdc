import json

import chess
import pytest

import tabiya
from tests.experiments.helpers import scripted

POISONED_PAWN = "4k3/8/4p3/3p4/8/8/8/3QK3 w - - 0 1"
TABLE = "evaluationOptions.pieceSquareTables.middleGame.pawn"


@pytest.fixture
def pair(tmp_path):
    players = {"greedy": {}, "careful": {"searchOptions": {"quiescence": True}}, "program": scripted("d1d2:12")}
    (tmp_path / "pair.yaml").write_text(json.dumps({"extends": "classic", "batch": {"players": players}}))
    return tmp_path / "pair.yaml"


def test_keys_alone_need_no_search(answer, command):
    assert command("diff", "classic", "classic").out == "No key differs.\n"
    found = answer("diff", "classic", "abyss")
    assert {"key": "game", "first": "chess", "second": "xiangqi"} in found["keys"]
    assert found["criteria"] == found["moves"] == []


def test_a_table_is_shown_by_the_cell_that_differs():
    first = tabiya.load_config("classic")
    found = tabiya.diff(first, tabiya.with_overrides(first, {f"{TABLE}.12": 0.625}))
    assert [each.key for each in found.keys] == [TABLE]
    assert found.describe().endswith(f"  {TABLE}.12: {found.keys[0].first[12]} -> 0.625")


def test_each_scores_the_others_move(answer, command, pair):
    position = "--fen", POISONED_PAWN, "--depth", 1
    arguments = "diff", pair, "--player", "greedy", "--player", "careful", *position
    found = answer(*arguments)
    grab, quiet = found["moves"]
    assert [each["key"] for each in found["keys"]] == ["name", "searchOptions.quiescence"]
    assert grab["move"] == "d1d5" and grab["first"] > quiet["first"] and grab["second"] < 0 < quiet["second"]
    assert grab["second"] == answer("analyse", pair, "--player", "careful", *position, "--only", "Qxd5")["centipawns"]
    assert [each["move"] for each in found["searches"]] == ["d1d5", quiet["move"]]
    assert f"{grab['first']:+.1f}   {grab['second']:+.1f}" in command(*arguments).out


@pytest.mark.parametrize(("first", "second", "moves"), [("classic", "strong", "e4 d5"), ("abyss", "xiangqi", "h2e2")])
def test_the_criteria_are_those_of_eval(answer, first, second, moves):
    found = answer("diff", first, second, "--moves", moves, "--depth", 2)
    for side, preset in (("first", first), ("second", second)):
        shares = answer("eval", preset, "--moves", moves)["criteria"]
        expected = {name: share["centipawns"] for name, share in shares.items() if share["centipawns"]}
        assert {each["name"]: each[side] for each in found["criteria"] if each[side]} == expected


def test_a_program_has_no_criteria_and_may_refuse_to_score_a_move(command, pair):
    arguments = "diff", pair, "--player", "greedy", "--player", "program", "--fen", POISONED_PAWN, "--depth", 1
    printed = command(*arguments, "--json")
    found = json.loads(printed.out)
    assert [(each["move"], each["second"]) for each in found["moves"]] == [("d1d5", None), ("d1d2", 12)]
    assert {each["second"] for each in found["criteria"]} == {None} and "no score for d1d5" in printed.err
    assert "+12.0" in command(*arguments).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give two configurations"),
        (["strong", "--player", "a"], "--player twice"),
        (["--player", "a", "--player", "b"], "batch.players has no 'a'"),
        (["abyss", "--depth", 2], "share no position"),
        (["strong", "--moves", "f3 e5 g4 Qh4"], "The game is over"),
        (["strong", "--moves", "e4", "--set", "searchOptions.timeControl={mode: infinite}"], "give --depth"),
    ],
)
def test_bad_input_is_refused(command, arguments, message):
    assert message in command("diff", "classic", *arguments, status=2).err


def test_analyse_keeps_to_the_moves_given(answer, command):
    found = answer("analyse", "classic", "--depth", 2, "--only", "a3", "--only", "h2h4", "--multipv", 5)
    assert {line["move"] for line in found["lines"]} == {"a2a3", "h2h4"}
    assert answer("analyse", "abyss", "--depth", 2, "--only", "R1+1")["move"] == "i0i1"
    assert "--only: " in command("analyse", "classic", "--only", "e5", status=2).err
    move = chess.Move.from_uci("g1h3")
    assert tabiya.analyse(tabiya.load_config("classic"), chess.Board(), depth=2, only=[move]).result.move == move

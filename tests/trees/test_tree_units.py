import re

import pytest

CLOSE = ["tree", "classic", "--moves", "e4 e5 Nf3", "--depth", 2]


@pytest.mark.parametrize(("units", "tolerance"), [("fitness", 1e-6), ("centipawns", 0.01)])
def test_minimax_and_alpha_beta_agree_in_either_unit(answer, units, tolerance):
    minimax, search = (answer(*CLOSE, flag, "--units", units) for flag in ("--minimax", "--search"))
    true_scores = {child["move"]: child["score"] for child in minimax["children"]}
    assert minimax["units"] == search["units"] == units
    assert search["score"] == pytest.approx(max(true_scores.values()), abs=tolerance)
    for child in search["children"]:
        assert true_scores[child["move"]] <= child["score"] + tolerance
    same = (minimax, "minimax") if units == "fitness" else (search, "centipawns")
    assert all(child["score"] == child[same[1]] for child in same[0]["children"])


@pytest.mark.parametrize("flag", ["--minimax", "--search"])
@pytest.mark.parametrize("units", ["fitness", "centipawns"])
def test_the_best_move_reads_better_than_the_next(command, flag, units):
    text = command(*CLOSE, flag, "--units", units, "--set", "ioOptions.uiOptions.nDecimalDigits=1").out
    scores = re.findall(r"^[+`]- .*(?:minimax|=) (\S+)(\t\*)?", text, re.MULTILINE)
    (best,) = (float(score) for score, mark in scores if mark)
    assert best > max(float(score) for score, mark in scores if not mark)


def test_a_mate_is_a_win_in_centipawns_and_1_in_fitness(command, answer):
    flags = ["tree", "classic", "--moves", "f3 e5 g4", "--depth", 1]
    assert "d8h4\t=> win" in command(*flags, "--units", "centipawns").out
    assert answer(*flags, "--search", "--units", "fitness")["score"] == 1


def test_untried_moves_need_a_search(command):
    assert "--untried needs --search" in command("tree", "--untried", status=2).err

import json
from collections import Counter

import chess
import pytest

import tabiya
from tabiya.engine import search_trace as trace
from tabiya.games import get_game

MIDDLE_GAME = "r1bq1rk1/bpp1nppp/p2p1n2/8/B2PP3/5N1P/PP1N1PP1/R1BQ1RK1 b - - 0 11"


def grow(config, board, depth, **options):
    return json.loads("".join(tabiya.tree(config, board, depth, format="json", search=True, **options)))


def descendants(node):
    for child in node["children"]:
        yield child
        yield from descendants(child)


def height(node):
    return max((height(child) + (child["text"] != "same position") for child in node["children"]), default=0)


def test_the_tree_holds_exactly_the_nodes_and_events_that_the_search_counted(answer):
    flags = ["strong", "--fen", MIDDLE_GAME, "--depth", 6, "--set", "searchOptions.iterativeDeepening=false"]
    searched = answer("analyse", *flags, "--stats")
    tree = answer("tree", *flags, "--search", "--max-nodes", 1_000_000)
    nodes = list(descendants(tree))
    assert tree["complete"] and (tree["nodes"], tree["pv"]) == (searched["nodes"], searched["pv"])
    assert 1 + sum(node["kind"] != "skipped" for node in nodes) == searched["nodes"]
    noted = Counter(note["technique"] for node in nodes for note in node["notes"])
    assert noted.pop("cutoff") == searched["stats"]["cutoffs"]
    assert {"nullMove", "lateMoveReductions", "lateMovePruning", "transpositions"} <= set(noted)
    assert noted == {name: searched["stats"]["techniques"][name] for name in noted}


def test_plain_minimax_visits_every_move():
    tree = grow(tabiya.load_config("classic", {"searchOptions.algorithm": "minimax"}), chess.Board(), 2)
    nodes = list(descendants(tree))
    assert len(nodes) == 420
    assert {(node["alpha"], node["beta"], node["bound"]) for node in nodes} == {(None, None, "exact")}
    assert tree["centipawns"] == max(child["centipawns"] for child in tree["children"])


@pytest.mark.parametrize("preset", ["classic", "strong", "abyss", "xiangqi"])
def test_windows_are_the_movers_and_the_best_line_is_marked(preset):
    config = tabiya.load_config(preset)
    tree = grow(config, get_game(config.game).board(), 3, maximum_nodes=100_000)
    for node in descendants(tree):
        if {"technique": "cutoff", "effect": "end", "plies": 0} in node["notes"] and node["move"] != "0000":
            assert (node["bound"], node["children"][-1]["bound"]) == ("upper", "lower")
    best = [node for node in descendants(tree) if node["best"]]
    assert [node["move"] for node in best] == tree["pv"]
    assert best[0]["centipawns"] == tree["centipawns"] == -best[1]["centipawns"]


def test_text_gives_the_reasons(command):
    text = command("tree", "--search", "--depth", 8, "--fen", MIDDLE_GAME, "--max-nodes", 100_000).out
    for words in ["ended by nullMove", "- pass\t", "skipped by", "reduced 1 by lateMoveReductions", "extended 1 by"]:
        assert words in text


def test_the_cap_keeps_whole_plies(monkeypatch):
    config, board = tabiya.load_config("strong"), chess.Board(MIDDLE_GAME)
    capped = grow(config, board, 7, maximum_nodes=300)
    assert not capped["complete"] and height(capped) == capped["plies"]
    assert len(list(descendants(capped))) <= 300
    assert capped == grow(config, board, 7, plies=capped["plies"])
    assert len(list(descendants(grow(config, board, 7, plies=capped["plies"] + 1)))) > 300
    monkeypatch.setattr(trace, "_LEAST_CAPACITY", 1)
    assert grow(config, board, 7, maximum_nodes=300) == capped
    assert len(list(descendants(grow(config, board, 7, maximum_nodes=3)))) in (1, 2, 3)


def test_a_position_without_moves_has_an_empty_search(command):
    assert command("tree", "--search", "--moves", "f3 e5 g4 Qh4").out == "search\tno legal move\n"

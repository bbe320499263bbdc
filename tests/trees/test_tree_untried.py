import json
import sys

import chess
import pytest

import tabiya
from tabiya.games import get_game
from tabiya.support.errors import InputError
from tabiya.trees import untried as tree_untried

PLAIN = {"searchOptions.iterativeDeepening": False, "searchOptions.transpositions": None}


def grow(config, board, depth, **options):
    return json.loads("".join(tabiya.tree(config, board, depth, format="json", search=True, **options)))


def descendants(node):
    for child in node["children"]:
        yield child
        yield from descendants(child)


def test_the_nodes_visited_and_saved_are_those_of_minimax():
    config = tabiya.load_config("classic", PLAIN)
    tree = grow(config, chess.Board(), 4, untried=True)
    minimax = tabiya.with_overrides(config, {"searchOptions.algorithm": "minimax"})
    everything = grow(minimax, chess.Board(), 4, untried=True, plies=2)
    assert tree["savedIsExact"] and tree["nodes"] + tree["saved"] == everything["nodes"] == 1 + 20 + 400 + 8902 + 197281
    assert everything["saved"] == 0
    untried = [node for node in descendants(tree) if node["kind"] == "untried"]
    assert (len(untried), sum(node["saved"] for node in untried)) == (tree["untried"], tree["saved"])


@pytest.mark.parametrize("preset", ["strong", "classic", "xiangqi"])
def test_the_untried_moves_are_the_legal_ones_that_the_search_lacks(preset):
    config = tabiya.load_config(preset)
    game = get_game(config.game)
    reasons = set()

    def check(node, board):
        untried = [child for child in node["children"] if child["kind"] == "untried"]
        tried = {child["move"] for child in node["children"] if child["kind"] != "untried"}
        if node.get("kind") == "node" and (node["depth"] or tried):
            lacking = {move.uci() for move in board.legal_moves} - tried
            assert sorted(child["move"] for child in untried) == sorted(lacking)
        else:
            assert not untried
        reasons.update(child["sparedBy"] for child in untried)
        for child in node["children"]:
            if child["kind"] in ("node", "quiescence") and child["move"] != "0000":
                board.push(game.move_from_uci(child["move"]))
                check(child, board)
                board.pop()

    check(grow(config, game.board(), 3, untried=True), game.board())
    assert reasons >= ({"cutoff"} if preset == "classic" else {"cutoff", "lateMovePruning", "reverseFutility"})


def test_a_node_whose_children_are_not_shown_has_no_untried_moves():
    assert grow(tabiya.load_config("classic"), chess.Board(), 3, untried=True, plies=1)["untried"] == 0


def test_a_count_that_would_take_too_long_says_at_least(command, monkeypatch):
    flags = ["tree", "classic", "--search", "--untried", "--depth", 4, "--plies", 2]
    exact = json.loads(command(*flags, "--json").out)
    assert f"\t{exact['saved']:,} nodes saved" in command(*flags).out
    monkeypatch.setattr(tree_untried, "_MOST_NODES_IN_A_PLY", 10)
    rough = json.loads(command(*flags, "--json").out)
    assert not rough["savedIsExact"] and rough["untried"] < rough["saved"] < exact["saved"]
    assert f"\tat least {rough['saved']:,} nodes saved" in command(*flags).out


def test_too_many_are_refused(monkeypatch):
    monkeypatch.setattr(tree_untried, "MOST_HELD_NODES", 10)
    with pytest.raises(InputError, match="at most 10 untried moves"):
        grow(tabiya.load_config("classic"), chess.Board(), 2, untried=True)


def test_they_are_grey_in_dot_and_on_a_terminal(command, monkeypatch):
    flags = ["tree", "classic", "--search", "--untried", "--depth", 2]
    text = command(*flags).out
    count = text.count("\tuntried\t1 node saved by cutoff\n")
    assert command(*flags, "--format", "dot").out.count("fontcolor=grey") == count > 100
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert command(*flags).out.count("\x1b[2m") == count

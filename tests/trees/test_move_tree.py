import json
import random
import re
import tracemalloc
from collections import deque

import chess
import pytest

import tabiya
from tabiya.games import get_game
from tabiya.trees.text import configured_tree

KINGS_AND_PAWN = "7k/8/6K1/8/8/8/P7/8 b - - 0 1"
NOTATION = "ioOptions.uiOptions.moveNotation"


def grow(config, board, depth, **options):
    return json.loads("".join(tabiya.tree(config, board, depth, format="json", **options)))


def positions(game, count, plies):
    rng = random.Random(3)
    for _ in range(count):
        board = game.board()
        while board.ply() < plies and (moves := list(board.legal_moves)):
            board.push(rng.choice(moves))
        yield board


def test_an_unstarted_game_is_a_forest(command):
    text = command("tree", "classic", "--fen", "7k/8/6K1/8/8/8/8/1R6 b - - 0 1", "--depth", 1).out
    assert re.fullmatch(r"h8g8\t=> -0\.\d{3}\n", text)
    text = command("tree", "classic", "--depth", 2).out
    trees = text.split("\n\n")
    assert len(trees) == 20
    node = r"\w{4}\t=> -?0\.\d{3}"
    assert all(re.fullmatch(rf"{node}\n(\|\n\+- {node}\n){{19}}\|\n`- {node}\n?", tree) for tree in trees)


def test_a_started_game_hangs_from_its_last_move(command, tmp_path):
    (tmp_path / "plain.yaml").write_text("searchOptions: {preferMovesTowardsCentre: false}")
    text = command("tree", tmp_path / "plain.yaml", "--fen", "k7/8/8/8/8/pp6/1p6/1K6 b - - 0 1", "--moves", "a2+").out
    assert text.splitlines()[:5] == ["a3a2\t=> 0.019", "|", "`- b1b2p\t=> -0.013", "   |", "   +- a2a1Q\t=> 0.069"]


@pytest.mark.parametrize("preset", ["strong", "xiangqi"])
def test_values_and_names_are_those_of_each_position_alone(preset):
    config = tabiya.load_config(preset)
    game, engine = get_game(config.game), tabiya.Engine(config)

    def check(node, board, notation, evaluates):
        if node["children"]:
            assert {child["move"] for child in node["children"]} == {move.uci() for move in board.legal_moves}
        for index, child in enumerate(node["children"]):
            move = game.move_from_uci(child["move"])
            assert child["text"] == game.format_move(board, move, notation)
            board.push(move)
            if evaluates and index % 8 == 0:
                assert child["fitness"] == pytest.approx(-engine.evaluate(board).fitness, abs=1e-12)
            check(child, board, notation, evaluates)
            board.pop()

    for notation in game.notations:
        for board in positions(game, 2, 50):
            tree = grow(tabiya.with_overrides(config, {NOTATION: notation}), board, 2)
            assert tree["children"]
            check(tree, board, notation, notation == game.notations[0])


def test_a_remembered_name_is_not_used_where_it_is_wrong():
    # The same squares give a check or a mate, a capture or not, and a knight is pinned or free.
    board = chess.Board("6k1/5ppp/3r4/8/8/2N3N1/8/R1K5 b - - 0 1")
    config = tabiya.load_config("classic", {NOTATION: "SAN"})
    seen = set()
    for first in grow(config, board, 2)["children"]:
        board.push_uci(first["move"])
        for second in first["children"]:
            assert second["text"] == board.san(chess.Move.from_uci(second["move"]))
            seen.add(second["text"])
        board.pop()
    assert {"Ra8+", "Ra8#", "Ne4", "Nge4", "Nxd5", "Nd5"} <= seen


def test_minimax_backs_up_the_leaves_and_marks_one_line():
    board = chess.Board("6k1/5pp1/7p/3q4/8/2N5/5PPP/R5K1 b - - 0 1")

    def check(node, is_best):
        children = node["children"]
        assert node["minimax"] == (-max(child["minimax"] for child in children) if children else node["fitness"])
        marked = [child["minimax"] for child in children if child["best"]]
        assert marked == ([-node["minimax"]] if is_best and children else [])
        for child in children:
            check(child, child["best"])

    config = tabiya.load_config("classic")
    check(grow(config, board, 3, minimax=True), True)
    check(grow(config, chess.Board(KINGS_AND_PAWN), 6, minimax=True), True)


def test_minimax_prefers_the_sooner_mate_and_a_finished_game_has_no_children(command):
    text = command("tree", "classic", "--fen", "7k/8/6K1/8/8/8/8/R7 w - - 0 1", "--depth", 3, "--minimax").out
    assert [line for line in text.splitlines() if "*" in line] == ["a1a8\t=> 1.000\tminimax 1.000\t*"]
    assert re.search(r"a1a8[^\n]*\n(\n|\Z)", text)
    printed = command("tree", "classic", "--moves", "f3 e5 g4 Qh4")
    assert printed.out == "d8h4\t=> 1.000\n"
    assert "0-1 (checkmate)" in printed.err


@pytest.mark.parametrize("form", ["text", "json", "dot"])
def test_a_deep_tree_is_not_held(form):
    config = tabiya.load_config("classic")

    def peak(depth):
        pieces = tabiya.tree(config, chess.Board(KINGS_AND_PAWN), depth, format=form, minimax=True)
        tracemalloc.start()
        try:
            deque(pieces, maxlen=0)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(6) < peak(2) + 100_000


def test_dot_joins_every_node_to_its_parent(command):
    text = command("tree", "classic", "--depth", 2, "--format", "dot", "--minimax").out
    edges = re.findall(r"(\d+) -> (\d+)", text)
    assert text.startswith("digraph") and text.endswith("}\n")
    assert sorted(int(child) for _, child in edges) == list(range(1, 421))
    assert [parent for parent, _ in edges].count("20") == 20
    assert text.count("penwidth") == 2


def test_the_configuration_sets_the_order_the_digits_and_the_depth(command):
    flags = ["--moves", "e4 d5", "--set", "ioOptions.uiOptions={printMoveTree: 1, nDecimalDigits: 7}"]
    lines = command("tree", "classic", *flags).out.splitlines()
    assert len(lines) == 1 + 2 * 31
    assert re.fullmatch(r"\+- e4d5p\t=> 0\.\d{7}", lines[2])
    unsorted = command("tree", "classic", *flags, "--set", "searchOptions.captureMoveSortAlgorithm=null").out
    assert "e4d5p" not in unsorted.splitlines()[2]


def test_print_move_tree_comes_before_a_batch(command, tmp_path):
    config = tmp_path / "tree.yaml"
    config.write_text("maximumPlies: 2\nsearchOptions: {searchDepth: 1}\nioOptions: {uiOptions: {printMoveTree: 1}}")
    expected = command("tree", config).out
    assert command("run", config, "--session", tmp_path / "games").out.startswith(expected)
    as_json = command("run", config, "--session", tmp_path / "games", "--json")
    assert json.loads(as_json.out)["games"] == 1 and expected in as_json.err
    assert list(configured_tree(tabiya.load_config(config), chess.Board())) == expected.splitlines()
    assert list(configured_tree(tabiya.load_config("classic"), chess.Board())) == []

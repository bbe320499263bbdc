import pytest

from tabiya.config.loading.loader import load_config
from tabiya.config.models.ui import MoveNotation
from tabiya.games import game_for
from tabiya.trees.legend import notation_legend

ROOK_ENDING = "7k/8/6pP/5P2/8/8/8/KR6 w - - 0 1"


def assert_has_the_best(small, whole, key):
    """Two at each node, with the values that they have in the whole tree."""
    scores = sorted((child[key] for child in whole["children"]), reverse=True)
    assert sorted((child[key] for child in small["children"]), reverse=True) == scores[:2]
    by_move = {child["move"]: child for child in whole["children"]}
    for child in small["children"]:
        assert child | {"children": []} == by_move[child["move"]] | {"children": []}
        assert_has_the_best(child, by_move[child["move"]], key)


@pytest.mark.parametrize(("flags", "key"), [([], "fitness"), (["--minimax"], "minimax")])
@pytest.mark.parametrize("position", [("classic", "--fen", ROOK_ENDING, "--depth", 3), ("abyss", "--depth", 2)])
def test_top_keeps_the_best_moves_and_their_values(answer, position, flags, key):
    assert_has_the_best(answer("tree", *position, *flags, "--top", 2), answer("tree", *position, *flags), key)


def test_the_top_move_of_a_search_is_its_best_line(answer):
    node = root = answer("tree", "strong", "--search", "--depth", 4, "--top", 1)
    for move in root["pv"]:
        assert {child["move"] for child in node["children"]} == {move}
        node = node["children"][-1]
    assert not root["complete"]


def test_top_makes_a_deep_page_fit_and_has_a_range(command):
    assert "The best 2 of" in command("tree", "classic", "--depth", 6, "--top", 2, "--format", "html").out
    assert "--top must be from 1" in command("tree", "--top", 0, status=2).err


@pytest.mark.parametrize("form", ["text", "dot", "svg", "html"])
def test_every_format_explains_the_notation(command, form):
    printed = command("tree", "classic", "--depth", 1, "--format", form)
    assert "e4d5p goes from e4 to d5 and takes a pawn" in (printed.err if form == "text" else printed.out)


@pytest.mark.parametrize("notation", MoveNotation)
def test_the_legends_example_is_how_the_move_is_written(notation):
    is_chess = notation not in (MoveNotation.ICCS, MoveNotation.WXF, MoveNotation.CHINESE)
    config = load_config("classic" if is_chess else "abyss", {"ioOptions.uiOptions.moveNotation": notation.value})
    game = game_for(config)
    board = game.board("4k3/8/8/3p4/4P3/2N5/8/4K3 w - - 0 1" if is_chess else None)
    move = "c3d5" if notation is MoveNotation.SAN else "e4d5" if is_chess else "h2e2"
    assert game.format_move(board, game.move_from_uci(move), notation) in notation_legend(config)

"""The limits of the commands that search, and how their messages name them."""

import chess
import pytest

import tabiya

SOFT = ("--set", "searchOptions.softNodes=3000")


def test_analyse_honours_soft_nodes_unless_a_flag_replaces_them(answer):
    found = answer("analyse", *SOFT, "--stats")
    assert found["nodes"] - found["stats"]["nodesByDepth"][-1]["nodes"] < 3000 <= found["nodes"]
    assert answer("analyse", *SOFT, "--depth", found["depth"] + 1)["depth"] == found["depth"] + 1


def test_a_search_tree_and_a_suite_search_as_far_as_analyse(answer, tmp_path):
    (tmp_path / "one.epd").write_text(f"{chess.Board().epd()} bm e4;")
    position = answer("suite", "strong", tmp_path / "one.epd", *SOFT)["positions"][0]
    searches = answer("analyse", "strong", *SOFT), answer("tree", "--search", "--plies", 1, *SOFT), position
    assert len({(each["depth"], each["nodes"]) for each in searches}) == 1
    assert answer("tree", "--search", "--plies", 1, "--depth", 2, *SOFT)["depth"] == 2


@pytest.mark.parametrize(
    ("function", "arguments", "flags", "in_python", "in_a_command"),
    [
        ("perft", {"depth": -1}, "--depth -1", "depth must be", "--depth must be"),
        ("tree", {"maximum_nodes": 0}, "--max-nodes 0", "maximum_nodes must", "--max-nodes must"),
        ("tree", {"plies": 1}, "--plies 1", "plies need search=True", "--plies need --search"),
    ],
)
def test_a_message_names_what_its_caller_wrote(command, function, arguments, flags, in_python, in_a_command):
    assert in_a_command in command(function, *flags.split(), status=2).err
    with pytest.raises(tabiya.InputError, match=in_python) as raised:
        getattr(tabiya, function)(tabiya.load_config("classic"), chess.Board(), **arguments)
    assert "--" not in str(raised.value)

import re
import signal
import subprocess
import sys
import time

import pytest

from tabiya import Limits
from tests.support import TABIYA

MATE_IN_TWO = "7k/8/8/5K2/8/8/8/R7 w - - 0 1"
FOOLS_MATE = "f3 e5 g4 Qh4"


def test_eval_shares_add_up(answer, command):
    found = answer("eval", "classic", "--moves", "e4 d5 exd5")
    assert list(found["criteria"]) == ["material", "pieceSquareValue", "mobility", "castlingPotential"]
    assert found["criteria"]["material"] == pytest.approx(
        {"value": -0.1 / 16, "weight": 1, "fitness": -0.1 / 16 / 1.072, "centipawns": -100}
    )
    assert found["fitness"] == pytest.approx(sum(share["fitness"] for share in found["criteria"].values()))
    assert found["result"] == "*"
    text = command("eval", "classic", "--moves", "e4 d5 exd5", "--set", "ioOptions.uiOptions.nDecimalDigits=5").out
    assert re.search(r"material +-0\.00625 +1 +-0\.00583 +-100\.0\n", text) and "total for Black" in text


def test_a_finished_game_is_reported(answer, command):
    assert answer("eval", "--moves", FOOLS_MATE).items() >= {"result": "0-1", "fitness": -1, "criteria": {}}.items()
    assert answer("analyse", "--moves", FOOLS_MATE).items() >= {"move": None, "pv": [], "mate": 0}.items()
    stalemate = answer("analyse", "--fen", "7k/5Q2/8/8/8/8/8/K7 b - - 0 1", "--stats")
    assert stalemate.items() >= {"move": None, "centipawns": 0, "mate": None, "result": "1/2-1/2"}.items()
    assert command("analyse", "--moves", FOOLS_MATE).out == "The game is over: 0-1 (checkmate).\n"


def test_analyse_finds_a_mate(answer, command):
    assert answer("analyse", "--fen", MATE_IN_TWO).items() >= {"move": "f5g6", "mate": 2}.items()
    text = command("analyse", "--fen", MATE_IN_TWO, "--set", "ioOptions.uiOptions.moveNotation=SAN").out
    assert text.startswith("best move Kg6\n1.  mate 2  Kg6 Kg8 Ra8#\n")


def test_analyse_is_at_its_best_by_default(answer, monkeypatch):
    assert answer("analyse", "--depth", 5)["nodes"] == answer("analyse", "neural", "--depth", 5)["nodes"]
    monkeypatch.setattr("tabiya.analysis.limit_flags.INTERACTIVE_LIMITS", Limits(depth=6))
    assert answer("analyse")["depth"] == 6
    assert answer("analyse", "--set", "searchOptions.searchDepth=2")["depth"] == 2


def test_limits_are_replaced_as_a_group(answer):
    limited = ["--set", "searchOptions={searchDepth: 2, nodes: 100000}"]
    assert answer("analyse", *limited)["depth"] == 2
    by_nodes = answer("analyse", *limited, "--nodes", 5000)
    assert by_nodes["nodes"] == 5000 and by_nodes["depth"] > 2
    assert answer("analyse", "--set", "searchOptions.nodes=10", "--depth", 5)["depth"] == 5
    assert answer("analyse", *limited, "--seconds", 0.05)["seconds"] >= 0.05


def test_multipv_gives_the_best_moves_in_order(answer):
    lines = answer("analyse", "classic", "--depth", 2, "--multipv", 3, "--moves", "e4 d5")["lines"]
    tree = answer("tree", "classic", "--depth", 2, "--minimax", "--moves", "e4 d5")
    best = sorted(tree["children"], key=lambda child: -child["minimax"])[:3]
    assert [line["move"] for line in lines] == [child["move"] for child in best]


def test_statistics_follow_the_switches(answer, command):
    found = answer("analyse", "--depth", 7, "--stats")
    stats = found["stats"]
    assert [row["depth"] for row in stats["nodesByDepth"]] == list(range(1, 8))
    assert sum(row["nodes"] for row in stats["nodesByDepth"]) == found["nodes"]
    assert stats["branchingFactor"] ** 7 == pytest.approx(stats["nodesByDepth"][-1]["nodes"])
    assert 0.5 < stats["firstMoveCutoffRate"] < 1 and 0 < stats["tableHits"] < stats["tableProbes"]
    assert re.search(
        rf"\nnullMove +{stats['techniques']['nullMove']:,} ", command("analyse", "--depth", 7, "--stats").out
    )
    without = command("analyse", "--depth", 7, "--stats", "--set", "searchOptions.nullMove=false").out
    assert "\nnullMove" not in without
    assert re.search(
        r"\nprobCut +0 ", command("analyse", "--depth", 1, "--stats", "--set", "searchOptions.probCut=true").out
    )


def test_each_verbosity_adds_to_the_last(command):
    said = [
        command("analyse", "classic", "--depth", 4, "--verbosity", level)
        for level in ("Silent", "Normal", "Verbose", "Deafening")
    ]
    assert len({printed.out.split("nodes in")[0] for printed in said}) == 1
    marks = ["depth  4", "castlingPotential  ", "branching factor", "searchOptions:"]
    assert [sum(mark in printed.err for mark in marks) for printed in said] == [0, 1, 3, 4]
    assert said[0].err == ""


def test_perft_divides(answer, command):
    assert command("perft", "--depth", 3).out == "8902\n"
    assert command("perft", "--depth", 2, "--divide").out.splitlines()[::20] == ["a2a3: 20", "400"]
    assert answer("perft", "--depth", 2, "--divide", "--moves", "e4")["moves"]["d7d5"] == 31
    assert answer("perft", "--depth", 0)["nodes"] == 1
    assert answer("perft", "--depth", 2, "--moves", FOOLS_MATE)["nodes"] == 0


def test_every_command_plays_xiangqi(answer):
    assert answer("perft", "xiangqi", "--depth", 3)["nodes"] == 79666
    assert answer("eval", "xiangqi", "--moves", "h2e2 h7e7 e2e6")["criteria"]["material"]["centipawns"] < 0
    assert answer("analyse", "xiangqi", "--fen", "3k5/R8/9/9/9/9/9/9/9/4K3R w - - 0 1")["mate"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tree --depth 0", "--depth must be from 1 to 100"),
        ("tree --plies 2", "need --search"),
        ("tree --search --minimax", "--minimax is for"),
        ("tree --search --max-nodes 2000000", "--max-nodes must be from 1 to 1,000,000"),
        ("tree --json --format dot", "contradicts"),
        ("tree --depth 50 --format html", "--depth is at most 4"),
        ("perft --depth -1", "--depth must be from 0 to 100"),
        ("analyse --nodes 0", "--nodes must be above 0"),
        ("analyse --seconds nan", "--seconds must be above 0"),
        ("analyse --multipv 0", "--multipv"),
        ("bench --depth 101", "--depth must be"),
        ("eval --moves e5", "--moves, move 1"),
        ("suite strong absent.epd", "absent.epd"),
        ("suite strong absent.epd --workers 0", "--workers must be"),
    ],
)
def test_a_wrong_call_is_refused(command, arguments, message):
    printed = command(*arguments.split(), status=2)
    assert message in printed.err and printed.out == ""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
@pytest.mark.parametrize(("name", "awaited"), [("perft", " w KQkq"), ("analyse", "depth  3")])
def test_ctrl_c_ends_an_endless_command(name, awaited):
    arguments = [*TABIYA, name, "--depth", "90", "--verbosity", "Verbose"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any(awaited in line for line in process.stderr)
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    assert process.returncode == 130 and "Traceback" not in err
    assert out.startswith("best move") if name == "analyse" else out == ""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tabiya
from tabiya.analysis.bench import bench_positions
from tabiya.costs.samples import read_samples
from tabiya.games import game_for
from tabiya.statistics.ratios import paired_ratio
from tests.experiments.helpers import scripted
from tests.support import FIXTURES

KILLERS, DEPTH = "searchOptions.retireKillerMovesAfter", "searchOptions.searchDepth"
NO_KILLERS = {"searchOptions": {"retireKillerMovesAfter": None}}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def study(preset="classic", **batch):
    data = {"extends": preset, "searchOptions": {"transpositions": {"megabytes": 1}}, "batch": batch}
    Path("study.yaml").write_text(json.dumps(data))
    return "study.yaml"


def nodes(found):
    return {each["title"]: each["nodes"] for each in found["players"]}


@pytest.mark.parametrize(("preset", "game"), [("classic", "chess"), ("xiangqi", "xiangqi")])
def test_the_figures_are_those_of_separate_searches(answer, preset, game):
    fens, change = bench_positions(game)[:4], {"searchOptions": {"quiescence": preset == "classic"}}
    Path("p.epd").write_text("\n".join([*fens, fens[0]]), encoding="utf-16")
    found = answer("cost", study(preset, players={"usual": {}, "other": change}), "p.epd", "--depth", 3)
    usual = tabiya.load_config("study.yaml")
    first, second = (
        [tabiya.analyse(config, game_for(config).board(fen), depth=3).result for fen in fens]
        for config in (usual, tabiya.with_overrides(usual, change))
    )
    base, other = found["players"]
    assert (found["reference"], found["positions"], found["keepsTables"]) == ("usual", 4, False)
    assert nodes(found) == {"usual": sum(each.nodes for each in first), "other": sum(each.nodes for each in second)}
    assert other["nodeRatioLow"] < other["nodeRatio"] == other["nodes"] / base["nodes"] < other["nodeRatioHigh"]
    assert other["timeRatio"] == pytest.approx(other["seconds"] / base["seconds"])
    assert other["sameMove"] == sum(a.move == b.move for a, b in zip(first, second, strict=True)) / 4
    assert [base[key] for key in ("nodeRatio", "nodeRatioLow", "nodeRatioHigh", "sameMove")] == [1, 1, 1, 1]


def test_memory_between_moves_shows_over_several_turns_on_any_number_of_workers(answer):
    arguments = "cost", study(sweep={KILLERS: [0]}), "--depth", 3, "--samples", 3
    kept, cleared = nodes(answer(*arguments, "--workers", 1)), nodes(answer(*arguments, "--turns", 1))
    assert kept == nodes(answer(*arguments, "--workers", 3))
    assert kept["base"] != kept["retireKillerMovesAfter=0"]
    assert cleared["base"] == cleared["retireKillerMovesAfter=0"]


def test_a_long_ablation_is_all_against_the_base(answer):
    base, *others = answer("cost", study("abyss", ablation=True), "--depth", 2, "--samples", 2, "--turns", 1)["players"]
    assert base["name"] == "base" and len(others) > 7
    assert all(each["nodeRatio"] == each["nodes"] / base["nodes"] for each in others)


def test_each_condition_has_its_own_reference(answer, command):
    players, few = {"usual": {}, "none": NO_KILLERS}, ("--samples", 2, "--turns", 1)
    alone = answer("cost", study(players=players), "--depth", 3, *few)["players"][1]
    found = answer("cost", study(players=players, conditions={DEPTH: [2, 3]}), *few)["players"]
    assert [(each["name"], each["conditions"][DEPTH]) for each in found] == [
        (name, depth) for depth in (2, 3) for name in players
    ]
    assert [each["nodeRatio"] for each in found[2:]] == [1, alone["nodeRatio"]]
    assert f"batch.conditions: {DEPTH} can change nothing" in command("cost", "study.yaml", "--depth", 3, status=2).err


def test_without_a_depth_each_player_has_its_own(answer):
    found = answer("cost", study(sweep={DEPTH: [1]}), "--set", f"{DEPTH}=2", "--samples", 2, "--turns", 1)
    assert found["depth"] is None and found["players"][1]["nodeRatio"] < 0.6


@pytest.mark.parametrize(
    ("preset", "variant"), [("classic", "standard"), ("classic", "chess960"), ("abyss", "standard")]
)
def test_the_shipped_games_give_eight_turns_of_one_side(preset, variant):
    config = tabiya.load_config(preset, {"variant": variant})
    samples = read_samples(config, None, None, 8)
    assert len(samples) == 40 and sum(sample.turns for sample in samples) > 310
    boards = list(samples[0].boards(game_for(config)))
    assert [board.ply() - boards[0].ply() for board in boards] == list(range(0, 16, 2))
    assert boards[-1].fen() == samples[0].line.board(game_for(config)).fen()


def test_a_session_and_its_pgn_give_the_same_positions(answer, command):
    shutil.copy(FIXTURES / "f3e0054" / "chess-batch.tabiya", "s.tabiya")
    tabiya.export("s.tabiya", "s.pgn")
    stored, written = (answer("cost", study(), file, "--depth", 2) for file in ("s.tabiya", "s.pgn"))
    assert nodes(stored) == nodes(written) and stored["positions"] == written["positions"] > stored["samples"] > 1
    assert "its games are not of" in command("cost", "abyss", "s.tabiya", "--depth", 2, status=2).err


def test_an_outside_program_is_measured_and_nobody_keeps_tables(answer):
    Path("g.pgn").write_text("1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *")
    players = {"own": {}, "program": scripted("a2a3")}
    found = answer("cost", study(players=players), "g.pgn", "--depth", 2)
    program = found["players"][1]
    assert (program["nodes"], program["nodeRatioLow"], found["keepsTables"]) == (2 * 1234, None, False)


def test_a_program_that_moves_without_searching_is_named(command):
    Path("p.epd").write_text(bench_positions("chess")[0])
    players = {"own": {}, "bookish": scripted("a2a3", quirks={"answer": "bestmove {move}"})}
    printed = command("cost", study(players=players), "p.epd", "--depth", 2, "--json")
    assert "bookish reported no nodes" in printed.err and json.loads(printed.out)["players"][1]["nodeRatio"] is None


def test_a_file_of_the_other_game_is_refused_though_some_moves_fit(command):
    Path("g.pgn").write_text("1. e4 e5 *\n\n" + "1. Nf3 Nf6 2. g3 g6 *\n\n" * 11)
    assert "11 of its records are unusable" in command("cost", "abyss", "g.pgn", "--depth", 1, status=2).err


def test_the_table_and_the_chart_keep_names_as_text(command):
    file = study(players={"usual": {}, "$x$ <b>": NO_KILLERS})
    text = command("cost", file, "--depth", 3, "--samples", 3, "--turns", 1, "--output", "c.svg").out
    costs = tabiya.cost(tabiya.load_config(file), depth=3, samples=3, turns=1)
    other = costs.players[1]
    assert f"{other.nodes:,}  {other.node_ratio:.3f}  {other.node_ratio_low:.3f} to" in text and "$x$ <b>" in text
    assert "$x$ &lt;b&gt;" in Path("c.svg").read_text() and "$x$ &lt;b&gt;" in costs._repr_html_()
    assert list(costs.figure().axes[0].lines[0].get_xdata()) == [1, other.node_ratio]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give --depth, since"),
        (["--depth", 0], "--depth must be above 0"),
        (["--depth", 2, "--turns", 0], "--turns must be from 1"),
        (["--depth", 2, "--samples", 0], "--samples must be from 1"),
        (["--depth", 2, "missing.epd"], "missing.epd"),
        (["--depth", 2, "over.epd"], "line 1: the game is already over"),
        (["--depth", 2, "--output", "c.txt"], "must end in .svg"),
        (["--depth", 2, "--output", "notes.svg"], "would replace"),
        (["--depth", 2, "--set", "searchOptions.level=3"], "searchOptions.level of"),
        (["--depth", 2, "--set", f"batch.sweep={{{DEPTH}: [1]}}"], "leave out --depth"),
        (["--depth", 2, "--set", "batch.sweep={searchOptions.nodes: [9]}"], "searchOptions.nodes can change nothing"),
    ],
)
def test_bad_input_is_refused(command, arguments, message):
    Path("over.epd").write_text("7k/5Q2/8/8/8/8/8/K7 b - -")
    Path("notes.svg").write_text("my notes")
    assert message in command("cost", "classic", *arguments, status=2).err
    assert Path("notes.svg").read_text() == "my notes"


def test_the_interval_covers_the_true_ratio_of_skewed_costs():
    rng, covered = np.random.default_rng(1), 0
    for _ in range(1000):
        bases = rng.lognormal(0, 0.8, 40)
        ratio = paired_ratio(0.7 * bases * rng.lognormal(-0.08, 0.4, 40), bases)
        covered += ratio.low < 0.7 < ratio.high
    assert 920 < covered < 975
    assert paired_ratio([0, 0], [1, 2]) == (None, None, None) and paired_ratio([1], [2]) == (0.5, None, None)

from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.tuning.player import player_data
from tests.tuning.support import inline_games  # noqa: F401

BASE = "extends: strong\nname: mine\nsearchOptions: {timeControl: 60+1, transpositions: {megabytes: 32}}\n"
RECIPE = """extends: base.yaml
name: recipe
randomSeed: 1
maximumPlies: 6
searchOptions: {nodes: 20, transpositions: {megabytes: 1}, razoring: {marginPerPly: 77}}
batch: {openings: {file: lines.pgn}}
tuning:
  method: spsa
  parameters: [searchOptions.reverseFutility.marginPerPly]
  spsa: {iterations: 1, pairs: 1}
  confirm: null
"""
TUNE = ["tune", "recipe.yaml", "--output"]


@pytest.fixture(autouse=True)
def recipe(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("base.yaml").write_text(BASE)
    Path("recipe.yaml").write_text(RECIPE)
    Path("lines.pgn").write_text('[Event "a"]\n\n1. d4 d5 *\n\n[Event "b"]\n\n1. c4 e5 *\n')


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("output", "more", "message"),
    [
        ("base.yaml", [], "is an input"),
        ("link.yaml", [], "is an input"),
        ("lines.pgn", [], "names it as batch.openings.file"),
        ("notes.txt", [], "would replace a file of another kind"),
        ("notes.v2", ["--set", "tuning.method=neural"], "notes.network: a network would replace"),
    ],
)
def test_even_replace_costs_no_input_and_no_other_kind_of_file(capsys, output, more, message):
    Path("link.yaml").hardlink_to("base.yaml")
    for name in ("notes.txt", "notes.network"):
        Path(name).write_text("Ideas for next week.\n")
    before = contents()
    assert main([*TUNE, output, "--replace", *more]) == 2
    assert message in capsys.readouterr().err
    assert contents() == before


def test_a_tuning_rewrites_only_its_own_unedited_result(capsys):
    assert main([*TUNE, "out.yaml"]) == main([*TUNE, "out.yaml", "--set", "tuning.spsa.iterations=2"]) == 0
    before = contents()
    assert main([*TUNE, "out.yaml", "--session", "other.tabiya"]) == main([*TUNE, "out.yaml", "--fresh"]) == 2
    assert contents() == before
    Path("out.yaml").write_bytes(before["out.yaml"] + b"# Mine.\n")
    assert main([*TUNE, "out.yaml", "--set", "tuning.spsa.iterations=2"]) == 2
    assert capsys.readouterr().err.count("add --replace") == 3
    assert main([*TUNE, "out.yaml", "--fresh", "--replace"]) == 0


def test_the_written_player_has_none_of_the_recipes_conditions():
    assert main([*TUNE, "out.yaml", "--verbosity", "Silent"]) == 0
    expected = tabiya.load_config("base.yaml", {"name": "mine-tuned", "searchOptions.razoring.marginPerPly": 77})
    assert tabiya.load_config("out.yaml") == expected


@pytest.mark.parametrize(("recipe", "base"), [("tune-neural-search", "neural"), ("tune-neural", "strong")])
def test_a_shipped_recipe_leaves_its_preset(recipe, base):
    config = tabiya.load_config(recipe)
    data, preset = player_data(config, config, ()), tabiya.load_config(base).model_dump(mode="json")
    assert [key for key in data if data[key] != preset[key]] == ["name"]


def test_a_limit_that_was_tuned_stays_and_a_programs_small_table_goes():
    config = tabiya.load_config("tune-outside")
    data = player_data(config, config, ["searchOptions.nodes"])
    assert (data["searchOptions"]["nodes"], data["engine"]["options"]) == (1000, {"MultiPV": 10})

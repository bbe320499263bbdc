"""What f3e0054 stored opens whole, and goes on as it did there. See ``tests/fixtures/README.md``."""

import json
from pathlib import Path

import pytest
import yaml

from tests.sessions.stored import assert_same_json, commands_in, games, in_keys_of
from tests.support import FIXTURES

RELEASED = FIXTURES / "f3e0054"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    return commands_in(RELEASED, tmp_path, monkeypatch, capsys)


def released(name):
    return (RELEASED / name).read_text("utf-8")


@pytest.mark.parametrize("preset", ["classic", "strong", "abyss", "xiangqi"])
def test_a_resolved_configuration_keeps_every_value(command, preset):
    old = yaml.safe_load(released(f"{preset}.yaml"))
    assert in_keys_of(old, yaml.safe_load(command(f"config show {preset}.yaml"))) == old


@pytest.mark.parametrize("preset", ["classic", "abyss"])
def test_a_historical_preset_keeps_every_value_that_it_had(command, preset):
    old = yaml.safe_load(released(f"{preset}.yaml"))
    del old["tuning"]  # No preset sets these keys, and what their absence means may improve.
    Path(f"{preset}.yaml").unlink()
    assert in_keys_of(old, yaml.safe_load(command(f"config show {preset}"))) == old


@pytest.mark.parametrize(
    ("name", "count"), [("chess-batch", 4), ("book-batch", 2), ("xiangqi-batch", 2), ("texel", 2), ("spsa", 2)]
)
def test_a_session_gives_its_scores_games_and_report(command, name, count):
    assert_same_json(command(f"status {name}.tabiya --json"), RELEASED / f"{name}.status.json")
    assert games(command(f"export {name}.tabiya")) == games(released(f"{name}.pgn"))[:count]
    command(f"report {name}.tabiya --output page.html")
    [pairing] = json.loads(released(f"{name}.status.json"))["pairings"]
    shown = [pairing["first"], pairing["second"], {"texel": "knight", "spsa": "razoring"}.get(name, name)]
    assert [word for word in shown if word not in Path("page.html").read_text("utf-8")] == []
    assert Path(f"{name}.tabiya").read_bytes() == (RELEASED / f"{name}.tabiya").read_bytes()


@pytest.mark.parametrize(("name", "count"), [("chess-batch", 20), ("book-batch", 8), ("xiangqi-batch", 10)])
def test_a_batch_extends_to_the_same_games(command, name, count):
    """The judge rejects some of the new chess and xiangqi openings, and `classic` plays from its book in the other."""
    command(f"run {name}.yaml")
    command(f"resume {name}.tabiya --games {count} --workers 1")
    assert games(command(f"export {name}.tabiya")) == games(released(f"{name}.pgn"))


def test_a_texel_tuning_gives_its_result_and_goes_on(command):
    tune = "tune texel.yaml --output tuned.yaml --workers 1 --json"
    assert_same_json(command(tune), RELEASED / "texel.result.json")
    first, second = json.loads(command(f"{tune} --set tuning.texel.rounds=2 --set tuning.confirm=null"))["rounds"]
    [stored] = json.loads(released("texel.result.json"))["rounds"]
    assert (in_keys_of(stored, first), second["games"]) == (stored, 24)
    assert games(command("export texel.tabiya --batch round-2")) == games(released("texel.round-2.pgn"))


def test_an_spsa_tuning_gives_its_result_and_goes_on(command):
    tune = "tune spsa.yaml --output tuned.yaml --workers 1 --json"
    assert_same_json(command(tune), RELEASED / "spsa.result.json")
    extended = json.loads(command(f"{tune} --set tuning.spsa.iterations=5 --set tuning.confirm=null"))
    assert extended["changes"] == json.loads(released("spsa.extended.json"))["changes"]


def test_a_persons_game_goes_on_with_its_own_limits(command):
    """The file says depth 2, and the player had set 77 nodes for this game."""
    play = "play person.yaml --verbosity Silent"
    assert "Limits: 77 nodes" in command(play, ":print clocks\nNf3\n")
    assert command(play, ":print moves\n").splitlines() == ["1. d4 Nc6", "2. c4 Nf6", "3. Nc3 Nxd4", "4. Nf3 Nxf3+"]
    assert "2026.12.25  Player - Opponent  4 plies  0-1 (resignation)" in command(play, ":games\n")
    assert command(f"{play} --open 1", ":print moves\n").splitlines() == ["1. e4 Nc6", "2. Nf3 Nf6"]


def test_a_persons_game_takes_no_limit_of_a_newer_kind_from_another_game(command):
    typed = ":set searchOptions.softNodes=5\n:open 1\n:print clocks\n"
    assert command("play person.yaml --verbosity Silent", typed).splitlines()[-1] == "Limits: depth 2"

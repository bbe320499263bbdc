"""A user's file goes on with the session that it began, though the presets that it extends have changed since."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.config.loading.sources import shipped_configs
from tabiya.experiments import defaults
from tabiya.sessions.store import Session
from tests.experiments.helpers import inline, without_times  # noqa: F401
from tests.sessions.stored import commands_in, games
from tests.support import FIXTURES
from tests.tuning.support import inline_games  # noqa: F401

RELEASED = FIXTURES / "e4773ba"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    return commands_in(RELEASED, tmp_path, monkeypatch, capsys)


def edit(name, old, new):
    text = Path(name).read_text()
    assert old in text
    Path(name).write_text(text.replace(old, new))


def format_of(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_an_unchanged_file_goes_on_to_the_same_games_and_says_so(command, caplog):
    command("status study.tabiya")
    assert format_of("study.tabiya") == 1
    edit("study.yaml", "games: 2", "games: 4")
    command("run study.yaml")
    assert "defaults or presets have changed since study.tabiya began" in caplog.text
    assert games(command("export study.tabiya")) == games((RELEASED / "study.pgn").read_text())
    assert format_of("study.tabiya") == 3
    assert tabiya.run("study.yaml").games == 8


def test_a_value_that_is_added_meets_the_stored_base(command):
    edit("study.yaml", "[30]", "[20, 30]")
    assert [each.games for each in tabiya.run("study.yaml").pairings] == [2, 2, 2]
    assert tabiya.session_config("study.tabiya").search_options.trap_repeated_positions is True


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("nodes: 60", "nodes: 60, trapRepeatedPositions: inLine", "searchOptions.trapRepeatedPositions"),
        (", nullMove: null", "", "searchOptions.nullMove"),
        ("extends: strong\n", "extends: classic\n", "evaluationOptions"),
        ("{extends: strong}", "{extends: strong, searchOptions: {razoring: null}}", "batch.players.plain"),
    ],
)
def test_the_users_own_change_is_refused_by_name(command, old, new, key):
    edit("study.yaml", old, new)
    with pytest.raises(tabiya.InputError, match=f"another configuration:(\n.*)*\n  {key}"):
        tabiya.run("study.yaml")
    assert Path("study.tabiya").read_bytes() == (RELEASED / "study.tabiya").read_bytes()


def test_a_change_made_in_python_is_not_lost(command):
    with pytest.raises(tabiya.InputError, match="maximumPlies"):
        tabiya.run(tabiya.load_config("study.yaml").model_copy(update={"maximum_plies": 7}), "study.tabiya")


def test_a_tuning_of_a_shipped_recipe_goes_on_as_its_release_did(command):
    command("tune margins.yaml --output tuned.yaml --set tuning.spsa.iterations=4 --accept-changes")
    assert list(tabiya.table("margins.tabiya", "steps")) == json.loads((RELEASED / "margins.steps.json").read_text())


def test_a_new_session_keeps_its_own_copy_of_the_presets(tmp_path, monkeypatch):
    preset = tmp_path / "shipped.yaml"
    monkeypatch.setitem(shipped_configs(), "shipped", preset)
    monkeypatch.setattr(defaults, "_present", defaults._present.__wrapped__)
    preset.write_text("{name: shipped, maximumPlies: 12, searchOptions: {searchDepth: 1}}")
    Path("mine.yaml").write_text("{extends: shipped, randomSeed: 1, batch: {games: 2}}")
    tabiya.run("mine.yaml")
    tabiya.run(tabiya.load_config("mine.yaml", {"batch.games": 3}), "whole.tabiya")
    preset.write_text("{name: shipped, maximumPlies: 14, searchOptions: {searchDepth: 2}}")
    assert tabiya.run(tabiya.load_config("mine.yaml", {"batch.games": 3}), "mine.tabiya").games == 3
    assert without_times("mine.tabiya") == without_times("whole.tabiya")


def test_a_section_that_the_file_switches_on_keeps_its_defaults_too(command):
    Path("tables.yaml").write_text("{extends: strong, searchOptions: {syzygy: {folders: tb}}}")
    config = tabiya.load_config("tables.yaml")
    stored = tabiya.dump_config(tabiya.with_overrides(config, {"searchOptions.syzygy.minimumDepth": 4}))
    released = tabiya.dump_config(tabiya.session_config("study.tabiya"))
    stored["searchOptions"] = released["searchOptions"] | {"syzygy": stored["searchOptions"]["syzygy"]}
    given = tabiya.with_overrides(config, {"searchOptions.syzygy.minimumDepth": 1})
    with Session.read("study.tabiya") as session:
        begun = [defaults.as_begun(session, stored, each, ("tuning",)) for each in (config, given)]
    assert [each.search_options.syzygy.minimum_depth for each in begun] == [4, 1]

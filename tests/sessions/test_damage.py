"""Damage is found before it spreads, and nothing else is called damage."""

import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.sessions.store import Session
from tests.experiments.helpers import TWO_PLAYERS, inline, write_config  # noqa: F401
from tests.support import FIXTURES


@pytest.fixture(autouse=True)
def backed_up(inline):  # noqa: F811
    tabiya.run(write_config("s.yaml", {"games": 2, "players": TWO_PLAYERS}, maximumPlies=12))
    tabiya.backup("s.tabiya", "copy.tabiya")


def change(sql):
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute(sql)


def flip(piece, bit):
    data = bytearray(Path("s.tabiya").read_bytes())
    data[data.rindex(piece) + len(piece) // 2] ^= bit
    Path("s.tabiya").write_bytes(data)


def flip_in_a_game():
    with Session.read("s.tabiya") as session:
        [(moves,)] = session.query("SELECT moves FROM games WHERE game = 2")
    flip(moves, 4)


@pytest.mark.parametrize(
    "damage",
    [
        flip_in_a_game,
        lambda: flip(b"CREATE TABLE pairings", 128),
        lambda: change("UPDATE results SET halfPoints = 2 WHERE game = 1"),
        lambda: change("UPDATE openings SET moves = 'e2e4'"),
        lambda: change("DELETE FROM games WHERE game = 2"),
        lambda: change("UPDATE players SET settings = replace(settings, 'drawRules', 'drawRulez')"),
    ],
)
def test_a_damaged_session_replaces_no_backup_and_is_not_extended(damage):
    damage()
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for call in (
        lambda: tabiya.backup("s.tabiya", "copy.tabiya", replace=True),
        lambda: tabiya.resume("s.tabiya", games=4),
    ):
        with pytest.raises(tabiya.InputError, match=r"^s\.tabiya: this session is damaged"):
            call()
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_backup_vouches_for_settings_and_is_not_replaced_by_less():
    tabiya.resume("s.tabiya", games=4)
    with pytest.raises(tabiya.InputError, match=r"has openings that copy\.tabiya lacks"):
        tabiya.backup("copy.tabiya", "s.tabiya", replace=True)
    tabiya.backup("s.tabiya", "copy.tabiya", replace=True)
    change("UPDATE batches SET config = json_set(config, '$.randomSeed', 7)")
    with pytest.raises(tabiya.InputError, match="has settings that"):
        tabiya.backup("s.tabiya", "copy.tabiya", replace=True)


@pytest.mark.parametrize(
    ("fixture", "record", "path", "cause"),
    [
        ("f3e0054/spsa", "tuning/iteration/0000000", "$[1][0]", "1.0: Input should be a valid number"),
        ("f3e0054/spsa", "tuning/start", "$.config.randomSeed", "the seed is missing"),
        ("format-2/taught", "tuning/step/0000001", "$.trials[0][0]", "trials.0.0: Input should be a valid integer"),
        (
            "format-2/taught",
            "tuning/step/0000001",
            "$.notes.candidates[0].change",
            "0.change: Input should be a valid list",
        ),
    ],
)
def test_a_record_of_the_wrong_type_is_found_as_it_is_read(fixture, record, path, cause):
    Path("s.tabiya").write_bytes((FIXTURES / f"{fixture}.tabiya").read_bytes())
    change(f"UPDATE records SET json = json_set(json, '{path}', 'x') WHERE name = '{record}'")
    with pytest.raises(tabiya.InputError, match=rf"^s\.tabiya: this session is damaged.*{cause}"):
        tabiya.backup("s.tabiya", "other.tabiya")


def test_a_mistake_in_code_is_not_called_damage():
    with pytest.raises(TypeError):
        tabiya.verify("s.tabiya", watcher=lambda _: len(1))
    with pytest.raises(tabiya.InputError, match="a fault in Tabiya"), Session.read("s.tabiya") as s, s.interpreting():
        len(1)


@pytest.mark.parametrize(
    "mistake",
    [
        "run s.yaml --session 'my s.tabiya' --set batch.games=1",
        "run s.yaml --session 'my s.tabiya' --set maximumPlies=9",
        "run 'my s.tabiya'",
        "resume p.tabiya",
        "analyse p.tabiya",
    ],
)
def test_the_command_that_a_message_suggests_works(mistake, capsys, monkeypatch):
    Path("s.tabiya").rename("my s.tabiya")
    with open("s.yaml") as nothing:
        nothing.read()
        monkeypatch.setattr("sys.stdin", nothing)
        assert main(["play", "s.yaml", "--session", "p.tabiya"]) == 0
        capsys.readouterr()
        assert main(shlex.split(mistake)) == 2
        _, *advice = shlex.split(capsys.readouterr().err.split("`")[-2])
        assert main(advice) == 0

"""Which program plays, and how that is recorded; and ``engine``, with which a file's own player is one."""

import hashlib
import json
import shlex
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.config.loading.players import resolve_player
from tabiya.experiments.design import draw_up
from tabiya.exports.export import export
from tabiya.sessions.listing import open_series
from tabiya.sessions.store import Session
from tests.experiments.helpers import InlinePool, inline, scripted, small_config, write_config  # noqa: F401

SHUFFLE = "g1f3:25 g8f6:-25 f3g1:5 f6g8:-5"
START = {"openings": {"randomPlies": 0}}


def build(folder, remark=""):
    """A program named as one on PATH is."""
    path = Path(folder, "sleep")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n# {remark}\nexec {shlex.join(scripted(SHUFFLE)['command'])}\n")
    path.chmod(0o755)
    return path.resolve()


def match(command="sleep", **new):
    players = {"new": {"command": command, "directory": "new", **new}, "old": {"command": command, "directory": "old"}}
    return write_config("m.yaml", {"games": 2, "players": players, **START}, maximumPlies=2)


@pytest.mark.parametrize("command", ["sleep", "./sleep"])
def test_the_program_in_its_directory_plays_and_every_output_says_so(command, capsys):
    path, _ = build("new", "newer"), build("old")
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    summary = tabiya.run(match(command, options={"hash": 8}))
    expected = {"player": "new", "name": "Scripted 1", "path": str(path), "sha256": digest, "options": {"Hash": "8"}}
    assert summary.to_json(paths=True)["programs"][0].items() >= expected.items()
    assert summary.programs.warnings == []
    pgn = export("m.tabiya", paths=True)
    assert f'[WhiteProgramPath "{path}"]\n[WhiteProgramSha256 "{digest}"]\n[WhiteProgramOptions "Hash=8"]' in pgn
    line = f"new: Scripted 1, sleep (SHA-256 {digest[:12]}), Hash=8"
    tabiya.report("m.tabiya", "m.html")
    assert line in Path("m.html").read_text(encoding="utf-8")
    assert run(capsys, "status", "m.tabiya")[1].replace("\n", "").count("SHA-256") == 2


def test_copies_of_one_program_are_warned_of():
    build("new"), build("old")
    assert "new and old are the same program, with the same options and limits" in tabiya.run(match()).warnings


def test_an_option_set_to_its_default_makes_no_other_player():
    players = {"a": {}, "b": {"options": {"hash": 1, "Own Book": True}}, "c": {"options": {"Hash": 2}}}
    summary = tabiya.run(
        small_config({"players": players, **START}, engine=scripted(SHUFFLE), maximumPlies=1), "s.tabiya"
    )
    assert summary.programs.twins == [["a", "b"]]


def test_results_for_rating_programs_have_white_and_black_in_any_game():
    batch = {"games": 2, "players": {'a "b"]': {}, "c": {}}}
    tabiya.run(small_config(batch, game="xiangqi", maximumPlies=9), "s.tabiya")
    assert export("s.tabiya", format="results").endswith(
        '[Round "2"]\n[White "c"]\n[Black "a \'b\']"]\n[Result "1/2-1/2"]\n\n1/2-1/2\n\n'
    )


def run(capsys, *words):
    return main(list(words)), *capsys.readouterr()


def test_players_inherit_edit_or_replace_the_files_program():
    players = {
        "same": {},
        "edited": {"options": {"Hash": 2}},
        "dotted": {"engine.options.Lmr[1].x": 3},
        "another": {"command": "b"},
        "tabiya": {"engine": None, "searchOptions": {"quiescence": True}},
        "preset": {"extends": "classic"},
    }
    engine = {"command": "a", "options": {"Hash": 1, "Threads": 1}}
    config = tabiya.load_config(write_config("m.yaml", {"players": players}, engine=engine))
    engines = [resolve_player(config, name).engine for name in players]
    assert [engine and (engine.command, engine.options) for engine in engines] == [
        ("a", {"Hash": 1, "Threads": 1}),
        ("a", {"Hash": 2, "Threads": 1}),
        ("a", {"Hash": 1, "Threads": 1, "Lmr[1].x": 3}),
        ("b", {}),
        None,
        None,
    ]


def test_a_grid_over_a_programs_options_reaches_it():
    batch = {"sweep": {"engine.options.Hash": [2, 4], "engine.options.Own Book": [False]}, "sweepMode": "grid", **START}
    summary = tabiya.run(small_config(batch, engine=scripted(SHUFFLE), maximumPlies=2), "s.tabiya")
    assert {each["player"]: each["options"] for each in summary.to_json()["programs"]} == {
        "base": {},
        "Hash=2, Own Book=false": {"Hash": "2", "Own Book": "false"},
        "Hash=4, Own Book=false": {"Hash": "4", "Own Book": "false"},
    }
    with pytest.raises(tabiya.InputError, match="base starts the program"):
        tabiya.resume("s.tabiya", games=2)


@pytest.mark.parametrize(
    ("batch", "message"),
    [
        ({"sweep": {"searchOptions.quiescence": [True]}}, "takes only limits"),
        ({"players": {"a": {"searchOptions": {"quiescence": True}}}}, "takes only limits"),
        ({"ablation": True}, "batch.ablation needs Tabiya's own"),
    ],
)
def test_tabiyas_own_keys_are_not_varied_for_a_program(batch, message):
    with pytest.raises(tabiya.InputError, match=message):
        draw_up(small_config(batch, engine={"command": "a"}))


@pytest.mark.parametrize("command", ["eval", "tree", "bench", "analyse --stats", "uci"])
def test_what_needs_the_kernel_says_so(capsys, command):
    status, _, said = run(capsys, *command.split(), write_config("e.yaml", {}, engine={"command": "a"}))
    assert (status, "needs Tabiya's own search and evaluation" in said) == (2, True)


@pytest.mark.parametrize("protocol", ["uci", "xboard"])
def test_analyse_and_suite_ask_the_program(capsys, protocol):
    file = write_config("e.yaml", {}, engine=scripted(SHUFFLE, protocol, features="setboard=1"))
    _, out, said = run(capsys, "analyse", file, "--moves", "Nf3", "--json")
    assert json.loads(out).items() >= {"pv": ["g8f6"], "centipawns": -25, "depth": 7, "nodes": 1234}.items()
    assert "The player is " in said
    Path("s.epd").write_text("4k3/8/8/8/8/8/8/R3K1N1 w - - bm Nf3;\n4k3/8/8/8/8/8/P7/4K1N1 w - - bm a4;")
    score = tabiya.suite(tabiya.load_config(file), "s.epd", workers=1)
    assert [answer.found is not None for answer in score.answers] == [True, False]


def test_a_suite_asks_which_player_is_meant():
    Path("s.epd").write_text("4k3/8/8/8/8/8/8/R3K1N1 w - - bm Nf3;")
    config = small_config({"players": {"a": scripted("g1h3"), "b": scripted("g1f3")}})
    with pytest.raises(tabiya.InputError, match=r"who is meant.*one of a, b"):
        tabiya.suite(config, "s.epd")
    assert [tabiya.suite(config, "s.epd", player=name).solved for name in "ab"] == [0, 1]
    assert tabiya.suite(small_config({"players": {"b": scripted("g1f3")}}), "s.epd").nodes == 1234


def test_a_program_without_scores_or_one_that_fails_gives_no_traceback(capsys):
    silent = write_config("e.yaml", {}, engine=scripted(SHUFFLE, quirks={"answer": "bestmove {move}"}))
    assert "best move g1f3" in run(capsys, "analyse", silent)[1]
    status, _, said = run(capsys, "analyse", write_config("e.yaml", {}, engine=scripted("crash")))
    assert (status, "failed: it exited with status 3" in said) == (1, True)


def test_generating_with_a_program(monkeypatch):
    monkeypatch.setattr("tabiya.data.generation.commands.open_pool", lambda *_: InlinePool())
    generation = {"positions": 8, "randomPlies": 0, "randomMoves": 1e-9}
    summary = tabiya.generate(small_config({}, engine=scripted(SHUFFLE), generation=generation), "g.tabiya")
    assert (summary.games, summary.draws, summary.to_json()["programs"][0]["name"]) == (1, 1, "Scripted 1")
    with Session.read("g.tabiya") as session:
        [game] = open_series(session).games()
    assert [(move.move, move.centipawns) for move in game.record.moves[:2]] == [("g1f3", 25), ("g8f6", -25)]
    with pytest.raises(tabiya.InputError, match="starts the program"):
        tabiya.resume("g.tabiya", positions=20)

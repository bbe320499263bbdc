import shutil
from pathlib import Path

import pytest

from tabiya.sessions.store import Session
from tests.experiments.helpers import scripted, write_config


def black(transcript):
    return [line for line in transcript.lines if line.startswith("[Black ")]


@pytest.mark.parametrize("arguments", [("--session", "tiny.tabiya"), ("tiny.tabiya",)])
def test_a_session_alone_plays_on_with_the_games_own_opponent(play, saved, arguments):
    play("h3; g3", "--session", "whole.tabiya")
    play("h3")
    Path("tiny.yaml").unlink()
    assert black(play("g3; :print pgn", *arguments, config=None)) == ['[Black "Tiny"]']
    assert saved() == saved("whole.tabiya")


def test_another_opponent_gets_a_copy_of_the_game(play, saved):
    play("h3")
    [begun] = saved()
    play("g3", "--set", "evaluationOptions.rankValues.rook=0.2")
    assert [len(game.split()) for game in saved()] == [2, 4]
    assert saved()[0] == begun
    assert black(play("f3; :open 1; :print pgn", "--session", "tiny.tabiya", "--set", "name=Other")) == [
        '[Black "Tiny"]'
    ]


def test_a_session_of_an_earlier_release_finds_its_opponent_or_asks_for_it(play):
    play("h3")
    with Session.write("tiny.tabiya", "play") as session:
        session.query("UPDATE records SET json = json_remove(json, '$.opponent') WHERE name LIKE 'play/game/%'")
    shutil.copy("tiny.tabiya", "alone.tabiya")
    assert black(play("g3; :print pgn", "tiny.tabiya", config=None)) == ['[Black "Tiny"]']
    assert "is against Tiny, whose configuration" in play("g3", "alone.tabiya", config=None).err


def test_a_sessions_program_needs_consent(play, saved):
    play("h3", config=write_config("e.yaml", {}, engine=scripted("- a7a6 - b7b6")))
    assert "needs your consent" in play("g3", "e.tabiya", config=None).err
    play("g3", "e.tabiya", "--trust", config=None)
    assert saved("e.tabiya") == ["h2h3 a7a6 g2g3 b7b6"]


def test_the_default_opponent_is_the_strongest_unless_a_game_from_before_is_waiting(play, saved):
    quick = ("--set", "searchOptions.nodes=50")
    play("e4", *quick, config="strong")
    assert black(play("h3; :print pgn", *quick, config=None)) == ['[Black "strong"]']
    assert len(saved("strong.tabiya")[0].split()) == 4
    play(":new", config=None)
    assert black(play("e4; :print pgn", *quick, config=None)) == ['[Black "neural"]']

import os
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tabiya.cli.app import main
from tabiya.sessions.store import Session
from tests.support import TABIYA, run_tabiya

MANUAL = ("--set", "ioOptions.persistence.automatic=false")
FIRST_FORMAT = {
    "game": "chess",
    "fen": None,
    "moves": [["e2e4", None, None, 0, 0, 12.0, "", []], ["e7e5", 3.0, None, 2, 70, 1.0, "", []]],
    "ending": None,
    "humans": [True],
    "names": {"true": "Player", "false": "Tiny"},
    "date": "2026.01.02",
    "origin": "",
    "tags": None,
    "limits": {"searchDepth": None, "nodes": None, "timeControl": {"mode": "allTheMoves", "seconds": 300}},
    "clocksFrom": 0,
    "handicaps": {"false": 60.0},
    "running": 3.0,
}


def write_session(record):
    configured = {"humans": [True], "limits": {"searchDepth": 2, "nodes": None, "timeControl": None}}
    with Session.write("tiny.tabiya", "play") as session:
        session.put("play/game/00000001", record)
        session.put("play/state", {"current": 1, "configured": [configured]})


def test_the_next_start_resumes_the_game_and_the_sides(play, saved):
    play(":swap; Nh6")
    before = saved()
    assert "Resumed game 1 of tiny.tabiya. You play Black." in play("", verbosity="Normal").out
    assert saved() == before and len(before[0].split()) == 3


def test_a_configuration_that_has_changed_wins_over_the_stored_game(play):
    play("e4")
    changed = ("--set", "play.humans=[white, black]", "--set", "searchOptions.nodes=99")
    assert play(":print clocks", *changed).lines[1:] == ["Black: Opponent, 0:00:00 used", "Limits: 99 nodes"]


def test_new_games_keep_the_earlier_ones(play, saved):
    play(":twoPeople; e4; :new; :new; d4")
    play("", "--moves", "c4 c5")
    assert saved() == ["e2e4", "d2d4", "c2c4 c7c5"]
    assert play(":open 1; e5; :games").lines[0].startswith(">  1  ")
    assert play(":print moves").lines == ["1. e4 e5"]
    assert play(":print moves", "--open", "2").lines == ["1. d4"]


def test_without_automatic_saving_only_save_saves(play, saved):
    assert "not saved" in play("e4", *MANUAL, verbosity="Normal").err and not Path("tiny.tabiya").exists()
    play(":twoPeople; e4; :new; d4; :save; d5", *MANUAL)
    assert saved() == ["e2e4", "d2d4"]
    assert play(":print moves", *MANUAL).lines == ["1. d4"]


def test_the_null_device_keeps_nothing(play, folder):
    before = set(folder.iterdir())
    assert "nothing is saved" in play("e4; :save", "--session", os.devnull).err
    assert set(folder.iterdir()) == before


def test_the_first_format_of_a_stored_game_opens(play):
    write_session(FIRST_FORMAT)
    lines = play(":stop; :print moves; :print clocks").lines
    assert lines[0] == "1. e4 e5" and lines[2:] == ["Black: Tiny, 0:03:59 left", "Limits: 300"]


@pytest.mark.parametrize("damage", [{"moves": [["e2e5"]]}, {"moves": 3}, {"fen": "8/8"}, {"limits": {"nodes": -1}}])
def test_a_damaged_game_is_refused_and_left_alone(play, damage):
    write_session(FIRST_FORMAT | damage)
    before = Path("tiny.tabiya").read_bytes()
    transcript = play("e4")
    assert transcript.status == 2 and transcript.err.startswith("error: tiny.tabiya")
    assert Path("tiny.tabiya").read_bytes() == before


def test_another_kind_of_file_is_not_overwritten(play):
    transcript = play("e4", "--session", "book.pgn")
    assert transcript.status == 2 and "not a Tabiya session" in transcript.err
    assert "1. e4 e5" in Path("book.pgn").read_text()


def test_a_batch_is_stepped_through_and_played_on_from_untouched(play, saved, capsys):
    batch = ["--set", "batch={games: 2, openings: {randomPlies: 2}}", "--set", "maximumPlies=6", "--workers", "1"]
    assert main(["run", "tiny.yaml", *batch]) == 0
    capsys.readouterr()
    assert main(["export", "tiny.tabiya"]) == 0
    second_game = capsys.readouterr().out.split("[Event")[2]
    before = Path("tiny.tabiya").read_bytes()

    script = ":print moves; :games tiny.tabiya; :forward 3; :go"
    transcript = play(script, "--session", "tiny.tabiya", "--open", "2")
    assert transcript.err == "" and " ".join(transcript.lines[0].split()[:2]) in second_game
    assert [line.split()[0] for line in transcript.lines[3:5]] == ["1", "2"]
    assert [len(moves.split()) for moves in saved("tiny.play.tabiya")] == [4]
    assert "there is no game 3" in play(":open tiny.tabiya 3").err
    assert Path("tiny.tabiya").read_bytes() == before


def test_the_real_command_reads_a_script_saved_on_windows(folder, saved):
    done = run_tabiya("play", "tiny.yaml", input="\ufeff:twoPeople\r\ne4\r\n\r\ne5")
    assert (done.returncode, done.stderr, saved()) == (0, "", ["e2e4 e7e5"])


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_a_game_on_a_real_terminal_is_killed_and_resumed(folder, saved, tmp_path_factory):
    socket = tmp_path_factory.mktemp("tmux") / "s"

    def tmux(*arguments):
        return subprocess.run(
            ["tmux", "-u", "-f", os.devnull, "-S", socket, *arguments], capture_output=True, text=True
        )

    def wait_for(text, window):
        deadline = time.monotonic() + 300
        while text not in (shown := tmux("capture-pane", "-p", "-t", window).stdout):
            assert time.monotonic() < deadline, shown
            time.sleep(0.1)

    def start(window):
        command = f"exec {shlex.join([*TABIYA, 'play', 'tiny.yaml'])}"
        assert tmux("new-session", "-d", "-s", window, "-x", "80", "-y", "24", "-c", folder, command).returncode == 0

    try:
        tmux("new-session", "-d", "-s", "idle", "sleep 900")
        start("first")
        wait_for("You play White", "first")
        tmux("send-keys", "-t", "first", "e4", "Enter")
        wait_for("Black plays", "first")
        os.kill(int(tmux("display-message", "-p", "-t", "first", "#{pane_pid}").stdout), signal.SIGKILL)
        start("second")
        wait_for("1.  e4", "second")
        tmux("send-keys", "-t", "second", "d4", "Enter")
        wait_for("Black plays", "second")
    finally:
        tmux("kill-server")
    assert saved()[0].split()[::2] == ["e2e4", "d2d4"]

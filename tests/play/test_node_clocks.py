"""A clock that counts nodes manages time as a real one does, and repeats."""

import chess
import pytest

import tabiya
from tabiya.terminal.conditions import time_control_of
from tests.experiments.helpers import inline, small_config, stored_games, use_pool, without_times  # noqa: F401

RATE = 20_000
CLOCK = {"seconds": 1, "increment": 0.01, "nodesPerSecond": RATE}
SEARCH = {"timeControl": CLOCK, "transpositions": {"megabytes": 1}, "quiescence": True, "timeManagement": True}


def nodes_for_first_move(clock, **search):
    config = tabiya.load_config("strong", {"searchOptions": {"timeControl": clock, **search}})
    return tabiya.Engine(config).search(chess.Board()).nodes


def test_a_fixed_time_is_an_exact_count_of_nodes():
    assert nodes_for_first_move({"mode": "fixed", "seconds": 0.5, "moveOverhead": 0, "nodesPerSecond": 5000}) == 2500


def test_real_time_does_not_end_the_search():
    clock = {"mode": "fixed", "seconds": 2**-10, "moveOverhead": 0, "nodesPerSecond": 2**27}
    assert nodes_for_first_move(clock) == 2**17


def test_a_faster_pace_spends_more_of_the_clock():
    clock = CLOCK | {"seconds": 30}
    slow, fast = (nodes_for_first_move(clock, timeManagement={"pace": pace}) for pace in (50, 250))
    assert 2 * slow < fast < 15 * RATE


def test_games_keep_within_the_clock_and_repeat_when_resumed(monkeypatch):
    config = small_config({"games": 2}, searchOptions=SEARCH, maximumPlies=80)
    assert not tabiya.run(config, "whole.tabiya").forfeits
    for game in stored_games("whole.tabiya"):
        own = game.record.moves[::2]
        granted = RATE * (CLOCK["seconds"] + CLOCK["increment"] * (len(own) - 1))
        assert granted / 3 < sum(move.nodes for move in own) <= granted
    verification = tabiya.verify("whole.tabiya")
    assert verification.passed
    assert verification.replayed == 2

    use_pool(monkeypatch, stop_after=50)
    with pytest.raises(KeyboardInterrupt):
        tabiya.run(config, "broken.tabiya")
    use_pool(monkeypatch)
    tabiya.resume("broken.tabiya")
    assert without_times("broken.tabiya") == without_times("whole.tabiya")


def test_a_program_and_a_person_have_real_time():
    with pytest.raises(tabiya.InputError, match="nodesPerSecond is for Tabiya's own search"):
        tabiya.load_config("strong", {"engine": {"command": "stockfish"}, "searchOptions.timeControl": CLOCK})
    control = time_control_of(tabiya.load_config("strong", {"searchOptions.timeControl": CLOCK}))
    assert str(control) == "1+0.01"

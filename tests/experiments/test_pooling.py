import json
import shutil

import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data
from tabiya.experiments import pooling
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session
from tests.experiments.helpers import TWO_PLAYERS, InlinePool, inline, scripted, small, small_config  # noqa: F401
from tests.reports.sessions import add_batch
from tests.support import FIXTURES


def run(path, seed, games=4, players=TWO_PLAYERS, **batch):
    return tabiya.run(small_config({"games": games, "players": players, **batch}, randomSeed=seed), path)


def record(pairing):
    return pairing.wins, pairing.draws, pairing.losses, pairing.pairs


def test_other_seeds_are_joined_whatever_the_players_names_and_order(command):
    judged = {"adjudication": {"resign": {"centipawns": 50, "moves": 1, "twoSided": False}}}
    [mine] = run("a.tabiya", 1, **judged).pairings
    [theirs] = run("b.tabiya", 2, players={"y": {}, "x": TWO_PLAYERS["deep"]}, **judged).pairings
    assert theirs.wins != theirs.losses
    [joint] = json.loads(command("pool", "a.tabiya", "b.tabiya", "--json").out)["pairings"]
    pairs = [a + b for a, b in zip(mine.pairs, reversed(theirs.pairs), strict=True)]
    assert (joint["first"], joint["wins"], joint["pairs"]) == ("deep", mine.wins + theirs.losses, pairs)
    assert joint["elo"] == tabiya.elo(pairs=pairs).elo
    assert [(each["session"], each["seed"], each["wins"]) for each in joint["sessions"]] == [
        ("a.tabiya", 1, mine.wins),
        ("b.tabiya", 2, theirs.losses),
    ]
    assert "  b.tabiya, seed 2" in command("pool", "a.tabiya", "b.tabiya").out


def test_the_same_games_count_once():
    run("short.tabiya", 1, games=3)
    [longer] = run("long.tabiya", 1, games=6).pairings
    for sessions in (["short.tabiya", "long.tabiya"], ["long.tabiya", "short.tabiya", "long.tabiya"]):
        pooled = tabiya.pool(sessions)
        assert [record(each) for each in pooled.pairings] == [record(longer)]
        assert "count once" in pooled.warnings[0]


def test_only_the_same_conditions_are_joined():
    players = {"a": {}, "b": {"searchOptions.quiescence": True}}
    run("a.tabiya", 1, 2, players, conditions={"searchOptions.nodes": [10, 20]})
    run("b.tabiya", 2, 2, players, conditions={"searchOptions.nodes": [20, 30]})
    pairings = tabiya.pool("a.tabiya", "b.tabiya").pairings
    assert [(each.label, each.games) for each in pairings] == [("nodes=10", 2), ("nodes=20", 4), ("nodes=30", 2)]


def test_other_players_of_the_same_names_are_not_joined():
    run("a.tabiya", 1, 2)
    run("b.tabiya", 2, 2, TWO_PLAYERS | {"deep": {"searchOptions": {"searchDepth": 2, "quiescence": True}}})
    pooled = tabiya.pool("a.tabiya", "b.tabiya")
    assert [len(each.sessions) for each in pooled.pairings] == [1, 1]
    assert "are not joined, as they differ in searchOptions.quiescence" in pooled.warnings[0]


def test_programs_are_known_by_what_they_are():
    for path, seed, moves in (("a.tabiya", 1, "e2e4"), ("b.tabiya", 2, "e2e4"), ("c.tabiya", 3, "d2d4")):
        run(path, seed, 1, {"it": scripted(moves), "own": {}})
    assert [len(each.sessions) for each in tabiya.pool("a.tabiya", "b.tabiya", "c.tabiya").pairings] == [2, 1]


@pytest.mark.parametrize(("why_not", "sizes"), [(None, [2]), ("it plays differently", [1, 1])])
def test_another_build_is_joined_only_if_its_games_repeat(monkeypatch, why_not, sizes):
    monkeypatch.setattr(pooling, "open_pool", lambda *_: InlinePool())
    if why_not:
        monkeypatch.setattr(pooling, "why_not_repeated", lambda *_: why_not)
    run("a.tabiya", 1, 2)
    run("b.tabiya", 2, 2)
    with Session.write("b.tabiya", "run") as session:
        StoredBatch(session).put("engineVersion", "older")
    assert [len(each.sessions) for each in tabiya.pool("a.tabiya", "b.tabiya").pairings] == sizes


@pytest.mark.parametrize(("other", "is_warned"), [([0, 1, 0, 0], True), ([1, 2, 2, 1, 2, 2], False)])
def test_sessions_that_disagree_are_warned_of(other, is_warned):
    config = config_from_data(small({"games": 24, "players": TWO_PLAYERS}))
    for path, plies, points in (("a.tabiya", 6, [2, 1, 2, 2]), ("b.tabiya", 7, other)):
        with Session.write(path, "run") as session:
            add_batch(session, "main", config, plies, points=[points])
            StoredBatch(session).put("openings", "")
    assert any("disagree" in each for each in tabiya.pool("a.tabiya", "b.tabiya").warnings) == is_warned


def test_only_batches_are_pooled():
    shutil.copy(FIXTURES / "f3e0054" / "person.tabiya", ".")
    with pytest.raises(tabiya.InputError, match="belongs to `tabiya play`"):
        tabiya.pool("person.tabiya")


def test_elo_of_anyones_counts():
    assert tabiya.elo(wins=30, draws=40, losses=30).elo == 0
    assert tabiya.elo(wins=75, losses=25).elo == pytest.approx(190.85, abs=0.01)
    found = tabiya.elo(pairs=[1, 4, 10, 8, 2])
    assert found.elo_low < found.elo == pytest.approx(41.89, abs=0.01)
    for bad in ({}, {"pairs": [1, 2, 3]}, {"pairs": 5}, {"wins": -1}, {"wins": 1.5}, {"pairs": [1] * 5, "wins": 1}):
        with pytest.raises(tabiya.InputError):
            tabiya.elo(**bad)

import json
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner
from tabiya.play.jobs import Job, Rules, make_player
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Opening
from tabiya.sessions.store import Session
from tabiya.statistics.sequential import SequentialTest
from tests.experiments.helpers import (
    TWO_PLAYERS,
    InlinePool,
    inline,  # noqa: F401
    small_config,
    stored_games,
    use_pool,
    without_times,
    write_config,
)

# Tables and killers carry over between moves, so a game resumed without them would go differently.
WITH_MEMORY = {"nodes": 300, "transpositions": {"megabytes": 1}, "retireKillerMovesAfter": 3, "historyHeuristic": True}
THREE = {"a": {}, "b": {"searchOptions": {"nodes": 100}}, "c": {"searchOptions": {"quiescence": True}}}
SEQUENTIAL = {"games": 400, "players": TWO_PLAYERS, "sprt": {"elo0": 0, "elo1": 150, "alpha": 0.1, "beta": 0.1}}
SEQUENTIAL |= {"adjudication": {"resign": {"centipawns": 300, "moves": 1}}}


def interrupt(monkeypatch, config, path, events, **options):
    use_pool(monkeypatch, stop_after=events, **options)
    with pytest.raises(KeyboardInterrupt):
        tabiya.run(config, path)


def unfinished(path):
    with Session.read(path) as session:
        return StoredBatch(session).unfinished()


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_interruptions_and_the_order_of_games_change_nothing(monkeypatch, caplog, game):
    config = small_config({"games": 4, "players": THREE}, searchOptions=WITH_MEMORY, game=game)
    whole = tabiya.run(config, "whole.tabiya")
    rng = random.Random(1)
    for workers in (2, 1, 3, 2):
        interrupt(monkeypatch, config, "broken.tabiya", rng.randrange(5, 30), workers=workers, rng=rng)
    assert unfinished("broken.tabiya")
    use_pool(monkeypatch)
    resumed = tabiya.resume("broken.tabiya")
    assert without_times("broken.tabiya") == without_times("whole.tabiya")
    assert [pairing.pairs for pairing in resumed.pairings] == [pairing.pairs for pairing in whole.pairings]
    assert not unfinished("broken.tabiya")
    assert "no longer repeats" not in caplog.text


def test_resuming_plays_only_the_missing_games(monkeypatch):
    config = small_config({"games": 4, "players": THREE})
    interrupt(monkeypatch, config, "s.tabiya", 40, workers=2, rng=random.Random(3))
    done = [game.key for game in stored_games("s.tabiya")]
    schedule = [(pairing, number) for number in range(4) for pairing in range(3)]
    assert done != schedule[: len(done)]
    pool = use_pool(monkeypatch)
    assert tabiya.run(config, "s.tabiya").finished
    assert [key for key, _ in pool.played] == [key for key in schedule if key not in done]


def test_stored_moves_that_the_engine_would_not_repeat_are_kept(monkeypatch, caplog):
    interrupt(monkeypatch, small_config({}), "s.tabiya", 1)
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute("UPDATE unfinished SET moves = ?", [json.dumps([["h2h4", 0, None, 1, 21, 0.1, "", []]])])
    use_pool(monkeypatch)
    tabiya.resume("s.tabiya")
    assert stored_games("s.tabiya")[0].record.uci_moves[0] == "h2h4"
    assert "no longer repeats its search at ply 1" in caplog.text


@pytest.mark.parametrize(("automatic", "games_begun"), [(True, 1), (False, 0)])
def test_without_automatic_persistence_only_whole_games_are_saved(monkeypatch, automatic, games_begun):
    config = small_config({"games": 2}, ioOptions={"persistence": {"automatic": automatic}})
    interrupt(monkeypatch, config, "s.tabiya", 15)
    assert (len(stored_games("s.tabiya")), len(unfinished("s.tabiya"))) == (1, games_begun)


def test_an_extended_batch_equals_a_longer_one_and_needs_no_files():
    Path("book.pgn").write_text("".join(f"1. {file}4 *\n\n" for file in "abcdefgh"))
    Path("lines.pgn").write_text("".join(f"1. {file}4 {reply} *\n\n" for file in "abcdefgh" for reply in ("Nf6", "g6")))
    Path("other.yaml").write_text("ioOptions: {pgnOptions: [{databaseFilePath: lines.pgn}]}")
    batch = {"games": 2, "openings": {"file": "book.pgn"}, "players": {"a": {}, "b": {"extends": "other.yaml"}}}
    config = tabiya.load_config(write_config("c.yaml", batch))
    tabiya.run(tabiya.with_overrides(config, {"batch.games": 8}), "long.tabiya")
    tabiya.run(config, "short.tabiya")
    for name in ("book.pgn", "lines.pgn", "other.yaml", "c.yaml"):
        Path(name).unlink()
    assert tabiya.resume("short.tabiya", games=8).games == 8
    assert without_times("short.tabiya") == without_times("long.tabiya")
    assert stored_games("short.tabiya")[6].record.moves[0].book
    assert tabiya.run(config, "short.tabiya").games == 8
    with pytest.raises(tabiya.InputError, match="from the present 8"):
        tabiya.resume("short.tabiya", games=4)


def test_a_drawn_seed_is_stored_and_used_again(monkeypatch):
    config = small_config({"games": 3}, randomSeed=None)
    interrupt(monkeypatch, config, "s.tabiya", 15)
    use_pool(monkeypatch)
    seed = tabiya.run(config, "s.tabiya").seed
    tabiya.run(small_config({"games": 3}, randomSeed=seed), "again.tabiya")
    assert without_times("s.tabiya") == without_times("again.tabiya")


def test_a_changed_configuration_is_refused_by_key_until_fresh():
    tabiya.run(small_config({"games": 2}), "s.tabiya")
    before = Path("s.tabiya").read_bytes()
    changed = small_config({"games": 2}, randomSeed=9, searchOptions={"searchDepth": 2})
    with pytest.raises(tabiya.InputError, match=r"(?s)randomSeed: was 5, is now 9.*searchOptions.searchDepth: was 1"):
        tabiya.run(changed, "s.tabiya")
    with pytest.raises(tabiya.InputError, match=r"batch\.games: was 2, is now 1"):
        tabiya.run(small_config({"games": 1}), "s.tabiya")
    with pytest.raises(tabiya.InputError, match="cannot be read"):
        tabiya.run(small_config({"openings": {"file": "/nowhere.pgn"}}), "s.tabiya", fresh=True)
    assert tabiya.run(small_config({"games": 2}, ioOptions={"uiOptions": {"verbosity": "Silent"}}), "s.tabiya").finished
    assert Path("s.tabiya").read_bytes() == before
    assert tabiya.run(changed, "s.tabiya", fresh=True).seed == 9


def test_swapping_the_players_is_a_change():
    tabiya.run(small_config({"players": TWO_PLAYERS}), "s.tabiya")
    with pytest.raises(tabiya.InputError, match=r"the order of batch\.players"):
        tabiya.run(small_config({"players": dict(reversed(TWO_PLAYERS.items()))}), "s.tabiya")


def test_a_folder_may_move_with_its_session():
    Path("old").mkdir()
    Path("old/book.pgn").write_text("1. e4 *")
    tabiya.run(tabiya.load_config(write_config("old/c.yaml", {"openings": {"file": "book.pgn"}})), "old/s.tabiya")
    shutil.move("old", "new")
    assert tabiya.run(tabiya.load_config("new/c.yaml"), "new/s.tabiya").finished


def test_a_sequential_test_stops_at_the_same_game_however_games_finish(monkeypatch):
    config = small_config(SEQUENTIAL, maximumPlies=60)
    summary = tabiya.run(config, "one.tabiya")
    [pairing] = summary.pairings
    replay = SequentialTest(0, 150, 0.1, 0.1).replay(list(pairing.bins))
    assert (pairing.verdict, replay.verdict, 2 * replay.pairs) == ("H1", "H1", pairing.games)
    assert summary.finished
    assert summary.games == summary.planned_games < 400

    interrupt(monkeypatch, config, "many.tabiya", 100, workers=4, rng=random.Random(1))
    pool = use_pool(monkeypatch, workers=4, rng=random.Random(2))
    tabiya.resume("many.tabiya")
    assert max(key.number for key, _ in pool.played) >= summary.games
    assert without_times("many.tabiya") == without_times("one.tabiya")
    [stored] = tabiya.status("many.tabiya").pairings
    assert (stored.pairs, stored.llr, stored.verdict) == (pairing.pairs, pairing.llr, "H1")
    assert tabiya.resume("many.tabiya", games=800).games == summary.games


def test_a_weaker_first_player_fails_the_test_in_the_logistic_model():
    batch = SEQUENTIAL | {
        "players": dict(reversed(TWO_PLAYERS.items())),
        "sprt": {"elo0": 20, "elo1": 150, "model": "logistic"},
    }
    [pairing] = tabiya.run(small_config(batch, maximumPlies=60), "s.tabiya").pairings
    assert (pairing.first, pairing.verdict, pairing.to_json()["sprt"]["model"]) == ("shallow", "H0", "logistic")
    assert pairing.llr == SequentialTest(20, 150, model="logistic").llr(pairing.pairs)


def test_scores_agree_with_the_games():
    batch = {
        "games": 9,
        "players": THREE,
        "adjudication": {"resign": {"centipawns": 200, "moves": 1, "twoSided": False}},
    }
    summary = tabiya.run(small_config(batch, maximumPlies=40), "s.tabiya")
    assert summary == tabiya.status("s.tabiya")
    for index, pairing in enumerate(summary.pairings):
        games = [game for game in stored_games("s.tabiya") if game.key.pairing == index]
        points = [abs((game.white != pairing.first) - game.record.white_points) for game in games]
        assert (pairing.wins, pairing.draws, pairing.losses) == tuple(map(points.count, (1, 0.5, 0)))
        pairs = [points[number] + points[number + 1] for number in range(0, 8, 2)]
        assert pairing.pairs == tuple(pairs.count(total / 2) for total in range(5))
    assert 50 < summary.pairings[0].second_cost.nodes <= 101
    assert summary.pairings[0].first_cost.depth == 1
    assert {rating.name for rating in summary.ratings} == set(THREE)


def test_a_full_disk_loses_nothing_that_was_stored(monkeypatch):
    config = small_config({"games": 50})
    tabiya.run(config, "whole.tabiya")
    interrupt(monkeypatch, config, "s.tabiya", 30)
    with pytest.raises(tabiya.TabiyaError, match="disk is full"), Session.write("s.tabiya", "run") as session:
        session.query("PRAGMA max_page_count = 1")
        Runner(StoredBatch(session), InlinePool()).play()
    assert len(stored_games("s.tabiya")) >= 2
    use_pool(monkeypatch)
    tabiya.resume("s.tabiya")
    assert without_times("s.tabiya") == without_times("whole.tabiya")


def test_one_session_and_pool_serve_several_batches():
    pool = InlinePool()
    with Session.write("s.tabiya", "tune") as session:
        for name, games in (("one", 1), ("two", 2)):
            batch = Plan.of(small_config({"games": games}), pool).store(session, name)
            assert Runner(batch, pool).play().games == games
        assert Runner(StoredBatch(session, "one"), pool).play().games == 1
    assert len(pool.played) == 3
    assert (tabiya.status("s.tabiya").games, tabiya.status("s.tabiya", "one").games) == (2, 1)


def test_unstored_games_come_back_in_the_order_of_their_jobs():
    config = small_config({})
    player, openings = make_player("p", config), [Opening(None, (f"{file}2{file}4",)) for file in "abcd"]
    jobs = [Job(None, player, player, opening, 0, Rules.of(config)) for opening in openings]
    assert [record.opening for record in InlinePool(rng=random.Random(0)).play(jobs)] == openings


def test_each_player_has_its_own_limits_and_clock(monkeypatch):
    asked, choose = [], tabiya.Engine.choose

    def spy(engine, board, rng, limits):
        asked.append(limits)
        return choose(engine, board, rng, tabiya.Limits(depth=1))

    players = {"timed": {"searchOptions": {"timeControl": "3000"}}, "other": {}}
    monkeypatch.setattr(tabiya.Engine, "choose", spy)
    tabiya.run(small_config({"players": players}, maximumPlies=3), "s.tabiya")
    first, second, third = asked[-3:]
    assert (first.depth, second) == (None, tabiya.Limits(depth=1))
    assert 10 < third.time.target < first.time.target


def test_a_file_names_its_session():
    assert tabiya.run(write_config("mine.yaml", {}, name="other")).name == "other"
    tabiya.run(small_config({}, name="../named"))
    assert sorted(path.name for path in Path().glob("*.tabiya")) == ["mine.tabiya", "named.tabiya"]


def test_a_resumed_game_keeps_its_clocks(monkeypatch):
    interrupt(
        monkeypatch,
        small_config({"adjudication": {"timeMargin": 5}}, searchOptions={"timeControl": "0.1"}),
        "s.tabiya",
        1,
    )
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute("UPDATE unfinished SET moves = ?", [json.dumps([["h2h4", 0, None, 1, 21, 5.1, "", []]])])
    use_pool(monkeypatch)
    tabiya.resume("s.tabiya")
    [game] = stored_games("s.tabiya")
    assert (len(game.record.moves), game.record.outcome.result, game.record.outcome.reason) == (
        2,
        "0-1",
        "time forfeit",
    )


def test_stored_code_runs_only_with_consent_and_needs_no_file(tmp_path):
    mark = tmp_path / "ran"
    Path("mine.py").write_text(f"open({str(mark)!r}, 'w').close()\n\ndef flat(position, side):\n    return 1\n")
    criteria = {"customCriteria": {"flat": {"filePath": "mine.py"}}}
    config = tabiya.load_config(write_config("c.yaml", {}, evaluationOptions=criteria))
    tabiya.run(config, "s.tabiya")
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute("UPDATE batches SET games = 2")
    assert tabiya.run(config, "s.tabiya").games == 2

    mark.unlink()
    Path("mine.py").unlink()
    assert tabiya.status("s.tabiya").finished
    with pytest.raises(tabiya.InputError, match=r"(?s)Python code of its criterion flat.*def flat"):
        tabiya.resume("s.tabiya", games=3)
    assert not mark.exists()
    assert tabiya.resume("s.tabiya", games=3, trust=True).games == 3

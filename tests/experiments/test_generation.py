import json
import random
import signal
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.data.generation import commands, runner
from tabiya.data.generation.runner import GenerationPlan
from tabiya.engine import selfplay
from tabiya.formats.training.games import NO_SCORE
from tabiya.games import get_game
from tabiya.play.generators import kernel as playing
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session
from tests.experiments.helpers import InlinePool, wait_until
from tests.support import TABIYA

QUICK = {"searchOptions.softNodes": 20, "searchOptions.transpositions.megabytes": 1, "randomSeed": 3}


@pytest.fixture(autouse=True)
def inline(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(commands, "open_pool", lambda *_: InlinePool())


def quick(preset="strong", **generation):
    return tabiya.load_config(preset, QUICK | {"generation": {"positions": 600} | generation})


def games_in(path):
    with Session.read(path) as session:
        return [game for games in StoredGeneration(session).scored_games() for game in games]


def plain(path):
    return [(game.fen, game.half_points, list(game.moves), list(game.scores)) for game in games_in(path)]


def generated(config):
    tabiya.generate(config, "g.tabiya", fresh=True)
    return games_in("g.tabiya")


def endings(config):
    tabiya.generate(config, "g.tabiya", fresh=True)
    with Session.read("g.tabiya") as session:
        return [game.record for game in StoredGeneration(session).games()]


@pytest.mark.parametrize("preset", ["strong", "xiangqi"])
def test_the_referee_agrees_with_every_game(preset, monkeypatch):
    monkeypatch.setattr(playing, "CHECKED_SHARE", 1)
    summary = tabiya.generate(quick(preset, positions=4000, randomMoves=0.1), "g.tabiya")
    games = games_in("g.tabiya")
    assert summary.checked_games == summary.games == len(games) > 10
    counts = [int((game.scores != NO_SCORE).sum()) for game in games]
    assert sum(counts) == summary.positions >= 4000 > sum(counts[:-1])
    assert [int((game.scores == NO_SCORE).sum()) for game in games[:4]] == [8, 9, 8, 9]
    assert 0.07 < sum(game.is_random.sum() for game in games) / summary.positions < 0.13
    decisive = [game for game in games if game.half_points != 1]
    assert np.mean([np.sign(game.scores[-2]) == game.half_points - 1 for game in decisive]) > 0.8


def test_the_referee_stops_a_kernel_that_misjudges_an_ending(monkeypatch):
    monkeypatch.setattr(
        selfplay, "_ENDINGS", {code: each._replace(points=0.5) for code, each in selfplay._ENDINGS.items()}
    )
    monkeypatch.setattr(playing, "CHECKED_SHARE", 1)
    with pytest.raises(tabiya.TabiyaError, match=r"the referee disagrees with the kernel about game \d+: it ends"):
        tabiya.generate(quick(), "g.tabiya")


def test_the_scores_are_those_of_the_engines_own_search():
    config = quick(randomPlies=0, randomMoves=0.2, positions=1)
    [game], engine = generated(config), tabiya.Engine(config)
    board = engine.game.board()
    for code, score, is_random in zip(game.moves, game.scores, game.is_random, strict=True):
        result = engine.search(board)
        assert round(result.centipawns if board.turn else -result.centipawns) == score
        assert is_random or engine.game.encode_move(result.move) == code
        board.push(engine.game.decode_move(code))


@pytest.mark.parametrize(
    ("preset", "first_moves"),
    [("strong", "b2b4 g8h6 g1f3 c7c5 c1b2 h6g8 b2e5 g8f6"), ("xiangqi", "h2h3 h7h8 b2e2 b7b5 f0e1 h8f8 i3i4 f8c8")],
)
def test_a_seed_keeps_its_random_plies(preset, first_moves):
    [record] = endings(quick(preset, positions=1, openingLimit=None))
    assert " ".join(record.opening.moves) == first_moves


def test_the_games_do_not_hang_on_workers_interruptions_or_extensions(monkeypatch):
    tabiya.generate(quick(positions=3000), "whole.tabiya")
    monkeypatch.setattr(runner, "_SAVE_SECONDS", 0)
    monkeypatch.setattr(runner, "_NODES_IN_A_JOB", 10_000)
    monkeypatch.setattr(commands, "open_pool", lambda *_: InlinePool(3, random.Random(1), stop_after=9))
    with pytest.raises(KeyboardInterrupt):
        tabiya.generate(quick(positions=2000), "broken.tabiya")
    assert not tabiya.status("broken.tabiya").finished
    monkeypatch.setattr(commands, "open_pool", lambda *_: InlinePool(2, random.Random(2)))
    assert tabiya.resume("broken.tabiya").finished
    tabiya.resume("broken.tabiya", positions=2500)
    assert tabiya.generate(quick(positions=2000), "broken.tabiya").planned_positions == 2500
    tabiya.generate(quick(), "broken.tabiya", positions=3000)
    assert plain("broken.tabiya") == plain("whole.tabiya")


def test_a_killed_command_goes_on_to_the_same_games(capsys):
    flags = [f"--set={key}={value}" for key, value in QUICK.items()]
    with subprocess.Popen([*TABIYA, "generate", "strong", *flags, "--workers=2"]) as process:
        wait_until(lambda: positions_so_far("strong.tabiya"))
        process.send_signal(signal.SIGKILL)
    wanted = positions_so_far("strong.tabiya") + 500
    assert main(["resume", "strong.tabiya", "--positions", str(wanted), "--json"]) == 0
    assert {"games", "positions", "nodes", "seconds"} <= json.loads(capsys.readouterr().out).keys()
    tabiya.generate(quick(positions=wanted), "whole.tabiya")
    assert plain("strong.tabiya") == plain("whole.tabiya")
    with closing(sqlite3.connect("whole.tabiya")) as database:
        [(size,)] = database.execute("SELECT sum(length(data)) FROM generated")
    assert size < 4.2 * sum(len(game.moves) for game in games_in("whole.tabiya"))


def positions_so_far(path):
    try:
        return tabiya.status(path).positions
    except tabiya.InputError:
        return 0


def test_games_start_from_a_file_or_a_position(tmp_path):
    (tmp_path / "lines.pgn").write_text("1. e4 e5 2. Nf3 *\n\n1. d4 d5 2. c4 *\n")
    openings = {"file": "lines.pgn", "plies": 2, "order": "sequential"}
    records = endings(quick(openings=openings, randomPlies=1))
    assert [(each.opening.moves[:2], len(each.opening.moves)) for each in records[:2]] == [
        (("e2e4", "e7e5"), 3),
        (("d2d4", "d7d5"), 4),
    ]
    fen = "4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 b - - 0 1"
    assert {each.opening.fen for each in endings(quick(openings={"fen": fen}))} == {fen}


def test_a_file_alone_is_said_to_repeat(tmp_path, caplog):
    (tmp_path / "lines.pgn").write_text("1. e4 e5 *\n")
    generated(quick(openings={"file": "lines.pgn"}, randomPlies=0))
    assert caplog.text.count("games now repeat") == 1


def test_lopsided_openings_are_drawn_again():
    def leads(limit):
        config = tabiya.with_overrides(quick(openingLimit=limit, positions=60), {"maximumPlies": 11})
        return [abs(game.scores[game.scores != NO_SCORE][0]) for game in generated(config)]

    assert np.median(leads(30)) < 40 < np.median(leads(None))


def test_scores_and_length_end_games():
    options = {"resign": {"centipawns": 300, "moves": 2}, "draw": {"centipawns": 60, "moves": 3, "fromMove": 20}}
    records = endings(tabiya.with_overrides(quick(adjudication=options, positions=2000), {"maximumPlies": 60}))
    assert {"lost on scores", "level scores", "maximum plies"} <= {each.outcome.reason for each in records}
    for record in records:
        last, board = [move.centipawns for move in record.moves[-6:]], get_game("chess").board()
        for move in record.uci_moves:
            board.push_uci(move)
        if record.outcome.reason == "lost on scores":
            assert max(last[-1], last[-3], -last[-2], -last[-4]) <= -300
            assert record.outcome.winner == board.turn
        elif record.outcome.reason == "level scores":
            assert max(map(abs, last)) <= 60
            assert board.fullmove_number >= 20
        assert board.ply() <= 60


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"searchOptions.timeControl": "10+1"}, "timeControl: generated games must repeat"),
        ({"searchOptions.threads": 2}, "threads: generated games must repeat"),
        ({"generation.randomPlies": 0}, "every game would be the same"),
        ({"generation.openings.fen": "8/8 w"}, "generation.openings.fen: "),
    ],
)
def test_a_mistake_leaves_no_session(keys, message, tmp_path):
    with pytest.raises(tabiya.InputError, match=message):
        tabiya.generate(tabiya.with_overrides(quick(), keys), "g.tabiya")
    assert not (tmp_path / "g.tabiya").exists()


def test_games_that_are_all_over_at_once_are_refused(monkeypatch):
    monkeypatch.setattr(runner, "_MOST_EMPTY_GAMES", 10)
    with pytest.raises(tabiya.InputError, match="over before any search; look at maximumPlies"):
        tabiya.generate(tabiya.with_overrides(quick(), {"maximumPlies": 4}), "g.tabiya")


def test_a_session_refuses_what_would_change_its_games(capsys):
    tabiya.generate(quick(), "g.tabiya")
    with pytest.raises(tabiya.InputError, match=r"generation\.randomPlies: was 8, is now 6"):
        tabiya.generate(quick(randomPlies=6), "g.tabiya")
    with pytest.raises(tabiya.InputError, match="positions is the new total"):
        tabiya.resume("g.tabiya", positions=5)
    assert main(["resume", "g.tabiya", "--games", "4"]) == main(["report", "g.tabiya", "--output", "r.html"]) == 2
    assert "--positions extends them" in capsys.readouterr().err
    with closing(sqlite3.connect("g.tabiya")) as database, database:
        database.execute("DELETE FROM generated WHERE first = 0")
    with pytest.raises(tabiya.InputError, match=r"damaged.*game 1 is missing"):
        games_in("g.tabiya")


@pytest.mark.parametrize(
    ("limit", "megabytes"), [({"softNodes": 100}, 1), ({"nodes": 5000}, 6), ({"nodes": 10**6}, 16)]
)
def test_the_table_that_is_cleared_for_each_game_is_no_larger_than_a_game_needs(limit, megabytes):
    plan = GenerationPlan.of(tabiya.load_config("strong", {"randomSeed": 1, "searchOptions": limit}))
    assert json.loads(plan.player.settings)["searchOptions"]["transpositions"]["megabytes"] == megabytes

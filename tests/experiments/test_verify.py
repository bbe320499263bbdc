import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.data.generation.rescoring import rescore
from tabiya.play.jobs import NO_FILES
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session
from tests.experiments.helpers import (  # noqa: F401
    TWO_PLAYERS,
    InlinePool,
    inline,
    scripted,
    small_config,
    stored_games,
)
from tests.support import FIXTURES, ROOT

PATH = "s.tabiya"
CLOCK = {"searchOptions": {"searchDepth": 1, "timeControl": "100+1"}}


def played(batch=None, **keys):
    tabiya.run(small_config({"games": 4, "players": TWO_PLAYERS, **(batch or {})}, **keys), PATH)


def sql(statement, *values):
    with closing(sqlite3.connect(PATH)) as database, database:
        return database.execute(statement, values).fetchall()


def alter_move(number, index, field, value):
    [(game, data)] = sql("SELECT game, moves FROM results JOIN games USING (game) WHERE number = ?", number - 1)
    moves = json.loads(zlib.decompress(data))
    moves[index][field] = value
    sql("UPDATE games SET moves = ? WHERE game = ?", zlib.compress(json.dumps(moves).encode()), game)


def mend_checksums():
    for game in stored_games(PATH):
        sql("UPDATE results SET digest = ? WHERE number = ?", game.record.digest(), game.key.number)


def found(**options):
    return [(each.game, each.ply, each.what) for each in tabiya.verify(PATH, **options).differences]


@pytest.mark.parametrize(
    ("name", "games"), [("chess-batch", 4), ("book-batch", 2), ("xiangqi-batch", 2), ("texel", 14), ("spsa", 2)]
)
def test_the_first_releases_sessions_repeat_and_are_left_alone(name, games, capsys):
    original = FIXTURES / "f3e0054" / f"{name}.tabiya"
    assert main(["verify", shutil.copy(original, PATH), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["checked"], result["identical"], result["differences"]) == (games, games, [])
    assert Path(PATH).read_bytes() == original.read_bytes()


def test_another_legal_move_is_found_though_its_checksum_fits(capsys):
    played()
    game = list(tabiya.read_games(PATH))[2]
    true = game.moves[-1].move
    other = next(move for move in game.board(19).legal_moves if move != true)
    alter_move(3, -1, 0, other.uci())
    mend_checksums()
    assert main(["verify", PATH]) == 1
    text = capsys.readouterr().out
    assert f"main, game 3, ply 20, move: the session has {other}; expected {true}" in text
    assert "Played again: 4, of which 3 came out identical" in text


@pytest.mark.parametrize("keys", [{}, CLOCK], ids=["repeatable", "on a clock"])
def test_an_altered_result_move_or_opening_is_found(keys):
    played(**keys)
    result = tabiya.verify(PATH)
    assert (result.passed, result.checked, result.identical) == (True, 4, 0 if keys else 4)
    assert ("plays on a clock" in result.describe()) == ("only for legal moves" in result.describe()) == bool(keys)
    sql("UPDATE results SET halfPoints = (halfPoints + 1) % 3 WHERE number = 1")
    alter_move(1, 2, 0, "a1h7")
    sql("UPDATE openings SET moves = 'e2e4 e7e5' WHERE opening = 1")
    mend_checksums()
    assert found() == [(1, 11, "move"), (2, None, "result"), (3, None, "opening"), (4, None, "opening")]


def test_altered_scores_totals_and_missing_moves_are_found():
    played()
    alter_move(1, 0, 1, 12345)
    sql("UPDATE results SET blackNodes = 1 WHERE number = 1")
    sql("DELETE FROM games WHERE game = (SELECT game FROM results WHERE number = 3)")
    assert found() == [(1, 9, "search"), (2, None, "totals"), (None, None, "statistics")]


def test_a_sample_follows_its_seed_and_takes_in_games_that_are_plainly_wrong():
    played()
    for number in range(1, 5):
        alter_move(number, 0, 1, 12345)
    samples = [found(games=2, seed=seed) for seed in (0, 0, 1)]
    assert samples[0] == samples[1] != samples[2] and len(samples[0]) == len(samples[2]) == 2
    sql("UPDATE results SET halfPoints = (halfPoints + 1) % 3")
    assert [what for *_, what in found(games=1)] == ["result"] * 4


def test_a_tests_verdict_must_follow_from_its_games():
    played({"sprt": True})
    assert found() == []
    sql("UPDATE pairings SET verdict = 'H1'")
    [difference] = tabiya.verify(PATH).differences
    assert (difference.stored, difference.expected) == (
        "H1 after 4 games of deep against shallow",
        "none after 4 games",
    )


def test_an_outside_programs_forfeit_is_checked_without_starting_it(tmp_path):
    log = tmp_path / "log"
    played({"games": 2, "players": {"other": scripted("a1a1", log=log), "own": {}}})
    log.unlink()
    result = tabiya.verify(PATH)
    assert (result.passed, result.checked, result.replayed, log.exists()) == (True, 2, 0, False)
    sql("UPDATE results SET halfPoints = 2 - halfPoints WHERE number = 0")
    mend_checksums()
    assert found() == [(1, None, "result")]


def test_code_in_a_session_needs_consent():
    activity = {"filePath": str(ROOT / "config" / "examples" / "criteria.py"), "middleGame": 4, "endGame": 4}
    played({"games": 2}, evaluationOptions={"customCriteria": {"activity": activity}})
    with pytest.raises(tabiya.InputError, match=r"(?s)needs your consent.*def activity"):
        tabiya.verify(PATH)
    shown = []
    assert tabiya.verify(PATH, trust=lambda lines: not shown.append(lines)).identical == 2
    assert len(shown) == 1


@pytest.mark.parametrize("game", ["chess", "xiangqi"])
def test_generated_games_repeat_and_an_altered_one_is_found(game):
    config = small_config({}, game=game, generation={"positions": 30, "randomMoves": 0.2})
    games = tabiya.generate(config, PATH).games
    assert tabiya.verify(PATH).identical == games > 1
    [(data,)] = sql("SELECT data FROM generated WHERE first = 0")
    text, _, body = zlib.decompress(data).partition(b"\n")
    header = json.loads(text)
    header[0][2] = 2 if header[0][2] == 1 else 1
    sql("UPDATE generated SET data = ? WHERE first = 0", zlib.compress(json.dumps(header).encode() + b"\n" + body))
    assert found()[:2] == [(1, None, "result"), (None, None, "statistics")]


def test_games_that_were_only_scored_again_are_not_played_again():
    config = small_config({}, generation={"positions": 30})
    games = tabiya.generate(config, PATH).games
    with Session.write(PATH, "generate") as session:
        rescore(session, "new", config, NO_FILES, StoredGeneration(session).scored_games(), InlinePool(), print)
    result = tabiya.verify(PATH)
    assert (result.passed, result.checked, result.identical) == (True, 2 * games, games)
    assert tabiya.verify(PATH, batch="new").notes == (
        "Games cannot repeat where new holds older games with new scores.",
    )

import os
import shutil

import pytest

import tabiya
from tests.experiments.helpers import inline, scripted, small_config, stored_games, write_config  # noqa: F401
from tests.support import public_data

GAME = ["e2e4", "e7e5", "g1f3", "b8c6", "f1b5", "a7a6", "b5a4", "g8f6", "d2d3", "d7d6"]
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"


def ending(moves, adjudication=None, fen=None, **keys):
    batch = {"players": {"engine": scripted(moves)}, "adjudication": adjudication or {}, "openings": {"fen": fen}}
    tabiya.run(small_config(batch, **{"maximumPlies": 10, **keys}), "s.tabiya")
    record = stored_games("s.tabiya")[0].record
    return len(record.moves), record.outcome.result, record.outcome.reason, record.termination


def scored(*scores):
    return " ".join(f"{move}:{scores[ply % len(scores)]}" for ply, move in enumerate(GAME))


@pytest.mark.parametrize(
    ("scores", "adjudication", "expected"),
    [
        ((600, -600), {"resign": True}, (6, "1-0", "lost on scores")),
        ((599, -600), {"resign": True}, (10, "1/2-1/2", "maximum plies")),
        ((0, -600), {"resign": {"twoSided": False}}, (6, "1-0", "lost on scores")),
        ((-300, 300), {"resign": {"centipawns": 300, "moves": 2}}, (5, "0-1", "lost on scores")),
        ((0, -600, 0, 0), {"resign": {"twoSided": False, "moves": 2}}, (10, "1/2-1/2", "maximum plies")),
        (("#5", "#-5"), {"resign": {"moves": 1}}, (2, "1-0", "lost on scores")),
        ((10, -10), {"draw": {"moves": 2, "fromMove": 1}}, (4, "1/2-1/2", "level scores")),
        ((10, -10), {"draw": {"moves": 2, "fromMove": 5}}, (8, "1/2-1/2", "level scores")),
        ((10, -10), {"draw": {"moves": 2, "fromMove": 1, "centipawns": 9}}, (10, "1/2-1/2", "maximum plies")),
    ],
)
def test_by_scores_and_length(scores, adjudication, expected):
    assert ending(scored(*scores), adjudication) == (*expected, "adjudication")


def test_the_batch_sets_the_draw_rules():
    assert ending(SHUFFLE, drawRules={"repetitions": 2}) == (4, "1/2-1/2", "repetition", "normal")


@pytest.mark.parametrize(("move", "expected"), [("a1a8", ("1-0", "checkmate")), ("a1a2", ("1/2-1/2", "50-move rule"))])
def test_mate_comes_before_the_move_count_and_the_length(move, expected):
    assert ending(move, fen="6k1/8/6K1/8/8/8/8/R7 w - - 99 80", maximumPlies=1) == (1, *expected, "normal")


@pytest.mark.parametrize(
    ("game", "message"), [("chess", "holds no Syzygy tables"), ("xiangqi", "no Syzygy tables for")]
)
def test_tables_that_are_not_there_are_refused(tmp_path, game, message):
    with pytest.raises(tabiya.InputError, match=message):
        tabiya.run(small_config({"adjudication": {"syzygy": str(tmp_path)}}, game=game), "s.tabiya")


@pytest.mark.parametrize(("men", "reason"), [(None, "Syzygy tables"), (2, "maximum plies")])
def test_several_folders_of_tables_may_be_written_as_one_text(tmp_path, men, reason):
    for folder, table in (("tb1", "KQvK.rtbw"), ("tb2", "KRvK.rtbw")):
        (tmp_path / folder).mkdir()
        shutil.copy(public_data(f"syzygy/{table}"), folder)
    adjudication = {"syzygy": f"tb1{os.pathsep}tb2", "syzygyMen": men}
    batch = {"adjudication": adjudication, "openings": {"fen": "4k3/8/8/8/8/8/8/R3K3 w - -"}}
    for _ in range(2):
        assert tabiya.run(write_config("t.yaml", batch, maximumPlies=1)).endings == {reason: 1}

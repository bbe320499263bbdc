"""Levels and Syzygy tables in batches and generations."""

import shutil
import struct
from pathlib import Path

import chess
import chess.syzygy
import pytest

import tabiya
from tabiya.exports.training import export_training_data
from tabiya.games import get_game
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session
from tests.experiments.helpers import inline, small_config, stored_games, without_times  # noqa: F401
from tests.support import public_data, syzygy_folders

ROOK_ALONE = {"openings": {"fen": "8/8/8/8/8/2k5/8/K6R w - - 0 1"}}


def test_a_higher_level_beats_a_lower_and_the_games_repeat():
    players = {f"level {level}": {"searchOptions": {"level": level}} for level in (9, 1)}
    keys = {"randomSeed": 1, "searchOptions.nodes": 10_000, "batch": {"games": 4, "players": players}}
    config = tabiya.load_config("strong", keys)
    assert tabiya.run(config, "a.tabiya").pairings[0].wins == 4
    tabiya.run(tabiya.with_overrides(config, {"batch.games": 2}), "b.tabiya")
    tabiya.resume("b.tabiya", games=4)
    assert without_times("a.tabiya") == without_times("b.tabiya")


def test_a_batch_plays_by_its_tables_and_needs_them_to_go_on():
    shutil.copytree(public_data("syzygy"), "tables")
    search = {"searchDepth": 1, "syzygy": {"folders": ["tables"]}}
    config = small_config(ROOK_ALONE, searchOptions=search, maximumPlies=40)
    tabiya.run(config, "s.tabiya")
    assert stored_games("s.tabiya")[0].record.outcome.reason == "checkmate"
    Path("tables").rename("moved")
    with pytest.raises(tabiya.TabiyaError, match="tables is not a folder on this machine"):
        tabiya.resume("s.tabiya", games=2)
    with pytest.raises(tabiya.InputError, match="tables is not a folder"):
        tabiya.run(config, "other.tabiya")
    assert not Path("other.tabiya").exists()


def test_a_generated_game_ends_with_the_tables_result():
    generation = {"positions": 150, "openings": {"fen": "3r3k/7p/8/8/8/5K2/6P1/3R4 w - - 0 1"}, "randomPlies": 2}
    generation |= {"openingLimit": None, "adjudication": {"resign": None, "draw": None}}
    search = {"softNodes": 200, "syzygy": {"folders": syzygy_folders()}}
    tabiya.generate(
        tabiya.load_config("strong", {"randomSeed": 1, "searchOptions": search, "generation": generation}), "g"
    )
    with Session.read("g") as session:
        games = [game for games in StoredGeneration(session).scored_games() for game in games]
    results = set()
    with chess.syzygy.Tablebase() as tables:
        for folder in syzygy_folders():
            tables.add_directory(folder)
        for game in games:
            board = chess.Board(game.fen)
            for code in game.moves:
                board.push(get_game("chess").decode_move(code))
            if len(board.piece_map()) <= 4 and not board.is_game_over():
                assert board.halfmove_clock == 0
                assert game.half_points == 1 + tables.probe_wdl(board) // (2 if board.turn else -2)
                results.add(game.half_points)
    assert len(results) > 1


def test_the_tables_wins_are_exported_above_bullets_filter():
    search = {"searchDepth": 1, "syzygy": {"folders": syzygy_folders()}}
    tabiya.run(small_config(ROOK_ALONE, searchOptions=search, maximumPlies=6), "s.tabiya")
    with Session.read("s.tabiya") as session:
        data = b"".join(export_training_data(StoredBatch(session), "viriformat"))
    assert [score for _, score in struct.iter_unpack("<Hh", data[32 : 32 + 4 * 6])] == [31500] * 6


@pytest.mark.parametrize(("limit", "result"), [(50, "1-0"), (3, "1/2-1/2")])
def test_a_win_is_adjudicated_only_if_the_draw_rule_leaves_time_for_it(limit, result):
    batch = {"openings": {"fen": "8/8/8/3k4/8/8/8/KBN5 w - - 0 1"}, "adjudication": {"syzygy": syzygy_folders()}}
    config = small_config(batch, drawRules={"reversibleMoves": limit}, maximumPlies=20)
    tabiya.run(config, "s.tabiya")
    assert stored_games("s.tabiya")[0].record.outcome.result == result


def test_generation_refuses_a_level():
    with pytest.raises(tabiya.InputError, match=r"searchOptions\.level: .* need full strength"):
        tabiya.generate(tabiya.load_config("strong", {"searchOptions.level": 5}), "g.tabiya")

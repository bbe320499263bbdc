"""Syzygy tables at the root and inside the search."""

import logging
import shutil
from itertools import islice

import chess
import pytest

from tabiya import Engine, InputError, Limits, load_config
from tabiya.engine.limits import TimeBudget
from tabiya.engine.results import RULED_WIN_CENTIPAWNS as WIN
from tests.engine.invented_tables import write_undecodable_table
from tests.engine.syzygy_support import positions, reference_tables
from tests.support import public_data, syzygy_folders

FEW_NODES = Limits(nodes=200)
NO_TIME = Limits(time=TimeBudget(1e-6, 1e-6))
QUEEN_AGAINST_ROOK = "8/8/8/3k4/3r4/8/8/KQ6 w - - 0 1"
WINNING_EXCHANGE = "3r3k/8/8/8/8/5K2/6P1/3R4 w - - 0 1"
ROOK_ENDING = "8/8/4k3/r7/4PK2/8/8/1R6 w - - 0 1"


def make_engine(preset="strong", folders=None, overrides=None, **options):
    syzygy = {"folders": folders or syzygy_folders(), **options}
    return Engine(load_config(preset, {"searchOptions.syzygy": syzygy, **(overrides or {})}))


@pytest.fixture(scope="module")
def engine():
    return make_engine()


@pytest.fixture(scope="module")
def tables():
    with reference_tables() as opened:
        yield opened


def after(board, move):
    board = board.copy()
    board.push(move)
    return board


def play_out(engine, tables, board, limits=FEW_NODES):
    def resistance(move):
        distance = tables.probe_dtz(after(board, move))
        return distance <= 0, not board.is_zeroing(move), distance

    engine.new_game()
    while not engine.game.outcome(board, engine.config.draw_rules):
        board.push(engine.search(board, limits).move if board.turn else max(board.legal_moves, key=resistance))
    return board.is_checkmate() and board.turn == chess.BLACK


@pytest.mark.parametrize("men", ["KBNk", "KQkr", "KPk"])
def test_a_won_ending_is_won_against_perfect_defence_with_no_move_to_spare(men, engine, tables):
    board = next(each for each in positions(men, 1) if tables.probe_dtz(each) > (2 if "P" in men else 20))
    board.halfmove_clock = 99 - tables.probe_dtz(board)
    assert play_out(engine, tables, board)


def test_a_won_ending_is_won_with_no_time_at_all(engine, tables):
    board = next(each for each in positions("KQkr", 5) if tables.probe_dtz(each) > 40)
    board.halfmove_clock = 99 - tables.probe_dtz(board)
    assert play_out(engine, tables, board, NO_TIME)


def zeroes_within(board, tables, plies):
    """Whether White wins with a capture, pawn move or mate in so many plies, found without the tables' distances."""
    if board.is_checkmate() or plies == 0:
        return board.is_checkmate() and board.turn == chess.BLACK
    outcomes = (
        tables.probe_wdl(child) == (2 if child.turn else -2)
        and (board.is_zeroing(move) or zeroes_within(child, tables, plies - 1))
        for move, child in ((move, after(board, move)) for move in board.legal_moves)
    )
    return any(outcomes) if board.turn else all(outcomes)


@pytest.mark.parametrize("men", ["3K2k1/8/8/3p4/7Q/8/8/8", "8/8/8/1k3p2/8/Q7/8/7K", "8/8/8/8/2R3p1/5k2/8/1K6"])
def test_at_the_fifty_move_limit_each_move_is_scored_by_its_unrounded_distance(men, engine, tables):
    board = chess.Board(f"{men} w - - 97 90")
    lines = engine.search(board, Limits(depth=1, multipv=99)).lines
    winning = {
        move
        for move in board.legal_moves
        if tables.probe_wdl(child := after(board, move)) == -2
        and (board.is_zeroing(move) or zeroes_within(child, tables, 2))
    }
    assert {line.pv[0] for line in lines if line.centipawns >= WIN} == winning
    engine.new_game()
    result = engine.search(board, NO_TIME)
    assert result.move in winning if winning else result.centipawns == 0


@pytest.mark.parametrize("men", ["KBNk", "KQkr", "KRkn", "KRkp", "KRNk"])
def test_a_win_is_claimed_up_to_the_last_count_at_which_it_can_be_won(men, engine, tables):
    board = next(each for each in positions(men, 4) if tables.probe_dtz(each) > 8)
    board.halfmove_clock = 101 - tables.probe_dtz(board)
    while engine.search(board, FEW_NODES).centipawns == 0:
        drawn = board.copy()
        while not (outcome := engine.game.outcome(drawn, engine.config.draw_rules)):
            drawn.push(engine.search(drawn, FEW_NODES).move)
        assert outcome.winner is None
        board.halfmove_clock -= 1
    assert board.halfmove_clock + tables.probe_dtz(board) in (99, 100)
    assert play_out(engine, tables, board)


def test_a_capture_one_ply_too_late_is_a_draw_for_both_sides(engine):
    board = chess.Board("3b4/8/8/3k4/8/1R3K2/8/8 w - - 97 90")
    assert engine.search(board, FEW_NODES).centipawns == WIN
    board.halfmove_clock = 98
    assert engine.search(board, FEW_NODES).centipawns == 0
    board.push_san("Rd3+")
    assert engine.search(board, FEW_NODES).centipawns == 0


def test_the_same_search_without_tables_does_not_mate_with_bishop_and_knight(tables):
    board = next(each for each in positions("KBNk", 1) if tables.probe_dtz(each) > 30)
    board.halfmove_clock = 99 - tables.probe_dtz(board)
    assert not play_out(Engine(load_config("strong")), tables, board)


@pytest.mark.parametrize("men", ["KPkp", "KRkp", "KNkq", "KPk"])
def test_the_move_keeps_the_result_and_the_score_tells_it(men, engine, tables):
    for board in islice(positions(men, 2), 8):
        result, wdl = engine.search(board, FEW_NODES), tables.probe_wdl(board)
        assert -tables.probe_wdl(after(board, result.move)) == wdl
        assert max(-WIN, min(result.centipawns, WIN)) == wdl // 2 * WIN
        assert result.tablebase_hits >= board.legal_moves.count()


def test_a_win_that_comes_too_late_is_scored_as_a_draw(engine):
    board = chess.Board(QUEEN_AGAINST_ROOK)
    assert engine.search(board, FEW_NODES).centipawns == WIN
    board.halfmove_clock = 90
    assert engine.search(board, FEW_NODES).centipawns == 0


def test_it_does_not_repeat_away_a_win(engine):
    board = chess.Board(QUEEN_AGAINST_ROOK)
    best = engine.search(board, FEW_NODES).move
    reply = next(move for move in after(board, best).legal_moves if move.from_square == chess.D5)
    for move in [best, reply, *(chess.Move(each.to_square, each.from_square) for each in (best, reply))] * 2:
        board.push(move)
    result = engine.search(board, FEW_NODES)
    assert result.move != best
    assert result.centipawns == WIN


def test_it_promotes_to_a_queen_and_prefers_a_short_mate_to_a_pawn_move(engine):
    assert engine.search(chess.Board("8/4P3/8/8/2k5/8/8/K7 w - - 0 1"), Limits(depth=6)).move.uci() == "e7e8q"
    assert engine.search(chess.Board("7k/8/5K2/8/8/8/P7/1R6 w - - 0 1"), Limits(depth=6)).mate == 2


def test_several_lines_and_chosen_moves_are_ranked_by_the_tables(engine):
    board = chess.Board(QUEEN_AGAINST_ROOK)
    scores = [line.centipawns for line in engine.search(board, Limits(depth=2, multipv=99)).lines]
    assert len(scores) == board.legal_moves.count()
    assert scores == sorted(scores, reverse=True)
    assert (scores[0], scores[-1] <= -WIN) == (WIN, True)
    blunder = chess.Move.from_uci("b1b4")
    assert engine.search(board, Limits(depth=2, root_moves=(blunder,))).centipawns == -WIN


@pytest.mark.parametrize(("preset", "threads"), [("strong", 1), ("strong", 2), ("classic", 1)])
def test_the_search_sees_a_win_beyond_a_capture(preset, threads):
    engine = make_engine(preset, overrides={"searchOptions.threads": threads})
    result = engine.search(chess.Board(WINNING_EXCHANGE), Limits(depth=4))
    assert (result.move.uci(), result.centipawns, result.mate) == ("d1d8", WIN, None)
    assert result.tablebase_hits > 0


def test_a_mate_beyond_a_capture_is_still_found(engine):
    assert engine.search(chess.Board("3r3k/8/6K1/8/8/8/6P1/3R4 w - - 0 1"), Limits(depth=8)).mate == 1


def test_depth_and_men_limit_the_probes():
    def hits(**options):
        return make_engine(**options).search(chess.Board(ROOK_ENDING), Limits(depth=10)).tablebase_hits

    assert hits(minimumDepth=1) > hits(minimumDepth=5) > 0
    assert hits(minimumDepth=1) > hits(minimumDepth=1, maximumMen=3) > 0


def test_a_shorter_draw_rule_voids_the_tables_wins():
    engine = make_engine(overrides={"drawRules.reversibleMoves": 10})
    assert 0 < engine.search(chess.Board(WINNING_EXCHANGE), Limits(depth=4)).centipawns < WIN


def test_en_passant_is_played_where_it_is_best(engine):
    result = engine.search(chess.Board("8/8/8/2k5/6pP/3K4/8/8 b - h3 0 1"), FEW_NODES)
    assert (result.move.uci(), result.centipawns) == ("g4h3", WIN)


def test_castling_rights_and_levels_leave_the_tables_out(engine):
    assert engine.search(chess.Board("4k3/8/8/8/8/8/8/R3K3 w Q - 0 1"), Limits(depth=2)).tablebase_hits == 0
    assert engine.search(chess.Board(QUEEN_AGAINST_ROOK), Limits(level=9)).tablebase_hits == 0


def test_missing_tables_are_named_and_play_goes_on(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tabiya"), "propagate", True)
    for name in ("syzygy-4/KQvKR.rtbw", "syzygy/KQvK.rtbw"):
        shutil.copy(public_data(name), tmp_path)
    engine = make_engine(folders=str(tmp_path))
    assert "lack KRvK.rtbw," in caplog.text
    assert "lack KQvK.rtbz, KQvKR.rtbz," in caplog.text
    assert 0 < engine.search(chess.Board(QUEEN_AGAINST_ROOK), FEW_NODES).centipawns < WIN
    assert engine.search(chess.Board("8/8/8/3k4/8/8/8/KQ6 w - - 0 1"), FEW_NODES).centipawns == WIN


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (None, "tables is not a folder"),
        ({"notes.txt": 0}, "tables holds no Syzygy tables"),
        ({"KQvK.rtbz": None}, "need the .rtbw too"),
        ({"KQvK.rtbw": None, "KQvK.rtbz": 1000}, "KQvK.rtbz is damaged or incomplete"),
    ],
)
def test_a_bad_folder_is_refused(tmp_path, files, message):
    folder = tmp_path / "tables"
    for name, size in (files or {}).items():
        folder.mkdir(exist_ok=True)
        (folder / name).write_bytes(b"" if size == 0 else public_data(f"syzygy/{name}").read_bytes()[:size])
    with pytest.raises(InputError, match=f"searchOptions.syzygy: .*{message}"):
        make_engine(folders=str(folder))


def test_an_empty_or_absent_folder_among_good_ones_is_passed_over(tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("tabiya"), "propagate", True)
    engine = make_engine(folders=[str(tmp_path), *syzygy_folders(), str(tmp_path / "gone")])
    assert engine.search(chess.Board(QUEEN_AGAINST_ROOK), FEW_NODES).centipawns == WIN
    assert f"{tmp_path} holds no Syzygy tables" in caplog.text
    assert "gone is not a folder" in caplog.text


def test_xiangqi_has_no_tables():
    with pytest.raises(InputError, match="no Syzygy tables for xiangqi"):
        make_engine("xiangqi")


@pytest.mark.parametrize("fen", [WINNING_EXCHANGE, "7k/8/8/8/8/5K2/6P1/3R4 w - - 0 1"])
def test_damage_that_shows_only_in_a_probe_stops_the_search(tmp_path, fen):
    write_undecodable_table(tmp_path / "KRPvK.rtbw")
    with pytest.raises(InputError, match=r"KRPvK\.rtbw is damaged: it does not decode"):
        make_engine(folders=str(tmp_path)).search(chess.Board(fen), Limits(depth=30))

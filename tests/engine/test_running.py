"""Searches that are stopped, timed, pondered or shared among threads."""

import _thread
import math
import threading
from dataclasses import replace

import chess
import pytest

from tabiya.config.models.techniques import TimeManagement
from tabiya.engine.clocks import game_budget
from tabiya.engine.limits import Limits, TimeBudget
from tabiya.engine.pacing import Pacing
from tabiya.engine.results import Line, SearchResult
from tests.engine.positions import BUSY, make_engine

ENDLESS = Limits()


def start_until_depth(engine, depth, limits=ENDLESS, **options):
    reached = threading.Event()

    def watch(result):
        if result.depth >= depth:
            reached.set()

    running = engine.start(chess.Board(BUSY), limits, on_iteration=watch, **options)
    assert reached.wait(120)
    return running


def test_an_endless_search_can_be_watched_and_stopped():
    running, board = start_until_depth(make_engine("strong"), 6), chess.Board(BUSY)
    assert not running.done
    assert running.progress().depth >= 6
    # A sample may catch the search at its root, so look until it has a line.
    line = next(filter(None, (running.current_line() for _ in range(100_000))))
    after = board.copy()
    for move in line:
        assert after.is_legal(move)
        after.push(move)
    running.stop()
    assert board.is_legal(running.wait().move)
    assert running.current_line() == ()


def test_stopping_an_old_search_leaves_the_next_alone():
    engine = make_engine("strong")
    old = start_until_depth(engine, 2)
    new = start_until_depth(engine, 2)
    assert old.done
    old.stop()
    assert new.wait(0.05) is None
    new.stop()


def test_ctrl_c_ends_the_search_and_leaves_the_engine_usable():
    engine, board = make_engine("strong"), chess.Board(BUSY)
    threading.Timer(0.1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        engine.search(board, ENDLESS)
    assert engine.search(board, Limits(nodes=500)).nodes == 500


@pytest.mark.parametrize("options", [{}, {"algorithm": "minimax", "searchDepth": 12}])
def test_a_time_limit_ends_any_search(options):
    engine, board = make_engine("classic", **options), chess.Board(BUSY)
    assert board.is_legal(engine.search(board, Limits(depth=30, time=TimeBudget(0.001, 0.01))).move)


def test_pondering_ignores_the_clock_until_the_hit():
    running = start_until_depth(make_engine("strong"), 8, Limits(time=TimeBudget(1e-6, 1e-5)), ponder=True)
    assert not running.done
    running.ponderhit()
    assert running.wait(120).depth >= 8


def test_threads_share_the_work():
    engine, board = make_engine("strong", threads=2), chess.Board(BUSY)
    result = engine.search(board, Limits(nodes=400_000))
    assert board.variation_san(result.pv)
    assert engine.core.control.nodes == 200_000 < result.nodes


def test_the_first_limit_reached_ends_the_search():
    engine, board = make_engine("strong"), chess.Board(BUSY)
    assert engine.search(board, Limits(depth=3, nodes=10**9)).depth == 3
    assert engine.search(board, Limits(depth=50, nodes=999)).nodes == 999


@pytest.mark.parametrize("seconds", [1e19, math.inf])
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_limits_beyond_any_timer_or_counter_are_no_limits(seconds):
    limits = Limits(depth=6, nodes=2**64 + 5, time=TimeBudget(seconds, seconds))
    assert make_engine("strong").start(chess.Board(BUSY), limits).wait(seconds).depth == 6


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("ponder", [False, True])
def test_soft_nodes_finish_the_iteration_that_reaches_them_and_begin_no_other(threads, ponder):
    engine, iterations = make_engine("strong", threads=threads, softNodes=3000, timeControl=None), []
    result = engine.start(chess.Board(BUSY), ponder=ponder, on_iteration=iterations.append).wait(120)
    assert all(each.nodes < 3000 for each in iterations[:-1])
    assert iterations[-1].nodes >= 3000
    assert (result.depth, result.pv) == (iterations[-1].depth, iterations[-1].pv)


@pytest.mark.parametrize("soft_nodes", [2000, 5000])
def test_soft_nodes_give_the_search_of_the_first_depth_that_reaches_them(soft_nodes):
    board = chess.Board(BUSY)
    result = make_engine("strong", softNodes=soft_nodes, timeControl=None).search(board)
    assert result.depth > 1
    before, same = (make_engine("strong").search(board, Limits(result.depth - less)) for less in (1, 0))
    assert before.nodes < soft_nodes <= result.nodes == same.nodes


def test_depth_may_differ_by_colour():
    engine, board = make_engine(searchDepth={"white": 1, "black": 3}), chess.Board()
    assert engine.search(board).depth == 1
    board.push_uci("e2e4")
    assert engine.search(board).depth == 3


def seconds_wanted(options, *, changes_mind=False, share=0.7, fall=0, ply=0, budget=None):
    budget = budget or TimeBudget(100, 1000)
    pacing, first, second = Pacing(options, ply), chess.Move.from_uci("e2e4"), chess.Move.from_uci("d2d4")
    settled = SearchResult(first, (Line((first,), 0, None),), nodes=1000)
    for depth in range(1, 10):
        pacing.record(replace(settled, depth=depth), 700)
    move = second if changes_mind else first
    pacing.record(SearchResult(move, (Line((move,), -fall, None),), depth=10, nodes=1000), round(1000 * share))
    return next(step for step in range(1000) if pacing.is_enough(budget, step, has_choice=True))


@pytest.mark.parametrize(
    ("parameter", "doubt"),
    [("stability", {"changes_mind": True}), ("effort", {"share": 0.3}), ("fallingScore", {"fall": 50})],
)
def test_time_management_spends_more_on_doubtful_moves(parameter, doubt):
    assert seconds_wanted(TimeManagement(), **doubt) > seconds_wanted(TimeManagement())
    for indifferent in (None, TimeManagement.model_validate({parameter: 0})):
        assert seconds_wanted(indifferent, **doubt) == seconds_wanted(indifferent)


def test_the_share_of_the_clock_grows_until_the_middle_game():
    options = TimeManagement.model_validate({"openingShare": 50, "middleGameShare": 150})
    budget = game_budget(2300, 100, None, 0)
    wanted = [seconds_wanted(options, ply=ply, budget=budget) for ply in (0, 30, 60, 200)]
    # The clock gives 100 seconds, and the increment 90, which stay as they are.
    assert wanted == [seconds_wanted(options, budget=TimeBudget(90 + part, 1000)) for part in (50, 100, 150, 150)]


@pytest.mark.parametrize("clock", [(3000, 0, None), (3000, 10, 20)], ids=["no increment", "a control to reach"])
def test_the_share_is_even_where_the_time_must_last(clock):
    options, budget = TimeManagement.model_validate({"middleGameShare": 250}), game_budget(*clock, 0)
    assert seconds_wanted(options, ply=60, budget=budget) == seconds_wanted(TimeManagement(), budget=budget)

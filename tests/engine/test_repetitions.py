"""Which repetitions end a line of the search, in both games."""

import chess
import pytest

from tabiya import Engine, Limits, load_config
from tabiya.engine.results import RULED_WIN_CENTIPAWNS
from tests.engine.positions import make_engine

ROOK_UP = "k7/8/8/8/8/8/8/1R2K3 w - - 0 1", ["b1c1", "a8a7", "c1b1", "a7a8"]
XIANGQI_ROOK_UP = "3k5/9/9/9/9/9/9/9/9/R3K4 w - - 0 1", ["a0a1", "d9d8", "a1a0", "d8d9"]
XIANGQI_CHECKS = "3k5/R8/9/9/9/9/9/9/9/5K3 w - - 0 1", ["a8a9", "d9d8", "a9a8", "d8d9"]


def score_of_last(engine, fen, moves, depth=1):
    """The last move's score, for its maker."""
    board = engine.game.board(fen)
    for text in moves[:-1]:
        board.push(engine.game.parse_move(board, text))
    last = engine.game.parse_move(board, moves[-1])
    return engine.search(board, Limits(depth=depth, root_moves=(last,))).centipawns


@pytest.mark.parametrize(
    ("preset", "cycle"),
    [("strong", ROOK_UP), ("neural", ROOK_UP), ("xiangqi", XIANGQI_ROOK_UP), ("xiangqi-neural", XIANGQI_ROOK_UP)],
)
def test_a_position_of_the_game_is_drawn_only_at_its_third_occurrence(preset, cycle):
    engine, (fen, moves) = Engine(load_config(preset)), cycle
    assert score_of_last(engine, fen, moves, depth=4) < -100
    assert score_of_last(engine, fen, moves * 2, depth=4) == 0


def test_perpetual_check_loses_only_at_the_third_occurrence():
    engine, (fen, moves) = Engine(load_config("xiangqi")), XIANGQI_CHECKS
    assert score_of_last(engine, fen, moves) < 0
    assert score_of_last(engine, fen, moves * 2) == RULED_WIN_CENTIPAWNS


@pytest.mark.parametrize(("preset", "cycle"), [("classic", ROOK_UP), ("abyss", XIANGQI_ROOK_UP)])
def test_bishboshs_rule_draws_at_the_second_occurrence(preset, cycle):
    assert score_of_last(Engine(load_config(preset)), *cycle) == 0


@pytest.mark.parametrize(
    ("options", "score"),
    [
        ({}, -525),
        ({"trapRepeatedPositions": False}, -525),
        ({"trapRepeatedPositions": True, "drawScore": -30}, -30),
        ({"drawRules.repetitions": 2}, 0),
    ],
)
def test_the_options_decide_what_a_second_occurrence_scores(options, score):
    assert score_of_last(make_engine(**options), *ROOK_UP) == score


def test_a_perpetual_check_is_seen_at_its_first_repetition_within_the_line():
    board = chess.Board("6k1/6p1/8/7Q/8/7K/rr6/q7 w - - 0 1")
    assert make_engine().search(board, Limits(depth=5)).centipawns == 0
    assert make_engine(trapRepeatedPositions=False).search(board, Limits(depth=5)).centipawns < 0

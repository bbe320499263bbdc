"""Playing levels: a shallow search, and a seeded choice among the best few moves."""

import random
from collections import Counter
from itertools import pairwise

import chess
import pytest

from tabiya import Engine, InputError, Limits, load_config
from tabiya.engine.default_limits import TOP_LEVEL_NODES
from tabiya.engine.levels import LEVELS, choose_line
from tabiya.engine.results import Line

AMPLE = Limits(depth=9)


def make_engine(level, preset="strong", **keys):
    return Engine(load_config(preset, {"searchOptions.level": level, **keys}))


def opening(engine, plies=8):
    board = engine.game.board()
    engine.new_game()
    # An unseeded level 1 now and then walks into a fool's mate.
    while board.ply() < plies and (move := engine.search(board, AMPLE).move):
        board.push(move)
    return " ".join(move.uci() for move in board.move_stack)


def test_each_level_searches_no_less_and_chooses_more_carefully_than_the_last():
    assert list(LEVELS) == list(range(1, 20))
    for lower, higher in pairwise(LEVELS.values()):
        assert lower.soft_nodes <= higher.soft_nodes
        assert lower.temperature > higher.temperature


def test_the_top_level_is_the_unweakened_search():
    plain, top = (make_engine(level).search(chess.Board(), AMPLE) for level in (None, 20))
    assert (top.lines, top.nodes) == (plain.lines, plain.nodes)
    assert make_engine(1).search(chess.Board(), Limits(depth=9, level=20)).nodes == plain.nodes


@pytest.mark.parametrize("preset", ["strong", "xiangqi", "classic"])
def test_a_level_searches_little_and_its_seed_decides_its_moves(preset):
    engine = make_engine(3, preset, randomSeed=1)
    result = engine.search(engine.game.board(), AMPLE)
    assert (result.depth, len(result.lines), result.pv[0]) == (1, 1, result.move)
    assert opening(engine) == opening(engine) != opening(make_engine(3, preset, randomSeed=2))


def test_without_a_seed_the_games_vary():
    engine = make_engine(1)
    assert opening(engine) != opening(engine)


def test_a_level_repeats_on_any_number_of_threads():
    assert len({opening(make_engine(9, randomSeed=1, **{"searchOptions.threads": count})) for count in (1, 3)}) == 1


def test_a_low_level_sometimes_misses_a_free_knight_and_a_high_one_never():
    board = chess.Board("r1bqkb1r/pppppppp/2n5/8/4n3/2N2N2/PPPP1PPP/R1BQKB1R w KQkq - 0 4")

    def captures(level):
        engine = make_engine(level)
        return sum(engine.search(board, AMPLE, random.Random(seed)).move.uci() == "c3e4" for seed in range(30))

    assert 0 < captures(1) < 20
    assert captures(10) == 30


def test_the_lowest_level_mates_when_it_can():
    engine, board = make_engine(1), chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert {engine.search(board, AMPLE, random.Random(seed)).mate for seed in range(10)} == {1}


def test_a_move_is_e_times_less_likely_for_each_temperature_that_it_loses():
    lines = [Line((), centipawns, None) for centipawns in (20, -30, -5000)]
    counts = Counter(choose_line(lines, 50, step / 1000).centipawns for step in range(1000))
    assert counts == {20: 732, -30: 268}


def test_a_level_only_lowers_the_limits():
    engine = make_engine(19)
    assert engine.search(chess.Board(), Limits(depth=2)).depth == 2
    assert engine.search(chess.Board(), Limits(nodes=5)).move in chess.Board().legal_moves
    assert len(engine.search(chess.Board(), Limits(depth=2, multipv=5)).lines) == 5
    with pytest.raises(InputError, match="from 1 to 20, not 21"):
        engine.search(chess.Board(), Limits(level=21))


def test_a_level_with_no_other_limit_searches_its_own_nodes_and_the_top_level_most():
    below, top = (make_engine(level).search(chess.Board()) for level in (19, 20))
    assert LEVELS[19].soft_nodes <= below.nodes < TOP_LEVEL_NODES <= top.nodes
    assert make_engine(None).search(chess.Board()).depth == 4

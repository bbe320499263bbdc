import random

import chess
import numpy as np
import pytest

from tabiya import InputError, load_config
from tabiya.config.models.evaluation import ChessCriteriaWeights, ChessEndGameScaling
from tabiya.engine.limits import Limits
from tests.engine.positions import BUSY, make_engine, random_boards

CRITERIA = [field.alias for field in ChessCriteriaWeights.model_fields.values() if field.alias != "network"]
SCALING = "evaluationOptions.endGameScaling"


def weighted(weights, **options):
    return make_engine("strong", **{"evaluationOptions.criteriaWeights": weights}, **options)


def played_score(engine, board):
    engine.core.set_board(board)
    return engine.core.library.evaluate_position(engine.core.address) / engine.core.grain


@pytest.fixture(scope="module")
def everything():
    generator = random.Random(3)
    return weighted({name: generator.uniform(0.05, 1) for name in CRITERIA})


def test_the_explanation_is_the_score_that_plays(everything):
    for board in random_boards(4, 4, plies=300):
        explained = everything.evaluate(board)
        if explained.outcome is None:
            assert played_score(everything, board) == pytest.approx(explained.centipawns, abs=0.5), board.fen()
            assert sum(share.fitness for share in explained.criteria.values()) == pytest.approx(explained.fitness)


def test_a_colour_flipped_position_scores_the_same(everything):
    for board in random_boards(5, 8, plies=300):
        position = chess.Board(board.fen())
        assert played_score(everything, position) == played_score(everything, position.mirror()), board.fen()


def test_every_table_counts_in_some_position(everything):
    core, seen = everything.core, np.zeros(everything.core.terms.size, bool)
    endings = ["8/8/7k/8/8/8/8/KBN5 w - - 0 1", "7k/8/8/8/8/8/P7/K7 w - - 0 1", "k7/8/8/7P/8/8/p7/K7 w - - 0 1"]
    endings.append("7k/8/8/8/8/R7/8/R6K b - - 0 1")
    for board in [*map(chess.Board, endings), *(board.copy() for board in random_boards(6, 6, plies=200))]:
        core.set_board(board)
        seen |= core.features().counts != 0
    unseen = [table.middle_path or table.criterion for table in core.terms.tables if not seen[table.span].any()]
    assert unseen == ["evaluationOptions.rankValues.king.middleGame"]


@pytest.mark.parametrize("name", CRITERIA)
def test_a_criterion_alone_has_the_value_that_it_has_among_all(everything, name):
    alone, values = weighted(dict.fromkeys(CRITERIA, 0) | {name: 1}), set()
    scale = alone.core.terms.fitness_unit if name in alone.core.terms.in_fitness else 1
    for fen in (BUSY, "r4rk1/1b3p1p/p2N4/2pP4/2P1P3/2P5/P5PP/R1B1KB1R b K - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1"):
        board = chess.Board(fen)
        evaluation = alone.evaluate(board)
        assert list(evaluation.criteria) == [name]
        value = evaluation.criteria[name].value
        assert value == pytest.approx(everything.evaluate(board).criteria[name].value)
        assert played_score(alone, board) == pytest.approx(value * scale * evaluation.scaling, abs=0.2)
        values.add(value)
    assert values != {0}


def test_centipawns_keep_their_scale_whatever_the_weights():
    pawn_up = chess.Board("rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1")
    for options, centipawns in [
        ({}, 100),
        ({"evaluationOptions.criteriaWeights.material": 0.01}, 100),
        ({"evaluationOptions.rankValues.pawn": 0.3}, 100),
        ({"evaluationOptions.pawnCentipawns": 208}, 208),
    ]:
        assert played_score(make_engine(**options), pawn_up) == pytest.approx(centipawns, abs=0.01)


@pytest.mark.parametrize("weights", [{"castlingPotential": 1e-6}, {"material": 1e-9, "castlingPotential": 1}])
def test_tiny_and_huge_shares_both_count(weights):
    engine = make_engine(**{"evaluationOptions.criteriaWeights": weights})
    board = chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1")
    assert engine.search(board, Limits(depth=1)).move.uci() == "e1g1"


@pytest.mark.parametrize(("measure", "phase"), [("men", 3 / 29), ("pieces", 4 / 24)])
def test_the_phase_blends_rank_values(measure, phase):
    values = {"evaluationOptions.rankValues.queen": {"middleGame": 1, "endGame": 0.5}}
    engine = make_engine(**values, **{"evaluationOptions.gamePhase": measure})
    board = chess.Board("4k3/ppp5/8/8/8/8/8/3QK3 w - - 0 1")
    assert engine.evaluate(board).centipawns == pytest.approx(1000 * phase + 500 * (1 - phase) - 300)


DRAWISH = {
    "noPawns": "4k3/8/8/3n4/8/8/8/R3K3 w - - 0 1",
    "oppositeBishops": "4k3/5b2/p7/8/8/PPP1B3/8/4K3 w - - 0 1",
    "oppositeBishopsWithPieces": "r3k3/5b2/p7/8/8/PPPPBP2/8/R3K3 w - - 0 1",
    "onePawn": "r3k3/8/8/8/3P4/8/8/1R2K3 w - - 0 1",
    "perPawn": "r3k3/8/8/8/3PP3/8/8/1R2K3 w - - 0 1",
    "rookPawn": "k7/8/8/P7/8/4B3/8/4K3 w - - 0 1",
}


@pytest.mark.parametrize("name", [field.alias for field in ChessEndGameScaling.model_fields.values()])
def test_each_drawish_ending_is_scaled_by_its_own_fraction(name):
    board = chess.Board(DRAWISH[name])
    whole, scaled, changed = (
        played_score(make_engine(**{SCALING: scaling}), board) for scaling in (None, True, {name: 0.01})
    )
    assert 0 < changed < scaled < whole


def test_a_won_ending_is_not_scaled():
    engine = make_engine(**{SCALING: True})
    for men in ("k7/8/8/P7/8/3B4/8/4K3", "4k3/8/8/8/8/8/8/1NB1K3", "4k3/8/8/8/8/8/8/R3K3", "r3k3/8/8/8/8/8/8/1Q2K3"):
        assert engine.evaluate(chess.Board(f"{men} w - - 0 1")).scaling == 1


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"criteriaWeights.material": 0, "criteriaWeights": dict.fromkeys(CRITERIA, 0)}, "at least one"),
        ({"pieceSquareTables": None}, "pieceSquareTables must be given"),
        ({"pieceSquareTables.middleGame.rook": [0.5] * 33}, "32 values"),
        ({"pieceSquareTables.middleGame.rook": [[0.5] * 4] * 7 + [[0.5] * 3]}, "one length"),
        ({"criteriaParameters.pieceMobility.knight.endGame": [1, 2]}, "needs 9 values"),
    ],
)
def test_meaningless_evaluations_are_refused(overrides, message):
    with pytest.raises(InputError, match=message):
        load_config("classic", {f"evaluationOptions.{key}": value for key, value in overrides.items()})


@pytest.mark.parametrize("men", ["KQ6", "KR6", "KBB5"])
@pytest.mark.parametrize("preset", ["strong", "neural"])
def test_a_bare_king_is_mated(preset, men):
    engine, board = make_engine(preset, nodes=15_000), chess.Board(f"8/8/8/4k3/8/8/8/{men} w - - 0 1")
    while not engine.game.outcome(board, engine.config.draw_rules):
        board.push(engine.search(board).move)
    assert board.is_checkmate()

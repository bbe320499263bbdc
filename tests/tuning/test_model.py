"""The tuner's model is the evaluation that plays, and writing values back changes no score."""

import random

import numpy as np
import pytest

from tabiya.config.loading.loader import load_config, with_overrides
from tabiya.config.loading.parameters import parameters
from tabiya.engine.engine import Engine
from tabiya.engine.tracing import Tracer
from tabiya.games import get_game
from tabiya.support.errors import TabiyaError
from tabiya.tuning.texel.model import EvaluationModel, is_linear
from tabiya.tuning.texel.rescale import rescale
from tests.tuning.support import EVALUATION, PRESETS, RANKS, TABLES, WEIGHTS, random_fens, randomised, scores


def trace(tracer, fens):
    return tracer.at(fens, np.ones(len(fens), dtype=bool))


def modelled(features, middle, end):
    return features.middle * (features.counts @ middle) + features.end * (features.counts @ end)


def moved(model, start, features, changes):
    """The scores that the model predicts once these are added to the values."""
    worth = np.array(model.centipawns(start))
    for path, change in changes.items():
        for term, *effect in model.effect_of(path):
            worth[:, term] += change * np.array(effect)
    return modelled(features, *worth)


@pytest.mark.parametrize("game", PRESETS)
def test_features_times_weights_are_the_engines_score(game):
    config, fens = randomised(game, 1), random_fens(game)[:600]
    model, core = EvaluationModel(config, []), Engine(config).core
    features = trace(model.tracer(config), fens)
    assert len(features.indexes) >= 200
    assert set(features.sign) == {1, -1}
    played = []
    for index in features.indexes:
        core.set_fen(fens[index])
        played.append(core.library.evaluate_position(core.address) / core.grain)
    assert modelled(features, *model.centipawns(config)) * features.sign == pytest.approx(played, abs=1)


def test_a_model_that_differs_from_the_engine_stops_the_tuner():
    tracer = Tracer(load_config("strong"))
    tracer._core.terms.centipawns[:] *= 1.1
    with pytest.raises(TabiyaError, match="would not tune the evaluation that plays"):
        trace(tracer, random_fens()[:200])


def test_a_game_is_traced_with_its_history():
    config = load_config("classic", {"ioOptions.pgnOptions": None})
    game, model = get_game("chess"), EvaluationModel(config, [])
    board = game.board("4k2r/8/8/8/8/8/8/4K2R w Kk - 0 1")
    codes = [game.encode_move(game.move_from_uci(move)) for move in ("e1g1", "h8h7", "g1g2")]
    features = model.tracer(config).along(board.fen(), codes, [False, False, True])
    board.push_uci("e1g1")
    board.push_uci("h8h7")
    [score] = modelled(features, *model.centipawns(config))
    assert score == pytest.approx(Engine(config).evaluate(board).centipawns)
    assert score > scores(config, [board.fen()])[0] + 1


def random_changes(start, prefix, size):
    rng = random.Random(2)
    return {each.path: rng.uniform(*size) for each in parameters(start, prefix) if is_linear(each.path)}


@pytest.mark.parametrize("game", PRESETS)
@pytest.mark.parametrize(
    ("prefix", "size"),
    [(RANKS, (0, 2)), (TABLES, (-0.7, 3)), (WEIGHTS, (0, 3)), (f"{EVALUATION}.criteriaParameters", (-50, 50))],
)
def test_values_out_of_range_are_written_back_with_the_same_scores(game, prefix, size):
    start = with_overrides(randomised(game, 3), {f"{EVALUATION}.endGameScaling": None})
    changes = random_changes(start, prefix, size)
    model, fens = EvaluationModel(start, changes), random_fens(game)[:150]
    features = trace(model.tracer(start), fens)
    values = {each.path: each.value + changes[each.path] for each in parameters(start, prefix)}
    tuned, cut_off = rescale(start, model, values)
    assert not cut_off
    found = scores(tuned, [fens[index] for index in features.indexes])
    assert found == pytest.approx(moved(model, start, features, changes), abs=1, rel=1e-3)


def test_a_rank_value_below_zero_borrows_from_its_table():
    start = load_config("strong", {f"{EVALUATION}.endGameScaling": None, f"{TABLES}.middleGame.pawn": [0.5] * 32})
    model, pawn, fens = EvaluationModel(start, []), f"{RANKS}.pawn.middleGame", random_fens()[:150]
    features = trace(model.tracer(start), fens)
    tuned, cut_off = rescale(start, model, {pawn: -0.001})
    expected = moved(model, start, features, {pawn: -0.001 - start.evaluation_options.rank_values.pawn.middle_game})
    assert not cut_off
    assert scores(tuned, [fens[index] for index in features.indexes]) == pytest.approx(expected, abs=1)


def test_values_in_range_leave_the_others_untouched():
    start = load_config("strong")
    change = {f"{RANKS}.knight.endGame": 0.2}
    assert rescale(start, EvaluationModel(start, []), change) == (with_overrides(start, change), {})

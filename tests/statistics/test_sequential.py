import itertools
import math

import numpy as np
import pytest
from scipy.optimize import brentq

from tabiya.statistics.elo import estimate
from tabiya.statistics.samples import count_pairs
from tabiya.statistics.sequential import SequentialTest

MODELS = ["normalized", "logistic"]


def chances_at(elo, model):
    """A realistic distribution of pairs, tilted until it is exactly ``elo`` strong."""

    def tilted(tilt):
        chances = np.array([0.06, 0.24, 0.4, 0.24, 0.06]) * np.exp(tilt * np.arange(5))
        return chances / chances.sum()

    def strength(tilt):
        found = estimate([round(chance * 1e12) for chance in tilted(tilt)])
        return found.normalized_elo if model == "normalized" else found.elo

    return tilted(brentq(lambda tilt: strength(tilt) - elo, -2, 2))


def simulate(test, elo, runs):
    rng, chances = np.random.default_rng(5), chances_at(elo, test.model)
    return [test.replay(rng.choice(5, 4000, p=chances)) for _ in range(runs)]


@pytest.mark.parametrize(("model", "elo1"), [("normalized", 45), ("logistic", 32)])
def test_error_rates_are_the_stated_ones(model, elo1):
    test = SequentialTest(0, elo1, alpha=0.1, beta=0.2, model=model)
    false_gains = np.mean([replay.verdict == "H1" for replay in simulate(test, 0, 250)])
    missed_gains = np.mean([replay.verdict == "H0" for replay in simulate(test, elo1, 250)])
    assert false_gains == pytest.approx(0.1, abs=0.045)
    assert missed_gains == pytest.approx(0.2, abs=0.06)


@pytest.mark.parametrize("model", MODELS)
def test_a_replay_stops_where_a_live_test_did(model):
    test = SequentialTest(0, 10, model=model)
    bins = np.random.default_rng(2).choice(5, 9000, p=chances_at(25, model)).tolist()
    replay = test.replay(bins)
    assert replay.verdict == "H1"
    assert all(test.verdict(llr) is None for llr in replay.path[:-1])
    for pairs in (1, 2, 30, 257, replay.pairs):
        assert replay.path[pairs - 1] == pytest.approx(test.llr(count_pairs(bins[:pairs])), abs=1e-7)
    assert test.replay(bins[100:], count_pairs(bins[:100])).pairs == replay.pairs - 100


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("bounds", [(0, 5), (-1000, 1000), (200, 400)])
def test_the_ratio_is_always_finite(model, bounds):
    test = SequentialTest(*bounds, model=model)
    with np.errstate(all="raise"):
        assert all(math.isfinite(test.llr(counts)) for counts in itertools.product([0, 5000], repeat=5))


@pytest.mark.parametrize("model", MODELS)
def test_the_games_still_needed_are_about_right(model):
    test, counts = SequentialTest(0, 20, model=model), [5, 21, 40, 27, 7]
    rng, chances = np.random.default_rng(3), np.array(counts) / sum(counts)
    played = np.mean([2 * test.replay(rng.choice(5, 9000, p=chances), counts).pairs for _ in range(60)])
    assert test.games_needed(counts) == pytest.approx(played, rel=0.3)


def test_the_description_names_the_model():
    counts = [223, 9863, 21279, 10037, 246]
    assert "logistic: LLR -3.07 (-2.94, +2.94), H0 accepted" in SequentialTest(0.5, 2.5, model="logistic").describe(
        counts
    )
    assert "normalized: LLR +0.41 (-2.94, +2.94), undecided: roughly" in SequentialTest(0.5, 2.5).describe(counts)
    assert SequentialTest(0, 5).describe([0] * 5).endswith("undecided")

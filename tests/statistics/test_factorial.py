import math
import random

import pytest

from tabiya.statistics.elo import Z_95, score_of
from tabiya.statistics.factorial import level_effects

TRUTH = [(0, 30), (0, -20, 10), (0, 0)]


def simulate(rng, pairs, noise):
    drawn = [[rng.sample(range(len(elos)), 2) for elos in TRUTH] for _ in range(pairs)]
    firsts, seconds = ([[levels[side] for levels in each] for each in drawn] for side in (0, 1))
    leads = (sum(elos[one] - elos[other] for elos, (one, other) in zip(TRUTH, each, strict=True)) for each in drawn)
    return firsts, seconds, [score_of(lead) + rng.gauss(0, noise) for lead in leads]


def test_each_level_is_measured_against_level_zero():
    found = level_effects(*simulate(random.Random(1), 200, 0))
    elos = {key: each.elo for key, each in found.items()}
    assert elos == pytest.approx({(0, 1): 30, (1, 1): -20, (1, 2): 10, (2, 1): 0}, abs=0.3)


def test_the_intervals_hold_the_truth_as_often_as_they_say():
    rng = random.Random(2)
    trials = [level_effects(*simulate(rng, 80, 0.15)) for _ in range(250)]
    held = [
        abs(elo - TRUTH[factor][level]) < Z_95 * error
        for each in trials
        for (factor, level), (elo, error) in each.items()
    ]
    assert 0.93 < sum(held) / len(held) < 0.97


def test_few_games_give_no_interval():
    assert {each.standard_error for each in level_effects(*simulate(random.Random(3), 10, 0.1)).values()} == {math.inf}


def test_factors_that_always_vary_together_give_no_interval():
    found = level_effects([[1, 1]] * 50, [[0, 0]] * 50, [0.6, 0.7] * 25)
    assert [each.standard_error for each in found.values()] == [math.inf] * 2

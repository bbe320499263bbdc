import itertools
import math
import subprocess
import sys
from dataclasses import astuple

import numpy as np
import pytest

from tabiya.statistics.elo import estimate
from tabiya.statistics.samples import count_pairs, distinct_pairs, pair_bin


def test_three_points_in_four_are_191_elo():
    found = estimate([0, 0, 100, 200, 100])
    assert found.games == 800
    assert found.describe() == "+190.8 Elo (95%: +175.1 to +207.3)"


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ([0, 0, 0, 0, 0], "no pair has finished"),
        ([0, 0, 0, 0, 9], "every game was won"),
        ([4, 0, 0], "every game was lost"),
        ([0, 0, 0, 1, 0], "only one pair"),
        ([0, 0, 50, 0, 0], "every pair ended alike"),
        ([0, 1, 3], "too few games"),
    ],
)
def test_a_sample_that_supports_no_interval_says_so(counts, words):
    assert estimate(counts).elo_error is None
    assert words in estimate(counts).describe()


def test_no_sample_gives_nan_or_infinity():
    for counts in itertools.product([0, 1, 1000], repeat=5):
        assert all(math.isfinite(value) for value in astuple(estimate(counts)) if isinstance(value, float))


def test_the_interval_holds_the_truth_95_times_in_100():
    chances = [0.05, 0.2, 0.4, 0.25, 0.1]
    truth = estimate([round(100 * chance) for chance in chances]).elo
    samples = map(estimate, np.random.default_rng(1).multinomial(200, chances, 4000).tolist())
    assert np.mean([found.elo_low <= truth <= found.elo_high for found in samples]) == pytest.approx(0.95, abs=0.012)


def test_copies_of_a_pair_are_not_new_evidence():
    pairs = [("a", pair_bin(1, 0.5)), ("b", pair_bin(0, 0))] * 15
    assert count_pairs(distinct_pairs(pairs)) == (1, 0, 0, 1, 0)


def test_statistics_need_no_scipy():
    script = (
        "import sys; from tabiya.statistics.ratings import *; from tabiya.statistics.sequential import *;"
        "from tabiya.statistics.elo import *;"
        "counts = [1, 2, 3, 4, 5]; estimate(counts);"
        "assert 'numpy' not in sys.modules; SequentialTest(0, 5).describe(counts); joint_ratings([('a', 'b', counts)]);"
        "assert 'scipy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_interval_is_not_symmetric_and_agrees_with_the_likelihood_of_superiority():
    assert estimate([3, 2, 2, 1, 0]).describe() == "-163.0 Elo (95%: -384.1 to -25.3; rough, from only 8 pairs)"
    for found in map(estimate, np.random.default_rng(1).integers(0, 6, (500, 5)).tolist()):
        if found.elo_error is not None:
            assert (found.elo_low > 0, found.elo_high < 0) == (found.los > 0.975, found.los < 0.025)

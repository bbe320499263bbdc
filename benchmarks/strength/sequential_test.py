"""Simulates sequential tests at each bound, and prints their error rates beside the stated ones."""

import argparse
import math
import time

import numpy as np
from scipy.optimize import brentq

from tabiya.statistics.elo import estimate
from tabiya.statistics.sequential import SequentialTest

LEVEL_PAIRS = np.array([0.06, 0.24, 0.4, 0.24, 0.06])


def chances_at(elo: float, model: str) -> np.ndarray:
    """A realistic distribution of pairs, tilted until it is exactly ``elo`` strong."""

    def tilted(tilt: float) -> np.ndarray:
        chances = LEVEL_PAIRS * np.exp(tilt * np.arange(5))
        return chances / chances.sum()

    def strength(tilt: float) -> float:
        found = estimate([round(chance * 1e12) for chance in tilted(tilt)])
        return found.normalized_elo if model == "normalized" else found.elo

    return tilted(brentq(lambda tilt: strength(tilt) - elo, -2, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000, help="tests at each bound of each model")
    parser.add_argument("--elo1", type=float, default=15)
    arguments = parser.parse_args()
    rng, longest = np.random.default_rng(1), round(5e6 / arguments.elo1**2)
    for model in ("normalized", "logistic"):
        test = SequentialTest(0, arguments.elo1, model=model)
        for truth, wrong, stated in ((test.elo0, "H1", test.alpha), (test.elo1, "H0", test.beta)):
            chances = chances_at(truth, model)
            replays = (test.replay(rng.choice(5, longest, p=chances)) for _ in range(arguments.runs))
            rate, pairs = np.mean([(replay.verdict == wrong, replay.pairs) for replay in replays], axis=0)
            error = 1.96 * math.sqrt(stated * (1 - stated) / arguments.runs)
            print(
                f"{model:10} true Elo {truth:4g}: {wrong} accepted in {rate:.1%} ± {error:.1%}, "
                f"{rate / stated:.2f} of the stated rate, after {2 * pairs:,.0f} games on average"
            )
    bins, began = rng.choice(5, 50_000, p=LEVEL_PAIRS), time.process_time()
    pairs = SequentialTest(-0.1, 0.1).replay(bins).pairs
    print(f"replaying {pairs:,} pairs: {time.process_time() - began:.2f} s")


if __name__ == "__main__":
    main()

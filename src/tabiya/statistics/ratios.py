"""The ratio of two totals over the same samples."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Ratio(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None


def paired_ratio(amounts: Sequence[float], bases: Sequence[float]) -> Ratio:
    """With a 95% interval, by a jackknife of its logarithm. A total of 0 gives no ratio, and one sample no interval."""
    from scipy.special import stdtrit

    pairs = np.array([amounts, bases], dtype=float)
    totals, count = pairs.sum(axis=1), len(bases)
    if not totals.all():
        return Ratio()
    value, without_each = float(totals[0] / totals[1]), totals[:, None] - pairs
    if not without_each.all():
        return Ratio(value)
    error = np.sqrt((count - 1) * np.log(without_each[0] / without_each[1]).var())
    spread = float(np.exp(stdtrit(count - 1, 0.975) * error))
    return Ratio(value, value / spread, value * spread)

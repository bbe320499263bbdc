"""The generalised log-likelihood ratio, for many rows of counts at once so that a long test replays quickly."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tabiya.statistics.elo import NORMALIZED_ELO_SCALE, score_of

Array = NDArray[np.float64]
"""Two-dimensional arrays have a row for each bin and a column for each sample of counts."""

_EMPTY_BIN = 1e-3
_MAXIMUM_STEPS = 100


def running_counts(counts: Sequence[float], bins: Sequence[int]) -> Array:
    """The counts after each further pair."""
    added = np.arange(len(counts))[:, None] == np.asarray(bins)
    running: Array = np.cumsum(added, axis=1, dtype=float) + np.asarray(counts, dtype=float)[:, None]
    return running


def log_likelihood_ratios(counts: Array, elo0: float, elo1: float, normalized: bool) -> Array:
    counts = np.where(counts == 0, _EMPTY_BIN, counts)
    observed = counts / counts.sum(axis=0)
    scores = np.linspace(0, 1, len(counts))[:, None]
    fit = _fit_normalized if normalized else _fit_logistic
    ratios: Array = (counts * np.log(fit(observed, scores, elo1) / fit(observed, scores, elo0))).sum(axis=0)
    return ratios


def _fit_logistic(observed: Array, scores: Array, elo: float) -> Array:
    """The likeliest distribution whose mean score is that of ``elo``."""
    return _constrain(observed, scores - score_of(elo), np.zeros(observed.shape[1]))[0]


def _fit_normalized(observed: Array, scores: Array, elo: float) -> Array:
    """The likeliest distribution whose mean lies the given number of its own deviations above one half."""
    deviations = elo * math.sqrt(len(scores) // 2) / NORMALIZED_ELO_SCALE
    fitted = np.full_like(scores, 1 / len(scores))
    if abs(deviations) > 0.5:
        # From the uniform distribution so large a bound is out of reach; wins and losses alone can meet any.
        wins = 0.5 + deviations / (2 * math.hypot(1, deviations))
        fitted = wins * (scores == 1) + (1 - wins) * (scores == 0)
    multiplier = np.zeros(observed.shape[1])
    for _ in range(_MAXIMUM_STEPS):
        spread = (scores - (fitted * scores).sum(axis=0)) ** 2
        variance = (fitted * spread).sum(axis=0)
        offsets = scores - 0.5 - deviations * (variance + spread) / (2 * np.sqrt(variance))
        previous = fitted
        fitted, multiplier = _constrain(observed, offsets, multiplier)
        if np.abs(fitted - previous).max() < 1e-10:
            break
    return fitted


def _constrain(observed: Array, offsets: Array, guess: Array) -> tuple[Array, Array]:
    """The likeliest distribution under which ``offsets`` average zero, and its Lagrange multiplier.

    Newton's method, falling back on bisection whenever it would leave the bracket around the root.
    """
    low, high = -1 / offsets.max(axis=0), -1 / offsets.min(axis=0)
    multiplier = np.where((low < guess) & (guess < high), guess, 0.0)
    for _ in range(_MAXIMUM_STEPS):
        ratios = offsets / (1 + multiplier * offsets)
        weighted = observed * ratios
        excess = weighted.sum(axis=0)
        step = excess / (weighted * ratios).sum(axis=0)
        low, high = np.where(excess > 0, multiplier, low), np.where(excess < 0, multiplier, high)
        proposed = multiplier + step
        settled = np.abs(step) < 1e-13
        multiplier = np.where(settled | ((low < proposed) & (proposed < high)), proposed, (low + high) / 2)
        if settled.all():
            break
    fitted = observed / (1 + multiplier * offsets)
    return fitted / fitted.sum(axis=0), multiplier

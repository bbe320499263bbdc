"""Texel's method: least squares between each position's expected result and its target, pulled toward the start."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit

from tabiya.sessions.tuning import LossPoint
from tabiya.tuning.texel.positions import Floats, Mask, Positions, Sparse

USUAL_SCALE = 400 / math.log(10)
"""Centipawns for each unit of log-odds, where too few games can tell."""
_SCALE_RANGE = (60.0, 400.0)
_GAMES_TO_FIT_SCALE = 20
STRENGTHS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003)
USUAL_STRENGTH = 1.0
_CURVATURE_SAMPLE, _SAMPLES_OF_EACH_TERM = 10_000, 20
_DENSE_ROWS = 2000
_TOLERANCE = 1e-5
"""The least share of the objective that a step must gain for another to follow."""
_MAXIMUM_STEPS = 200


def fit_scale(scores: Floats, targets: Floats, games: int) -> float:
    """The centipawns for each unit of log-odds with which these scores best predict the targets."""
    if games < _GAMES_TO_FIT_SCALE or not np.any(scores):
        return USUAL_SCALE
    best = optimize.minimize_scalar(
        lambda scale: np.mean((expit(scores / scale) - targets) ** 2), bounds=_SCALE_RANGE, options={"xatol": 0.01}
    )
    return round(float(best.x), 1)


@dataclass(frozen=True)
class FittingProblem:
    """The unknowns are changes from ``start_scores``' values. The penalty is ``strength * change @ prior @ change``."""

    positions: Positions
    targets: Floats
    start_scores: Floats
    scale: float
    to_middle: Sparse
    """Each term's middle-game centipawns for a unit of each unknown."""
    to_end: Sparse
    prior: Floats
    lowest: Floats
    highest: Floats

    def expected(self, change: Floats) -> Floats:
        scores = self.start_scores + self.positions.scores(self.to_middle @ change, self.to_end @ change)
        expected: Floats = expit(scores / self.scale)
        return expected

    def loss(self, change: Floats, chosen: Mask) -> float:
        return float(np.mean((self.expected(change) - self.targets)[chosen] ** 2))


class _Point(NamedTuple):
    change: Floats
    value: float
    gradient: Floats
    losses: LossPoint


class LbfgsSolver:
    """L-BFGS, in coordinates whitened by the curvature of a sample of the positions, so that few passes are needed."""

    def __init__(self, problem: FittingProblem, held_out: Mask, on_step: Callable[[], None]) -> None:
        self.curve: list[LossPoint] = []
        self._problem = problem
        self._held_out = held_out
        self._on_step = on_step
        # Each game counts about once however long it is, since its positions share one result.
        self._position_weight = problem.positions.games / len(problem.positions)
        self._curvature = self._sample_curvature()

    def _sample_curvature(self) -> Floats:
        problem, positions = self._problem, self._problem.positions
        chances = np.minimum(1, _CURVATURE_SAMPLE / len(positions) + _SAMPLES_OF_EACH_TERM * positions.rarities())
        sample = np.diff(np.floor(np.cumsum(chances)), prepend=0) > 0
        # A badly wrong start saturates the sigmoid, so its slopes get a floor.
        expected = expit(problem.start_scores[sample] / problem.scale)
        slopes = (0.9 * expected * (1 - expected) + 0.015) / problem.scale / np.sqrt(chances[sample])
        counts = positions.rows(sample)
        design = sparse.diags_array(slopes * positions.middle[sample]) @ counts @ problem.to_middle
        design += sparse.diags_array(slopes * positions.end[sample]) @ counts @ problem.to_end
        curvature = np.zeros_like(problem.prior)
        for start in range(0, design.shape[0], _DENSE_ROWS):
            rows = design[start : start + _DENSE_ROWS].toarray()
            curvature += rows.T @ rows
        return 2 * self._position_weight * curvature

    def hessian(self, strength: float) -> Floats:
        return self._curvature + 2 * strength * self._problem.prior

    def solve(self, strength: float, guess: Floats, *, use_held_out: bool = False) -> Floats:
        """An unknown that ends outside its limits is pinned there, and the rest are fitted again."""
        problem, weights = self._problem, self._position_weight * (use_held_out | ~self._held_out)

        def measure(change: Floats) -> _Point:
            expected = problem.expected(change)
            errors, pull = expected - problem.targets, strength * (problem.prior @ change)
            middle, end = problem.positions.term_sums(weights * errors * expected * (1 - expected))
            gradient = 2 * ((problem.to_middle.T @ middle + problem.to_end.T @ end) / problem.scale + pull)
            squares = errors**2
            self._on_step()
            losses = LossPoint(strength, float(squares[~self._held_out].mean()), float(squares[self._held_out].mean()))
            return _Point(change, float(weights @ squares + change @ pull), gradient, losses)

        point = measure(guess)
        free = np.where(point.gradient > 0, guess > problem.lowest, guess < problem.highest)
        change, path = guess, [point.losses]
        while free.any():
            change = self._descend(measure, point, self.hessian(strength), free, path)
            outside = (change < problem.lowest) | (change > problem.highest)
            if not outside.any():
                break
            change = np.clip(change, problem.lowest, problem.highest)
            free &= ~outside
            point = measure(change)
        if not use_held_out:
            self.curve += path
        return change

    @staticmethod
    def _descend(
        measure: Callable[[Floats], _Point], start: _Point, hessian: Floats, free: Mask, path: list[LossPoint]
    ) -> Floats:
        hessian = hessian[np.ix_(free, free)]
        factor = linalg.cholesky(hessian + 1e-9 * np.diag(np.diag(hessian)), lower=True, check_finite=False)
        whiten = partial(linalg.solve_triangular, factor, lower=True, check_finite=False)
        # L-BFGS's first step has length 1, which this makes Newton's step.
        length, latest = float(np.linalg.norm(whiten(start.gradient[free]))), start

        def change_at(place: Floats) -> Floats:
            change = start.change.copy()
            change[free] += length * whiten(place, trans="T")
            return change

        def objective(place: Floats) -> tuple[float, Floats]:
            nonlocal latest
            latest = measure(change_at(place)) if place.any() else start
            return latest.value, length * whiten(latest.gradient[free])

        found = optimize.minimize(
            objective,
            np.zeros(len(hessian)),
            jac=True,
            method="L-BFGS-B",
            callback=lambda _: path.append(latest.losses),
            options={"ftol": _TOLERANCE, "maxiter": _MAXIMUM_STEPS},
        )
        return change_at(found.x)

    def choose_strength(self) -> tuple[float, Floats]:
        """Weaken the pull for as long as the held-out games gain by it."""
        best: tuple[float, float, Floats] = (math.inf, STRENGTHS[0], np.zeros(len(self._problem.prior)))
        change, misses = best[2], 0
        for strength in STRENGTHS:
            change = self.solve(strength, change)
            loss = self._problem.loss(change, self._held_out)
            if loss < best[0] * (1 - 1e-4):
                best, misses = (loss, strength, change), 0
            elif (misses := misses + 1) == 2 or loss > best[0] * (1 + 1e-3):
                break
        return best[1:]

"""Texel's method: least squares between each position's expected result and its target, pulled toward the start."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit

from tabiya.sessions.tuning import LossPoint
from tabiya.tuning.positions import Floats, Mask, Positions, Sparse

USUAL_SCALE = 400 / math.log(10)
"""Centipawns for each unit of log-odds, where too few games can tell."""
_SCALE_RANGE = (60.0, 400.0)
_GAMES_TO_FIT_SCALE = 20
STRENGTHS = (100.0, 30.0, 10.0, 3.0, 1.0, 0.3, 0.1, 0.03, 0.01, 0.003)
USUAL_STRENGTH = 1.0
_CURVATURE_SAMPLE = 20_000
_TOLERANCE = 1e-3
"""On the whitened gradient, in which the noise of the games' results is about 0.2."""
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
class Problem:
    """The unknowns are changes from the start, so the penalty is ``strength * change @ prior @ change``."""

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


class Solver:
    """L-BFGS, in coordinates whitened by the curvature of a sample of the positions, so that few passes are needed."""

    def __init__(self, problem: Problem, held_out: Mask, on_step: Callable[[], None]) -> None:
        self.curve: list[LossPoint] = []
        self._problem = problem
        self._held_out = held_out
        self._on_step = on_step
        # Each game counts about once however long it is, since its positions share one result.
        self._position_weight = problem.positions.games / len(problem.positions)
        self._curvature = self._sample_curvature()

    def _sample_curvature(self) -> Floats:
        problem, positions = self._problem, self._problem.positions
        stride = math.ceil(len(positions) / _CURVATURE_SAMPLE)
        sample = np.arange(len(positions)) % stride == 0
        # The start's own slopes would mislead where it is badly wrong, so they are softened.
        expected = expit(problem.start_scores[sample] / problem.scale)
        slopes = (0.7 * expected * (1 - expected) + 0.05) / problem.scale
        counts = positions.rows(sample)
        design = sparse.diags_array(slopes * positions.middle[sample]) @ counts @ problem.to_middle
        design += sparse.diags_array(slopes * positions.end[sample]) @ counts @ problem.to_end
        curvature: Floats = (design.T @ design).toarray()
        if stride > 1:
            # One position's worth for each unknown, since the sample misses rare ones.
            curvature += np.eye(len(curvature)) * (10 / problem.scale) ** 2
        return 2 * stride * self._position_weight * curvature

    def solve(self, strength: float, guess: Floats, *, use_held_out: bool = False) -> Floats:
        """An unknown that ends outside its limits is pinned there, and the rest are fitted again."""
        problem, change = self._problem, guess
        free = np.ones(len(guess), dtype=bool)
        while free.any():
            change = self._descend(strength, change, free, use_held_out)
            outside = (change < problem.lowest) | (change > problem.highest)
            if not outside.any():
                break
            change = np.clip(change, problem.lowest, problem.highest)
            free &= ~outside
        return change

    def _descend(self, strength: float, start: Floats, free: Mask, use_held_out: bool) -> Floats:
        problem = self._problem
        weights = self._position_weight * (use_held_out | ~self._held_out)
        hessian = (self._curvature + 2 * strength * problem.prior)[np.ix_(free, free)]
        factor = linalg.cholesky(hessian + 1e-9 * np.diag(np.diag(hessian)), lower=True, check_finite=False)
        squared_errors = np.zeros(0)

        def change_at(point: Floats) -> Floats:
            change = start.copy()
            change[free] += linalg.solve_triangular(factor, point, lower=True, trans="T", check_finite=False)
            return change

        def objective(point: Floats) -> tuple[float, Floats]:
            nonlocal squared_errors
            change = change_at(point)
            expected = problem.expected(change)
            errors, pull = expected - problem.targets, strength * (problem.prior @ change)
            squared_errors = errors**2
            middle, end = problem.positions.term_sums(weights * errors * expected * (1 - expected))
            gradient = 2 * ((problem.to_middle.T @ middle + problem.to_end.T @ end) / problem.scale + pull)
            value = float(np.sum(weights * squared_errors) + np.sum(change * pull))
            return value, linalg.solve_triangular(factor, gradient[free], lower=True, check_finite=False)

        def after_step(_: Floats) -> None:
            if not use_held_out:
                training, validation = squared_errors[~self._held_out].mean(), squared_errors[self._held_out].mean()
                self.curve.append(LossPoint(strength, float(training), float(validation)))
            self._on_step()

        options = {"gtol": _TOLERANCE, "ftol": 1e-8, "maxiter": _MAXIMUM_STEPS}
        origin = np.zeros(int(free.sum()))
        found = optimize.minimize(objective, origin, jac=True, method="L-BFGS-B", callback=after_step, options=options)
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
            elif (misses := misses + 1) == 2:
                break
        return best[1:]

"""Comparison training: fitting the differences between the lines that a search chooses among to a teacher's.

A move is chosen by a few centipawns between positions that are nearly alike. Texel's method fits whole scores, where
those centipawns drown among all that tells a won game from a lost one; here everything that the lines share cancels.
"""

import random
from collections.abc import Sequence
from queue import SimpleQueue
from threading import Event
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.engine.leaves import LeafScorer, Leaves
from tabiya.sessions.tuning import LossPoint, Round
from tabiya.support.background import work_through
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.selection import EVALUATION
from tabiya.tuning.texel.fitting import Fit
from tabiya.tuning.texel.plausible import inverse, plausible_covariance
from tabiya.tuning.texel.positions import Floats, Mask, Positions, PositionsBuilder, Sparse
from tabiya.tuning.texel.reader import TrainingGame
from tabiya.tuning.texel.solver import fit_scale
from tabiya.tuning.texel.space import ParameterSpace
from tabiya.tuning.texel.teacher import Teacher
from tabiya.tuning.texel.worth import Worths

_SHARE_OF_POSITIONS = 0.75
"""Neighbouring positions offer much the same choices, so it is better to see more games."""
_TEACHER_NODES = 30
"""A network knows what a table can learn without searching far, so more choices pay better than deeper scores."""
_TEACHER_SCALE = 300.0
"""The teacher's centipawns for each unit of log-odds."""
_TEMPERATURE = 30.0
"""A line counts e times less for each so many centipawns that it is behind the best."""
_LARGEST_ERROR = 300.0
"""A larger one is a tactic that the teacher saw. A tighter limit would underrate what invites tactics."""
_COMMON_ERROR_WEIGHT = 0.003
"""Of the error that a choice's lines share. Close lines seldom differ by a queen, so little else fixes her worth."""
_PRIOR_STRENGTH = 0.2
_STEPS = 3
_GAMES_AT_ONCE, _CHOICES_IN_A_RUN = 100, 1000


def compare_lines(
    student: Config, teacher: Teacher, games: Sequence[TrainingGame], seed: int, threads: int, watcher: Watcher
) -> Positions:
    """A position for each leaf, as the chooser sees it. Its `game` is the choice, and its score the teacher's."""
    builder, scorers = PositionsBuilder(), SimpleQueue[LeafScorer]()
    options = student.tuning.texel.teacher
    assert options is not None
    for _ in range(threads):
        scorers.put(LeafScorer(student, teacher.engine(), options.nodes or _TEACHER_NODES))

    def score(number: int, _: Event) -> Leaves:
        game, rng, scorer = games[number], random.Random(f"{seed}/{number}"), scorers.get()
        wanted = [is_usable and rng.random() < _SHARE_OF_POSITIONS for is_usable in game.usable]
        try:
            return scorer.along(game.fen, game.codes, wanted)
        finally:
            scorers.put(scorer)

    def keep(number: int, leaves: Leaves) -> None:
        scores = leaves.teacher_scores
        builder.add(leaves.counts, leaves.middle, leaves.end, np.zeros(len(scores)), scores, leaves.plies)
        watcher(Progress("Comparing lines", number + 1, len(games)))

    # In groups, since a finished game's counts are dense until they are kept.
    for first in range(0, len(games), _GAMES_AT_ONCE):
        work_through(range(len(games))[first : first + _GAMES_AT_ONCE], score, threads, keep, in_order=True)
    return builder.finish()


class _Errors(NamedTuple):
    """In centipawns, with an entry for each leaf."""

    own: Floats
    """Beside its rivals'."""
    common: Floats
    """What it shares with them."""
    stakes: Floats
    """How much its choice matters: 1 in a level position, and less as the game is decided."""


class Comparison:
    def __init__(self, space: ParameterSpace, leaves: Positions) -> None:
        self._space, self._leaves, self._choice = space, leaves, leaves.game
        self._determined = space.determined(leaves)
        self._free = self._determined.free
        self._firsts = np.flatnonzero(np.diff(self._choice, prepend=-1))
        self._targets = expit(leaves.search_score.astype(float) / _TEACHER_SCALE)
        # The student keeps its own centipawn, in which its search's margins are given, and does not take the teacher's.
        scale = space.start.tuning.texel.scale
        self._scale = scale or fit_scale(self._scores(space.origin), self._targets, leaves.games)

    def fit(self, current: Floats, games: int, watcher: Watcher) -> Fit:
        """Gauss-Newton steps from the current change, pulled toward the start. The last uses the held-out choices."""
        space, free, options = self._space, self._free, self._space.start.tuning.texel
        strength = options.regularisation or 1.0
        prior = strength * _PRIOR_STRENGTH * inverse(plausible_covariance(space, self._determined))
        # Held out in long runs, so that few games have choices on both sides of the split.
        held_out = self._choice % _CHOICES_IN_A_RUN < _CHOICES_IN_A_RUN * options.validation_share
        if held_out.all():
            held_out = self._choice < max(1, options.validation_share * self._leaves.games)
        change, curve = current, [LossPoint(strength, *self._losses(current, held_out))]
        for step in range(_STEPS + 1):
            watcher(Progress("Fitting", step, _STEPS + 1))
            weights, gradient = self._descent(change, ~held_out | (step == _STEPS))
            precision = self._curvature(weights) + prior
            change = self._step(change, gradient - prior @ change[free], precision)
            if step < _STEPS:
                curve.append(LossPoint(strength, *self._losses(change, held_out)))
        config, cut_off = space.config_at(change)
        flagged = self._determined.flagged | space.at_limits(change, free) | cut_off
        worths, losses = Worths(space, self._leaves), (self._losses(space.origin, held_out)[1], curve[-1].validation)
        summary = games, len(self._leaves), self._scale, strength, *losses, curve, space.changes(change, free), flagged
        errors = worths.errors(inverse(precision), free)
        return Fit(change, Round(*summary, dump_config(config)[EVALUATION], worths.of(config, errors)), worths)

    def _scores(self, change: Floats) -> Floats:
        return self._leaves.scores(*self._space.centipawns(change))

    def _mean(self, values: Floats, weights: Floats) -> Floats:
        """For each leaf, the mean over its choice."""
        return (np.bincount(self._choice, weights * values) / np.bincount(self._choice, weights))[self._choice]

    def _errors(self, scores: Floats, shares: Floats) -> _Errors:
        expected = expit(scores / self._scale)
        slopes = np.maximum(self._mean(expected * (1 - expected), shares), 1e-6)
        errors = (self._targets - expected) * self._scale / slopes
        common = self._mean(errors, shares)
        own = np.clip(errors - common, -_LARGEST_ERROR, _LARGEST_ERROR)
        return _Errors(own - self._mean(own, shares), common, 4 * slopes)

    def _losses(self, change: Floats, held_out: Mask) -> tuple[float, float]:
        """The squared errors in the expected result beside the rival lines', with every line counted alike."""
        errors = self._targets - expit(self._scores(change) / self._scale)
        squares = (errors - self._mean(errors, np.ones(len(errors)))) ** 2
        return float(squares[~held_out].mean()), float(squares[held_out].mean())

    def _descent(self, change: Floats, used: Mask) -> tuple[Floats, Floats]:
        """Each leaf's weight, and the direction in which the weighted squares of the errors fall fastest."""
        scores = self._scores(change)
        shares = np.exp((scores - np.maximum.reduceat(scores, self._firsts)[self._choice]) / _TEMPERATURE)
        shares /= np.bincount(self._choice, shares)[self._choice]
        errors = self._errors(scores, shares)
        weights = shares * errors.stakes * used
        weights /= max(float(np.average(errors.own**2, weights=weights)), 1)
        middle, end = self._leaves.term_sums(weights * (errors.own + _COMMON_ERROR_WEIGHT * errors.common))
        return weights, (self._space.to_middle.T @ middle + self._space.to_end.T @ end)[self._free]

    def _step(self, change: Floats, gradient: Floats, precision: Floats) -> Floats:
        """An unknown that would leave its limits is pinned there, and the rest are solved again."""
        low, high = (self._space.lowest - change)[self._free], (self._space.highest - change)[self._free]
        step, loose = np.zeros(len(gradient)), np.ones(len(gradient), bool)
        while True:
            pull = gradient[loose] - precision[np.ix_(loose, ~loose)] @ step[~loose]
            step[loose] = inverse(precision[np.ix_(loose, loose)]) @ pull
            if not (outside := loose & ((step < low) | (step > high))).any():
                break
            step, loose = np.clip(step, low, high), loose & ~outside
        moved = change.copy()
        moved[self._free] += step
        return self._space.clip(moved)

    def _curvature(self, weights: Floats) -> Floats:
        curvature, totals = np.zeros((self._free.sum(),) * 2), np.bincount(self._choice, weights)
        for design, span in self._space.design(self._leaves):
            design, choice = design[:, self._free], self._choice[span] - self._choice[span.start]
            firsts, total = design[np.flatnonzero(np.diff(choice, prepend=-1))], totals[np.unique(self._choice[span])]
            # A line differs from its choice's first in few terms, which keeps the products sparse.
            differences = (design - firsts[choice]).astype(float)
            sums = sparse.csr_array((weights[span], (choice, np.arange(len(choice))))) @ differences
            curvature += _weighted_products(differences, weights[span])
            curvature -= _weighted_products(sums, 1 / np.maximum(total, 1e-30))
            curvature += _weighted_products(firsts, _COMMON_ERROR_WEIGHT * total)
        return curvature


def _weighted_products(rows: Sparse, weights: Floats) -> Floats:
    products: Floats = (rows.T @ (sparse.diags_array(weights) @ rows)).toarray()
    return products

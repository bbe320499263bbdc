"""Comparison training: fitting the differences between the lines that a search chooses among to a teacher's.

A move is chosen by a few centipawns between positions that are nearly alike. Texel's method fits whole scores, where
those centipawns drown among all that tells a won game from a lost one; here everything that the lines share cancels.
"""

import random
from collections.abc import Sequence
from queue import SimpleQueue
from threading import Event

import numpy as np
from scipy import sparse
from scipy.special import expit

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.engine.leaves import LeafScorer, Leaves
from tabiya.play.openings import judge_config
from tabiya.sessions.tuning import LossPoint, Round
from tabiya.support.background import work_through
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.selection import EVALUATION
from tabiya.tuning.texel.fitting import Fit
from tabiya.tuning.texel.plausible import inverse, plausible_covariance
from tabiya.tuning.texel.positions import Floats, Mask, Positions, PositionsBuilder
from tabiya.tuning.texel.reader import PlayedGame
from tabiya.tuning.texel.space import Space
from tabiya.tuning.texel.worth import Worths

_SHARE_OF_POSITIONS = 0.5
"""Neighbouring positions offer much the same choices, so it is better to see more games."""
_SCALE = 300.0
_TEMPERATURE = 30.0
"""A line counts e times less for each so many centipawns that it is behind the best."""
_LARGEST_ERROR = 100.0
"""A larger one is a tactic that the teacher saw, which no value can express."""
_STEPS = 3
_DENSE_ROWS, _GAMES_AT_ONCE, _CHOICES_IN_A_RUN = 2000, 100, 1000


def compare_lines(
    student: Config, games: Sequence[PlayedGame], nodes: int, seed: int, threads: int, watcher: Watcher
) -> Positions:
    """A position for each leaf, as the chooser sees it. Its `game` is the choice, and its score the teacher's."""
    builder, scorers = PositionsBuilder(), SimpleQueue[LeafScorer]()
    for _ in range(threads):
        scorers.put(LeafScorer(student, judge_config(student.game, student.variant), nodes))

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


class Comparison:
    def __init__(self, space: Space, leaves: Positions) -> None:
        self._space, self._leaves, self._choice = space, leaves, leaves.game
        self._determined = space.determined(leaves)
        self._free = self._determined.free
        self._firsts = np.flatnonzero(np.diff(self._choice, prepend=-1))

    def fit(self, current: Floats, games: int, watcher: Watcher) -> Fit:
        """Gauss-Newton steps from the current change, pulled toward the start. The last uses the held-out choices."""
        space, free, options = self._space, self._free, self._space.start.tuning.texel
        strength = options.regularisation or 1.0
        prior = strength * inverse(plausible_covariance(space, self._determined))
        # Held out in long runs, so that few games have choices on both sides of the split.
        held_out = self._choice % _CHOICES_IN_A_RUN < _CHOICES_IN_A_RUN * options.validation_share
        if held_out.all():
            held_out = self._choice < max(1, options.validation_share * self._leaves.games)
        change, curve = current, [LossPoint(strength, *self._losses(current, held_out))]
        for step in range(_STEPS + 1):
            watcher(Progress("Fitting", step, _STEPS + 1))
            change, covariance = self._step(change, prior, ~held_out | (step == _STEPS))
            if step < _STEPS:
                curve.append(LossPoint(strength, *self._losses(change, held_out)))
        config, cut_off = space.config_at(change)
        flagged = self._determined.flagged | space.at_limits(change, free) | cut_off
        worths, losses = Worths(space, self._leaves), (self._losses(space.origin, held_out)[1], curve[-1].validation)
        summary = (games, len(self._leaves), _SCALE, strength, *losses, curve, space.changes(change, free), flagged)
        record = Round(*summary, dump_config(config)[EVALUATION], worths.of(config, worths.errors(covariance, free)))
        return Fit(change, record, worths)

    def _errors(self, change: Floats) -> tuple[Floats, Floats, Floats]:
        """Each leaf's error in centipawns beside its rivals', its share of its choice, and how much that matters."""
        scores = self._leaves.scores(*self._space.centipawns(change))
        shares = np.exp((scores - np.maximum.reduceat(scores, self._firsts)[self._choice]) / _TEMPERATURE)
        shares /= np.bincount(self._choice, shares)[self._choice]

        def mean(values: Floats) -> Floats:
            return np.bincount(self._choice, shares * values).astype(float)[self._choice]

        expected = expit(scores / _SCALE)
        slopes = np.maximum(mean(expected * (1 - expected)), 1e-6)
        errors = (expit(self._leaves.search_score / _SCALE) - expected) * _SCALE / slopes
        return np.clip(errors - mean(errors), -_LARGEST_ERROR, _LARGEST_ERROR), shares, 4 * slopes

    def _losses(self, change: Floats, held_out: Mask) -> tuple[float, float]:
        """As squared errors in the expected result, with every line counted alike."""
        squares = (self._errors(change)[0] / (4 * _SCALE)) ** 2
        return float(squares[~held_out].mean()), float(squares[held_out].mean())

    def _step(self, change: Floats, prior: Floats, used: Mask) -> tuple[Floats, Floats]:
        errors, shares, stakes = self._errors(change)
        weights, free = shares * stakes * used, self._free
        weights /= max(float(np.average(errors**2, weights=weights)), 1)
        centred = errors - np.bincount(self._choice, shares * errors)[self._choice]
        middle, end = self._leaves.term_sums(weights * centred)
        gradient = (self._space.to_middle.T @ middle + self._space.to_end.T @ end)[free] - prior @ change[free]
        precision = self._curvature(shares, weights) + prior
        # An unknown that would leave its limits is pinned there, and the rest are solved again.
        low, high = (self._space.lowest - change)[free], (self._space.highest - change)[free]
        step, loose = np.zeros(len(gradient)), np.ones(len(gradient), bool)
        while True:
            pull = gradient[loose] - precision[np.ix_(loose, ~loose)] @ step[~loose]
            step[loose] = inverse(precision[np.ix_(loose, loose)]) @ pull
            if not (outside := loose & ((step < low) | (step > high))).any():
                break
            step, loose = np.clip(step, low, high), loose & ~outside
        moved = change.copy()
        moved[free] += step
        return self._space.clip(moved), inverse(precision)

    def _curvature(self, shares: Floats, weights: Floats) -> Floats:
        curvature = np.zeros((self._free.sum(),) * 2)
        for design, span in self._space.design(self._leaves):
            design, choice = design[:, self._free], self._choice[span] - self._choice[span.start]
            means = sparse.csr_array((shares[span].astype(np.float32), (choice, np.arange(len(choice))))) @ design
            roots = np.sqrt(weights[span], dtype=np.float32)
            for first in range(0, len(choice), _DENSE_ROWS):
                part = slice(first, first + _DENSE_ROWS)
                rows = (design[part].toarray() - means[choice[part]].toarray()) * roots[part, None]
                curvature += rows.T @ rows
        return curvature

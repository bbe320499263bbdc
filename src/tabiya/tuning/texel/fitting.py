"""One round of Texel's method, from positions to a configuration."""

from collections.abc import Sequence
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.data.targets import look_ahead
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.tuning import Round
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.selection import EVALUATION
from tabiya.tuning.texel.plausible import inverse
from tabiya.tuning.texel.positions import Floats, Mask, Positions
from tabiya.tuning.texel.reader import QuietPositionReader
from tabiya.tuning.texel.solver import USUAL_STRENGTH, FittingProblem, LbfgsSolver, fit_scale
from tabiya.tuning.texel.space import Determined, ParameterSpace
from tabiya.tuning.texel.unknowns import phase_tie, prior
from tabiya.tuning.texel.worth import Worths

_HELD_OUT_GAMES_TO_CHOOSE = 20
_PLAIN_TARGETS, _LOOP_TARGETS = (0.5, 0.0), (0.9, 8.0)
"""``scoreWeight`` and ``scoreHorizon`` where they are absent."""


class Fit(NamedTuple):
    change: Floats
    record: Round
    worths: Worths


class Texel:
    def __init__(self, start: Config, is_in_loop: bool = False) -> None:
        self.space, self._start, self._options = ParameterSpace(start), start, start.tuning.texel
        self._is_in_loop = is_in_loop
        weight, horizon = _LOOP_TARGETS if is_in_loop else _PLAIN_TARGETS
        self._score_weight = weight if self._options.score_weight is None else self._options.score_weight
        self._score_horizon = horizon if self._options.score_horizon is None else self._options.score_horizon

    def check_data(self, watcher: Watcher) -> None:
        """So that a mistake in a file shows before games are played, not after."""
        self.read(self._start, (), watcher, self._start.tuning.data)

    def read(
        self, current: Config, batches: Sequence[StoredBatch], watcher: Watcher, files: Sequence[Path] = ()
    ) -> list[Positions]:
        """The files, then the batches. Which positions are quiet is for ``current`` to say."""
        kept = 0

        def count_positions(more: int) -> None:
            nonlocal kept
            kept += more
            watcher(Progress("Reading positions", kept))

        reader = QuietPositionReader(self._start, self.space.model.tracer(current), count_positions)
        parts = [part for path in files for part in reader.read_file(path)]
        return parts + [reader.read_batch(batch) for batch in batches]

    def fit(
        self,
        current: Config,
        batches: Sequence[StoredBatch],
        seed: int,
        watcher: Watcher,
        centre: Floats,
        *,
        use_data: bool = True,
    ) -> Fit:
        """``centre`` is the change that the values are pulled toward."""
        parts = self.read(current, batches, watcher, self._start.tuning.data if use_data else ())
        space, positions, steps = self.space, Positions.join(parts), count(1)
        if positions.games < 2:
            raise InputError(
                f"the quiet positions come from {'only one game' if positions.games else 'no game'}, and a fit needs "
                "two or more that differ: give more tuning.data, or more games with more batch.openings"
            )
        targets = np.concatenate([self._targets(part) for part in parts])
        scores = positions.scores(*space.model.centipawns(current))
        scale = self._options.scale or fit_scale(scores, targets, positions.games)
        determined = space.determined(positions)
        free, held_out = determined.free, self._held_out(positions, seed)
        problem = self._problem(positions, targets, scale, determined, centre)

        solver = LbfgsSolver(problem, held_out, lambda: watcher(Progress("Fitting", next(steps))))
        strength, trial = self._try_out(solver, int(free.sum()), len(np.unique(positions.game[held_out])))
        change = centre.copy()
        # The held-out games have chosen the strength, so the last fit can use them too.
        change[free] += solver.solve(strength, trial, use_held_out=True)
        tuned, cut_off = space.config_at(change)
        worths, loss = Worths(space, positions), problem.loss(trial, held_out)
        record = Round(
            positions.games,
            len(positions),
            scale,
            strength,
            problem.loss(0 * trial, held_out),
            loss,
            solver.curve,
            space.changes(change, free),
            determined.flagged | space.at_limits(change, free) | cut_off,
            dump_config(tuned)[EVALUATION],
            worths.of(tuned, worths.errors(2 * loss * inverse(solver.hessian(strength)), free)),
        )
        return Fit(change, record, worths)

    def _targets(self, part: Positions) -> Floats:
        """A search's score counts as the result that such a score led to, on average, in these same games."""
        targets = part.result.astype(float)
        scored = ~np.isnan(part.search_score)
        if self._score_weight and scored.any():
            scores = part.search_score[scored].astype(float)
            expected = expit(scores / fit_scale(scores, targets[scored], part.games))
            expected = look_ahead(expected, targets[scored], part.game[scored], self._score_horizon)
            targets[scored] += self._score_weight * (expected - targets[scored])
        return targets

    def _problem(
        self, positions: Positions, targets: Floats, scale: float, determined: Determined, centre: Floats
    ) -> FittingProblem:
        space, free = self.space, determined.free
        unknowns = list(compress(space.unknowns, free))
        pull = prior(unknowns, determined.sizes, space.tables, self._options.smoothness)
        if self._is_in_loop:
            pull += phase_tie(unknowns, determined.sizes, centre[free])
        return FittingProblem(
            positions,
            targets,
            positions.scores(*space.centipawns(centre)),
            scale,
            space.to_middle[:, free],
            space.to_end[:, free],
            pull,
            (space.lowest - centre)[free],
            (space.highest - centre)[free],
        )

    def _held_out(self, positions: Positions, seed: int) -> Mask:
        """Whole games. A game keeps its lot from round to round."""
        lots = np.random.default_rng(seed).random(positions.games)
        held = lots < self._options.validation_share
        held[lots.argmin()], held[lots.argmax()] = True, False
        return held[positions.game]

    def _try_out(self, solver: LbfgsSolver, unknowns: int, held_out_games: int) -> tuple[float, Floats]:
        """The strength of the pull, and the fit that it gives without the held-out games."""
        if self._options.regularisation is None and held_out_games >= _HELD_OUT_GAMES_TO_CHOOSE:
            return solver.choose_strength()
        strength = self._options.regularisation or USUAL_STRENGTH
        return strength, solver.solve(strength, np.zeros(unknowns))

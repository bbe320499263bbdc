"""The sequential probability ratio test: play until the games decide between two Elo bounds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from tabiya.statistics.elo import NORMALIZED_ELO_SCALE, score_of
from tabiya.statistics.samples import PAIR_BINS, Moments, games_per_sample

Verdict = Literal["H0", "H1"]
_FIRST_BLOCK, _LARGEST_BLOCK = 256, 4096


@dataclass(frozen=True)
class SprtPath:
    """A test up to the pair that decided it, or to the last pair."""

    path: tuple[float, ...]
    """The log-likelihood ratio after each pair."""
    verdict: Verdict | None

    @property
    def pairs(self) -> int:
        return len(self.path)

    @property
    def llr(self) -> float:
        return self.path[-1] if self.path else 0.0


@dataclass(frozen=True)
class SequentialTest:
    """H0 is that the player is ``elo0`` better, and H1 that it is ``elo1`` better, in the units of ``model``."""

    elo0: float
    elo1: float
    alpha: float = 0.05
    beta: float = 0.05
    model: str = "normalized"

    def __post_init__(self) -> None:
        if self.model not in ("normalized", "logistic"):
            raise ValueError(f"the model is 'normalized' or 'logistic', not {self.model!r}")

    @property
    def lower(self) -> float:
        return math.log(self.beta / (1 - self.alpha))

    @property
    def upper(self) -> float:
        return math.log((1 - self.beta) / self.alpha)

    def llr(self, counts: Sequence[int]) -> float:
        import numpy as np

        from tabiya.statistics.likelihood import log_likelihood_ratios

        if not Moments.of(counts).samples:
            return 0.0
        column = np.array(counts, dtype=float)[:, None]
        return float(log_likelihood_ratios(column, self.elo0, self.elo1, self.model == "normalized")[0])

    def verdict(self, llr: float) -> Verdict | None:
        return "H1" if llr >= self.upper else "H0" if llr <= self.lower else None

    def replay(self, bins: Sequence[int], counts: Sequence[int] = (0,) * PAIR_BINS) -> SprtPath:
        """Consume pairs in order until a limit is crossed. ``counts`` are those of the pairs consumed earlier."""
        from tabiya.statistics.likelihood import log_likelihood_ratios, running_counts

        path: list[float] = []
        reached: Sequence[float] = counts
        while len(path) < len(bins):
            size = min(max(len(path), _FIRST_BLOCK), _LARGEST_BLOCK)
            block = running_counts(reached, bins[len(path) : len(path) + size])
            ratios = log_likelihood_ratios(block, self.elo0, self.elo1, self.model == "normalized")
            (crossings,) = ((ratios >= self.upper) | (ratios <= self.lower)).nonzero()
            if len(crossings):
                path += ratios[: crossings[0] + 1].tolist()
                return SprtPath(tuple(path), self.verdict(path[-1]))
            path += ratios.tolist()
            reached = block[:, -1].tolist()
        return SprtPath(tuple(path), None)

    def games_needed(self, counts: Sequence[int]) -> int | None:
        """Roughly how many more games will decide if the scores go on as so far; None while they have no spread."""
        llr, moments = self.llr(counts), Moments.of(counts)
        if self.verdict(llr):
            return 0
        if not moments.variance:
            return None
        if self.model == "normalized":
            variance = ((self.elo1 - self.elo0) / NORMALIZED_ELO_SCALE) ** 2
        else:
            variance = (score_of(self.elo1) - score_of(self.elo0)) ** 2 / moments.variance / games_per_sample(counts)
        games = _expected_exit_time(llr - self.lower, self.upper - llr, llr / moments.games, variance)
        return max(2, int(float(f"{games:.2g}")))

    def describe(self, counts: Sequence[int]) -> str:
        llr = self.llr(counts)
        bounds = f"[{self.elo0:g}, {self.elo1:g}]"
        state = f"SPRT {bounds} {self.model}: LLR {llr:+.2f} ({self.lower:+.2f}, {self.upper:+.2f})"
        if verdict := self.verdict(llr):
            nearer, further = (self.elo1, self.elo0) if verdict == "H1" else (self.elo0, self.elo1)
            return f"{state}, {verdict} accepted: {nearer:g} Elo fits the games better than {further:g}"
        needed = self.games_needed(counts)
        return f"{state}, undecided" + ("" if needed is None else f": roughly {needed:,} more games")


def _expected_exit_time(below: float, above: float, drift: float, variance: float) -> float:
    """Of Brownian motion between limits at these distances, with this drift and variance for each unit of time."""
    if drift < 0:
        below, above, drift = above, below, -drift
    steepness = 2 * drift / variance
    if steepness < 1e-6:
        return below * above / variance
    chance_above = math.expm1(-steepness * below) / math.expm1(-steepness * (below + above))
    return (chance_above * above - (1 - chance_above) * below) / drift

"""Elo, normalised Elo and the likelihood of superiority of one pairing."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Real

from tabiya.statistics.samples import PAIR_BINS, Moments, games_per_sample
from tabiya.support.errors import InputError

Z_95 = 1.959963984540054
NORMALIZED_ELO_SCALE = 800 / math.log(10)
_FEW_SAMPLES, _MOST_GAMES = 10, 10**12


def elo_of(score: float) -> float:
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 0.5 + 0.5 * math.tanh(elo / NORMALIZED_ELO_SCALE)


def elo_text(elo: float | None, low: float | None, high: float | None) -> str:
    """``-163.0 (-384.1 to -25.3)``, or as much of that as is known."""
    if elo is None:
        return "-"
    return f"{elo:+.1f}" if low is None else f"{elo:+.1f} ({low:+.1f} to {high:+.1f})"


@dataclass(frozen=True)
class Estimate:
    """Errors are half of the 95% interval. What the sample cannot support is None, and ``note`` says why."""

    games: int
    score: float | None = None
    elo: float | None = None
    elo_error: float | None = None
    normalized_elo: float | None = None
    normalized_elo_error: float | None = None
    los: float | None = None
    """The likelihood of superiority, from 0 to 1."""
    note: str | None = None
    elo_low: float | None = None
    """The interval's ends. Elo is not linear in the score, so the end nearer to 0 is also the nearer to ``elo``."""
    elo_high: float | None = None

    def describe(self) -> str:
        if self.elo is None:
            return f"no Elo estimate: {self.note}"
        if self.elo_error is None:
            return f"{self.elo:+.1f} Elo, without an interval: {self.note}"
        interval = f"95%: {self.elo_low:+.1f} to {self.elo_high:+.1f}"
        return f"{self.elo:+.1f} Elo ({interval}; {self.note})" if self.note else f"{self.elo:+.1f} Elo ({interval})"


def estimate(counts: Sequence[int]) -> Estimate:
    moments = Moments.of(counts)
    games, score = moments.games, moments.mean
    per_sample = games_per_sample(counts)
    unit = "pair" if per_sample == 2 else "game"
    if not games:
        return Estimate(0, note=f"no {unit} has finished")
    if score in (0, 1):
        return Estimate(games, score, note=f"every game was {'won' if score else 'lost'}")
    if not moments.variance:
        note = f"there is only one {unit}" if moments.samples == 1 else f"every {unit} ended alike"
        return Estimate(games, score, elo_of(score), note=note)

    standard_error = math.sqrt(moments.variance / moments.samples)
    low, high = score - Z_95 * standard_error, score + Z_95 * standard_error
    elo_low = elo_high = error = remark = None
    if low <= 0 or high >= 1:
        remark = "too few games for so one-sided a score"
    else:
        elo_low, elo_high = elo_of(low), elo_of(high)
        error = (elo_high - elo_low) / 2
        if moments.samples < _FEW_SAMPLES:
            remark = f"rough, from only {moments.samples} {unit}s"
    return Estimate(
        games,
        score,
        elo_of(score),
        error,
        NORMALIZED_ELO_SCALE * (score - 0.5) / math.sqrt(per_sample * moments.variance),
        NORMALIZED_ELO_SCALE * Z_95 / math.sqrt(games),
        0.5 * math.erfc((0.5 - score) / standard_error / math.sqrt(2)),
        remark,
        elo_low,
        elo_high,
    )


def elo(
    pairs: Iterable[int] | None = None, *, wins: int | None = None, draws: int | None = None, losses: int | None = None
) -> Estimate:
    """The estimate that `status` gives, for anyone's counts.

    ``pairs`` counts the pairs of games that gave 0, 0.5, 1, 1.5 and 2 points. Without them, give single games.
    """
    games = (losses, draws, wins)
    if (pairs is None) == all(count is None for count in games):
        raise InputError("give either pairs, or wins, draws and losses")
    if pairs is None:
        counts = [0 if count is None else count for count in games]
    elif not isinstance(pairs, Iterable) or len(counts := list(pairs)) != PAIR_BINS:
        raise InputError("pairs is five counts: of the pairs of games that gave 0, 0.5, 1, 1.5 and 2 points")
    for count in counts:
        if isinstance(count, bool) or not isinstance(count, Real) or not 0 <= float(count) <= _MOST_GAMES or count % 1:
            raise InputError(f"a count is a whole number from 0 to {_MOST_GAMES:,}, not {count!r}")
    return estimate(list(map(int, counts)))

"""From games to counts, and from counts to their mean and variance."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

PAIR_BINS = 5


def pair_bin(first_points: float, second_points: float) -> int:
    """Which of the five counts a pair adds to, given one player's points (0, 0.5 or 1) in its two games."""
    return round(2 * (first_points + second_points))


def distinct_pairs(pairs: Iterable[tuple[Hashable, int]]) -> list[int]:
    """The bins of (identity, bin) pairs in order, without repeats: a copy of a pair is not new evidence."""
    first_seen: dict[Hashable, int] = {}
    for identity, bin_ in pairs:
        first_seen.setdefault(identity, bin_)
    return list(first_seen.values())


def count_pairs(bins: Iterable[int]) -> tuple[int, ...]:
    counts = Counter(bins)
    return tuple(counts[bin_] for bin_ in range(PAIR_BINS))


def games_per_sample(counts: Sequence[int]) -> int:
    if len(counts) not in (3, PAIR_BINS):
        raise ValueError(f"expected three counts of games or five of pairs, not {len(counts)}")
    return len(counts) // 2


@dataclass(frozen=True)
class Moments:
    """A sample is a game or a pair, scored from 0 to 1."""

    samples: int
    games: int
    mean: float
    variance: float

    @classmethod
    def of(cls, counts: Sequence[int]) -> Self:
        samples, top = sum(counts), len(counts) - 1
        games = samples * games_per_sample(counts)
        if not samples:
            return cls(0, 0, 0.5, 0.0)
        # Whole numbers until the last division, so that a sample without spread has a variance of exactly 0.
        total = sum(count * bin_ for bin_, count in enumerate(counts))
        squares = sum(count * bin_**2 for bin_, count in enumerate(counts))
        return cls(samples, games, total / (samples * top), (samples * squares - total**2) / (samples * top) ** 2)

"""Match statistics, as pure functions of counts.

Counts run from worst to best for the player under test: three for single games (losses, draws, wins), or five for
pairs of games (0, 0.5, 1, 1.5 and 2 points). NumPy is imported only by sequential tests and joint ratings.
"""

from tabiya.statistics.elo import Estimate, elo_text, estimate
from tabiya.statistics.ratings import Rating, joint_ratings
from tabiya.statistics.samples import count_pairs, distinct_pairs, pair_bin
from tabiya.statistics.sequential import SequentialTest, SprtPath

__all__ = [
    "Estimate",
    "Rating",
    "SequentialTest",
    "SprtPath",
    "count_pairs",
    "distinct_pairs",
    "elo_text",
    "estimate",
    "joint_ratings",
    "pair_bin",
]

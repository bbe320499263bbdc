"""A factorial design: what each level of each factor is worth, from games in which all the factors vary at once.

A player is its level of each factor, and level 0 is the standard that the others are measured against.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tabiya.statistics.elo import NORMALIZED_ELO_SCALE

_ELO_PER_SCORE = 2 * NORMALIZED_ELO_SCALE
"""The slope of Elo at a level score."""
_FEWEST_SPARE_PAIRS = 20
"""Beyond one for each unknown. With fewer, the noise cannot be estimated."""


class LevelEffect(NamedTuple):
    elo: float
    standard_error: float
    """Infinite while the games are too few to tell."""


def level_effects(
    firsts: Sequence[Sequence[int]], seconds: Sequence[Sequence[int]], scores: Sequence[float]
) -> dict[tuple[int, int], LevelEffect]:
    """By factor and level, for each that was played. Least squares, of the first players' scores from 0 to 1."""
    first, second = np.array(firsts), np.array(seconds)
    played = sorted({(factor, level) for each in (*firsts, *seconds) for factor, level in enumerate(each) if level})
    if not played:
        return {}
    factors, levels = np.array(played).T
    design = (first[:, factors] == levels).astype(float) - (second[:, factors] == levels)
    leads, information = _ELO_PER_SCORE * (np.array(scores) - 0.5), design.T @ design
    inverse = np.linalg.pinv(information, hermitian=True)
    elos, spare = inverse @ design.T @ leads, len(leads) - len(played)
    errors = np.full(len(played), math.inf)
    if spare >= _FEWEST_SPARE_PAIRS and np.linalg.matrix_rank(information) == len(played):
        errors = np.sqrt(np.diag(inverse) * np.square(leads - design @ elos).sum() / spare)
    return dict(zip(played, map(LevelEffect, elos.tolist(), errors.tolist()), strict=True))

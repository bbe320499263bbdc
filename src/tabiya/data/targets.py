"""Targets between a position's own search score, which is biased, and its game's result, which is noisy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from tabiya.formats.training.games import NO_MOVE, NO_SCORE, ScoredGames

Floats = NDArray[np.floating[Any]]


def look_ahead(expected: Floats, results: Floats, games: NDArray[np.integer], horizon: float) -> Floats:
    """An exponential average over the rest of each game. A game's positions must be together and in order."""
    if not horizon:
        return expected
    carried, averaged = horizon / (horizon + 1), expected.copy()
    is_last = np.append(games[1:] != games[:-1], True)
    rows = np.flatnonzero(is_last)
    later = results[rows]
    while len(rows):
        averaged[rows] += carried * (later - expected[rows])
        rows = rows[(rows > 0) & ~is_last[rows - 1]] - 1
        later = averaged[rows + 1]
    return averaged


def white_targets(games: ScoredGames, scale: float, horizon: float, score_weight: float) -> Floats:
    """White's expected result at each ply: the scores from there on, fading into the game's result."""
    results, is_scored = games.half_points_by_ply / 2, games.scores != NO_SCORE
    expected = np.where(is_scored, expit(games.scores / scale), results)
    # What follows a random move, or no move, says nothing of the position before it.
    is_cut = games.is_random | (games.moves == NO_MOVE)
    lines = np.repeat(np.arange(len(games.lengths)), games.lengths) + np.cumsum(is_cut) - is_cut
    averaged = look_ahead(expected, np.where(is_cut, expected, results), lines, horizon)
    targets: Floats = results + score_weight * (averaged - results)
    return targets

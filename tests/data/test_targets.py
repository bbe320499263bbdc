import numpy as np
import pytest
from scipy.special import expit

from tabiya.data.targets import look_ahead, white_targets
from tabiya.formats.training.games import NO_SCORE, ScoredGame, ScoredGames


def test_each_game_is_averaged_towards_its_own_result():
    expected, results, games = np.array([0.5, 0.5, 0.4, 0.8]), np.array([1.0, 1, 0, 0]), np.array([0, 0, 1, 1])
    assert look_ahead(expected, results, games, 1).tolist() == [0.625, 0.75, 0.4, 0.4]
    assert look_ahead(expected, results, games, 0).tolist() == expected.tolist()


def test_targets_fade_into_the_result_but_not_across_a_random_move():
    game = ScoredGame("", 2, [1] * 5, [NO_SCORE, 0, -200, 400, 100], [False, False, True, False, False])
    own, games = expit(np.array([0, -2, 4, 1])), ScoredGames.of([game])
    last = (own[3] + 1) / 2
    expected = np.array([(own[0] + own[1]) / 2, own[1], (own[2] + last) / 2, last])
    assert white_targets(games, 100, 1, 1)[1:] == pytest.approx(expected)
    assert white_targets(games, 100, 1, 0.25)[1:] == pytest.approx(0.75 + 0.25 * expected)

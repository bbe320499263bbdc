import itertools

import numpy as np
import pytest

from tabiya.statistics.elo import estimate, score_of
from tabiya.statistics.ratings import joint_ratings


def test_two_players_are_as_far_apart_as_their_match_says():
    counts = [34, 54, 63, 64, 75]
    first, second = joint_ratings([("a", "b", counts)])
    assert (first.name, first.elo, first.note) == ("a", 0, "the anchor")
    assert second.elo == pytest.approx(-estimate(counts).elo)
    assert second.elo_error == pytest.approx(estimate(counts).elo_error, rel=0.01)


def test_intervals_hold_the_true_ratings_95_times_in_100():
    truth, rng = {"a": 0, "b": 120, "c": -60, "d": 30}, np.random.default_rng(1)

    def match(first, second):
        halves = rng.binomial(4, score_of(truth[first] - truth[second]), 100)
        return first, second, np.bincount(halves, minlength=5).tolist()

    held = [
        abs(rating.elo - truth[rating.name]) <= rating.elo_error
        for _ in range(300)
        for rating in joint_ratings(itertools.starmap(match, itertools.combinations(truth, 2)))
        if rating.name != "a"
    ]
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)


def test_players_without_a_finite_rating_are_explained_and_the_rest_are_rated():
    ratings = joint_ratings(
        [
            ("weak", "a", [5, 0, 0, 0, 0]),
            ("a", "b", [1, 2, 3, 1, 0]),
            ("b", "strong", [5, 0, 0, 0, 0]),
            ("a", "idle", [0, 0, 0, 0, 0]),
        ]
    )
    assert [(rating.name, rating.elo is None, rating.note) for rating in ratings] == [
        ("strong", True, "won every game"),
        ("b", False, None),
        ("a", False, "the anchor"),
        ("weak", True, "lost every game"),
        ("idle", True, "no games yet"),
    ]


def test_level_pairs_give_no_interval():
    assert [rating.elo_error for rating in joint_ratings([("a", "b", [0, 0, 9, 0, 0])])] == [None, None]
    assert joint_ratings([]) == []

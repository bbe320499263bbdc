"""Our statistics against the output of fishtest's and fastchess's own code."""

import json

import pytest

from tabiya.statistics.elo import estimate
from tabiya.statistics.sequential import SequentialTest
from tests.support import public_data

FIELDS = {
    "score": "score",
    "elo": "elo",
    "elo_err95": "elo_error",
    "nelo": "normalized_elo",
    "nelo_err95": "normalized_elo_error",
    "los": "los",
}


@pytest.fixture(scope="module")
def reference():
    return json.loads(public_data("statistics/cases.json").read_text(encoding="utf-8"))


def test_summary_numbers(reference):
    assert len(reference["cases"]) == 13
    for case in reference["cases"]:
        found = estimate(case["counts"])
        for field, expected in case["expected"].items():
            tolerance = reference["abs_tolerance"][field]
            assert getattr(found, FIELDS[field]) == pytest.approx(expected, abs=tolerance), (case["name"], field)
        assert (found.note is not None) == (None in case["expected"].values())


def test_log_likelihood_ratios(reference):
    tests = [(case, test) for case in reference["cases"] for test in case["sprt"]]
    assert len(tests) == 28
    for case, test in tests:
        found = SequentialTest(test["elo0"], test["elo1"], model=test["model"]).llr(case["counts"])
        assert found == pytest.approx(test["llr"], abs=reference["abs_tolerance"]["llr"]), (case["name"], test)


def test_stopping_limits(reference):
    for limits in reference["sprt_limits"]:
        test = SequentialTest(0, 5, limits["alpha"], limits["beta"])
        assert (test.lower, test.upper) == pytest.approx((limits["lower"], limits["upper"]))

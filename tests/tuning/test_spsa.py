import random

import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data, with_overrides
from tabiya.sessions.tuning import Iteration
from tabiya.support.errors import InputError
from tabiya.tuning.spsa.sequential import SequentialSteps, whether_settled
from tabiya.tuning.spsa.steps import Spsa
from tests.tuning import support
from tests.tuning.support import inline_games  # noqa: F401

REDUCTION = "searchOptions.nullMove.reduction"
MARGIN = "searchOptions.futilityPruning.margin"
MOBILITY = "evaluationOptions.criteriaWeights.mobility"


def configured(parameters, **spsa):
    spsa = {"learningRate": 0.03} | spsa
    search = {"nodes": 100, "nullMove": {"reduction": 3}, "futilityPruning": {"margin": 300}, "transpositions": True}
    return config_from_data({"searchOptions": search, "tuning": {"parameters": parameters, "spsa": spsa}})


@pytest.mark.parametrize("value", [1, 1.2, 3, 3.5, 5.9, 6])
def test_the_two_sides_of_an_integer_differ_however_small_the_perturbation(value):
    spsa = Spsa.of(configured([REDUCTION], perturbations={REDUCTION: 0.4}))
    sides = [[side[REDUCTION] for side in spsa.sides(1, iteration, [value])] for iteration in range(2000)]
    assert all(plus != minus and type(plus) is int and 1 <= plus <= 6 and 1 <= minus <= 6 for plus, minus in sides)
    if 1.5 <= value <= 5.5:
        assert sum(map(sum, sides)) / 4000 == pytest.approx(value, abs=0.03)


def test_perturbations_follow_the_declared_ranges():
    assert Spsa.of(configured([MARGIN, MOBILITY])).perturbations == pytest.approx((100, 0.002))
    assert Spsa.of(configured([MARGIN], perturbation=0.02)).perturbations == (20,)
    assert Spsa.of(configured([MARGIN], perturbations={"search_options.futility_pruning": 7})).perturbations == (7,)


def test_the_learning_rate_scales_a_step():
    slow, fast = (Spsa.of(configured([MARGIN], learningRate=rate)).step(1, 0, [300], 2)[0] for rate in (0.01, 0.05))
    assert (abs(slow - 300), abs(fast - 300)) == pytest.approx((2, 10))


def test_a_prefix_leaves_out_limits_and_both_sides_load():
    config = configured(["searchOptions", "evaluationOptions.criteriaWeights.mobility"])
    spsa = Spsa.of(config)
    paths = [each.path for each in spsa.parameters]
    assert REDUCTION in paths
    assert not [path for path in paths if path.endswith(("nodes", "threads", "megabytes", "zobristSeed"))]
    plus, minus = spsa.sides(1, 0, [each.value for each in spsa.parameters])
    assert all(plus[path] != minus[path] for path in paths)
    assert with_overrides(config, plus) != with_overrides(config, minus)
    assert len(Spsa.of(configured(["searchOptions.nodes"])).parameters) == 1


def test_it_finds_a_known_optimum_through_the_noise_of_games():
    spsa, rng, values = Spsa.of(configured([MARGIN, REDUCTION])), random.Random(1), [300, 3]

    def strength(side):
        return -(((side[MARGIN] - 600) / 600) ** 2) - ((side[REDUCTION] - 2) / 4) ** 2

    for iteration in range(1000):
        plus, minus = spsa.sides(7, iteration, values)
        chance = 0.5 + (strength(plus) - strength(minus)) / 2
        values = spsa.step(7, iteration, values, sum(1 if rng.random() < chance else -1 for _ in range(8)))
    assert spsa.rounded(values) == {MARGIN: pytest.approx(600, abs=70), REDUCTION: 2}


def simulate(best, iterations):
    """The default steps from a margin of 300, where the games favour ``best``, or nothing."""
    steps, rng = SequentialSteps(Spsa.of(configured([MARGIN], learningRate=None))), random.Random(1)
    done, values = [], [300]
    for number in range(iterations):
        plus, minus = (side[MARGIN] for side in steps.spsa.sides(7, number, values))
        chance = 0.5 + ((minus - best) ** 2 - (plus - best) ** 2) / 2e6 if best else 0.5
        games = [2 * (rng.random() < chance) for _ in range(8)]
        values = steps.step(7, number, Iteration(sum(games) - 8, values, games))
        done.append(Iteration(sum(games) - 8, values, games))
    return [each.values[0] for each in done], whether_settled(steps.spsa, 7, done, 4)


def test_the_default_steps_do_not_wander():
    path, ending = simulate(None, 250)
    assert set(path) == {300}
    assert ending.startswith("It has settled")


def test_the_default_steps_converge_and_say_so_only_then():
    assert simulate(700, 10)[1].startswith("Too few games")
    assert simulate(1000, 75)[1].startswith("It has not settled: futilityPruning.margin is rising")
    path, ending = simulate(700, 600)
    assert path[-1] == pytest.approx(700, abs=80)
    assert ending.startswith("It has settled")


def test_games_recover_a_margin_that_was_set_badly_wrong(tmp_path):
    margin = "searchOptions.reverseFutility.marginPerPly"
    spsa = {"iterations": 20, "perturbations": {margin: 100}}
    section = {"method": "spsa", "parameters": [margin], "spsa": spsa, "confirm": None}
    search = {"searchDepth": 3, "quiescence": True, "transpositions": None, "reverseFutility": {"marginPerPly": 10}}
    quick = {"randomSeed": 1, "maximumPlies": 100, "ioOptions.pgnOptions": None}
    quick["batch"] = {"openings": {"randomPlies": 4}, "adjudication": {"resign": {"centipawns": 400}}}
    config = tabiya.load_config("classic", quick | {"tuning": section, "searchOptions": search})
    assert tabiya.tune(config, session=tmp_path / "a.tabiya").changes[margin][1] > 100
    assert {len(each.half_points) for each in support.history(tmp_path / "a.tabiya").iterations} == {8}


@pytest.mark.parametrize(
    ("parameters", "spsa", "message"),
    [
        (["searchOptions.nulMove"], {}, "nullMove"),
        (["searchOptions.razoring"], {}, "no number at searchOptions.razoring"),
        (["batch.games"], {}, "not under evaluationOptions or searchOptions"),
        ([MARGIN], {"perturbations": {REDUCTION: 1}}, "not among tuning.parameters"),
    ],
)
def test_mistakes_are_refused(parameters, spsa, message):
    with pytest.raises(InputError, match=message):
        Spsa.of(configured(parameters, **spsa))

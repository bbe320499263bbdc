import pytest

from tabiya import InputError, load_config
from tabiya.experiments import workload
from tabiya.experiments.changes import differences
from tabiya.experiments.design import draw_up
from tests.experiments.helpers import small_config

THREE = {"a": {}, "b": {}, "c": {}}
SWEEP = {"searchOptions.retireKillerMovesAfter": [None, 3], "evaluationOptions.criteriaWeights.mobility": [0.1, 0.2]}


def meetings(config):
    return [(pairing.first, pairing.second) for pairing in draw_up(config).pairings]


@pytest.mark.parametrize(
    ("batch", "expected"),
    [
        ({}, [("tabiya", "tabiya")]),
        ({"players": {"a": {}}}, [("a", "a")]),
        ({"players": THREE}, [("a", "b"), ("a", "c"), ("b", "c")]),
        ({"players": THREE, "design": "gauntlet"}, [("a", "b"), ("a", "c")]),
        (
            {"sweep": SWEEP},
            [
                ("retireKillerMovesAfter=null", "base"),
                ("retireKillerMovesAfter=3", "base"),
                ("mobility=0.1", "base"),
                ("mobility=0.2", "base"),
            ],
        ),
    ],
)
def test_who_meets_whom(batch, expected):
    assert meetings(small_config(batch)) == expected


def test_a_grid_plays_every_combination():
    field = draw_up(small_config({"sweep": SWEEP, "sweepMode": "grid"}))
    variants = [field.players[pairing.first] for pairing in field.pairings]
    values = [
        (v.search_options.retire_killer_moves_after, v.evaluation_options.criteria_weights.mobility) for v in variants
    ]
    assert values == [(None, 0.1), (None, 0.2), (3, 0.1), (3, 0.2)]


def test_a_swept_limit_replaces_the_others():
    search = draw_up(small_config({"sweep": {"searchOptions.nodes": [50]}})).players["nodes=50"].search_options
    assert (search.nodes, search.search_depth) == (50, None)


def test_an_ablation_switches_off_what_is_on_and_can_matter():
    search = {"nodes": 100, "quiescence": True, "retireKillerMovesAfter": 0, "extensions": {"checkEvasion": True}}
    search |= {"usePondering": True, "iterativeDeepening": True, "trapRepeatedPositions": False}
    config = small_config(
        {"ablation": True}, searchOptions=search, evaluationOptions={"criteriaWeights": {"defence": 0.1}}
    )
    assert {pairing.first: pairing.varied for pairing in draw_up(config).pairings} == {
        "no material": {"evaluationOptions.criteriaWeights.material": 0},
        "no defence": {"evaluationOptions.criteriaWeights.defence": 0},
        "no preferMovesTowardsCentre": {"searchOptions.preferMovesTowardsCentre": False},
        "no retireKillerMovesAfter": {"searchOptions.retireKillerMovesAfter": None},
        "no quiescence": {"searchOptions.quiescence": None},
        "no checkEvasion": {"searchOptions.extensions.checkEvasion": False},
    }


def test_each_ablation_of_strong_changes_just_its_key():
    config = load_config("strong", {"batch.ablation": True})
    field = draw_up(config)
    assert len(field.pairings) > 10
    for pairing in field.pairings:
        variant = field.players[pairing.first]
        assert [path for path, *_ in differences(field.players["base"].model_dump(), variant.model_dump())] == list(
            pairing.varied
        )


@pytest.mark.parametrize(
    ("batch", "keys", "message"),
    [
        ({}, {"searchOptions": {"searchDepth": {"black": 3}}}, "leaves a colour to a person"),
        ({}, {"searchOptions": {"timeControl": "infinite"}}, "would never move"),
        ({"sprt": True, "games": 10}, {}, "needs two players"),
        ({"sprt": True, "players": THREE}, {}, "needs batch.games"),
        ({"sweep": {"searchOptions.nodes": [5, 5]}}, {}, "two players would be called 'nodes=5'"),
        ({"sweep": SWEEP, "players": {"a": {}}}, {}, "nobody to play"),
        (
            {
                "sweepMode": "grid",
                "sweep": {f"searchOptions.{key}": [*range(1, 12)] for key in ("nodes", "threads", "drawScore")},
            },
            {},
            "1,331 variants",
        ),
    ],
)
def test_designs_that_cannot_be_played_are_refused(batch, keys, message):
    with pytest.raises(InputError, match=message):
        draw_up(small_config(batch, **keys))


@pytest.mark.parametrize(
    ("keys", "workers"),
    [
        ({"searchOptions": {"nodes": 9, "threads": 4}}, None),
        ({"searchOptions": {"timeControl": "1+0", "threads": 4}}, 3),
        (
            {
                "searchOptions": {"timeControl": "1+0"},
                "engine": {"command": "a", "ponder": True, "options": {"Threads": 3}},
            },
            2,
        ),
    ],
)
def test_on_a_clock_every_thread_has_a_processor_by_default(monkeypatch, keys, workers):
    monkeypatch.setattr(workload, "processor_count", lambda: 12)
    assert workload.default_workers(small_config({}, **keys), None) == workers

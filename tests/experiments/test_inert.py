from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.config.loading.parameters import parameters
from tabiya.experiments.inert import inert_keys
from tests.experiments.helpers import inline, small_config, write_config  # noqa: F401

TEMPO = "evaluationOptions.criteriaParameters.tempo"
WEIGHT = "evaluationOptions.criteriaWeights.tempo"
SPSA = {"method": "spsa", "parameters": [TEMPO]}


def some_number():
    return parameters(small_config({}), TEMPO)[0].path


@pytest.mark.parametrize(
    ("batch", "keys", "why"),
    [
        ({"sweep": {some_number(): [1, 50]}}, {}, f"{WEIGHT} is 0"),
        ({"sweep": {some_number(): [50], WEIGHT: [1]}}, {}, f"{WEIGHT} is 0"),
        ({"sweep": {"searchOptions.hindsight.margin": [50]}}, {}, "lateMoveReductions is off"),
        ({"players": {"a": {}, "b": {"searchOptions": {"timeManagement": True}}}}, {}, "there is no timeControl"),
        ({}, {"tuning": SPSA}, f"{WEIGHT} is 0"),
    ],
)
def test_a_key_that_can_change_nothing_is_refused_before_any_game(capsys, batch, keys, why):
    config = write_config("c.yaml", batch, **keys)
    assert main(["config", "check", config]) == 2
    assert main(["tune", config, "--output", "out.yaml"] if keys else ["run", config]) == 2
    assert capsys.readouterr().err.count(f"can change nothing, since {why}") == 2
    assert [path.name for path in Path().iterdir()] == [config]


def test_a_key_counts_where_its_weight_is_varied_with_it():
    grid = {"sweep": {some_number(): [50], WEIGHT: [0, 1]}, "sweepMode": "grid"}
    config = write_config("c.yaml", grid, tuning=SPSA | {"parameters": [TEMPO, WEIGHT]})
    assert main(["config", "check", config]) == 0


@pytest.mark.parametrize("limit", [{"searchDepth": 5}, {"nodes": 3000}])
def test_the_search_keys_that_are_called_inert_do_leave_a_search_alone(limit):
    def nodes(config):
        engine = tabiya.Engine(config)
        return engine.search(engine.game.board()).nodes

    base = small_config({}, searchOptions=limit | {"transpositions": True, "captureMoveSortAlgorithm": "MVVLVA"})
    switches = [key for key in inert_keys(base) if key.startswith("searchOptions") and "standardOpening" not in key]
    assert len(switches) > 6
    values = {key: 8 if key.endswith("blamedMoves") else True for key in switches}
    assert nodes(tabiya.with_overrides(base, values)) == nodes(base)

"""Every shipped tuning runs to its end, and writes a player, with nothing changed but its budget."""

import shutil

import pytest

import tabiya
from tabiya.config.loading.sources import preset_names
from tabiya.players.outside.process import find_program
from tests.experiments.helpers import inline  # noqa: F401
from tests.tuning.support import inline_games  # noqa: F401

SHORT_GAMES = {"maximumPlies": 40, "tuning.confirm.games": 2}
ONE_ROUND = {"tuning.loop.rounds": 1, "tuning.loop.gateGames": 2}
BUDGETS = {
    "spsa": {"tuning.spsa": {"iterations": 2, "pairs": 1}},
    "screening": {"tuning.screening": {"iterations": 1, "pairs": 2}},
    "texel": ONE_ROUND | {"tuning.texel.games": 12},
    "neural": ONE_ROUND | {"generation.positions": 1500, "tuning.neural": {"budget": 1500, "softNodes": 5}},
}


@pytest.mark.parametrize("name", [name for name in preset_names() if name.startswith("tune-")])
def test_a_shipped_tuning_runs(name):
    recipe = tabiya.load_config(name)
    if recipe.engine and not shutil.which(find_program(recipe.engine.words[0], None)):
        pytest.skip(f"{recipe.program_name} is not installed")
    limit = "timeControl.nodesPerSecond" if recipe.search_options.time_control else "nodes"
    config = tabiya.with_overrides(recipe, SHORT_GAMES | {f"searchOptions.{limit}": 50} | BUDGETS[recipe.tuning.method])
    result = tabiya.tune(config, "tuned.yaml", session="tuning.tabiya", workers=1)
    findings = {"spsa": result.changes, "screening": result.effects}
    assert findings.get(recipe.tuning.method, result.to_json()["validationLoss"]["after"])
    assert tabiya.load_config("tuned.yaml").game == recipe.game

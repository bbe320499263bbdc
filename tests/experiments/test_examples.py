import pytest

import tabiya
from tabiya.config.loading.sources import preset_names, shipped_configs
from tests.experiments.helpers import inline  # noqa: F401

EXAMPLES = [name for name in preset_names() if "\nbatch:" in shipped_configs()[name].read_text("utf-8")]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_runs(name):
    try:
        summary = tabiya.run(tabiya.load_config(name, {"batch.games": 2, "maximumPlies": 9}), "s.tabiya")
    except tabiya.InputError as error:
        if "stockfish: No such file" not in str(error):
            raise
        pytest.skip("stockfish is not installed")
    assert summary.games == 2 * len(summary.pairings) > 0
    assert not summary.forfeits

import numpy as np

import tabiya
from tabiya.engine.resources import Resources
from tests.engine.networks import random_network
from tests.engine.test_network import output, wandering
from tools import byte_network


def compare(first, second):
    """The second's largest input weight, and how far its scores are from the first's, as a share of their spread."""
    configs = [byte_network.alone(each) for each in (first, second)]
    engines = list(map(tabiya.Engine, configs))
    scores = np.array([[output(each, board) for each in engines] for board in wandering(engines[0].game, 200)])
    network = Resources.gather_criteria(configs[1]).network(configs[1]).network
    return np.abs(network.input_weights).max(), np.sqrt(np.mean(np.diff(scores) ** 2)) / scores[:, 0].std()


def test_the_shipped_rounding_fits_bytes_and_scores_like_its_source():
    largest, error = compare("wide.network", "wide-8bit.network")
    assert largest == 127
    assert 0 < error < 0.03


def test_the_tool_rounds_a_network(tmp_path, monkeypatch):
    monkeypatch.setattr(byte_network, "STEPS_IN_A_STAGE", 2)
    source, games, target = (tmp_path / name for name in ("a.network", "games.tabiya", "b.network"))
    source.write_bytes(random_network(largest=250, scale=200).to_bytes())
    tabiya.generate(
        tabiya.load_config("generate-strong", {"searchOptions.softNodes": 1}), games, positions=2000, workers=1
    )
    byte_network.main(source, games, target)
    largest, error = compare(source, target)
    assert largest <= 127
    assert error < 0.05

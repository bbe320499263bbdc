"""A change to the search or the evaluation updates these numbers; a speed-up or a refactoring leaves them alone."""

import pytest

import tabiya
from tabiya.analysis.signature import bench


@pytest.mark.parametrize(("preset", "depth", "nodes"), [("abyss", 4, 480400), ("xiangqi", 10, 296499)])
def test_signature(preset, depth, nodes):
    assert bench(tabiya.load_config(preset), depth).nodes == nodes, f"see `tabiya bench {preset} --depth {depth}`"

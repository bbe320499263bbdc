import pytest

import tabiya
from tests.support import FIXTURES

FROZEN = {"classic": 2341838, "abyss": 3103410}
"""What `tabiya bench PRESET` counts. Only a correction that the changelog names may move these two."""

CURRENT = {"strong": 1563473, "xiangqi": 1869520, "neural": 1490006, "xiangqi-neural": 1547822}
"""These presets should improve. A deliberate change pins the new count; a refactoring or a speed-up must leave it."""

STORED = {
    "f3e0054/classic": (3, 14460),
    "f3e0054/abyss": (3, 142785),
    "f3e0054/strong": (7, 45425),
    "f3e0054/xiangqi": (7, 30843),
    "format-2/trained": (7, 94577),
}
"""A depth, and the nodes that e4773ba searched to it. A resolved configuration is frozen."""


@pytest.mark.parametrize(("preset", "nodes"), (FROZEN | CURRENT).items())
def test_the_signature_is_pinned(answer, preset, nodes):
    assert answer("bench", preset)["nodes"] == nodes


@pytest.mark.parametrize("name", STORED)
def test_a_stored_configuration_searches_as_it_did(name):
    depth, nodes = STORED[name]
    assert tabiya.bench(tabiya.load_config(FIXTURES / f"{name}.yaml"), depth).nodes == nodes


def test_a_depth_comes_from_the_flag_or_the_file(answer, command):
    by_flag = answer("bench", "classic", "--depth", 2)
    assert {position["depth"] for position in by_flag["positions"]} == {2}
    assert tabiya.bench(tabiya.load_config("classic", {"searchOptions.searchDepth": 2})).nodes == by_flag["nodes"]
    assert command("bench", "classic", "--depth", 2).out.startswith(f"{by_flag['nodes']} nodes ")

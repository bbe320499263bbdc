import pytest

import tabiya

SIGNATURES = {
    "classic": 2341838,
    "strong": 1461330,
    "abyss": 3103410,
    "xiangqi": 1478759,
    "neural": 1594824,
    "xiangqi-neural": 1530425,
}
"""What `tabiya bench PRESET` counts. A change to the search or the evaluation changes these; nothing else may."""


@pytest.mark.parametrize("preset", SIGNATURES)
def test_the_signature_is_pinned(answer, preset):
    assert answer("bench", preset)["nodes"] == SIGNATURES[preset]


def test_a_depth_comes_from_the_flag_or_the_file(answer, command):
    by_flag = answer("bench", "classic", "--depth", 2)
    assert {position["depth"] for position in by_flag["positions"]} == {2}
    assert tabiya.bench(tabiya.load_config("classic", {"searchOptions.searchDepth": 2})).nodes == by_flag["nodes"]
    assert command("bench", "classic", "--depth", 2).out.startswith(f"{by_flag['nodes']} nodes ")

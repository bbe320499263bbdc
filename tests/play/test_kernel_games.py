"""A batch's games are the same whether the kernel plays them ahead or Python asks for each move."""

import pytest

import tabiya
from tabiya.play import referee
from tabiya.players.kernel_pair import KernelPair
from tests.experiments.helpers import inline, without_times  # noqa: F401

ADJUDICATION = {
    "resign": {"centipawns": 250, "twoSided": False},
    "draw": {"centipawns": 40, "moves": 2, "fromMove": 15},
}


@pytest.mark.parametrize(
    ("preset", "keys"),
    [
        ("classic", {"searchOptions.nodes": 150, "batch.openings.randomPlies": 1}),
        ("classic", {"searchOptions.searchDepth": {"white": 1, "black": 2}, "batch.openings.randomPlies": 2}),
        ("strong", {"searchOptions.softNodes": 40, "batch.adjudication": ADJUDICATION}),
        ("abyss", {"searchOptions.nodes": 100, "batch.openings.randomPlies": 1}),
    ],
)
def test_the_kernel_plays_what_python_would(preset, keys, monkeypatch):
    config = tabiya.load_config(preset, {"randomSeed": 2, "maximumPlies": 70, "batch.games": 12} | keys)
    asked = []
    monkeypatch.setattr(KernelPair, "begin", lambda *given, begin=KernelPair.begin: asked.append(begin(*given)))
    tabiya.run(config, "kernel.tabiya")
    monkeypatch.setattr(referee.KernelPair, "of", lambda *_: None)
    tabiya.run(config, "python.tabiya")
    games = without_times("kernel.tabiya")
    assert len(asked) == 12
    assert games == without_times("python.tabiya")
    assert any(move.book for game in games for move in game[4]) == bool(config.io_options.pgn_options)

"""One of foreign_run.py's checks, for the vector code: train a small network on seeded noise, and search with it.

python benchmarks/foreign_network.py PRESET
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
from tabiya.engine.learner import BLACK, Learner, Shape, pack_samples

from tabiya import load_config
from tabiya.analysis.bench import bench
from tabiya.engine.network.files import Network
from tabiya.games import Game, get_game

POSITIONS, STEPS = 256, 20


def trained(game: Game) -> Network:
    rng, king = np.random.default_rng(1), len(game.piece_names)
    cells = np.zeros((POSITIONS, game.files * game.ranks), np.int8)
    cells[:, :20] = rng.integers(1, king, (POSITIONS, 20)) + BLACK * rng.integers(0, 2, (POSITIONS, 20))
    cells[:, :2] = king, BLACK + king
    sides, targets = rng.random(POSITIONS) < 0.5, rng.random(POSITIONS, np.float32)
    samples = pack_samples(game, rng.permuted(cells, axis=1), sides, targets, np.zeros_like(targets), True)
    learner = Learner(game, Shape(32, 4, True), samples, 200, shards=1)
    learner.randomise(rng)
    for step in range(STEPS):
        learner.pass_over(np.arange(POSITIONS, dtype=np.int32), learn=True)
        learner.step(step + 1, 0.004, 0.1)
    print(hashlib.sha256(learner.parameters).hexdigest())
    return learner.quantised()


if __name__ == "__main__":
    preset, path = sys.argv[1], Path("noise.network").absolute()
    path.write_bytes(trained(get_game(load_config(preset).game)).to_bytes())
    keys = {"evaluationOptions.criteriaWeights.network": 1, "evaluationOptions.network.filePath": str(path)}
    print(bench(load_config(preset, keys), depth=6).nodes)

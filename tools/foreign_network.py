"""One of foreign_run.py's checks, for the vector code: train a small network on seeded noise, and search with it.

python -m tools.foreign_network PRESET
"""

import hashlib
import sys
from pathlib import Path

import numpy as np

from tabiya import load_config
from tabiya.analysis.bench import bench
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.cpu_learner import CpuLearner
from tabiya.engine.network.files import Network
from tabiya.engine.network.learner import LearnerState, Optimiser
from tabiya.engine.network.samples import pack_samples
from tabiya.engine.network.weights import Weights
from tabiya.formats.training.men import BLACK
from tabiya.games import Game, get_game

POSITIONS, STEPS = 256, 20


def trained(game: Game) -> Network:
    rng, king = np.random.default_rng(1), len(game.piece_names)
    cells = np.zeros((POSITIONS, game.files * game.ranks), np.int8)
    cells[:, :20] = rng.integers(1, king, (POSITIONS, 20)) + BLACK * rng.integers(0, 2, (POSITIONS, 20))
    cells[:, :2] = king, BLACK + king
    sides, targets = rng.random(POSITIONS) < 0.5, rng.random(POSITIONS, np.float32)
    samples = pack_samples(rng.permuted(cells, axis=1), sides, targets, np.zeros_like(targets))
    architecture = Architecture(game.name, 32, 4, mirrored=True)
    learner = CpuLearner(architecture, Optimiser(POSITIONS, 200, weight_decay=0.1))
    learner.restore(LearnerState.of(Weights.initial(architecture, rng)))
    for _ in range(STEPS):
        learner.train(samples, [0.004])
    parameters = learner.state().arrays[0]
    print(hashlib.sha256(parameters).hexdigest())
    return Weights(architecture, parameters).quantised()


if __name__ == "__main__":
    preset, path = sys.argv[1], Path("noise.network").absolute()
    path.write_bytes(trained(get_game(load_config(preset).game)).to_bytes())
    keys = {"evaluationOptions.criteriaWeights.network": 1, "evaluationOptions.network.filePath": str(path)}
    print(bench(load_config(preset, keys), depth=6).nodes)

"""Round a network's input weights to a byte each, which the kernel plays faster.

python -m tools.byte_network NETWORK GAMES OUTPUT

The weights are fixed a share at a time, and those still free learn to give the first network's scores again. GAMES is
any file that `tuning.data` takes. It needs millions of varied positions, and its scores and results are not used.
"""

import dataclasses
import sys
from pathlib import Path

import numpy as np
from scipy.special import expit

import tabiya
from tabiya.data.sources import DataReader
from tabiya.engine.network.cpu_learner import CpuLearner
from tabiya.engine.network.learner import LearnerState, Optimiser
from tabiya.engine.network.samples import pack_samples
from tabiya.engine.network.weights import Weights, part_ends
from tabiya.engine.replaying import replay
from tabiya.engine.resources import Resources
from tabiya.outputs import Output, kinds

LARGEST_BYTE = 127
OPTIMISER = Optimiser(batch_size=4096, scale=400)
STAGES, STEPS_IN_A_STAGE, RATE = 16, 120, 3e-4
STILL_FREE = 0.75
"""The share of the free weights that each stage leaves free."""


def alone(path):
    evaluation = {"criteriaWeights": "network", "network": {"filePath": str(path)}, "endGameScaling": None}
    return tabiya.load_config("strong", {"evaluationOptions": evaluation})


def scored_samples(config, games):
    engine, samples = tabiya.Engine(config), []
    for group in DataReader(config).file(games):
        cells, is_black, is_quiet, scores = replay(engine, group.games, evaluate=True)
        samples.append(pack_samples(cells, is_black, expit(scores / OPTIMISER.scale), 0 * scores)[is_quiet])
    return np.concatenate(samples)


def fix_in_stages(learner, factor, samples, rng):
    """Those nearest to a multiple of 1 / ``factor`` go first. The biases count as input weights."""
    state, count = learner.state(), part_ends(learner.architecture)[1]
    is_fixed, multiples = np.zeros(count, bool), np.zeros(count)
    for stage in range(1, STAGES + 1):
        exact = state.arrays[0, :count] * factor
        nearest = np.rint(exact).clip(-LARGEST_BYTE, LARGEST_BYTE)
        distances = np.where(is_fixed, -1, np.abs(exact - nearest))
        is_due = distances <= np.quantile(distances, 1 - STILL_FREE**stage * (stage < STAGES))
        multiples, is_fixed = np.where(is_fixed, multiples, nearest), is_fixed | is_due
        fixed = (multiples / factor).astype(np.float32)
        for step in range(STEPS_IN_A_STAGE):
            learner.restore(state)
            learner.train(rng.choice(samples, OPTIMISER.batch_size), [RATE * (1 - step / STEPS_IN_A_STAGE)])
            state = learner.state()
            np.copyto(state.arrays[0, :count], fixed, where=is_fixed)
    learner.restore(state)
    return Weights(learner.architecture, state.arrays[0])


def with_byte_weights(network, samples):
    """A smaller activation factor makes every input weight fit."""
    largest = max(np.abs(network.input_weights).max(), np.abs(network.biases).max(), LARGEST_BYTE)
    factor, rng = network.activation_factor * LARGEST_BYTE // int(largest), np.random.default_rng(1)
    learner = CpuLearner(network.architecture, OPTIMISER)
    learner.restore(LearnerState.of(Weights.initial(network.architecture, rng, network)))
    weights = fix_in_stages(learner, factor, samples, rng)
    return dataclasses.replace(
        weights.quantised(factor),
        base=network.base,
        training={**network.training, "roundedFromActivationFactor": network.activation_factor},
    )


def main(source, games, target):
    config = alone(source)
    output = Output(target, kinds.NETWORK, [config])
    network = Resources.gather_criteria(config).network(config).network
    rounded = with_byte_weights(network, scored_samples(config, games))
    output.write(rounded.to_bytes())
    print(f"{target} has an activation factor of {rounded.activation_factor}.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*map(Path, sys.argv[1:]))
    except tabiya.InputError as error:
        sys.exit(f"error: {error}")

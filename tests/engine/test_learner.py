from dataclasses import replace

import numpy as np
import pytest

import tabiya
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.cpu_learner import CpuLearner
from tabiya.engine.network.learner import LearnerState, Optimiser
from tabiya.engine.network.samples import pack_samples
from tabiya.engine.network.weights import Weights
from tests.engine.networks import random_cells, with_network

SHAPES = [Architecture("chess", 80, 4, True, 2), Architecture("xiangqi", 16, 2, True)]
COUNT = 520


class Case:
    """Seeded samples and weights, and the model in NumPy's double precision."""

    def __init__(self, architecture):
        rng, self.architecture = np.random.default_rng(1), architecture
        self.cells, self.sides = random_cells(architecture, rng, COUNT), rng.integers(0, 2, COUNT)
        self.targets, self.bases = rng.integers(0, 32768, COUNT) / 32767, rng.integers(-100, 100, COUNT)
        self.samples = pack_samples(self.cells, self.sides == 1, self.targets, self.bases)
        self.weights = Weights.initial(architecture, rng)
        # Large enough that some sums are clamped at each end, and already as the forward pass rounds them.
        self.weights.input_weights[:] = np.rint(self.weights.input_weights * 4 * 255) / 255
        self.weights.output_weights[:] = rng.normal(0, 0.1, self.weights.output_weights.shape)
        self.weights.output_biases[:] = rng.normal(0, 0.1, architecture.buckets)

    def learner(self, **settings):
        learner = CpuLearner(self.architecture, Optimiser(COUNT, 200, **settings))
        learner.restore(LearnerState.of(self.weights))
        return learner

    def loss(self, parameters):
        shape, weights, outputs = self.architecture, Weights(self.architecture, parameters.astype(float)), 0
        rows = np.vstack([weights.input_weights, np.zeros(shape.width)])
        buckets = shape.bucket_by_men[np.count_nonzero(self.cells, axis=1)]
        for place, views in enumerate((self.sides, 1 - self.sides)):
            zones = shape.zone_by_king[views, np.argmax(self.cells == (8 * views + shape.king)[:, None], axis=1)]
            sums = rows[shape.rows[views[:, None], zones[:, None], self.cells, np.arange(shape.squares)]].sum(axis=1)
            outputs += ((sums + weights.biases).clip(0, 1) ** 2 * weights.output_weights[buckets, place]).sum(axis=1)
        logits = (self.bases + 400 * (outputs + weights.output_biases[buckets])) / 200
        return ((1 / (1 + np.exp(-logits)) - self.targets) ** 2).sum()


@pytest.mark.parametrize("architecture", SHAPES, ids=lambda each: each.game)
def test_the_loss_and_its_gradient_are_the_models(architecture):
    case, rng = Case(architecture), np.random.default_rng(2)
    learner, start = case.learner(), case.weights.parameters.astype(float)
    assert learner.train(case.samples, [0]) == pytest.approx(case.loss(start), rel=1e-4)
    gradient = learner.state().arrays[1] / 0.1
    for name in ("input_weights", "biases", "output_weights", "output_biases"):
        step = Weights(architecture, np.zeros_like(start))
        getattr(step, name)[:] = 1e-6 * rng.choice([-1, 1], getattr(step, name).shape)
        change = (case.loss(start + step.parameters) - case.loss(start - step.parameters)) / 2
        # A random step's effect has about this size. The few sums that lie right on a clamp make the error.
        usual = float(np.linalg.norm(gradient * step.parameters))
        assert usual > 0
        assert change == pytest.approx(gradient @ step.parameters, abs=0.2 * usual)


def test_a_step_is_adamws_within_the_limits_of_quantisation():
    case = Case(SHAPES[0])
    case.weights.output_weights[0, 0, :4] = 5
    learner, weights, last = case.learner(weight_decay=0.5), case.weights.parameters.astype(float), 0
    for number in (1, 2):
        learner.train(case.samples, [0.01])
        now, first, second = learner.state().arrays
        if number == 1:
            assert second == pytest.approx(0.001 * (first / 0.1) ** 2, rel=1e-3, abs=1e-20)
        change = first / (1 - 0.9**number) / (np.sqrt(second / (1 - 0.999**number)) + 1e-6)
        weights = (weights * (1 - 0.01 * 0.5) - 0.01 * change).clip(-127 / 64, 127 / 64)
        assert now == pytest.approx(weights, abs=1e-4)
        assert (now != last).any()
        last = now


@pytest.mark.parametrize("architecture", SHAPES, ids=lambda each: each.game)
def test_a_larger_shape_starts_as_the_same_player_and_any_other_as_a_like_one(tmp_path, architecture):
    start, rng = Case(architecture).weights.quantised(), np.random.default_rng(3)
    boards = [architecture.rules.board()]
    for _ in range(30):
        boards.append(boards[-1].copy())
        moves = sorted(boards[-1].legal_moves, key=lambda move: move.uci())
        boards[-1].push(moves[rng.integers(len(moves))])

    def scores(network):
        engine = tabiya.Engine(with_network(tmp_path / "n", network))
        return np.array([engine.evaluate(board).centipawns for board in boards])

    def adopted(**changes):
        return scores(Weights.initial(replace(architecture, **changes), rng, start).quantised())

    assert scores(start).std() > 30
    assert adopted(width=128, buckets=8, king_buckets=3) == pytest.approx(scores(start), abs=1.1)
    assert np.corrcoef(adopted(width=max(16, architecture.width - 16)), scores(start))[0, 1] > 0.7

"""The passes of a learner over its samples."""

from collections.abc import Callable, Sequence
from time import monotonic
from typing import NamedTuple

import numpy as np

from tabiya.engine.network.learner import Learner, LearnerState
from tabiya.engine.network.samples import Samples
from tabiya.sessions.networks import EpochLoss
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.neural.stores import SampleStore

_WARM_UP_STEPS = 50
"""Adam's first steps are as large as the rate whatever the gradient, which would upset a trained network."""
_SAVE_SECONDS = 3.0


class TrainingProgress(NamedTuple):
    """How far a training has come."""

    losses: Sequence[EpochLoss] = ()
    chunks: int = 0
    squares: float = 0


def _warmed(rates: np.ndarray, steps: int, warm_up: int) -> list[float]:
    return list(rates * np.minimum(1, (steps + 1 + np.arange(len(rates))) / warm_up))


def loss_without_network(learner: Learner, held_out: Samples) -> float:
    state = learner.state()
    learner.restore(LearnerState(np.zeros_like(state.arrays)))
    loss = learner.loss(held_out) / len(held_out)
    learner.restore(state)
    return loss


def train_briefly(learner: Learner, store: SampleStore, first: int, count: int, rate: float, seed: int) -> None:
    """On ``count`` of the samples from ``first`` on, at a steady rate."""
    size, steps, epoch = learner.optimiser.batch_size, learner.state().steps, 0
    while count > 0:
        for _, chunk in store.shuffled(first, [seed, epoch]):
            samples = chunk[: -(-count // size) * size]
            rates = _warmed(np.full(-(-len(samples) // size), rate), steps, _WARM_UP_STEPS)
            learner.train(samples, rates)
            count, steps = count - len(samples), steps + len(rates)
            if count <= 0:
                break
        epoch += 1


class Training:
    """Epochs at a rate that falls evenly to 0. A chunk depends on the seed, its place and the learner's state."""

    def __init__(self, learner: Learner, store: SampleStore, first: int, epochs: int, rate: float, seed: int) -> None:
        """It learns from the samples from ``first`` on."""
        self._learner, self._store, self._first = learner, store, first
        self._epochs, self._rate, self._seed = epochs, rate, seed

    def run(
        self, held_out: Samples, place: TrainingProgress, save: Callable[[TrainingProgress], None], watcher: Watcher
    ) -> list[EpochLoss]:
        """Go on from ``place``. ``save`` is called every few seconds, and at the end."""
        learner, size, positions = self._learner, self._learner.optimiser.batch_size, len(self._store) - self._first
        (_, chunks, squares), losses, total = place, list(place.losses), self._epochs * positions
        warm_up, saved_at, note = min(_WARM_UP_STEPS, total // size // 10 + 1), monotonic(), ""
        for epoch in range(len(losses), self._epochs):
            for before, samples in self._store.shuffled(self._first, [self._seed, epoch], chunks):
                done = epoch * positions + before
                watcher(Progress("Training", done, total, note))
                rates = self._rate * (1 - (done + np.arange(0, len(samples), size)) / total).clip(0)
                squares += learner.train(samples, _warmed(rates, done // size, warm_up))
                chunks += 1
                if monotonic() - saved_at >= _SAVE_SECONDS:
                    save(TrainingProgress(losses, chunks, squares))
                    saved_at = monotonic()
            losses.append(EpochLoss(squares / positions, learner.loss(held_out) / len(held_out)))
            chunks, squares, note = 0, 0.0, f"validation loss {losses[-1].validation:.6f}"
        save(TrainingProgress(losses))
        return losses

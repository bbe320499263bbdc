"""What training asks of a learner, on whatever device it runs.

The loss is the squared error of ``sigmoid((base + network) / scale)`` against a sample's target. The optimiser is AdamW
on the sum of a batch's gradients, with each weight then clipped to the limits in `weights`.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.samples import Samples
from tabiya.engine.network.weights import Floats, Weights

_STEPS_BETWEEN_SMOOTHINGS, _LARGEST_STABLE_SHARE = 4, 0.25


class Optimiser(NamedTuple):
    """The settings that stay the same from step to step."""

    batch_size: int
    scale: float
    """The centipawns that multiply the odds of winning by e."""
    weight_decay: float = 0
    smoothness: float = 0

    def smoothing(self, step: int, rate: float) -> float:
        """The share for `Weights.smooth`, which comes between this step's gradient and its update. Mostly it is 0."""
        is_due = step % _STEPS_BETWEEN_SMOOTHINGS == 1
        return is_due * min(_STEPS_BETWEEN_SMOOTHINGS * rate * self.smoothness, _LARGEST_STABLE_SHARE)


class LearnerState(NamedTuple):
    """All that a resumed training needs."""

    arrays: Floats
    """Three rows, in the processor's memory: the parameters as `Weights` lays them out, and Adam's two moments."""
    steps: int = 0

    @classmethod
    def of(cls, weights: Weights) -> "LearnerState":
        return cls(np.array([weights.parameters, 0 * weights.parameters, 0 * weights.parameters]))


class Learner(Protocol):
    """It is made from an `Architecture` and an `Optimiser`, and begins with every weight at 0."""

    architecture: Architecture
    optimiser: Optimiser
    """It may be replaced by one of the same batch size."""

    def state(self) -> LearnerState:
        """A copy."""

    def restore(self, state: LearnerState) -> None: ...

    def train(self, samples: Samples, rates: Sequence[float]) -> float:
        """A step at each rate, on the batches in order; the last may be short. Returns the sum of squared errors."""

    def loss(self, samples: Samples) -> float:
        """The sum of squared errors."""

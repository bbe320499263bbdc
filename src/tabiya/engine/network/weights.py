"""A network in floating point, as the learners hold it."""

from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.files import ACTIVATION_FACTOR, OUTPUT_FACTOR, SCALE, Network

Floats = NDArray[np.float32]
_LARGEST_OUTPUT_WEIGHT, _FINEST_FACTOR = 127, 4096
INPUT_LIMIT = 3.8
"""For input weights and biases. It lets 32 men and the bias add up within 16 bits."""
OUTPUT_LIMIT = _LARGEST_OUTPUT_WEIGHT / OUTPUT_FACTOR
_OUTPUT_BIAS_PLACES = 16
"""More than there are buckets, so that the whole is a number of vectors."""


def part_ends(architecture: Architecture) -> list[int]:
    """Where the input weights, the biases, the output weights and the output biases end."""
    width = architecture.width
    return list(accumulate([architecture.inputs * width, width, 2 * architecture.buckets * width, _OUTPUT_BIAS_PLACES]))


class Weights:
    """Views of the parts of one flat array, which is NumPy's or CuPy's. An output of 1 is `SCALE` centipawns."""

    def __init__(self, architecture: Architecture, parameters: Any = None) -> None:
        inputs, biases, outputs, size = part_ends(architecture)
        self.architecture = architecture
        self.parameters = np.zeros(size, np.float32) if parameters is None else parameters
        self.input_weights = self.parameters[:inputs].reshape(-1, architecture.width)
        self.biases = self.parameters[inputs:biases]
        self.output_weights = self.parameters[biases:outputs].reshape(architecture.buckets, 2, -1)
        self.output_biases = self.parameters[outputs : outputs + architecture.buckets]

    @classmethod
    def initial(cls, architecture: Architecture, rng: np.random.Generator, start: Network | None = None) -> Self:
        """Small random weights that leave every neuron able to learn, or as much of ``start`` as the shape can hold."""
        weights = cls(architecture)
        weights.input_weights[:] = rng.normal(0, 0.03, weights.input_weights.shape)
        weights.biases[:] = 0.2
        if start:
            weights._adopt(start)
        else:
            weights.output_weights[:] = rng.normal(0, 0.3 / np.sqrt(architecture.width), (2, architecture.width))
        return weights

    def _adopt(self, start: Network) -> None:
        """Added neurons begin with no say, so a wider or more finely bucketed network begins as the same player."""
        ours, theirs = self.architecture, start.architecture
        influence = np.abs(start.output_weights).mean(axis=(0, 1)) * start.input_weights.std(axis=0)
        neurons = np.sort(np.argsort(-influence, kind="stable")[: ours.width])
        kept, rescale = slice(len(neurons)), start.scale / SCALE / start.output_factor
        inputs = (start.input_weights[:, neurons] / start.activation_factor).clip(-INPUT_LIMIT, INPUT_LIMIT)
        # Each zone takes the rows that ``start`` has for its first square of the king, and the first zone prevails.
        for zone, king in reversed(list(zip(*np.unique(ours.zone_by_king[0], return_index=True), strict=True))):
            rows, sources = ours.rows[0, zone], theirs.rows[0, theirs.zone_by_king[0, king]]
            self.input_weights[rows[rows < ours.inputs], kept] = inputs[sources[rows < ours.inputs]]
        self.biases[kept] = (start.biases[neurons] / start.activation_factor).clip(-INPUT_LIMIT, INPUT_LIMIT)
        men = [int(np.median(np.flatnonzero(ours.bucket_by_men == bucket))) for bucket in range(ours.buckets)]
        buckets = theirs.bucket_by_men[men]
        self.output_weights[..., kept] = start.output_weights[buckets][..., neurons] * rescale
        self.output_biases[:] = start.output_biases[buckets] * rescale / start.activation_factor

    def smooth(self, share: float) -> None:
        """Move each square's input weights toward those of each square beside it, by this share of the difference."""
        game = self.architecture.rules
        boards = self.input_weights.reshape(-1, game.ranks, game.files, self.architecture.width)
        for lines in (boards, boards.swapaxes(1, 2)):
            flow = (lines[:, 1:] - lines[:, :-1]) * np.float32(share)
            lines[:, :-1] += flow
            lines[:, 1:] -= flow

    def quantised(self, activation_factor: int = ACTIVATION_FACTOR) -> Network:
        """The output weights get the finest factor that holds them, since those of an added network are small."""
        largest = _LARGEST_OUTPUT_WEIGHT * ACTIVATION_FACTOR // activation_factor
        factor = min(_FINEST_FACTOR, int(largest / max(np.abs(self.output_weights).max(), 1e-9)))
        return Network(
            self.architecture,
            np.rint(self.input_weights * activation_factor).astype(np.int16),
            np.rint(self.biases * activation_factor).astype(np.int16),
            np.rint(self.output_weights * factor).astype(np.int16),
            np.rint(self.output_biases * activation_factor * factor).astype(np.int32),
            activation_factor,
            factor,
        )

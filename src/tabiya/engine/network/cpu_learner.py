"""The learner that runs on the processors."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.files import ACTIVATION_FACTOR, SCALE
from tabiya.engine.network.learner import LearnerState, Optimiser
from tabiya.engine.network.samples import Samples
from tabiya.engine.network.weights import INPUT_LIMIT, OUTPUT_LIMIT, Weights, part_ends
from tabiya.kernel.evaluation.network_records import WIDTH_STEP
from tabiya.kernel.toolchain.library import Memory, load_library
from tabiya.kernel.toolchain.records import size_of
from tabiya.kernel.training.records import FIRST_MOMENT_SHARE, SECOND_MOMENT_SHARE, Shard, Trainer
from tabiya.support.processors import processor_count

_VECTOR_BYTES = 64
_LEAST_SAMPLES_IN_A_SHARD = 256


class CpuLearner:
    """A batch is cut into a shard for each processor, whose gradients are added in order. So ``threads`` changes no
    result. The forward pass reads the input weights rounded as they will be played, which halves its memory traffic.
    """

    def __init__(self, architecture: Architecture, optimiser: Optimiser, threads: int | None = None) -> None:
        """The width is a multiple of 16."""
        self.architecture, self.optimiser, self._steps = architecture, optimiser, 0
        self._library = load_library(architecture.game, "training")
        shards = max(1, min(processor_count(), optimiser.batch_size // _LEAST_SAMPLES_IN_A_SHARD))
        threads = min(threads or shards, shards)
        self._map: Callable[..., Iterable[Any]] = ThreadPoolExecutor(threads).map if threads > 1 else map
        ends = part_ends(architecture)
        self._floats, self._rounded = Memory(4 * ends[-1] * (3 + shards)), Memory(2 * (ends[1] + WIDTH_STEP))
        arrays = np.frombuffer(self._floats.bytes, np.float32).reshape(3 + shards, -1)
        self._arrays, self._weights = arrays[:3], Weights(architecture, arrays[0])

        self._memory = Memory(size_of(Trainer))
        trainer = self._trainer = self._memory.view(Trainer)
        architecture.fill(trainer.inputs)
        trainer.king, trainer.row_bytes, trainer.shards = architecture.king, 4 * architecture.width, shards
        trainer.biases, trainer.output_weights, trainer.output_biases, trainer.size = (4 * end for end in ends)
        addresses = [row.ctypes.data for row in arrays]
        trainer.parameters, trainer.first_moments, trainer.second_moments, trainer.gradients = addresses[:4]
        trainer.rounded, trainer.activation_factor = self._rounded.address, ACTIVATION_FACTOR
        trainer.centipawns_per_output, trainer.input_limit, trainer.output_limit = SCALE, INPUT_LIMIT, OUTPUT_LIMIT
        self._shards = [Memory(size_of(Shard)) for _ in range(shards)]
        for shard, address in zip(self._shards, addresses[3:], strict=True):
            shard.view(Shard).gradient = address
        self._edges = [trainer.size // _VECTOR_BYTES * edge // shards * _VECTOR_BYTES for edge in range(shards + 1)]

    def state(self) -> LearnerState:
        return LearnerState(self._arrays.copy(), self._steps)

    def restore(self, state: LearnerState) -> None:
        self._arrays[:], self._steps = state
        self._library.round_inputs(self._memory.address)

    def train(self, samples: Samples, rates: Sequence[float]) -> float:
        size, squares = self.optimiser.batch_size, 0.0
        for start, rate in zip(range(0, len(samples), size), rates, strict=True):
            squares += self._pass_over(samples[start : start + size], learns=True)
            self._step(rate)
        return squares

    def loss(self, samples: Samples) -> float:
        return self._pass_over(samples, learns=False)

    def _pass_over(self, samples: Samples, learns: bool) -> float:
        samples, count = np.ascontiguousarray(samples), len(self._shards)
        self._trainer.centipawns_per_logit = self.optimiser.scale

        def work(number: int) -> float:
            part = samples[len(samples) * number // count : len(samples) * (number + 1) // count]
            shard = self._shards[number]
            self._library.pass_over(self._memory.address, shard.address, part.ctypes.data, len(part), learns)
            return shard.view(Shard).loss

        return float(sum(self._map(work, range(count))))

    def _step(self, rate: float) -> None:
        trainer, self._steps = self._trainer, self._steps + 1
        if share := self.optimiser.smoothing(self._steps, rate):
            self._weights.smooth(share)
        trainer.rate, trainer.decay = rate, rate * self.optimiser.weight_decay
        trainer.first_correction = 1 / (1 - (1 - FIRST_MOMENT_SHARE) ** self._steps)
        trainer.second_correction = 1 / (1 - (1 - SECOND_MOMENT_SHARE) ** self._steps)
        addresses = [self._memory.address] * len(self._shards)
        list(self._map(self._library.take_step, addresses, self._edges, self._edges[1:]))

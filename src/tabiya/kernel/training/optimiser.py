"""AdamW, with each weight kept within what the quantised network can hold."""

from tabiya.kernel.toolchain.jit import exported, inlined
from tabiya.kernel.toolchain.vectors import (
    Floats,
    clamped,
    load_floats,
    repeated,
    square_root,
    store_floats,
    store_floats_as_shorts,
)
from tabiya.kernel.training.gradients import VECTOR_BYTES
from tabiya.kernel.training.records import FIRST_MOMENT_SHARE, SECOND_MOMENT_SHARE, Trainer

_EPSILON = 1e-6
_FLOOR = 1e-12
"""Keeps the moments of unused weights from fading into denormal numbers, which are very slow."""


@inlined
def _take_gradient(trainer: Trainer, offset: int) -> Floats:
    """The sum over the shards, in their order, which leaves each at zero."""
    gradient = repeated(_FLOOR)
    for shard in range(trainer.shards):
        address = trainer.gradients + shard * trainer.size + offset
        gradient = gradient + load_floats(address)
        store_floats(address, repeated(0.0))
    return gradient


@inlined
def _average(address: int, latest: Floats, share: float) -> Floats:
    average = load_floats(address) * repeated(1 - share) + latest * repeated(share)
    store_floats(address, average)
    return average


@inlined
def _round(trainer: Trainer, offset: int) -> None:
    if offset < trainer.output_weights:
        scaled = load_floats(trainer.parameters + offset) * repeated(float(trainer.activation_factor))
        store_floats_as_shorts(trainer.rounded + (offset >> 1), scaled)


@exported
def round_inputs(trainer: Trainer) -> None:
    for offset in range(0, trainer.output_weights, VECTOR_BYTES):
        _round(trainer, offset)


@exported
def take_step(trainer: Trainer, start: int, end: int) -> None:
    """For the parameters between these offsets."""
    for offset in range(start, end, VECTOR_BYTES):
        gradient = _take_gradient(trainer, offset)
        first = _average(trainer.first_moments + offset, gradient, FIRST_MOMENT_SHARE)
        second = _average(trainer.second_moments + offset, gradient * gradient, SECOND_MOMENT_SHARE)
        spread = square_root(second * repeated(trainer.second_correction)) + repeated(_EPSILON)
        weights = load_floats(trainer.parameters + offset) * repeated(1 - trainer.decay)
        weights = weights - first * repeated(trainer.rate * trainer.first_correction) / spread
        limit = repeated(trainer.input_limit if offset < trainer.output_weights else trainer.output_limit)
        store_floats(trainer.parameters + offset, clamped(weights + limit, limit + limit) - limit)
        _round(trainer, offset)

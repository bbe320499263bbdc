"""The squared error of the expected result, and its gradient, a position at a time."""

from tabiya.kernel.evaluation.network_records import MAXIMUM_WIDTH
from tabiya.kernel.toolchain.jit import compiled, exported, inlined
from tabiya.kernel.toolchain.primitives import address_of, squares, step, viewer
from tabiya.kernel.toolchain.records import Record, offset_of
from tabiya.kernel.toolchain.vectors import (
    FLOAT_LANES,
    SHORT_LANES,
    Floats,
    clamped,
    load_floats,
    load_shorts,
    load_shorts_as_floats,
    repeated,
    store_floats,
    store_shorts,
    total,
    zero_from,
)
from tabiya.kernel.training.records import (
    CERTAIN_WIN,
    F32,
    HIGH_SQUARES,
    SIDE_SHIFT,
    Sample,
    Shard,
    Trainer,
)

VECTOR_BYTES = 4 * FLOAT_LANES
_OTHER_VIEW = 4 * MAXIMUM_WIDTH
_SUMS = offset_of(Shard, "sums")
_LARGEST_LOGIT = 16.0


class _Float(Record):
    value: F32


_float_at = viewer(_Float)


@inlined
def _list_men(trainer: Trainer, shard: Shard, sample: Sample, occupied: int, first: int, count: int) -> int:
    for bit in squares(occupied):
        piece = sample.men[count >> 4] >> 4 * (count & 15) & 15
        shard.pieces[count], shard.squares[count] = piece, first + bit
        shard.kings[piece >> 3, int(piece & 7 == trainer.king)] = first + bit
        count += 1
    return count


@inlined
def _list_rows(trainer: Trainer, shard: Shard, men: int, side: int) -> None:
    inputs = trainer.inputs
    for place in range(2):
        view = side ^ place
        zone = inputs.zone_by_king[view, shard.kings[view, 1]]
        for man in range(men):
            shard.rows[man, place] = inputs.rows[view, zone, shard.pieces[man], shard.squares[man]] * trainer.row_bytes


@inlined
def _logistic(logit: float) -> float:
    """The kernel has no C library, so this squares a short series for a small part of the exponent."""
    part = -max(-_LARGEST_LOGIT, min(_LARGEST_LOGIT, logit)) / 256
    power = 1 + part * (1 + part * (1 / 2 + part * (1 / 6 + part / 24)))
    for _ in range(8):
        power *= power
    return 1 / (1 + power)


@inlined
def _add_to(address: int, lanes: Floats) -> None:
    store_floats(address, load_floats(address) + lanes)


@inlined
def _add_rows(trainer: Trainer, own_total: int, own_row: int, other_total: int, other_row: int) -> None:
    """Whole rows at a time: the same part of many rows would crowd into a few sets of the processor's cache."""
    for offset in range(0, trainer.row_bytes, VECTOR_BYTES):
        _add_to(own_total + offset, load_floats(own_row + offset))
        _add_to(other_total + offset, load_floats(other_row + offset))


@inlined
def _sum_rounded_rows(trainer: Trainer, shard: Shard, men: int) -> None:
    """A width that is no multiple of `SHORT_LANES` reads into the next row, for lanes that nothing uses."""
    for offset in range(0, trainer.row_bytes >> 1, 2 * SHORT_LANES):
        rounded = trainer.rounded + offset
        own = other = load_shorts(rounded + (trainer.biases >> 1))
        for man in range(men):
            own = own + load_shorts(rounded + (shard.rows[man, 0] >> 1))
            other = other + load_shorts(rounded + (shard.rows[man, 1] >> 1))
        store_shorts(address_of(shard) + _SUMS + offset, own)
        store_shorts(address_of(shard) + _SUMS + (_OTHER_VIEW >> 1) + offset, other)


@inlined
def _forward(trainer: Trainer, shard: Shard, men: int, output_weights: int) -> float:
    sums, parameters = address_of(shard), trainer.parameters
    _sum_rounded_rows(trainer, shard, men)
    one, unit, output = repeated(1.0), repeated(1 / trainer.activation_factor), repeated(0.0)
    for offset in range(0, trainer.row_bytes, VECTOR_BYTES):
        own = clamped(load_shorts_as_floats(sums + _SUMS + (offset >> 1)) * unit, one)
        other = clamped(load_shorts_as_floats(sums + _SUMS + (_OTHER_VIEW + offset >> 1)) * unit, one)
        store_floats(sums + offset, own)
        store_floats(sums + _OTHER_VIEW + offset, other)
        output = output + own * own * load_floats(parameters + output_weights + offset)
        output = output + other * other * load_floats(parameters + output_weights + trainer.row_bytes + offset)
    return total(output)


@inlined
def _back_through_output(trainer: Trainer, shard: Shard, activation: Floats, weights: int, slope: Floats) -> Floats:
    """Adds to the output weights' gradient, and returns the gradient of the sums."""
    _add_to(shard.gradient + weights, slope * activation * activation)
    unclamped = zero_from(activation, repeated(1.0))
    return (unclamped + unclamped) * slope * load_floats(trainer.parameters + weights)


@inlined
def _backward(trainer: Trainer, shard: Shard, men: int, output_weights: int, slope: float) -> None:
    """The gradients of the sums take the place of the activations."""
    slopes, sums, gradient = repeated(slope), address_of(shard), shard.gradient
    for offset in range(0, trainer.row_bytes, VECTOR_BYTES):
        weights = output_weights + offset
        own = _back_through_output(trainer, shard, load_floats(sums + offset), weights, slopes)
        other = load_floats(sums + _OTHER_VIEW + offset)
        other = _back_through_output(trainer, shard, other, weights + trainer.row_bytes, slopes)
        _add_to(gradient + trainer.biases + offset, own + other)
        store_floats(sums + offset, own)
        store_floats(sums + _OTHER_VIEW + offset, other)
    for man in range(men):
        _add_rows(trainer, gradient + shard.rows[man, 0], sums, gradient + shard.rows[man, 1], sums + _OTHER_VIEW)


@compiled
def _learn_from(trainer: Trainer, shard: Shard, sample: Sample, learns: bool) -> None:
    men = _list_men(trainer, shard, sample, sample.occupied, 0, 0)
    men = _list_men(trainer, shard, sample, sample.high & HIGH_SQUARES, 64, men)
    _list_rows(trainer, shard, men, sample.high >> SIDE_SHIFT & 1)
    bucket = trainer.inputs.bucket_by_men[men]
    weights, bias = trainer.output_weights + 2 * bucket * trainer.row_bytes, trainer.output_biases + 4 * bucket
    output = _forward(trainer, shard, men, weights) + _float_at(trainer.parameters + bias).value
    expected = _logistic((sample.base + output * trainer.centipawns_per_output) / trainer.centipawns_per_logit)
    error = expected - sample.target / CERTAIN_WIN
    shard.loss += error * error
    if learns:
        slope = 2 * error * expected * (1 - expected) * trainer.centipawns_per_output / trainer.centipawns_per_logit
        _float_at(shard.gradient + bias).value += slope
        _backward(trainer, shard, men, weights, slope)


@exported
def pass_over(trainer: Trainer, shard: Shard, first: Sample, count: int, learns: bool) -> None:
    """Sets the shard's loss and, if it ``learns``, adds to its gradient."""
    shard.loss = 0.0
    for index in range(count):
        _learn_from(trainer, shard, step(first, index), learns)

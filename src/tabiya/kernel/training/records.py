"""What Python and the trainer share."""

import ctypes
from typing import Annotated

from tabiya.kernel.evaluation.network_records import MAXIMUM_WIDTH, MOST_MEN, Inputs
from tabiya.kernel.toolchain.records import I16, I32, Cells, Record

F32 = Annotated[float, ctypes.c_float]
F64 = Annotated[float, ctypes.c_double]

FIRST_MOMENT_SHARE, SECOND_MOMENT_SHARE = 0.1, 0.001
"""The latest gradient's share in each of Adam's averages."""
CERTAIN_WIN = 32767
HIGH_SQUARES = (1 << 26) - 1
SIDE_SHIFT = 30
"""The side to move is in ``Sample.high``, above squares 64 to 89."""


class Sample(Record):
    """A training position in 32 bytes."""

    occupied: int
    men: Annotated[Cells[int], 2]
    """Four bits for each man, in the order of the squares."""
    high: I32
    target: I16
    """The mover's expected result, as a share of `CERTAIN_WIN`."""
    base: I16
    """The mover's centipawns by the criteria that the network is added to."""


class Trainer(Record):
    """The parameters are 32-bit floats end to end: input weights, then what the offsets here point to."""

    inputs: Inputs
    king: int
    """Its type of man."""
    row_bytes: int
    biases: int
    output_weights: int
    output_biases: int
    size: int
    parameters: int
    first_moments: int
    second_moments: int
    gradients: int
    """The address of each shard's gradient, one after another."""
    shards: int
    rounded: int
    """The address of the input weights and biases in 16 bits, as they would be played."""
    activation_factor: int
    centipawns_per_output: F64
    centipawns_per_logit: F64
    rate: F64
    decay: F64
    """The share of each weight that this step takes away."""
    first_correction: F64
    second_correction: F64
    input_limit: F64
    output_limit: F64


class Shard(Record):
    """One thread's working memory."""

    activations: Annotated[Cells[F32], 2, MAXIMUM_WIDTH]
    """The mover's view first."""
    sums: Annotated[Cells[I16], 2, MAXIMUM_WIDTH]
    pieces: Annotated[Cells[int], MOST_MEN]
    squares: Annotated[Cells[int], MOST_MEN]
    kings: Annotated[Cells[int], 2, 2]
    """By side, the square of its king, after a place for that of any other man."""
    rows: Annotated[Cells[int], MOST_MEN, 2]
    """Each man's in both views, in bytes of floats."""
    gradient: int
    loss: F64
    """The sum of squared errors in the last pass."""

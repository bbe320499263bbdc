"""A network as the kernel holds it. Its shape is data, so no network needs a compile of its own."""

from typing import Annotated

from tabiya.kernel.model import MAXIMUM_SQUARES, PIECE_CODES
from tabiya.kernel.toolchain.records import I8, I16, Cells, Record

MAXIMUM_WIDTH = 1024
WIDTH_STEP = 128
"""Rows are padded with zeros to a multiple of this, which is as many sums as the vector code keeps in registers."""
MAXIMUM_BUCKETS = MAXIMUM_ZONES = 8
MOST_MEN = 32
OUTPUT_LIMIT = 20000
"""Centipawns."""
KEPT_PLIES = 4
"""The accumulators along the line being searched that are kept, as a ring. More would crowd the processor's cache."""


class Inputs(Record):
    """The tables of an ``Architecture``, which explains them."""

    zone_by_king: Annotated[Cells[I8], 2, MAXIMUM_SQUARES]
    rows: Annotated[Cells[I16], 2, MAXIMUM_ZONES, PIECE_CODES, MAXIMUM_SQUARES]
    bucket_by_men: Annotated[Cells[I8], MOST_MEN + 8]


class Accumulator(Record):
    """One view's sums, and the board that they were last brought up to."""

    sums: Annotated[Cells[I16], MAXIMUM_WIDTH]
    cells: Annotated[Cells[I8], 128]
    """Padded, to keep each accumulator on a cache line's boundary."""


class NetworkState(Record):
    """One thread's accumulators, and where the weights are that all threads share."""

    accumulators: Annotated[Cells[Accumulator], 2, MAXIMUM_ZONES, KEPT_PLIES]
    """By view, zone and ply, so that a king that changes zone costs no refresh."""
    nothing: Accumulator
    """Its board is empty."""
    added: Annotated[Cells[int], MAXIMUM_SQUARES + 1]
    """The addresses of the rows that an update adds."""
    removed: Annotated[Cells[int], MAXIMUM_SQUARES + 1]
    inputs: Inputs
    squares: int
    width: int
    """With its padding."""
    has_byte_weights: bool
    """Whether the input weights are held in one byte each. Reading them from memory is most of the work."""
    row_bytes: int
    input_weights: int
    output_weights: int
    """For each bucket, a row for the mover's view and a row for the other."""
    output_biases: Annotated[Cells[int], MAXIMUM_BUCKETS]
    activation_factor: int
    output_factor: int
    scale: int

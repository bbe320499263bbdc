"""A network as the kernel holds it. Its shape is data, so no network needs a compile of its own."""

from typing import Annotated

from tabiya.kernel.model import MAXIMUM_SQUARES, PIECE_CODES
from tabiya.kernel.toolchain.records import I8, I16, I32, Cells, Record

MAXIMUM_WIDTH = 1024
WIDTH_STEP = 64
"""Rows are padded with zeros to a multiple of this, which is the width of the vector code."""
MAXIMUM_BUCKETS = 8
MOST_MEN = 32
OUTPUT_LIMIT = 20000
"""Centipawns."""


class Inputs(Record):
    """Which row of input weights a man has in each side's view. All are in bytes from the first row."""

    by_piece: Annotated[Cells[I32], 2, PIECE_CODES]
    """For no piece, it leads past the last row."""
    by_square: Annotated[Cells[I32], 2, 2, MAXIMUM_SQUARES]
    """By the view, and by whether it is mirrored."""
    buckets: Annotated[Cells[I8], MOST_MEN + 8]
    """Which output is used, by the number of men."""


class Accumulator(Record):
    """One view's sums, and the board that they were last brought up to."""

    sums: Annotated[Cells[I16], MAXIMUM_WIDTH]
    cells: Annotated[Cells[I8], MAXIMUM_SQUARES]
    men: int
    padding: Annotated[Cells[I8], 24]
    """Keeps each accumulator on a cache line's boundary."""


class NetworkState(Record):
    """One thread's accumulators, and where the weights are that all threads share."""

    accumulators: Annotated[Cells[Accumulator], 2, 2]
    """By the view, and by whether it is mirrored, so that a king that crosses the middle costs no refresh."""
    added: Annotated[Cells[int], MAXIMUM_SQUARES, 2]
    """The addresses of the rows that an update adds, by the view."""
    removed: Annotated[Cells[int], MAXIMUM_SQUARES, 2]
    inputs: Inputs
    mirrors: Annotated[Cells[I8], MAXIMUM_SQUARES]
    """Whether a view is mirrored, by the square of its own king."""
    squares: int
    row_bytes: int
    input_weights: int
    empty_row: int
    """Zeros after the last row, which stand for an empty square without a branch."""
    output_weights: int
    """For each bucket, a row for the mover's view and a row for the other."""
    output_biases: Annotated[Cells[int], MAXIMUM_BUCKETS]
    activation_factor: int
    output_factor: int
    scale: int

"""The network criterion: one hidden layer, seen from each side, in 16-bit integers.

Making a move does nothing for it. An evaluation compares the board with the one that an accumulator last saw, and adds
and subtracts the rows of the few squares that differ. So it works for any game, and costs nothing when it is off.
"""

from tabiya.kernel.evaluation.network_records import OUTPUT_LIMIT, Accumulator, NetworkState
from tabiya.kernel.evaluation.terms import criterion, table, term
from tabiya.kernel.model import FIRST, SECOND, Model
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, divide, squares, step, viewer
from tabiya.kernel.toolchain.records import I8, Record, offset_of
from tabiya.kernel.toolchain.vectors import (
    BYTE_LANES,
    SHORT_LANES,
    Shorts,
    differing_bytes,
    load_shorts,
    squared_dot,
    store_shorts,
)


class _Cell(Record):
    piece: I8


_state_at, _cell_at = viewer(NetworkState), viewer(_Cell)
_CELLS = offset_of(Accumulator, "cells")


def declare_network() -> int:
    """Its one term counts the network's centipawns. Returns the term's index."""
    return table(criterion("network"), "output")


@inlined
def _note_change(state: NetworkState, view: int, mirror: int, square: int, piece: int, count: int) -> None:
    accumulator, inputs = state.accumulators[view, mirror], state.inputs
    old, rows = accumulator.cells[square], state.input_weights + inputs.by_square[view, mirror, square]
    state.added[count, view] = min(rows + inputs.by_piece[view, piece], state.empty_row)
    state.removed[count, view] = min(rows + inputs.by_piece[view, old], state.empty_row)
    accumulator.cells[square] = piece
    accumulator.men += int(piece != 0) - int(old != 0)


@inlined
def _note_changes(
    state: NetworkState, first_mirror: int, second_mirror: int, cells: int, start: int, count: int
) -> int:
    """Lists the rows for the `BYTE_LANES` squares from ``start``, after the ``count`` that are listed already.

    A square is listed for both views if either needs it. That halves the loops, whose ends are hard to predict.
    """
    first, second = state.accumulators[FIRST, first_mirror], state.accumulators[SECOND, second_mirror]
    changed = differing_bytes(cells + start, address_of(first) + _CELLS + start)
    changed |= differing_bytes(cells + start, address_of(second) + _CELLS + start)
    for bit in squares(changed):
        piece = step(_cell_at(cells), start + bit).piece
        _note_change(state, FIRST, first_mirror, start + bit, piece, count)
        _note_change(state, SECOND, second_mirror, start + bit, piece, count)
        count += 1
    return count


@inlined
def _change(state: NetworkState, index: int, view: int, offset: int) -> Shorts:
    return load_shorts(state.added[index, view] + offset) - load_shorts(state.removed[index, view] + offset)


@inlined
def _output(state: NetworkState, first_sums: int, second_sums: int, count: int, bucket: int, side: int) -> int:
    """Brings both views' sums up to date, and passes them through the bucket's output weights."""
    first_weights = state.output_weights + (2 * bucket + side) * state.row_bytes
    second_weights, output = state.output_weights + (2 * bucket + (side ^ 1)) * state.row_bytes, 0
    for offset in range(0, state.row_bytes, 2 * SHORT_LANES):
        first, second = load_shorts(first_sums + offset), load_shorts(second_sums + offset)
        for index in range(count):
            first, second = first + _change(state, index, FIRST, offset), second + _change(state, index, SECOND, offset)
        store_shorts(first_sums + offset, first)
        store_shorts(second_sums + offset, second)
        output += squared_dot(first, load_shorts(first_weights + offset), state.activation_factor)
        output += squared_dot(second, load_shorts(second_weights + offset), state.activation_factor)
    return output


@compiled
def _centipawns(state: NetworkState, cells: int, side: int, first_king: int, second_king: int) -> int:
    """For the side to move."""
    first_mirror, second_mirror = state.mirrors[first_king], state.mirrors[second_king]
    count = _note_changes(state, first_mirror, second_mirror, cells, 0, 0)
    if state.squares > BYTE_LANES:
        count = _note_changes(state, first_mirror, second_mirror, cells, state.squares - BYTE_LANES, count)
    first, second = state.accumulators[FIRST, first_mirror], state.accumulators[SECOND, second_mirror]
    bucket = state.inputs.buckets[first.men]
    output = _output(state, address_of(first), address_of(second), count, bucket, side)
    output = divide(output, state.activation_factor) + state.output_biases[bucket]
    output = divide(output * state.scale, state.activation_factor * state.output_factor)
    return max(-OUTPUT_LIMIT, min(OUTPUT_LIMIT, output))


@inlined
def network(model: Model, index: int, cells: int, side: int, first_king: int, second_king: int, trace: int) -> int:
    """The packed score for the first side. ``cells`` is the address of the board, a piece's code for each square."""
    centipawns = _centipawns(_state_at(model.network), cells, side, first_king, second_king)
    return term(model, trace, index, centipawns if side == FIRST else -centipawns)

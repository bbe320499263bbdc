"""The network criterion: one hidden layer, seen from each side, in 16-bit integers.

Making a move does nothing for it. An evaluation finds the accumulator that has seen the most similar board, usually the
parent node's, and adds and subtracts the rows of the few squares that differ. So it works for any game, and costs
nothing when it is off.
"""

from tabiya.kernel.evaluation.network_records import KEPT_PLIES, OUTPUT_LIMIT, WIDTH_STEP, Accumulator, NetworkState
from tabiya.kernel.evaluation.terms import criterion, table, term
from tabiya.kernel.model import FIRST, MAXIMUM_SQUARES, SECOND, Model
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, divide, popcount, shift_down, squares, step, viewer
from tabiya.kernel.toolchain.records import I8, Record, offset_of
from tabiya.kernel.toolchain.vectors import (
    BYTE_LANES,
    SHORT_LANES,
    Shorts,
    add_squared_dot,
    copy_bytes,
    differing_bytes,
    integer_total,
    load_bytes_as_shorts,
    load_shorts,
    store_shorts,
    zero_integers,
)


class _Cell(Record):
    piece: I8


_state_at, _cell_at = viewer(NetworkState), viewer(_Cell)
_CELLS = offset_of(Accumulator, "cells")


def declare_network() -> int:
    """Its one term counts the network's centipawns. Returns the term's index."""
    return table(criterion("network"), "output")


@inlined
def _low_changes(accumulator: Accumulator, cells: int) -> int:
    """A bit for each of the first `BYTE_LANES` squares that differs."""
    return differing_bytes(cells, address_of(accumulator) + _CELLS)


@inlined
def _high_changes(state: NetworkState, accumulator: Accumulator, cells: int) -> int:
    """The same for the rest of a larger board."""
    seen, rest = address_of(accumulator) + _CELLS, state.squares - BYTE_LANES
    return shift_down(differing_bytes(cells + rest, seen + rest), BYTE_LANES - rest) if rest else 0


@inlined
def _distance(state: NetworkState, accumulator: Accumulator, cells: int) -> int:
    return popcount(_low_changes(accumulator, cells)) + popcount(_high_changes(state, accumulator, cells))


@inlined
def _list_rows(
    state: NetworkState, view: int, zone: int, source: Accumulator, cells: int, changed: int, first: int, counts: int
) -> int:
    """``counts`` is the rows listed so far: 256 times those removed, plus those added."""
    for bit in squares(changed):
        square = first + bit
        piece, old = step(_cell_at(cells), square).piece, source.cells[square]
        state.added[counts & 255] = state.input_weights + state.inputs.rows[view, zone, piece, square] * state.row_bytes
        state.removed[counts >> 8] = state.input_weights + state.inputs.rows[view, zone, old, square] * state.row_bytes
        counts += int(piece != 0) + (int(old != 0) << 8)
    return counts


@inlined
def _load_row(row: int, lane: int, has_byte_weights: bool) -> Shorts:
    return load_bytes_as_shorts(row + lane) if has_byte_weights else load_shorts(row + 2 * lane)


@inlined
def _update(state: NetworkState, source: int, target: int, counts: int, weights: int, has_byte_weights: bool) -> int:
    """Applies the listed rows, and then the output weights, to as many sums at a time as the registers hold."""
    ceiling, output = state.activation_factor, zero_integers()
    for low in range(0, state.width, WIDTH_STEP):
        high = low + SHORT_LANES
        lows, highs = load_shorts(source + 2 * low), load_shorts(source + 2 * high)
        for index in range(counts & 255):
            lows = lows + _load_row(state.added[index], low, has_byte_weights)
            highs = highs + _load_row(state.added[index], high, has_byte_weights)
        for index in range(counts >> 8):
            lows = lows - _load_row(state.removed[index], low, has_byte_weights)
            highs = highs - _load_row(state.removed[index], high, has_byte_weights)
        store_shorts(target + 2 * low, lows)
        store_shorts(target + 2 * high, highs)
        output = add_squared_dot(output, lows, load_shorts(weights + 2 * low), ceiling)
        output = add_squared_dot(output, highs, load_shorts(weights + 2 * high), ceiling)
    return integer_total(output)


@inlined
def _nearest(state: NetworkState, view: int, zone: int, cells: int) -> Accumulator:
    """The parent may never have been evaluated, if the transposition table knew it. A sibling's is then nearer."""
    least = MAXIMUM_SQUARES * KEPT_PLIES + KEPT_PLIES
    for place in range(KEPT_PLIES):
        least = min(least, _distance(state, state.accumulators[view, zone, place], cells) * KEPT_PLIES + place)
    return state.accumulators[view, zone, least & KEPT_PLIES - 1]


@inlined
def _view_output(state: NetworkState, view: int, king: int, cells: int, ply: int, weights: int) -> int:
    zone, rest = state.inputs.zone_by_king[view, king], state.squares - BYTE_LANES
    source, target = (
        _nearest(state, view, zone, cells),
        address_of(state.accumulators[view, zone, ply & KEPT_PLIES - 1]),
    )
    counts = _list_rows(state, view, zone, source, cells, _low_changes(source, cells), 0, 0)
    counts = _list_rows(state, view, zone, source, cells, _high_changes(state, source, cells), BYTE_LANES, counts)
    copy_bytes(target + _CELLS, cells)
    copy_bytes(target + _CELLS + rest, cells + rest)
    # With a constant in each call, the compiler makes a loop for each kind of weight.
    if state.has_byte_weights:
        return _update(state, address_of(source), target, counts, weights, True)
    return _update(state, address_of(source), target, counts, weights, False)


@compiled
def _centipawns(state: NetworkState, cells: int, ply: int, side: int, first_king: int, second_king: int) -> int:
    """For the side to move."""
    bucket, row_bytes = state.inputs.bucket_by_men[_distance(state, state.nothing, cells)], 2 * state.width
    weights = state.output_weights + 2 * bucket * row_bytes
    output = _view_output(state, FIRST, first_king, cells, ply, weights + side * row_bytes)
    output += _view_output(state, SECOND, second_king, cells, ply, weights + (side ^ 1) * row_bytes)
    output = divide(output, state.activation_factor) + state.output_biases[bucket]
    output = divide(output * state.scale, state.activation_factor * state.output_factor)
    return max(-OUTPUT_LIMIT, min(OUTPUT_LIMIT, output))


@inlined
def network(
    model: Model, index: int, cells: int, stride: int, side: int, first_king: int, second_king: int, trace: int
) -> int:
    """The packed score for the first side. ``cells`` is the address of the board, a piece's code for each square.

    ``stride`` is the size of a position. A line's positions lie end to end, so their addresses count the plies.
    """
    centipawns = _centipawns(_state_at(model.network), cells, divide(cells, stride), side, first_king, second_king)
    return term(model, trace, index, centipawns if side == FIRST else -centipawns)

"""The network criterion: one hidden layer, seen from each side, in 16-bit integers.

Making a move does nothing for it. An evaluation compares the board with one that an accumulator has seen, usually the
parent node's, and adds and subtracts the rows of the few squares that differ. So it works for any game, and costs
nothing when it is off.
"""

from tabiya.kernel.evaluation.network_records import KEPT_PLIES, OUTPUT_LIMIT, Accumulator, NetworkState
from tabiya.kernel.evaluation.terms import criterion, table, term
from tabiya.kernel.model import FIRST, SECOND, Model
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import address_of, divide, popcount, shift_down, squares, step, viewer
from tabiya.kernel.toolchain.records import I8, Record, offset_of
from tabiya.kernel.toolchain.vectors import (
    BYTE_LANES,
    SHORT_LANES,
    add_squared_dot,
    copy_bytes,
    differing_bytes,
    integer_total,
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
def _pair_rows(state: NetworkState, counts: int) -> int:
    """Fills both lists up to an even length, at least 2, and returns it."""
    added, removed = counts & 255, counts >> 8
    pairs = max(max(added, removed), 1) + 1 & ~1
    state.added[added] = state.added[added + 1] = state.removed[removed] = state.removed[removed + 1] = state.empty_row
    for index in range(added + 2, pairs):
        state.added[index] = state.empty_row
    for index in range(removed + 2, pairs):
        state.removed[index] = state.empty_row
    return pairs


@inlined
def _update(state: NetworkState, source: int, target: int, pairs: int, weights: int) -> int:
    """Applies the listed rows, two pairs at a time. The last two share a pass with the output weights."""
    row_bytes, ceiling, output = state.row_bytes, state.activation_factor, zero_integers()
    for index in range(2, pairs, 2):
        on, off = state.added[index], state.removed[index]
        also_on, also_off = state.added[index + 1], state.removed[index + 1]
        for at in range(0, row_bytes, 2 * SHORT_LANES):
            sums = load_shorts(source + at) + load_shorts(on + at) - load_shorts(off + at)
            store_shorts(target + at, sums + load_shorts(also_on + at) - load_shorts(also_off + at))
        source = target
    on, off, also_on, also_off = state.added[0], state.removed[0], state.added[1], state.removed[1]
    has_second_pair = also_on != also_off  # The compiler makes a loop for each case.
    for at in range(0, row_bytes, 2 * SHORT_LANES):
        sums = load_shorts(source + at) + load_shorts(on + at) - load_shorts(off + at)
        if has_second_pair:
            sums = sums + load_shorts(also_on + at) - load_shorts(also_off + at)
        store_shorts(target + at, sums)
        output = add_squared_dot(output, sums, load_shorts(weights + at), ceiling)
    return integer_total(output)


@inlined
def _view_output(state: NetworkState, view: int, king: int, cells: int, ply: int, weights: int) -> int:
    """Starts from the parent's accumulator, or from the latest where that is nearer to this board."""
    zone, place = state.inputs.zone_by_king[view, king], ply & KEPT_PLIES - 1
    parent = state.accumulators[view, zone, ply - 1 & KEPT_PLIES - 1]
    latest = state.accumulators[view, zone, state.latest[view, zone]]
    source = latest if _distance(state, latest, cells) < _distance(state, parent, cells) else parent
    counts = _list_rows(state, view, zone, source, cells, _low_changes(source, cells), 0, 0)
    counts = _list_rows(state, view, zone, source, cells, _high_changes(state, source, cells), BYTE_LANES, counts)
    target, rest = address_of(state.accumulators[view, zone, place]), state.squares - BYTE_LANES
    state.latest[view, zone] = place
    copy_bytes(target + _CELLS, cells)
    copy_bytes(target + _CELLS + rest, cells + rest)
    return _update(state, address_of(source), target, _pair_rows(state, counts), weights)


@compiled
def _centipawns(state: NetworkState, cells: int, ply: int, side: int, first_king: int, second_king: int) -> int:
    """For the side to move."""
    bucket = state.inputs.bucket_by_men[_distance(state, state.nothing, cells)]
    weights = state.output_weights + 2 * bucket * state.row_bytes
    output = _view_output(state, FIRST, first_king, cells, ply, weights + side * state.row_bytes)
    output += _view_output(state, SECOND, second_king, cells, ply, weights + (side ^ 1) * state.row_bytes)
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

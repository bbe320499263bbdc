"""What a table stores for a position. That is not yet the truth: see ``probing.py``."""

from tabiya.kernel.chess.bitboards import BLACK, KING, PAWN, WHITE
from tabiya.kernel.chess.position import Position, pieces
from tabiya.kernel.syzygy.decoding import number_at, value_at
from tabiya.kernel.syzygy.indexing import FROM_BLACKS_SIDE, index_with_pawns, index_without_pawns, leading_pawn_square
from tabiya.kernel.syzygy.records import (
    BEING_CHECKED,
    DAMAGED,
    DISTANCES,
    LOST,
    MATERIAL_BITS,
    NO_ANSWER,
    SIDE_MATERIAL_BITS,
    TABLES_PLIES,
    UNCHECKED,
    WON,
    Catalogue,
    DistanceScale,
    Ending,
    ProberState,
    SyzygyTable,
    TableSection,
)
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import popcount, step, viewer

OTHER_SIDE_ONLY = -4
"""In place of a distance: the table holds only the positions with the other side to move."""

_catalogue_at = viewer(Catalogue)
_ending_at = viewer(Ending)
_section_at = viewer(TableSection)


@compiled
def _material(position: Position, side: int) -> int:
    material = 0
    for kind in range(PAWN, KING):
        material |= popcount(pieces(position, side, kind)) << MATERIAL_BITS * (kind - PAWN)
    return material


@compiled
def _find(catalogue: Catalogue, white: int, black: int) -> int:
    """The ending's place, or -1."""
    material, low, high = black << SIDE_MATERIAL_BITS | white, 0, catalogue.ending_count - 1
    while low < high:
        middle = low + high >> 1
        if step(_ending_at(catalogue.endings), middle).material < material:
            low = middle + 1
        else:
            high = middle
    return low if step(_ending_at(catalogue.endings), low).material == material else -1


@inlined
def _half_plies(scale: DistanceScale, value: int, result: int) -> int:
    if scale.values:
        if value >= scale.count:
            return NO_ANSWER
        value = number_at(scale.values + value * scale.value_bytes, scale.value_bytes)
    half_plies = 4 * value + 3 if scale.is_in_moves else 2 * value + 2
    return half_plies if abs(result) == WON else half_plies + 2 * TABLES_PLIES


@inlined
def _read(table: SyzygyTable, kind: int, position: Position, swaps_colours: bool, result: int) -> int:
    view, side = FROM_BLACKS_SIDE if swaps_colours else 0, position.side ^ int(swaps_colours)
    leader = leading_pawn_square(position, table.leading_pawn, view) if table.leading_pawn else 0
    section = _section_at(table.sections[min(leader & 7, ~leader & 7), side])
    if not section.size:
        return OTHER_SIDE_ONLY
    if table.leading_pawn:
        index = index_with_pawns(section, position, view, table.leading_pawn, leader)
    else:
        index = index_without_pawns(section, position, view)
    assert 0 <= index < section.size, "the index is outside the table"
    if (value := value_at(section.decoder, index)) == NO_ANSWER:
        return NO_ANSWER
    if kind == DISTANCES:
        return _half_plies(section.scales[result - LOST], value, result)
    return value + LOST if value <= WON - LOST else NO_ANSWER


@compiled
def look_up(prober: ProberState, kind: int, position: Position, result: int) -> int:
    """A result; or, given that, a distance in half plies. With no answer it is 0, and ``has_failed`` is set."""
    catalogue, white, black = _catalogue_at(prober.catalogue), _material(position, WHITE), _material(position, BLACK)
    place = _find(catalogue, white, black)
    # With equal material, only White to move is stored.
    swaps_colours = place < 0 or (white == black and position.side == BLACK)
    if place < 0:
        place = _find(catalogue, black, white)
    table, value = step(_ending_at(catalogue.endings), max(place, 0)).tables[kind], NO_ANSWER
    prober.reads += 1
    if place >= 0 and table.state > DAMAGED:
        value = _read(table, kind, position, swaps_colours, result)
        if value == NO_ANSWER or table.state == UNCHECKED:
            table.state = DAMAGED if value == NO_ANSWER else BEING_CHECKED
            catalogue.has_news = True
    prober.has_failed |= value == NO_ANSWER
    return 0 if value == NO_ANSWER else value

"""The open tables as Python describes them to the kernel, and one thread's memory for probing them."""

from typing import Annotated

from tabiya.kernel.model import MoveList
from tabiya.kernel.toolchain.records import I8, Cells, Record

LOST, BLESSED, DRAWN, CURSED, WON = range(-2, 3)
"""Results for the side to move, just after a capture or pawn move. The fifty-move rule draws the two between."""
NO_ANSWER = -3
"""In place of a result or a distance: a table is missing or damaged, or a proof was cut short."""
TABLES_PLIES = 100
"""The tables assume a draw after this many plies without a capture or a pawn move."""
MOST_MEN = 7
LONGEST_CODE = 32

RESULTS, DISTANCES = 0, 1
"""The kinds of table: WDL and DTZ."""
ABSENT, DAMAGED, UNCHECKED, BEING_CHECKED, CHECKED = range(5)
"""The states of a table. Its first probe makes an unchecked one `BEING_CHECKED`, for Python to verify."""
MATERIAL_BITS = 3
"""Each type of man but the king has this many bits of a side's material, for its count."""
SIDE_MATERIAL_BITS = 5 * MATERIAL_BITS

PROOFS = 1 << 16
_LEVELS = TABLES_PLIES + 2 * MOST_MEN


class Group(Record):
    """Men that are alike. Their squares are one digit of a position's index."""

    piece: int
    factor: int


class Decoder(Record):
    """Compressed values: blocks of Huffman codes for symbols, each of which is a value or a pair of symbols."""

    constant: int
    """Every position's value, if there are no blocks."""
    blocks: int
    block_count: int
    block_bytes: int
    block_sizes: int
    """The address of 16 bits for each block: how many values it holds, less one."""
    block_size_count: int
    signposts: int
    """The address of a block's number and a place in it, for the middle of each run of ``1 << signpost_bits``."""
    signpost_bits: int
    pairs: int
    """The address of each symbol's two halves, of 12 bits each. A value is kept in the first half."""
    symbol_sizes: int
    """The address of a byte for each symbol: how many values it stands for, less one."""
    symbol_count: int
    shortest_code: int
    first_codes: Annotated[Cells[int], LONGEST_CODE + 1]
    """By length, padded on the right to `LONGEST_CODE` bits. Longer codes are smaller, and the longest start at 0."""
    first_symbols: Annotated[Cells[int], LONGEST_CODE + 1]


class DistanceScale(Record):
    """How the stored values become distances, for one result."""

    values: int
    """The address of the list that they index, or 0 if they stand for themselves."""
    count: int
    value_bytes: int
    is_in_moves: bool


class TableSection(Record):
    """The positions with one side to move and, if there are pawns, with the leading pawn on one file."""

    size: int
    """0 for the side to move that a DTZ table leaves out."""
    leaders: Annotated[Cells[I8], 3]
    """Without pawns: the two or three men by whose squares the board is turned. The third may be 0."""
    leaders_factor: int
    group_count: int
    groups: Annotated[Cells[Group], MOST_MEN]
    scales: Annotated[Cells[DistanceScale], WON - LOST + 1]
    decoder: Decoder


class SyzygyTable(Record):
    state: int
    leading_pawn: int
    """The piece of the pawns that choose the section, or 0."""
    sections: Annotated[Cells[int], 4, 2]
    """Their addresses, by file and side to move."""


class Ending(Record):
    material: int
    """That of the side that the table calls White, and above it Black's."""
    tables: Annotated[Cells[SyzygyTable], 2]


class Catalogue(Record):
    """All threads share it."""

    endings: int
    """The address of an array in order of material."""
    ending_count: int
    has_news: bool
    """Whether the kernel has changed a table's state."""


class ProberState(Record):
    catalogue: int
    tables: int
    """The address of the rules' ``Tables``, with which moves are made."""
    stop_flag: int
    reads: int
    """Of the tables, since Python last set it to 0."""
    has_failed: bool
    lists: Annotated[Cells[MoveList], _LEVELS]
    proofs: Annotated[Cells[int], PROOFS]
    """Zobrist keys, whose lowest bit is replaced by whether the position's rounded distance is its true one."""


class HashState(Record):
    """CityHashCrc256 between two chunks of its input."""

    words: Annotated[Cells[int], 6]
    sums: Annotated[Cells[int], 5]

"""Reads the head of a table's file into the kernel's records, and checks that all it points to is inside the file.

The file lists each of these for all its sections in turn: the order of the men; the code and the symbols; for
distances, the lists of values; the signposts; the blocks' sizes; and the blocks. A checksum ends it.
"""

import ctypes
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from math import comb
from pathlib import Path

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.engine.syzygy.folders import DTZ, WDL
from tabiya.engine.syzygy.mapping import MappedFile
from tabiya.kernel.syzygy.geometry import KING_PAIRS, LEADING_PAWN_STARTS, PAWN_SQUARES, TRIPLES
from tabiya.kernel.syzygy.records import BLESSED, CURSED, LONGEST_CODE, LOST, WON, Decoder, SyzygyTable, TableSection
from tabiya.kernel.toolchain.records import structure

CHECKSUM_BYTES = 16
_ALIGNMENT = 64
_MAGIC = {WDL: chess.Board.tbw_magic, DTZ: chess.Board.tbz_magic}
_BLACK = 8
_BLACK_TO_MOVE, _HAS_LISTS, _WINS_IN_PLIES, _LOSSES_IN_PLIES, _HAS_WIDE_LISTS, _IS_CONSTANT = 1, 2, 4, 8, 16, 128
_NO_SYMBOL = 0xFFF
_LARGEST_SYMBOL = 256
_MOST_BLOCK_BITS, _MOST_SIGNPOST_BITS = 16, 40
_LEFT_OUT: TableSection = structure(TableSection)()


class DamagedTable(Exception):
    """Its text says what is wrong with the file."""


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise DamagedTable(fault)


def men_of(ending: str) -> list[int]:
    """The pieces of a name such as ``KRPvKR``, as the tables and the kernel both number them."""
    sides = zip((0, _BLACK), ending.split("v"), strict=True)
    return [side | chess.PIECE_SYMBOLS.index(letter.lower()) for side, letters in sides for letter in letters]


class _Cursor:
    def __init__(self, file: MappedFile) -> None:
        self._file, self._offset = file, 0

    def skip(self, size: int) -> int:
        """Returns the address of what it skips."""
        self._offset += size
        _require(self._offset <= self._file.size - CHECKSUM_BYTES, "it is shorter than its header says")
        return self._file.address + self._offset - size

    def take(self, size: int) -> bytes:
        return ctypes.string_at(self.skip(size), size)

    def number(self, size: int = 1) -> int:
        return int.from_bytes(self.take(size), "little")

    def align(self, multiple: int) -> None:
        self.skip(-self._offset % multiple)


@dataclass
class _Part:
    """A section, and what only the reading needs of it."""

    file: int
    side: int
    section: TableSection = field(default_factory=lambda: structure(TableSection)())
    flags: int = 0
    symbol_sizes: bytes = b""


class TableFile:
    """It owns the memory that ``table`` is made to point to. Raises `DamagedTable` or ``OSError``."""

    def __init__(self, path: Path, table: SyzygyTable) -> None:
        _require(path.stat().st_size % _ALIGNMENT == CHECKSUM_BYTES, "no table has its length")
        self._map, men = MappedFile(path), men_of(path.stem)
        cursor, is_symmetric = _Cursor(self._map), sorted(men) == sorted(man ^ _BLACK for man in men)
        _require(cursor.take(4) == _MAGIC[path.suffix], "its first bytes are not a table's")
        cursor.skip(1)  # The name already says whether there are pawns, and whether the sides are equal.
        self._parts = _read_orders(cursor, table, men, 1 if is_symmetric or path.suffix == DTZ else 2)
        cursor.align(2)
        for part in self._parts:
            _read_decoder(cursor, part, path.suffix)
        if path.suffix == DTZ:
            for part in self._parts:
                _read_scales(cursor, part)
                part.side = 0 if is_symmetric and not table.leading_pawn else part.flags & _BLACK_TO_MOVE
            cursor.align(2)
        _find_blocks(cursor, [part.section for part in self._parts if not part.flags & _IS_CONSTANT])
        addresses = np.ctypeslib.as_array(table.sections)
        addresses[:] = ctypes.addressof(_LEFT_OUT)  # type: ignore[arg-type]
        for part in self._parts:
            addresses[part.file, part.side] = ctypes.addressof(part.section)  # type: ignore[arg-type]


def _read_orders(cursor: _Cursor, table: SyzygyTable, men: list[int], sides: int) -> list[_Part]:
    """Each byte has White to move in its low half, and Black in its high."""
    pawn_groups, parts = len({man for man in men if man & 7 == chess.PAWN}), []
    for file in range(4 if pawn_groups else 1):
        places, pieces = cursor.take(max(pawn_groups, 1)), cursor.take(len(men))
        for side in range(sides):
            order = [byte >> 4 * side & 15 for byte in pieces]
            _require(sorted(order) == sorted(men), "its men are not those of its name")
            if pawn_groups:
                table.leading_pawn = table.leading_pawn or order[0]
                _require(order[0] == table.leading_pawn, "its leading pawns differ")
            parts.append(part := _Part(file, side))
            _lay_out_index(part, order, [byte >> 4 * side & 15 for byte in places], pawn_groups)
    return parts


def _lay_out_index(part: _Part, men: list[int], places: list[int], pawn_groups: int) -> None:
    """``places`` says which digits, from the lowest, are the leaders' and any other pawns'. The rest go in order."""
    section, groups = part.section, [(piece, len(list(alike))) for piece, alike in groupby(men)]
    is_in_order = len(groups) == len(set(men)) and all(piece & 7 == chess.PAWN for piece, _ in groups[:pawn_groups])
    if pawn_groups:
        (_, placed), *groups = groups
        sizes = [int(LEADING_PAWN_STARTS[placed, part.file, -1])]
    else:
        placed = 3 if list(Counter(men).values()).count(1) > 2 else 2
        is_in_order &= all(men.count(man) == 1 for man in men[:placed])
        sizes, groups = [TRIPLES if placed == 3 else KING_PAIRS], groups[placed:]
        for place in range(placed):
            section.leaders[place] = men[place]
    for piece, count in groups:
        sizes.append(comb((PAWN_SQUARES if piece & 7 == chess.PAWN else 64) - placed, count))
        placed += count
    digits = [*places, *(digit for digit in range(len(sizes)) if digit not in places)]
    _require(is_in_order and sorted(digits) == list(range(len(sizes))), "its men are in no possible order")
    factors, section.size = [0] * len(sizes), 1
    for group in sorted(range(len(sizes)), key=digits.__getitem__):
        factors[group], section.size = section.size, section.size * sizes[group]
    section.leaders_factor, section.group_count = factors[0], len(groups)
    for place, (piece, _) in enumerate(groups):
        section.groups[place].piece, section.groups[place].factor = piece, factors[place + 1]


def _read_decoder(cursor: _Cursor, part: _Part, suffix: str) -> None:
    decoder, part.flags = part.section.decoder, cursor.number()
    if part.flags & _IS_CONSTANT:
        constant = cursor.number()
        decoder.constant = constant if suffix == WDL else 0
        return
    block_bits, decoder.signpost_bits, spare_sizes = cursor.take(3)
    decoder.block_bytes, decoder.block_count = 1 << min(block_bits, _MOST_BLOCK_BITS), cursor.number(4)
    decoder.block_size_count = decoder.block_count + spare_sizes
    is_possible = block_bits <= _MOST_BLOCK_BITS and 0 < decoder.signpost_bits <= _MOST_SIGNPOST_BITS
    _require(is_possible and decoder.block_count, "its blocks are of no possible size")
    _read_code(cursor, decoder)
    decoder.symbol_count = cursor.number(2)
    decoder.pairs = cursor.skip(3 * decoder.symbol_count)
    cursor.skip(decoder.symbol_count & 1)
    pairs = np.frombuffer(ctypes.string_at(decoder.pairs, 3 * decoder.symbol_count), np.uint8).reshape(-1, 3)
    # The kernel reads eight bytes at a time.
    part.symbol_sizes = (_symbol_sizes(pairs.astype(np.int32)) - 1).astype(np.uint8).tobytes() + bytes(8)
    decoder.symbol_sizes = np.frombuffer(part.symbol_sizes, np.uint8).ctypes.data


def _read_code(cursor: _Cursor, decoder: Decoder) -> None:
    """A canonical Huffman code, given by the first symbol of each length. Symbols are numbered from the longest."""
    longest, decoder.shortest_code = cursor.take(2)
    _require(0 < decoder.shortest_code <= longest <= LONGEST_CODE, "its codes are of no possible length")
    lengths, code = range(decoder.shortest_code, longest + 1), 0
    for length in lengths:
        decoder.first_symbols[length] = cursor.number(2)
    for longer, length in pairwise(reversed(lengths)):
        code = (code + decoder.first_symbols[length] - decoder.first_symbols[longer]) // 2
        _require(0 <= code <= 1 << length, "its codes overlap")
        decoder.first_codes[length] = code << LONGEST_CODE - length


def _symbol_sizes(pairs: NDArray[np.int32]) -> NDArray[np.int32]:
    """How many values each symbol stands for. Each pass looks one level deeper, so a cycle grows beyond the limit."""
    first, second = pairs[:, 0] | (pairs[:, 1] & 15) << 8, pairs[:, 1] >> 4 | pairs[:, 2] << 4
    is_pair, sizes = second != _NO_SYMBOL, np.ones(len(pairs), np.int32)
    first, second = first[is_pair], second[is_pair]
    _require((np.maximum(first, second) < len(pairs)).all(), "a symbol is made of ones that it lacks")
    while not np.array_equal(sums := sizes[first] + sizes[second], sizes[is_pair]):
        _require(sums.max() <= _LARGEST_SYMBOL, "a symbol is too long, or contains itself")
        sizes[is_pair] = sums
    return sizes


def _read_scales(cursor: _Cursor, part: _Part) -> None:
    width = 2 if part.flags & _HAS_WIDE_LISTS else 1
    for result, in_plies in ((WON, _WINS_IN_PLIES), (LOST, _LOSSES_IN_PLIES), (CURSED, 0), (BLESSED, 0)):
        scale = part.section.scales[result - LOST]
        scale.is_in_moves = not part.flags & in_plies
        if part.flags & _HAS_LISTS:
            cursor.align(width)
            scale.count, scale.value_bytes = cursor.number(width), width
            scale.values = cursor.skip(scale.count * width)


def _find_blocks(cursor: _Cursor, sections: list[TableSection]) -> None:
    for section in sections:
        section.decoder.signposts = cursor.skip(6 * -(-section.size >> section.decoder.signpost_bits))
    for section in sections:
        section.decoder.block_sizes = cursor.skip(2 * section.decoder.block_size_count)
    for section in sections:
        cursor.align(_ALIGNMENT)
        section.decoder.blocks = cursor.skip(section.decoder.block_count * section.decoder.block_bytes)

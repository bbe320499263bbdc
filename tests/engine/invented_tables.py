"""Writes well-formed tables of random values, for endings whose real tables are too large to keep."""

import io
import random
import struct
from collections import Counter
from math import comb

import chess

from tabiya.engine.syzygy.checksum import checksum_of

_RUN_BITS, _BLOCK_BITS = 20, 6
_BLOCK_VALUES = 4 << _BLOCK_BITS
_BLOCKS = (1 << _RUN_BITS) // _BLOCK_VALUES
_CONSTANT = 128


def _piece(letter):
    return chess.PIECE_SYMBOLS.index(letter.lower()) + 8 * letter.islower()


def _shuffled_groups(men, pawns, generator):
    """The leaders as one group, any other pawns, and then the rest."""
    counts = Counter(men)
    rest = generator.sample([man for man in counts if man not in pawns], len(counts) - len(pawns))
    if pawns:
        return [man * counts[man] for man in (*pawns, *rest)]
    leaders = [man for man in rest if counts[man] == 1][:3]
    return ["".join(leaders), *(man * counts[man] for man in rest if man not in leaders)]


def _positions_in(groups, pawns, file):
    placed = len(groups[0])
    size = sum(comb(47 - 12 * file - 2 * rank, placed - 1) for rank in range(6)) if pawns else (462, 31332)[placed - 2]
    for group in groups[1:]:
        size *= comb((48 if group[0] in "Pp" else 64) - placed, len(group))
        placed += len(group)
    return size


def write_table(path, generator, values=(0, 1, 3, 4), constants=None, flags=0, lists=b""):
    """Every run of positions has the same random blocks of four ``values``, unless each side has a constant."""
    white, black = path.stem.split("v")
    men, is_wdl = white + black.lower(), path.suffix == ".rtbw"
    pawns = sorted({man for man in men if man in "Pp"}, key=lambda man: (men.count(man), man))
    sides, sizes = range(2 if is_wdl and white != black else 1), []
    data = (chess.Board.tbw_magic if is_wdl else chess.Board.tbz_magic) + bytes([(white != black) | 2 * bool(pawns)])
    for file in range(4 if pawns else 1):
        halves = []
        for _ in range(2):
            groups = _shuffled_groups(men, pawns, generator)
            halves.append([*generator.sample(range(len(groups)), max(len(pawns), 1)), *map(_piece, "".join(groups))])
        data += bytes(low | high << 4 for low, high in zip(*halves, strict=True))
        sizes += [_positions_in(groups, pawns, file) for _ in sides]
    data += bytes(len(data) % 2)
    if constants:
        data += b"".join(bytes([_CONSTANT, constants[index % len(sides)]]) for index in range(len(sizes)))
    else:
        symbols = b"".join((0xFFF000 | value).to_bytes(3, "little") for value in values)
        data += (struct.pack("<4BI2B2H", flags, _BLOCK_BITS, _RUN_BITS, 0, _BLOCKS, 2, 2, 0, 4) + symbols) * len(sizes)
        data += lists + struct.pack("<IH", _BLOCKS // 2, 0) * sum(-(-size >> _RUN_BITS) for size in sizes)
        data += struct.pack("<H", _BLOCK_VALUES - 1) * _BLOCKS * len(sizes)
        data += bytes(-len(data) % 64) + generator.randbytes(len(sizes) * _BLOCKS << _BLOCK_BITS)
    path.write_bytes(sealed(data + bytes(-len(data) % 64)))


def write_undecodable_table(path):
    """Its header and checksum are sound, but no position has a possible result."""
    write_table(path, random.Random(1), constants=(9, 9))


def sealed(data):
    return data + checksum_of(io.BytesIO(data), len(data))

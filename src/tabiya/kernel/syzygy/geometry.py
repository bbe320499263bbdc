"""How the format numbers squares, and the placements of a table's leading men."""

from itertools import accumulate
from math import comb

import numpy as np
from numpy.typing import NDArray

from tabiya.kernel.syzygy.records import MOST_MEN

PAWN_SQUARES = 48
TRIPLES, KING_PAIRS = 31332, 462
"""The placements of three unlike men, and of two kings, up to the board's symmetries."""

_BELOW = [square for square in range(64) if square >> 3 < square & 7]
_DIAGONAL = list(range(0, 64, 9))
_TRIANGLE = [square for square in (*_BELOW, *_DIAGONAL) if square & 7 < 4]
_PAWNS = [8 * rank + (file ^ mirror) for file in range(4) for rank in range(1, 7) for mirror in (0, 7)][::-1]


def _numbered(squares: list[int]) -> NDArray[np.int64]:
    numbers = np.zeros(64, np.int64)
    numbers[squares] = range(len(squares))
    return numbers


def _king_pairs() -> NDArray[np.int64]:
    pairs = [
        (first, second)
        for first in _TRIANGLE
        for second in range(64)
        if max(abs((first >> 3) - (second >> 3)), abs((first & 7) - (second & 7))) > 1
        and (first in _BELOW or second in _BELOW or second in _DIAGONAL)
    ]
    numbers = np.zeros((64, 64), np.int64)
    for number, pair in enumerate(sorted(pairs, key=lambda pair: set(pair) <= set(_DIAGONAL))):
        numbers[pair] = number
    return numbers


def _leading_pawn_starts() -> NDArray[np.int64]:
    starts = np.zeros((MOST_MEN, 4, 7), np.int64)
    for count in range(1, MOST_MEN):
        for file in range(4):
            ways = (comb(_PAWNS.index(8 * rank + file), count - 1) for rank in range(1, 7))
            starts[count, file] = list(accumulate(ways, initial=0))
    return starts


BELOW_NUMBERS = _numbered(_BELOW)
"""Of the 28 squares below the diagonal a1-h8."""
TRIANGLE_NUMBERS = _numbered(_TRIANGLE)
"""Of the triangle a1-d1-d4, with the diagonal last."""
PAWN_NUMBERS = _numbered(_PAWNS)
"""The leading pawn is the one with the highest: the nearest to an edge, and then the least advanced."""
KING_PAIR_NUMBERS = _king_pairs()
LEADING_PAWN_STARTS = _leading_pawn_starts()
"""By the count of its side's pawns, its file, and its rank from the second. The last of each row is the total."""
BINOMIALS = np.array([[comb(among, chosen) for among in range(64)] for chosen in range(MOST_MEN)], np.int64)

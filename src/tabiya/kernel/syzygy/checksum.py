"""The inner loop of a table's checksum, which is CityHashCrc256 of CityHash 1.0.3. Python begins and ends it."""

import numpy as np
from numpy.typing import NDArray

from tabiya.kernel.syzygy.records import HashState
from tabiya.kernel.toolchain.jit import compiled, exported, inlined
from tabiya.kernel.toolchain.primitives import load_bytes, shift_down, wrapping_product, wrapping_sum

_CASTAGNOLI = 0x82F63B78
_ROTATIONS = np.array([41, 27, 41, 33, 25], np.int64)
_MULTIPLIER = 0xC3A5C85C97CB3127 - (1 << 64)
_CHUNK_BYTES = 40


def _crc_tables() -> NDArray[np.int64]:
    """By a byte's place in a word, and its value: what it adds to the word's CRC-32C."""
    remainders, tables = np.arange(256), []
    for _ in range(8):
        for _ in range(8):
            remainders = remainders >> 1 ^ (remainders & 1) * _CASTAGNOLI
        tables.append(remainders)
    return np.array(tables[::-1], np.int64)


_CRC = _crc_tables()


@inlined
def _crc(word: int) -> int:
    low = _CRC[0, word & 255] ^ _CRC[1, word >> 8 & 255] ^ _CRC[2, word >> 16 & 255] ^ _CRC[3, word >> 24 & 255]
    high = _CRC[4, word >> 32 & 255] ^ _CRC[5, word >> 40 & 255] ^ _CRC[6, word >> 48 & 255] ^ _CRC[7, word >> 56 & 255]
    return int(low ^ high)


@compiled
def _absorb(state: HashState, address: int, is_light: bool) -> None:
    first = state.words[0]
    for lane in range(5):
        word, places = state.words[lane + 1], _ROTATIONS[lane] ^ int(is_light)
        word = wrapping_product(shift_down(word, places) | word << 64 - places, 1 if is_light else _MULTIPLIER)
        state.words[lane] = wrapping_sum(word, load_bytes(address + 8 * lane))
        state.sums[lane] = _crc(state.sums[lane] ^ state.words[lane])
    state.words[5] = first


@exported
def absorb_bytes(state: HashState, address: int, size: int) -> None:
    """There must be at least six chunks. Within each whole six, every other chunk is mixed lightly."""
    chunks = size // _CHUNK_BYTES
    for chunk in range(chunks):
        _absorb(state, address + chunk * _CHUNK_BYTES, chunk & 1 == 0 and chunk < chunks - chunks % 6)
    if size % _CHUNK_BYTES:
        _absorb(state, address + size - _CHUNK_BYTES, False)

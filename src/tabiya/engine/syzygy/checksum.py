"""The checksum that ends a table's file: CityHashCrc128 of the CityHashCrc256 of each 16 MB, as of CityHash 1.0.3.

Later versions of CityHash, which the libraries have, give other values. Variables keep that algorithm's letters.
"""

import ctypes
import hashlib
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import numpy as np

from tabiya.engine.syzygy.header import CHECKSUM_BYTES, DamagedTable
from tabiya.kernel.syzygy.records import HashState
from tabiya.kernel.toolchain.library import load_library
from tabiya.kernel.toolchain.records import structure
from tabiya.support.files import cache_folder

_STRETCH_BYTES = 1 << 24
_REMEMBERED_FROM_BYTES = 1 << 20
_WORD = (1 << 64) - 1
_K0, _K1, _K3, _MIXER = 0xC3A5C85C97CB3127, 0xB492B66FBE98F273, 0xC949D7C7509E6557, 0x9DDFEA08EB382D69
_LEAST_CRC_BYTES, _MOST_PLAIN_BYTES = 240, 900


def verify(path: Path) -> None:
    """Raises `DamagedTable` or ``OSError``. A large file that has passed is not read again until it changes."""
    status = path.stat()
    identity = repr((path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    stamp = cache_folder("syzygy") / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.verified"
    if stamp.exists():
        return
    with path.open("rb") as file:
        if checksum_of(file, status.st_size - CHECKSUM_BYTES) != file.read():
            raise DamagedTable("its checksum is wrong")
    if status.st_size >= _REMEMBERED_FROM_BYTES:
        with suppress(OSError):
            stamp.touch()


def checksum_of(file: BinaryIO, size: int) -> bytes:
    """Of the file's next bytes."""
    stretches = (file.read(min(_STRETCH_BYTES, size - start)) for start in range(0, size, _STRETCH_BYTES))
    return _hash_128(b"".join(map(_hash_256, stretches)))


def _packed(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}Q", *(word & _WORD for word in words))


def _words(data: bytes) -> Sequence[int]:
    return struct.unpack(f"<{len(data) // 8}Q", data)


def _rotate(word: int, places: int) -> int:
    return (word & _WORD) >> places | word << 64 - places & _WORD


def _fold(word: int) -> int:
    return word & _WORD ^ (word & _WORD) >> 47


def _mix(first: int, second: int) -> int:
    return _fold((second ^ _fold((first ^ second) * _MIXER)) * _MIXER) * _MIXER & _WORD


def _hash_256(data: bytes) -> bytes:
    seed = 0 if len(data) >= _LEAST_CRC_BYTES else ~len(data) & 0xFFFFFFFF
    data = data.ljust(_LEAST_CRC_BYTES, b"\0")
    head, state = _words(data[:_LEAST_CRC_BYTES]), structure(HashState)()
    first, second = _mix(head[12] + _K0, len(data)), head[15] * _K0 + len(data)
    state.words[:], state.sums[0] = (
        (head[7] + _K0, head[12] + _K0, first, second, head[23] + seed, first + second),
        seed,
    )
    load_library("chess").absorb_bytes(ctypes.addressof(state), np.frombuffer(data, np.uint8).ctypes.data, len(data))
    a, b, c, d, e, t, f, g, h, i, j = _words(bytes(state))
    j, h = j + (i << 32), h + (g << 32)
    a, b, c, d = _mix(a, j), b + h, _mix(c, f) + i, _mix(d, e + first)
    j, i = j + e, i + _mix(h, t)
    e, f, g = _mix(a, d) + j, _mix(b, c) + a, _mix(j, i) + c
    first, a = e + f + g + h, _fold((a + g) * _K0) * _K0 + b
    second, a = second + a + first, _fold(a * _K0) * _K0 + c
    return _packed(first, second, a + second, _fold((a + e) * _K0) * _K0 + a + second)


def _hash_128(data: bytes) -> bytes:
    """For a multiple of 32 bytes."""
    if len(data) > _MOST_PLAIN_BYTES:
        return _hash_256(data)[16:]
    first, second, *words = _words(data)
    return (_hash_few if len(words) < 16 else _hash_many)(first ^ _K3, second, words)


def _hash_few(a: int, b: int, words: Sequence[int]) -> bytes:
    if len(words) == 2:
        a, c = _fold(a * _K1) * _K1, b * _K1 + (_mix(words[0], _rotate(words[1] + 16, 16)) ^ words[1])
        d = _fold(a + words[0])
    else:
        c = _mix(words[-1] + _K1, a)
        d = _mix(b + 8 * len(words), c + words[-2])
        a += d
        for even, odd in zip(words[:-2:2], words[1:-2:2], strict=True):
            a, c = (a ^ _fold(even * _K1) * _K1) * _K1, (c ^ _fold(odd * _K1) * _K1) * _K1
            b, d = b ^ a, d ^ c
    a, b = _mix(a, c), _mix(d, b)
    return _packed(a ^ b, _mix(b, a))


def _stir(words: Sequence[int], a: int, b: int) -> tuple[int, int]:
    """Four words into two."""
    total = a + sum(words[:3])
    return total + words[3] & _WORD, _rotate(b + a + words[0] + words[3], 21) + _rotate(total, 44) + a + words[
        0
    ] & _WORD


def _hash_many(x: int, y: int, words: Sequence[int]) -> bytes:
    z, whole = 8 * len(words) * _K1, len(words) - len(words) % 16
    v0 = _rotate(y ^ _K1, 49) * _K1 + words[0]
    v1, w0, w1 = _rotate(v0, 42) * _K1 + words[1], _rotate(y + z, 35) * _K1 + x, _rotate(x + words[11], 53) * _K1
    for start in range(0, whole, 8):
        eight = words[start : start + 8]
        x = _rotate(x + y + v0 + eight[1], 37) * _K1 ^ w1
        y, z = _rotate(y + v1 + eight[6], 42) * _K1 + v0 + eight[5], _rotate(z + w0, 33) * _K1
        (v0, v1), (w0, w1) = _stir(eight[:4], v1 * _K1, x + w0), _stir(eight[4:], z + w1, y + eight[2])
        x, z = z, x
    x, z = x + _rotate(v0 + z, 49) * _K0, z + _rotate(w0, 37) * _K0
    for end in range(len(words), whole, -4):
        four = words[end - 4 : end]
        y, w0 = _rotate(x + y, 42) * _K0 + v1, w0 + four[2]
        x, z, w1 = x * _K0 + w0, z + w1 + four[0], w1 + v0
        v0, v1 = _stir(four, v0 + z, v1)
    x, y = _mix(x, v0), _mix(y + z, w0)
    return _packed(_mix(x + v1, w1) + y, _mix(x + w1, y + v1))

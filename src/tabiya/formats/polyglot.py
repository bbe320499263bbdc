"""Polyglot's binary opening books."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tabiya.formats.compression import plain_suffix, read_members
from tabiya.support.errors import InputError

ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])


def is_polyglot(path: Path) -> bool:
    """The format has no signature, so only the name tells: ``book.bin``, or ``book.bin.gz`` and the like."""
    return plain_suffix(path) == ".bin"


def _are_entries(head: bytes) -> bool:
    keys = [head[at : at + 8] for at in range(0, len(head), ENTRY.itemsize)]
    return len(head) % ENTRY.itemsize == 0 and keys == sorted(keys)


def read_entries(path: Path) -> NDArray[np.void]:
    """The entries that may be played, in the order of their keys."""
    members = read_members(path, is_raw=lambda head: path.suffix.lower() == ".bin" and _are_entries(head))
    data = b"".join(chunk for chunks in members for chunk in chunks)
    if len(data) % ENTRY.itemsize:
        raise InputError(f"{path}: not a Polyglot book, or cut short: its size is not a multiple of 16 bytes")
    entries = np.frombuffer(data, ENTRY)
    if (disorder := np.flatnonzero(entries["key"][1:] < entries["key"][:-1])).size:
        raise InputError(f"{path}: not a Polyglot book: entry {disorder[0] + 2} is out of order")
    # A header is stored under the key 0, and a weight of 0 marks a move as deleted.
    playable: NDArray[np.void] = entries[(entries["key"] != 0) & (entries["weight"] != 0)]
    if not playable.size:
        raise InputError(f"{path}: it holds no usable move")
    return playable

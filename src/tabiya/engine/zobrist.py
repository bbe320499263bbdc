"""The random keys that positions are hashed with."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_BATCH = 256


@lru_cache(maxsize=16)
def draw_keys(count: int, seed: int, minimum_distance: int | None) -> NDArray[np.int64]:
    """A key too near an earlier one, or to 0, in Hamming distance is drawn again."""
    generator = np.random.PCG64(seed)
    if minimum_distance is None:
        return generator.random_raw(count).view(np.int64)
    keys, kept = np.zeros(count + 1, np.uint64), 1
    while kept <= count:
        drawn, known = generator.random_raw(_BATCH), kept
        for key in drawn[np.bitwise_count(drawn[:, None] ^ keys[:known]).min(axis=1) >= minimum_distance]:
            if kept <= count and np.bitwise_count(key ^ keys[known:kept]).min(initial=64) >= minimum_distance:
                keys[kept] = key
                kept += 1
    return keys[1:].view(np.int64)

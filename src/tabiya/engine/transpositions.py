"""The memory of a transposition table. ``kernel/search/transpositions.py`` gives its layout."""

import mmap
import struct
import time

from tabiya.config.models.techniques import Transpositions
from tabiya.kernel.search.control import BUCKET_BYTES, TAG_BYTES, Control
from tabiya.kernel.toolchain.library import Memory


class TranspositionTable(Memory):
    def __init__(self, options: Transpositions | None) -> None:
        self._buckets = (options.megabytes << 20) // BUCKET_BYTES if options else 1
        # The kernel reads two buckets' tags at a time.
        super().__init__(self._buckets * (BUCKET_BYTES + TAG_BYTES) + TAG_BYTES)

    def attach(self, control: Control) -> None:
        control.buckets, control.bucket_count = self.address, self._buckets
        control.tags = self.address + self._buckets * BUCKET_BYTES

    def claim(self, seconds: float) -> None:
        """Touch the pages of an empty table, for at most so long."""
        deadline = time.monotonic() + seconds
        for offset in range(0, self.size, mmap.PAGESIZE):
            if time.monotonic() > deadline:
                return
            self.bytes[offset] = 0

    def thousandths_from(self, game_ply: int) -> int:
        """How many of the first thousand entries were stored at this ply."""
        second_words = struct.unpack_from("2000Q", self.bytes)[1::2]
        return sum(word != 0 and word >> 24 & 0xFF == game_ply & 0xFF for word in second_words)

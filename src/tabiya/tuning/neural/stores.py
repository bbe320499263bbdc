"""Where a tuning's samples wait to be learnt from. Its memory does not grow with their number."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tabiya.engine.network.samples import SAMPLE, Samples
from tabiya.support.errors import TabiyaError

_BLOCK = 256
"""Samples that are read together, which is a few games."""
_BLOCKS_IN_A_CHUNK = 8192
"""A chunk is shuffled in memory, and takes a second or two to learn from."""


class SampleStore:
    """Samples in the order in which they came, numbered from 0.

    Their file has no name, so that it goes with the process. It is not in /tmp, which is often memory.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._count = folder, 0
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115

    def __len__(self) -> int:
        return self._count

    def add(self, samples: Samples) -> None:
        self._file.seek(self._count * SAMPLE.itemsize)
        try:
            samples.tofile(self._file)
        except OSError as error:
            raise TabiyaError(
                f"{self._folder}: cannot keep the positions here while they are learnt from, at {SAMPLE.itemsize} "
                f"bytes each ({error.strerror or error}). The games are safe: make room and run again."
            ) from None
        self._count += len(samples)

    def _read(self, starts: list[int], length: int) -> Samples:
        samples, filled = np.empty((len(starts) * length, SAMPLE.itemsize), np.uint8), 0
        for start in starts:
            self._file.seek(start * SAMPLE.itemsize)
            filled += self._file.readinto(samples[filled : filled + length].data) // SAMPLE.itemsize
        return samples[:filled]

    def latest(self, count: int) -> Samples:
        count = min(count, self._count)
        return self._read([self._count - count] if count else [], count)

    def shuffled(self, first: int, seed: list[int], skipped: int = 0) -> Iterator[tuple[int, Samples]]:
        """Each sample from ``first`` on once, in chunks, each with the number of samples before it.

        The same seed gives the same chunks, of which some may be ``skipped``.
        """
        starts = np.random.default_rng(seed).permutation(np.arange(first, self._count, _BLOCK))
        for chunk, block in list(enumerate(range(0, len(starts), _BLOCKS_IN_A_CHUNK)))[skipped:]:
            samples = self._read(sorted(starts[block : block + _BLOCKS_IN_A_CHUNK].tolist()), _BLOCK)
            yield block * _BLOCK, samples.take(np.random.default_rng([*seed, chunk]).permutation(len(samples)), axis=0)

    def close(self) -> None:
        self._file.close()

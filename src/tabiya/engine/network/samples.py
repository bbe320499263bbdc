"""Training positions, at 32 bytes each. They are the same for every architecture and every learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabiya.formats.training.men import pack_men
from tabiya.kernel.toolchain.records import structure
from tabiya.kernel.training.records import CERTAIN_WIN, SIDE_SHIFT, Sample

SAMPLE = np.dtype(structure(Sample))
_LARGEST_BASE = 30000

Samples = Any
"""A row of 32 bytes for each, in a NumPy array or a CuPy one. ``view(SAMPLE)`` gives NumPy's their fields."""


def pack_samples(
    cells: NDArray[np.int8], black_to_move: NDArray[np.bool_], targets: NDArray[Any], bases: NDArray[Any]
) -> NDArray[np.uint8]:
    """``targets`` are the mover's expected results, and ``bases`` the mover's centipawns without the network."""
    masks, men = pack_men(cells != 0, cells)
    padded = np.zeros((len(cells), 12), np.uint8)
    padded[:, : masks.shape[1]] = masks
    samples = np.zeros(len(cells), SAMPLE)
    samples["occupied"], samples["men"] = padded[:, :8].copy().view("<i8")[:, 0], men.view("<i8")
    samples["high"] = padded[:, 8:].copy().view("<i4")[:, 0] | black_to_move.astype(np.int32) << SIDE_SHIFT
    samples["target"] = np.rint(targets * CERTAIN_WIN)
    samples["base"] = np.rint(np.clip(bases, -_LARGEST_BASE, _LARGEST_BASE))
    return samples.view(np.uint8).reshape(-1, SAMPLE.itemsize)

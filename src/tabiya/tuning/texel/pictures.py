"""Piece-square tables before and after a tuning, in the form that a report draws."""

from statistics import fmean

from tabiya.config.models.root import Config
from tabiya.sessions.tuning import HeatMap
from tabiya.tuning.texel.model import centipawns_per_cell
from tabiya.tuning.texel.tables import SquareTables


def changed_tables(start: Config, tuned: Config) -> list[HeatMap]:
    before, after = _in_centipawns(start), _in_centipawns(tuned)
    return [
        HeatMap(path.split(".")[-1], path.split(".")[-2], rows, after[path])
        for path, rows in before.items()
        # Rescaling alone moves a cell only by its rounding.
        if any(
            abs(a - b) > 0.25 for old, new in zip(rows, after[path], strict=True) for a, b in zip(old, new, strict=True)
        )
    ]


def _in_centipawns(config: Config) -> dict[str, list[list[float]]]:
    """Around each table's mean, since a constant belongs to the piece's rank value."""
    tables, centred = SquareTables(config), {}
    for path in tables.boards:
        rows, gain = tables.whole_rows(path), centipawns_per_cell(config)
        mean = fmean(cell for row in rows for cell in row)
        centred[path] = [[round((cell - mean) * gain, 1) + 0.0 for cell in row] for row in rows]
    return centred

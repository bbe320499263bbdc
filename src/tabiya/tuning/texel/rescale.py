"""Brings fitted values back into their declared ranges, leaving every score as it was."""

import math
from collections.abc import Mapping

from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.parameters import Parameter, parameters
from tabiya.config.models.root import Config
from tabiya.engine.tracing import terms_of
from tabiya.tuning.selection import EVALUATION, is_under, significant
from tabiya.tuning.texel.model import MATERIAL_WEIGHT, PIECE_SQUARE_WEIGHT, EvaluationModel
from tabiya.tuning.texel.tables import PHASES, PIECE_SQUARE_TABLES, RANK_VALUES, SquareTables, split_cell

_PAWN_CENTIPAWNS = f"{EVALUATION}.pawnCentipawns"


def limits(key: Parameter, model: EvaluationModel, tables: SquareTables) -> tuple[float, float]:
    """The least and most that a fit may give a key. They are wider than its range, which `rescale` restores."""
    if is_under(key.path, RANK_VALUES):
        *_, piece, phase = key.path.split(".")
        table = tables.serving(piece, phase)
        in_table = min(tables.cells[table]) * model.gain(f"{table}.0") if model.counts_entry(f"{table}.0") else 0
        return min(key.value, (_least_centipawns(key.path) - in_table) / model.gain(key.path)), math.inf
    if key.path in model.weights:
        return key.value / 100 * (key.path == MATERIAL_WEIGHT), math.inf
    return (-math.inf, math.inf) if is_under(key.path, PIECE_SQUARE_TABLES) else (key.minimum, key.maximum)


def _least_centipawns(rank_value: str) -> float:
    """The pawn's rank value defines the centipawn, so it must stay above zero."""
    return 2 if rank_value == f"{RANK_VALUES}.pawn.middleGame" else 0


def rescale(start: Config, model: EvaluationModel, fitted: Mapping[str, float]) -> tuple[Config, dict[str, str]]:
    """Apply fitted values that may be out of range. Also returns the keys that no rescaling could fit, now clipped."""
    declared = {each.path: each for each in parameters(start, EVALUATION)}
    values = {path: each.value for path, each in declared.items()} | dict(fitted)
    _shift_tables(values, SquareTables(start), model)
    for weight, prefix in ((PIECE_SQUARE_WEIGHT, PIECE_SQUARE_TABLES), (MATERIAL_WEIGHT, RANK_VALUES)):
        entries = [path for path in values if is_under(path, prefix)]
        _trade(values, entries, weight, 1 / max([1.0, *(values[path] for path in entries)]))
    heaviest = max([1.0, *(values[weight] for weight in model.fitness_weights)])
    for weight in model.weights:
        if weight in model.fitness_weights:
            values[weight] /= heaviest
        elif values[weight] > 1:
            _trade(values, model.entries_of(weight), weight, values[weight])

    changes, cut_off = {}, {}
    for path, value in values.items():
        if value != (key := declared[path]).value:
            value = _readable(path, value, key)
            changes[path] = max(key.minimum, min(value, key.maximum))
            if changes[path] != value:
                cut_off[path] = "held at the limit of its range"
    config = with_overrides(start, changes)
    # A weighted unit of fitness must be worth as many centipawns as before, whatever happened to the pawn.
    factor = heaviest * model.fitness_unit / terms_of(config).fitness_unit
    pawn = declared[_PAWN_CENTIPAWNS]
    if not math.isclose(factor, 1):
        value = significant(pawn.value * factor, 6)
        config = with_overrides(config, {pawn.path: max(pawn.minimum, min(value, pawn.maximum))})
    return config, cut_off


def _shift_tables(values: dict[str, float], tables: SquareTables, model: EvaluationModel) -> None:
    """Move a constant between a piece's table and its rank value, where either is too low."""
    material = values[MATERIAL_WEIGHT]
    for table in tables.boards if values[PIECE_SQUARE_WEIGHT] else ():
        cells = [f"{table}.{index}" for index in range(len(tables.cells[table]))]
        lift, piece = max(0, -min(values[cell] for cell in cells)), table.rpartition(".")[2]
        # Both sides have one king, so a constant added to its table cancels out.
        if piece != "king":
            if not material:
                continue
            ranks = [f"{RANK_VALUES}.{piece}.{phase}" for phase in PHASES if tables.serving(piece, phase) == table]
            rate, gain = values[PIECE_SQUARE_WEIGHT] / material, model.unit(MATERIAL_WEIGHT) * material
            lift = min(lift, *((values[rank] - _least_centipawns(rank) / gain) / rate for rank in ranks))
            for rank in ranks:
                values[rank] -= lift * rate
        for cell in cells:
            values[cell] += lift


def _trade(values: dict[str, float], entries: list[str], weight: str, factor: float) -> None:
    """Multiply a table by the factor, and divide its weight by it."""
    if entries and factor != 1:
        values[weight] /= factor
        for path in entries:
            values[path] *= factor


def _readable(path: str, value: float, key: Parameter) -> float:
    if key.maximum > 1:
        return round(value, 1 if abs(value) >= 10 else 2) + 0.0
    return round(value, 4) + 0.0 if split_cell(path)[1] is not None else significant(round(value, 12))

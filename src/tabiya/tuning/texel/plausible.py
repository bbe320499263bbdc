"""How far from the start the best values plausibly lie, as a covariance: the prior of the closed loop's methods."""

from collections import defaultdict

import numpy as np
from scipy import linalg

from tabiya.tuning.selection import is_under
from tabiya.tuning.texel.model import MATERIAL_WEIGHT
from tabiya.tuning.texel.positions import Floats, Mask
from tabiya.tuning.texel.space import Determined, ParameterSpace
from tabiya.tuning.texel.tables import PHASES, PIECE_SQUARE_TABLES, RANK_VALUES, in_end_game, split_cell

# Standard deviations, in centipawns or as shares of the starting value.
_RANK_VALUE, _RANK_VALUE_SHARE = 30, 0.2
_WEIGHT, _WEIGHT_SHARE = 3, 1.0
_LARGEST_TERM = 30
"""Quiet positions may never show a criterion's largest term, as `mobility`'s for being in check, yet a search can."""
_ENTRY, _ENTRY_SHARE = 6, 0.4
_REGION, _CELL, _RANK, _TABLE_SHARE = 20, 6, 6, 2.0
_REGION_WIDTH, _LIST_WIDTH = 2.5, 2.0
_LOPSIDEDNESS = 0.5
"""How much a whole table's two wings may differ, relative to how much they may move together."""
_ENDING_PIECES, _ENDING_FREEDOM = ("pawn", "king"), 2.0
"""These play another game in an ending, so their end-game tables are freer, and not tied to the middle game's."""
_PHASE_CORRELATION = 0.5


def plausible_covariance(space: ParameterSpace, determined: Determined) -> Floats:
    """Over the free unknowns. A value moves with its other phase, and a cell with its neighbours and its table."""
    unknowns = [space.unknowns[index] for index in np.flatnonzero(determined.free)]
    families: dict[str, list[int]] = defaultdict(list)
    for index, unknown in enumerate(unknowns):
        families[in_end_game(split_cell(unknown.path)[0])].append(index)
    covariance = np.zeros((len(unknowns),) * 2)
    for family, members in families.items():
        paths = [unknowns[index].path for index in members]
        values = np.array([unknowns[index].keys[0].value for index in members])
        is_end = np.array([PHASES[1] in path.split(".") for path in paths])
        phases = np.where(is_end[:, None] == is_end, 1, _PHASE_CORRELATION)
        if is_under(family, PIECE_SQUARE_TABLES):
            block = _board(space, paths, values, is_end, phases)
        elif is_under(family, RANK_VALUES):
            spread = _RANK_VALUE / space.model.gain(paths[0]) + _RANK_VALUE_SHARE * values
            block = phases * np.outer(spread, spread)
        else:
            least, share = (_WEIGHT, _WEIGHT_SHARE) if unknowns[members[0]].is_weight else (_ENTRY, _ENTRY_SHARE)
            spread = least / (100 * determined.sizes[members]) + share * np.abs(values)
            if unknowns[members[0]].is_weight:
                largest = max(abs(worth) for _, *both in space.model.effect_of(paths[0]) for worth in both)
                spread = np.minimum(spread, _LARGEST_TERM / largest)
            cells = np.array([split_cell(path)[1] or 0 for path in paths])
            block = phases * np.outer(spread, spread) * (_nearness(cells, _LIST_WIDTH) + _same(cells)) / 2
        covariance[np.ix_(members, members)] = block
    return covariance


def emphases(space: ParameterSpace, free: Mask, change: Floats) -> list[Floats]:
    """Over the free unknowns, for each kind of knowledge in each phase: the step that would make it count double."""
    unknowns = [space.unknowns[index] for index in np.flatnonzero(free)]
    values = np.array([unknown.keys[0].value for unknown in unknowns]) + change[free]
    tables: dict[str, list[int]] = defaultdict(list)
    for index, unknown in enumerate(unknowns):
        tables[split_cell(unknown.path)[0]].append(index)
    steps: dict[tuple[str, bool, str], Floats] = defaultdict(lambda: np.zeros(len(unknowns)))
    for table, cells in tables.items():
        criterion = table if unknowns[cells[0]].is_weight else space.model.weight_of(unknowns[cells[0]].path)
        if criterion != MATERIAL_WEIGHT:  # The rest count more or less beside it.
            is_board, piece = is_under(table, PIECE_SQUARE_TABLES), table.rpartition(".")[2]
            kind = criterion, PHASES[1] in table.split("."), piece if is_board and piece in _ENDING_PIECES else ""
            steps[kind][cells] = values[cells] - is_board * np.median(values[cells])
    return list(steps.values())


def inverse(matrix: Floats) -> Floats:
    """Of a positive definite matrix, whose rows may be on very different scales."""
    scales = np.outer(*[np.diag(matrix) ** -0.5] * 2)
    identity = np.eye(len(matrix))
    inverted: Floats = scales * linalg.cho_solve(linalg.cho_factor(matrix * scales + 1e-9 * identity), identity)
    return inverted


def _board(space: ParameterSpace, paths: list[str], values: Floats, is_end: Floats, phases: Floats) -> Floats:
    """One piece's tables."""
    gain, files = space.model.gain(paths[0]), space.tables.files
    ranks, columns = np.array([space.tables.place(path) for path in paths]).T
    folded = np.minimum(columns, files - 1 - columns)

    def shapes(across: Floats) -> Floats:
        smooth = _REGION**2 * _nearness(ranks, _REGION_WIDTH) * _nearness(across, _REGION_WIDTH)
        return smooth + _CELL**2 * _same(ranks) * _same(across)

    block = (shapes(folded) + _LOPSIDEDNESS**2 * shapes(columns) + _RANK**2 * _same(ranks)) / gain**2
    relief = values - np.array([values[is_end == phase].mean() for phase in is_end])
    block += _TABLE_SHARE**2 * np.outer(relief, relief)
    if split_cell(paths[0])[0].endswith(_ENDING_PIECES):
        freedom = np.where(is_end, _ENDING_FREEDOM, 1)
        phases = _same(is_end) * np.outer(freedom, freedom)
    covariance: Floats = block * phases
    return covariance


def _nearness(places: Floats, width: float) -> Floats:
    nearness: Floats = np.exp(-(np.subtract.outer(places, places) ** 2) / (2 * width**2))
    return nearness


def _same(places: Floats) -> Floats:
    return np.equal.outer(places, places).astype(float)

"""What a Texel fit solves for: which configured numbers move, together with which, and how freely."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tabiya.config.loading.parameters import Parameter
from tabiya.tuning.selection import is_under
from tabiya.tuning.texel.model import EvaluationModel
from tabiya.tuning.texel.positions import Floats, Positions, Sparse
from tabiya.tuning.texel.tables import RANK_VALUES, SquareTables, in_end_game, split_cell

_UNIT_CENTIPAWNS = 100
# How much further than a table's entry each kind of value is expected to move.
_RANK_VALUE_FREEDOM, _WEIGHT_FREEDOM = 10.0, 3.0
_PHASE_COUPLING = 0.5
_COMMON_SPLIT_PULL, _OWN_SPLIT_PULL = 0.1, 30.0


@dataclass(frozen=True)
class Unknown:
    """One change, which is added to each of its keys."""

    keys: tuple[Parameter, ...]
    is_weight: bool = False

    @property
    def path(self) -> str:
        return self.keys[0].path

    @property
    def freedom(self) -> float:
        return _WEIGHT_FREEDOM if self.is_weight else _RANK_VALUE_FREEDOM if is_under(self.path, RANK_VALUES) else 1.0


def find_unknowns(
    chosen: Sequence[Parameter], model: EvaluationModel, mirrored: SquareTables | None
) -> tuple[list[Unknown], dict[str, str]]:
    """The unknowns, and the chosen keys that cannot be among them, with the reason."""
    entries = {each.path for each in chosen if model.counts_entry(each.path)}
    # A weight only scales its table, so it is held while the table is fitted.
    held = {model.weight_of(path) for path in entries}
    groups: dict[str, list[Parameter]] = defaultdict(list)
    weights, flagged = [], {}
    for each in chosen:
        if each.path in entries:
            groups[mirrored.left_cell(each.path) if mirrored else each.path].append(each)
        elif each.path not in model.weights:
            flagged[each.path] = "its criterion is not in use"
        elif each.path not in held:
            weights.append(Unknown((each,), is_weight=True))
    return weights + [Unknown(tuple(keys)) for keys in groups.values()], flagged


def effects(unknowns: Sequence[Unknown], model: EvaluationModel) -> tuple[Sparse, Sparse]:
    """Each term's middle-game and end-game centipawns for a unit of each unknown."""
    middle, end = (sparse.lil_array((model.size, len(unknowns))) for _ in range(2))
    for column, unknown in enumerate(unknowns):
        for key in unknown.keys:
            for term, in_middle, in_end in model.effect_of(key.path):
                middle[term, column], end[term, column] = in_middle, in_end
    return middle.tocsr(), end.tocsr()


@dataclass(frozen=True)
class Evidence:
    """How much the positions show of each unknown."""

    games: Floats
    positions: Floats
    squares: Floats
    """The sum over positions of its squared effect on the score, whatever the phase."""


def gather_evidence(positions: Positions, to_middle: Sparse, to_end: Sparse) -> Evidence:
    larger = (to_end + (to_middle - to_end).multiply(abs(to_middle) > abs(to_end))).tocsr()
    count = larger.shape[1]
    games, seen, squares = np.zeros((3, count))
    for block, span in positions.spans():
        effect = block @ larger
        seen += np.bincount(effect.indices, minlength=count)
        squares += np.bincount(effect.indices, effect.data**2, minlength=count)
        game = positions.game[span] - positions.game[span.start]
        by_game = sparse.csr_array((np.ones(len(game)), (game, np.arange(len(game)))))
        effect.data = np.abs(effect.data)
        games += np.bincount((by_game @ effect).indices, minlength=count)
    return Evidence(games, seen, squares)


def typical_effects(unknowns: Sequence[Unknown], evidence: Evidence) -> Floats:
    """What a unit of each unknown adds to a score where it applies, in pawns. A table has one such size."""
    tables = [in_end_game(split_cell(unknown.path)[0]) for unknown in unknowns]
    _, table = np.unique(tables, return_inverse=True)
    mean_squares = np.bincount(table, evidence.squares) / np.maximum(np.bincount(table, evidence.positions), 1)
    sizes: Floats = np.sqrt(mean_squares[table]) / _UNIT_CENTIPAWNS
    return sizes


def prior(unknowns: Sequence[Unknown], sizes: Floats, tables: SquareTables, smoothness: float) -> Floats:
    """The matrix of the penalty on changes: each on its own, and between a value's two phases and adjoining cells."""
    column = {key.path: index for index, unknown in enumerate(unknowns) for key in unknown.keys}
    pull = np.square(sizes / np.array([unknown.freedom for unknown in unknowns], dtype=float))
    matrix: Floats = np.diag(pull)

    def couple(pairs: Iterable[tuple[str, str]], strength: float) -> None:
        for first, second in sorted({tuple(sorted((column[a], column[b]))) for a, b in pairs if b in column}):
            if first != second:
                matrix[np.ix_((first, second), (first, second))] += (
                    strength * pull[first] * np.array([[1, -1], [-1, 1]])
                )

    couple(((path, in_end_game(path)) for path in column), _PHASE_COUPLING)
    couple(((path, neighbour) for path in column for neighbour in tables.next_cells(path)), smoothness)
    return matrix


def phase_tie(unknowns: Sequence[Unknown], sizes: Floats, change: Floats) -> Floats:
    """A further penalty on parting a piece's two rank values, unless all the pieces' part in proportion.

    A player that throws a piece away in one phase makes it worthless there, so free phases confirm a wrong value.
    """
    column = {unknown.path: index for index, unknown in enumerate(unknowns) if is_under(unknown.path, RANK_VALUES)}
    pairs = [
        (middle, end) for path, middle in column.items() if (end := column.get(in_end_game(path), middle)) != middle
    ]
    splits, worths = np.zeros((len(pairs), len(unknowns))), np.zeros(len(pairs))
    for row, (middle, end) in enumerate(pairs):
        splits[row, [middle, end]] = sizes[middle], -sizes[middle]
        worths[row] = sum(unknowns[index].keys[0].value + change[index] for index in (middle, end))
    common = np.outer(worths, worths) / max(float(worths @ worths), 1e-12)
    pulls = _COMMON_SPLIT_PULL * common + _OWN_SPLIT_PULL * (np.eye(len(pairs)) - common)
    matrix: Floats = splits.T @ pulls @ splits
    return matrix

"""How each configured number bears on the terms of the evaluation."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.engine.terms import TermTable
from tabiya.engine.tracing import Tracer, terms_of
from tabiya.tuning.selection import EVALUATION, is_under
from tabiya.tuning.texel.positions import Floats

_WEIGHTS, _CUSTOM = f"{EVALUATION}.criteriaWeights", f"{EVALUATION}.customCriteria"
MATERIAL_WEIGHT, PIECE_SQUARE_WEIGHT = f"{_WEIGHTS}.material", f"{_WEIGHTS}.pieceSquareValue"
_LINEAR_SECTIONS = ("rankValues", "criteriaWeights", "pieceSquareTables", "criteriaParameters", "customCriteria")
_TRACE_OF_WEIGHT = 1e-12
"""A weight too small to change a score. The kernel counts a criterion's terms only if its weight is not 0."""

Effect = tuple[int, float, float]
"""A term, and its centipawns in the middle game and the end game for a unit of some key."""


def is_linear(path: str) -> bool:
    return is_under(path, *(f"{EVALUATION}.{section}" for section in _LINEAR_SECTIONS))


def centipawns_per_cell(config: Config) -> float:
    """What a unit in a piece-square table is worth."""
    terms = terms_of(config)
    units = (table.unit for table in terms.tables if table.criterion == "pieceSquareValue")
    return next(units, 0) * terms.weights["pieceSquareValue"]


class EvaluationModel:
    """A *weight* is the key path of a criterion's weight, and an *entry* that of a number in one of its tables."""

    def __init__(self, start: Config, chosen: Iterable[str]) -> None:
        """It covers the criteria that are in use at the start, and those whose weights are chosen."""
        self._start_weights = _weights(start)
        in_use = {path for path, weight in self._start_weights.items() if weight}
        wanted = set(chosen) & set(self._start_weights) - {MATERIAL_WEIGHT}
        if start.evaluation_options.piece_square_tables is None:
            wanted.discard(PIECE_SQUARE_WEIGHT)
        self.weights = sorted(in_use | wanted)
        terms = terms_of(self.counting(start))
        self.size, self.fitness_unit = terms.size, terms.fitness_unit
        self.fitness_weights = [path for name in terms.in_fitness if (path := terms.weight_paths[name]) in self.weights]
        """The weights of BishBosh's criteria, whose worth in centipawns changes with the pawn's rank value."""
        self._effects: dict[str, list[Effect]] = defaultdict(list)
        self._weight_of: dict[str, str] = {}
        self._units: dict[str, float] = {}
        for table in terms.tables:
            if (weight := terms.weight_paths[table.criterion]) in self.weights:
                self._add(table, weight)

    def _add(self, table: TermTable, weight: str) -> None:
        self._units[weight] = table.unit
        gain = table.unit * self._start_weights[weight]
        for offset, (middle_entry, end_entry) in enumerate(_entries(table)):
            term = table.start + offset
            self._effects[weight].append((term, table.unit * table.middle[offset], table.unit * table.end[offset]))
            for entry in filter(None, dict.fromkeys((middle_entry, end_entry))):
                self._weight_of[entry] = weight
                self._effects[entry].append((term, gain * (entry == middle_entry), gain * (entry == end_entry)))

    def counting(self, config: Config) -> Config:
        """The same evaluation, with the kernel counting the terms of the chosen criteria that have no weight."""
        weights = _weights(config)
        return with_overrides(config, {path: _TRACE_OF_WEIGHT for path in self.weights if not weights[path]})

    def tracer(self, config: Config) -> Tracer:
        return Tracer(self.counting(config))

    def centipawns(self, config: Config) -> tuple[Floats, Floats]:
        """Each term's worth in the middle game and the end game."""
        middle, end = terms_of(self.counting(config)).centipawns
        return middle, end

    def counts_entry(self, path: str) -> bool:
        """Whether this is an entry that has an effect at the start."""
        return path in self._weight_of and self.gain(path) > 0

    def weight_of(self, entry: str) -> str:
        return self._weight_of[entry]

    def entries_of(self, weight: str) -> list[str]:
        return [entry for entry, its_weight in self._weight_of.items() if its_weight == weight]

    def unit(self, weight: str) -> float:
        """Centipawns for a unit of that criterion's entries, at a weight of 1."""
        return self._units[weight]

    def gain(self, entry: str) -> float:
        """Centipawns for a unit of the entry, at the starting weight."""
        weight = self._weight_of[entry]
        return self._units[weight] * self._start_weights[weight]

    def effect_of(self, path: str) -> list[Effect]:
        return self._effects[path]


def _weights(config: Config) -> dict[str, float]:
    options = config.evaluation_options
    weights = {f"{_WEIGHTS}.{name}": weight for name, weight in options.criteria_weights.model_dump().items()}
    return weights | {f"{_CUSTOM}.{name}.weight": each.weight for name, each in options.custom_criteria.items() if each}


def _entries(table: TermTable) -> Iterator[tuple[str | None, str | None]]:
    """The key paths of each term's two values."""
    if table.middle_cells is None or table.end_cells is None:
        return iter([(table.middle_path, table.end_path)] * len(table.middle))
    cells = zip(table.middle_cells, table.end_cells, strict=True)
    return ((f"{table.middle_path}.{middle}", f"{table.end_path}.{end}") for middle, end in cells)

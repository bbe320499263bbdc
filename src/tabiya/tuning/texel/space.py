"""The evaluations that a tuning can reach, each named by a vector of changes from the start."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tabiya.config.loading.parameters import Parameter
from tabiya.config.models.root import Config
from tabiya.sessions.tuning import NEVER_SEEN
from tabiya.support.errors import InputError
from tabiya.tuning.selection import select, significant
from tabiya.tuning.texel.model import EvaluationModel, is_linear
from tabiya.tuning.texel.positions import Floats, Mask, Positions, Sparse
from tabiya.tuning.texel.rescale import limits, rescale
from tabiya.tuning.texel.tables import SquareTables
from tabiya.tuning.texel.unknowns import effects, find_unknowns, gather_evidence, typical_effects

AT_A_LIMIT = "held at the limit of its range"


class Determined(NamedTuple):
    """What some positions can say about the unknowns."""

    free: Mask
    """The unknowns that enough games bear on."""
    sizes: Floats
    """What a unit of each of those adds to a score where it applies, in pawns."""
    flagged: dict[str, str]
    """The other key paths that were chosen, and why each is left alone."""


class ParameterSpace:
    def __init__(self, start: Config) -> None:
        self.start, options = start, start.tuning.texel
        chosen = select(
            start, lambda each, _: is_linear(each.path), "is not a term of the evaluation; `method: spsa` can tune it"
        )
        self.model, self.tables = EvaluationModel(start, [each.path for each in chosen]), SquareTables(start)
        self.unknowns, self._unused = find_unknowns(chosen, self.model, self.tables if options.symmetric else None)
        if not self.unknowns:
            raise InputError(
                f"tuning.parameters: {chosen[0].path} has no effect, since its criterion is not in use; "
                "give that a weight in criteriaWeights"
            )
        self.chosen = [each.path for each in chosen]
        self.to_middle, self.to_end = effects(self.unknowns, self.model)
        room = [
            [np.subtract(limits(key, self.model, self.tables), key.value) for key in each.keys]
            for each in self.unknowns
        ]
        self.lowest = np.array([max(low for low, _ in keys) for keys in room])
        self.highest = np.array([min(high for _, high in keys) for keys in room])
        self.origin: Floats = np.zeros(len(self.unknowns))
        self._start_centipawns = self.model.centipawns(start)

    def determined(self, positions: Positions) -> Determined:
        evidence = gather_evidence(positions, self.to_middle, self.to_end)
        free = evidence.games >= self.start.tuning.texel.minimum_games
        flagged = {
            key.path: f"it matters in only {games:.0f} of the games" if games else NEVER_SEEN
            for unknown, games, is_free in zip(self.unknowns, evidence.games, free, strict=True)
            for key in unknown.keys
            if not is_free
        }
        return Determined(free, typical_effects(self.unknowns, evidence)[free], self._unused | flagged)

    def centipawns(self, change: Floats) -> tuple[Floats, Floats]:
        """Each term's worth in the middle game and the end game."""
        middle, end = self._start_centipawns
        return middle + self.to_middle @ change, end + self.to_end @ change

    def design(self, positions: Positions) -> Iterator[tuple[Sparse, slice]]:
        """Block by block, the centipawns that a unit of each unknown adds to each position's score."""
        to_middle, to_end = self.to_middle.astype(np.float32), self.to_end.astype(np.float32)
        for block, span in positions.spans():
            middle, end = (sparse.diags_array(phase[span]) for phase in (positions.middle, positions.end))
            yield (middle @ (block @ to_middle) + end @ (block @ to_end)).tocsr(), span

    def clip(self, change: Floats) -> Floats:
        return np.clip(change, self.lowest, self.highest)

    def config_at(self, change: Floats) -> tuple[Config, dict[str, str]]:
        """With the keys that had to be cut off to fit their ranges."""
        values = {key.path: value for key, value in self._values(change, change != 0)}
        return rescale(self.start, self.model, values)

    def at_limits(self, change: Floats, among: Mask) -> dict[str, str]:
        is_held = among & ((change <= self.lowest) | (change >= self.highest))
        return {key.path: AT_A_LIMIT for key, _ in self._values(change, is_held)}

    def changes(self, change: Floats, among: Mask) -> dict[str, list[float]]:
        """Each key's value before and after: weights as such, and the rest in centipawns."""
        values = self._values(change, among)
        return {key.path: [self._shown(key.path, key.value), self._shown(key.path, new)] for key, new in values}

    def _values(self, change: Floats, among: Mask) -> Iterator[tuple[Parameter, float]]:
        for index in np.flatnonzero(among):
            yield from ((key, key.value + float(change[index])) for key in self.unknowns[index].keys)

    def _shown(self, path: str, value: float) -> float:
        return significant(value) if path in self.model.weights else round(value * self.model.gain(path), 2)

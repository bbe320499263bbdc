"""The keys that a screening varies. Level 0 of each is its starting value, and level n the nth that is listed."""

import random
from collections.abc import Collection, Sequence
from itertools import permutations

from tabiya.config.loading.loader import dump_config, with_overrides
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.experiments.inert import refuse_inert_differences
from tabiya.support.errors import InputError
from tabiya.tuning.selection import TUNABLE_SECTIONS, is_under

SOURCE = "tuning.screening.values"
_OF_THE_CLOCK = ("searchOptions.timeManagement", "searchOptions.timeControl")


class Factors:
    def __init__(self, start: Config) -> None:
        self._start, self._values = start, start.tuning.screening.values
        self.keys = sorted(self._values)
        if not self.keys:
            raise InputError(f"{SOURCE}: give the values to try, as in {{searchOptions.nullMove.reduction: [2, 4]}}")
        for outer, inner in permutations(self.keys, 2):
            if is_under(inner, outer):
                raise InputError(f"{SOURCE}: {inner} is part of {outer}, so the two cannot vary apart")
        self._files = Resources.gather(start).blobs
        self._levels = list(map(self._distinct_levels, self.keys))

    def _distinct_levels(self, key: str) -> list[int]:
        """Without a value that repeats another, or the starting one."""
        if not is_under(key, *TUNABLE_SECTIONS):
            raise InputError(f"{SOURCE}: {key} is not under {' or '.join(TUNABLE_SECTIONS)}")
        if is_under(key, *_OF_THE_CLOCK) and self._start.tuning.screening.plies is not None:
            raise InputError(
                f"{SOURCE}: {key} would be judged wrongly, since time saved for later is wasted in a game that is "
                "cut short; set tuning.screening.plies to null"
            )
        variants = [with_overrides(self._start, {key: value}) for value in self._values[key]]
        refuse_inert_differences(SOURCE, ((self._start, each) for each in variants), key)
        if not all(Resources.gather(each).blobs.items() <= self._files.items() for each in variants):
            raise InputError(f"{SOURCE}: {key} needs a file that the start does not use; try it in batch.sweep")
        dumps = list(map(dump_config, (self._start, *variants)))
        levels = [level for level, dump in enumerate(dumps) if dumps.index(dump) == level]
        if len(levels) == 1:
            raise InputError(f"{SOURCE}: {key} has only its starting value")
        return levels

    def open_levels(self, dropped: Collection[tuple[str, int]]) -> list[list[int]]:
        return [
            [level for level in levels if (key, level) not in dropped]
            for key, levels in zip(self.keys, self._levels, strict=True)
        ]

    def player(self, levels: Sequence[int]) -> Config:
        changes = {key: self._values[key][level - 1] for key, level in zip(self.keys, levels, strict=True) if level}
        try:
            return with_overrides(self._start, changes)
        except InputError as error:
            raise InputError(f"{SOURCE}: some of these values cannot be combined:\n{error}") from None


def draw_rivals(open_levels: Sequence[Sequence[int]], rng: random.Random) -> tuple[list[int], list[int]]:
    """Two players that differ in every key that still has a choice, so that their games tell of each."""
    drawn = [rng.sample(levels, 2) if len(levels) > 1 else [0, 0] for levels in open_levels]
    return [first for first, _ in drawn], [second for _, second in drawn]

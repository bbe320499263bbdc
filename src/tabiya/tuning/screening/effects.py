"""What a screening's games say of each value, and which values that drops or keeps."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from tabiya.experiments.design import name_values
from tabiya.formats.json_data import json_of
from tabiya.sessions.tuning import ScreenedPair
from tabiya.statistics.elo import Z_95, elo_text
from tabiya.statistics.factorial import level_effects

_STANDARD_ERRORS_TO_KEEP = 1.0
"""Most changes to a tuned player lose, so a bare lead is not enough. The closing match is what proves."""
_STANDARD_ERRORS_TO_DROP = 3.0
"""The test is made after every iteration, so it needs more than the usual 2."""


@dataclass(frozen=True)
class Effect:
    """Of one value, over the starting one, averaged over the other keys' values."""

    key: str
    level: int
    """Its place among the key's values, from 1."""
    label: str
    """The value in words."""
    elo: float
    standard_error: float
    is_kept: bool = False

    @property
    def interval(self) -> tuple[float, float] | tuple[None, None]:
        reach = Z_95 * self.standard_error
        return (self.elo - reach, self.elo + reach) if math.isfinite(reach) else (None, None)

    @property
    def is_dropped(self) -> bool:
        return self.elo < -_STANDARD_ERRORS_TO_DROP * self.standard_error

    @property
    def name(self) -> str:
        return f"{self.key.partition('.')[2]}={self.label}"

    @property
    def elo_text(self) -> str:
        return elo_text(self.elo, *self.interval)

    @property
    def decision(self) -> str:
        return "kept" if self.is_kept else "dropped" if self.is_dropped else ""

    def to_json(self) -> dict[str, Any]:
        low, high = self.interval
        return json_of(self, "key", "elo", value=self.label, elo_low=low, elo_high=high, kept=self.is_kept)


def measure(values: Mapping[str, Sequence[Any]], pairs: Sequence[ScreenedPair]) -> list[Effect]:
    """In the order of the keys' names. Of each key, the value that leads most surely is kept, if any leads enough."""
    keys = sorted(values)
    found = level_effects(*zip(*pairs, strict=True)) if pairs else {}
    effects = [
        Effect(keys[factor], level, name_values(keys[factor], values[keys[factor]])[level - 1], *effect)
        for (factor, level), effect in found.items()
    ]
    best = [max(rivals, key=_sure_gain) for _, rivals in groupby(effects, key=lambda each: each.key)]
    return [replace(each, is_kept=each in best and _sure_gain(each) > 0) for each in effects]


def _sure_gain(effect: Effect) -> float:
    return effect.elo - _STANDARD_ERRORS_TO_KEEP * effect.standard_error


def table_lines(effects: Sequence[Effect]) -> list[str]:
    """The best first."""
    if not effects:
        return []
    rows = [("Value", "Elo over the starting one (95%)", "")]
    rows += [(each.name, each.elo_text, each.decision) for each in best_first(effects)]
    width, elo_width = (max(len(row[column]) for row in rows) for column in (0, 1))
    return [f"{name:{width}}  {elo:>{elo_width}}  {decision}".rstrip() for name, elo, decision in rows]


def best_first(effects: Sequence[Effect]) -> list[Effect]:
    return sorted(effects, key=lambda each: -each.elo)

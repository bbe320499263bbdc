"""The units and digits of a tree's scores."""

from collections.abc import Iterable

from tabiya.engine.engine import Engine

UNITS = ("fitness", "centipawns")

_TIE = 0.001
"""Scores within this many centipawns are equal. A smaller difference comes from rounding the weights."""


class Scale:
    def __init__(self, engine: Engine, units: str) -> None:
        self.units = units
        self.centipawns_per_fitness = engine.core.terms.centipawns_per_fitness
        self.is_fitness = units == "fitness"
        self._digits = engine.config.io_options.ui_options.n_decimal_digits if self.is_fitness else 1

    @property
    def format(self) -> str:
        return f"z.{self._digits}f" if self.is_fitness else f"+z.{self._digits}f"

    def from_centipawns(self, centipawns: float) -> float:
        return centipawns / self.centipawns_per_fitness if self.is_fitness else centipawns

    def tell_apart(self, pairs: Iterable[tuple[float, list[float]]]) -> None:
        """Adds digits until each best score reads differently from the lower ones of its rivals."""
        tie = self.from_centipawns(_TIE)
        lower = [(best, rival) for best, rivals in pairs for rival in rivals if rival < best - tie]
        while any(round(best, self._digits) == round(rival, self._digits) for best, rival in lower):
            self._digits += 1

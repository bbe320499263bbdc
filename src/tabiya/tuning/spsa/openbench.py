"""OpenBench's SPSA: its list of parameters, its schedule, and its result."""

import csv
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.formats.faults import excerpt
from tabiya.formats.text import read_lines
from tabiya.support.errors import InputError
from tabiya.tuning.spsa.steps import PERTURBATION_DECAY, SMALLEST_INTEGER_PERTURBATION, STEP_DECAY, Spsa, clamp

MOST_PARAMETERS = 10_000
_NUMBERS = ("start", "minimum", "maximum", "c_end", "r_end")
_FIELDS = f"name, int or float, {', '.join(_NUMBERS)}"
_KINDS = {"int": True, "float": False}
_BLANK = ",; \t"
_ALL_BUT_ZERO = 1e-9
"""For a c_end of 0. As in OpenBench, the whole number is still perturbed by a half, and its steps vanish."""
_USUAL_RATE = 0.002
_STABILITY = 0.1
"""Spall's A, as a share of the iterations."""


class Listed(NamedTuple):
    is_integer: bool | None
    """None where the line leaves that out, as Fishtest's do."""
    start: float
    minimum: float
    maximum: float
    perturbation: float
    rate: float


def read_list(path: Path) -> dict[str, Listed]:
    """By the option's name. Blank lines and those that begin with # are skipped."""
    listed: dict[str, Listed] = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip(_BLANK) and not line.lstrip().startswith("#"):
            try:
                name, entry = _read_line(line)
                if listed.get(name, entry) != entry:
                    raise ValueError(f"{excerpt(name)} is listed twice, with different values")
                if len(listed) == MOST_PARAMETERS:
                    raise ValueError(f"at most {MOST_PARAMETERS:,} parameters can be listed")
            except (ValueError, csv.Error) as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            listed[name] = entry
    if not listed:
        raise InputError(f"{path}: it lists no parameter; each line is {_FIELDS}")
    return listed


def _read_line(line: str) -> tuple[str, Listed]:
    """A spreadsheet may have put tabs between the cells, or semicolons and decimal commas."""
    delimiter = next((mark for mark in ";,\t" if line.count(mark) >= len(_NUMBERS)), ",")
    [cells] = csv.reader([line.rstrip(_BLANK)], delimiter=delimiter, skipinitialspace=True)
    name, *words = map(str.strip, cells)
    is_integer = _KINDS[words.pop(0).lower()] if words and words[0].lower() in _KINDS else None
    if len(words) != len(_NUMBERS):
        raise ValueError(f"expected {_FIELDS}, not {excerpt(line)}")
    numbers = (word.replace(",", ".") if delimiter == ";" else word for word in words)
    entry = Listed(is_integer, *map(_read_number, _NUMBERS, numbers))
    if not entry.minimum <= entry.start <= entry.maximum:
        raise ValueError("the start must be from the minimum to the maximum")
    if entry.rate <= 0 or (entry.perturbation <= 0 and not is_integer):
        raise ValueError("r_end must be above 0, and so must c_end unless the type is int")
    return name, entry._replace(perturbation=abs(entry.perturbation) or _ALL_BUT_ZERO)


def _read_number(field: str, word: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(word)):
            return number
    raise ValueError(f"{field} is {excerpt(word)}, not a number; a line is {_FIELDS}")


def result_text(options: Mapping[str, object]) -> str:
    return "".join(f"{name}, {value}\n" for name, value in options.items())


@dataclass(frozen=True)
class OpenBenchSpsa(Spsa):
    """The perturbations and rates are the last iteration's, so the whole course depends on how many there are."""

    rates: tuple[float, ...] = ()
    iterations: int = 1

    @classmethod
    def of(cls, config: Config) -> Self:
        plain, options = Spsa.of(config), config.tuning.spsa
        usual = options.learning_rate or _USUAL_RATE
        own = {f"{OPTIONS}.{name}": each.rate for name, each in options.ranges.items()}
        rates = tuple(own.get(each.path) or usual for each in plain.parameters)
        return cls(plain.parameters, plain.perturbations, usual, rates, options.iterations)

    def offsets(self, seed: int, iteration: int) -> list[float]:
        growth = (self.iterations / (iteration + 1)) ** PERTURBATION_DECAY
        return [
            math.copysign(max(size * growth, SMALLEST_INTEGER_PERTURBATION * each.is_integer), sign)
            for each, size, sign in zip(
                self.parameters, self.perturbations, super().offsets(seed, iteration), strict=True
            )
        ]

    def step(self, seed: int, iteration: int, values: Sequence[float], net_wins: int) -> list[float]:
        stability = _STABILITY * self.iterations
        gain = ((stability + self.iterations) / (stability + iteration + 1)) ** STEP_DECAY
        columns = self.parameters, values, self.perturbations, self.rates, self.offsets(seed, iteration)
        return [
            clamp(each, value + rate * size**2 * gain / offset * net_wins)
            for each, value, size, rate, offset in zip(*columns, strict=True)
        ]

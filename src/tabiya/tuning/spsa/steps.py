"""Simultaneous perturbation stochastic approximation: nudge every value at once, play, and follow the winner.

An iteration depends only on the seed, its number and the results before it, so a longer run begins exactly as a shorter
one did.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic.alias_generators import to_snake

from tabiya.config.loading.parameters import Parameter, canonical_path
from tabiya.config.models.base import Section
from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS
from tabiya.support.errors import InputError
from tabiya.tuning.selection import is_under, select, significant

_ONLY_BY_NAME = tuple(
    f"searchOptions.{key}"
    for key in (
        *(*LIMITS, "threads", "transpositions.megabytes", "level", "syzygy.maximumMen"),
        *("zobristSeed", "minimumHammingDistance"),
    )
)
"""A prefix leaves out resources, of which more is always better, and what only changes the hash keys."""
_DECAY_ITERATIONS = 100
# Spall's exponents for the two gain sequences.
PERTURBATION_DECAY, STEP_DECAY = 0.101, 0.602
SMALLEST_INTEGER_PERTURBATION = 0.5
_WIDEST_SPAN_AT_ZERO = 120
_GRADIENT_PERTURBATION, _SEQUENTIAL_PERTURBATION = 0.1, 0.125

Values = dict[str, float]


@dataclass(frozen=True)
class Spsa:
    parameters: tuple[Parameter, ...]
    perturbations: tuple[float, ...]
    """In the first iteration."""
    learning_rate: float | None

    @classmethod
    def of(cls, config: Config) -> Self:
        options = config.tuning.spsa
        chosen = _program_parameters(config) or select(
            config,
            lambda each, named: named or not is_under(each.path, *_ONLY_BY_NAME),
            "holds only limits and resources; name such a key in full to tune it",
        )
        if options.learning_rate is None and options.perturbation is None:
            sizes = {
                each.path: _SEQUENTIAL_PERTURBATION * _span(each, _default_of(config, each.path)) for each in chosen
            }
        else:
            sizes = {each.path: (options.perturbation or _GRADIENT_PERTURBATION) * _span(each) for each in chosen}
        for written, size in options.perturbations.items():
            prefix = canonical_path(config, written, "tuning.spsa.perturbations")
            below = [path for path in sizes if is_under(path, prefix)]
            if not below:
                raise InputError(f"tuning.spsa.perturbations: {prefix} is not among tuning.parameters")
            sizes |= dict.fromkeys(below, size)
        return cls(tuple(chosen), tuple(sizes.values()), options.learning_rate)

    def offsets(self, seed: int, iteration: int) -> list[float]:
        """How far each value is moved for the first of `sides`."""
        rng = random.Random(f"{seed} spsa signs {iteration}")
        shrink = (1 + iteration / _DECAY_ITERATIONS) ** -PERTURBATION_DECAY
        return [
            max(size * shrink, SMALLEST_INTEGER_PERTURBATION * each.is_integer) * (1 if rng.random() < 0.5 else -1)
            for each, size in zip(self.parameters, self.perturbations, strict=True)
        ]

    def sides(self, seed: int, iteration: int, values: Sequence[float]) -> tuple[Values, Values]:
        """The two players' values. They are in range, and differ in every key."""
        rng = random.Random(f"{seed} spsa rounding {iteration}")
        plus: Values = {}
        minus: Values = {}
        for each, value, offset in zip(self.parameters, values, self.offsets(seed, iteration), strict=True):
            low, high = _around(each, value, abs(offset), rng.random())
            plus[each.path], minus[each.path] = (high, low) if offset > 0 else (low, high)
        return plus, minus

    def step(self, seed: int, iteration: int, values: Sequence[float], net_wins: int) -> list[float]:
        """The values after the first of ``sides`` won this many games more than it lost."""
        assert self.learning_rate is not None
        rate = self.learning_rate * (1 + iteration / _DECAY_ITERATIONS) ** (2 * PERTURBATION_DECAY - STEP_DECAY)
        return [
            clamp(each, value + rate * net_wins * offset)
            for each, value, offset in zip(self.parameters, values, self.offsets(seed, iteration), strict=True)
        ]

    def rounded(self, values: Sequence[float]) -> Values:
        return {
            each.path: round(value) if each.is_integer else clamp(each, significant(value))
            for each, value in zip(self.parameters, values, strict=True)
        }


def _program_parameters(config: Config) -> list[Parameter]:
    """An outside program's options, whose ranges `with_options_spelt_out` has completed."""
    values: dict[str, Any] = config.engine.options if config.engine else {}
    return [
        Parameter(f"{OPTIONS}.{name}", values[name], bool(each.integer), each.minimum or 0, each.maximum or 0, "")
        for name, each in config.tuning.spsa.ranges.items()
    ]


def _default_of(config: Config, path: str) -> float:
    """The key's declared default, which tells its scale even where the value is badly wrong; 0 if it has none."""
    value: Any = config
    default: Any = None
    for name in map(to_snake, path.split(".")):
        if not isinstance(value, Section):
            return 0
        default, value = type(value).model_fields[name].default, getattr(value, name)
    return default if isinstance(default, int | float) else 0


def _span(parameter: Parameter, default: float = 0) -> float:
    """The declared range, or less where that is far wider than the value: a weight of 0.02 may be up to 1."""
    declared = parameter.maximum - parameter.minimum
    return min(declared, max(4 * abs(parameter.value), 4 * abs(default), min(declared / 50, _WIDEST_SPAN_AT_ZERO)))


def _around(parameter: Parameter, value: float, distance: float, dither: float) -> tuple[float, float]:
    low, high = value - distance, value + distance
    if not parameter.is_integer:
        return clamp(parameter, low), clamp(parameter, high)
    # One dither for both sides rounds without bias, and keeps them at least one apart.
    low = max(parameter.minimum, min(math.floor(low + dither), parameter.maximum - 1))
    return int(low), int(clamp(parameter, max(math.floor(high + dither), low + 1)))


def clamp(parameter: Parameter, value: float) -> float:
    return max(parameter.minimum, min(value, parameter.maximum))

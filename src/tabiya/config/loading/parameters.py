"""The numbers in a configuration, each with its key path and declared range, for tuners and UCI options."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from tabiya.config.loading.nodes import KeyPath, Mistakes, Node, Place
from tabiya.config.loading.shapes import Shape, keys_of
from tabiya.config.loading.spelling import Speller
from tabiya.config.models.base import Section
from tabiya.config.models.custom_rules import CustomRule
from tabiya.config.models.root import Config
from tabiya.config.models.squares import cell_of, names_a_square

_NETWORK_WEIGHT = "evaluationOptions.criteriaWeights.network"
"""It cannot leave 0 while no network is named."""


@dataclass(frozen=True)
class Parameter:
    path: str
    """As ``--set`` and ``with_overrides`` take it. A table's cell ends in its index: ``...middleGame.pawn.12``."""
    value: float
    is_integer: bool
    minimum: float
    """The bounds are themselves allowed, and infinite where none is declared."""
    maximum: float
    description: str


def canonical_path(config: Config, path: str, source: str = "the key path") -> str:
    """A key path in its one spelling. An unknown key raises ``InputError`` with the nearest known one."""
    mistakes = Mistakes()
    found = Speller(config.game, mistakes).key_path(path, Node(path, Place(source)))
    mistakes.raise_any()
    assert found is not None
    *table, last = map(str, found[0])
    if names_a_square(table, last) and (cell := cell_of(last, len(parameters(config, ".".join(table))))) is not None:
        last = str(cell)
    return ".".join([*table, last])


def parameters(config: Config, prefix: str = "", source: str = "the key path") -> list[Parameter]:
    """Every number at or below ``prefix``, in the order declared. What is null or switched off has none."""
    wanted = canonical_path(config, prefix, source) if prefix else ""
    found = _walk(config, Shape(section=type(config)), (), "", tuple(wanted.split(".")) if wanted else ())
    return [each for each in found if each.path != _NETWORK_WEIGHT or config.evaluation_options.network]


def _walk(value: Any, shape: Shape, path: KeyPath, description: str, wanted: tuple[str, ...]) -> Iterator[Parameter]:
    if path and len(path) <= len(wanted) and str(path[-1]) != wanted[len(path) - 1]:
        return
    if isinstance(value, CustomRule):  # Its user declares its parameters' ranges, which are not themselves tuned.
        numbers = keys_of(CustomRule)["parameters"].shape
        for each in _walk(value.parameters, numbers, (*path, "parameters"), "A parameter of a custom rule.", wanted):
            name = each.path.rpartition(".")[2]
            least, most = value.range_of(name)
            yield replace(each, is_integer=value.is_whole(name), minimum=least, maximum=most)
    elif isinstance(value, Section):
        for key in keys_of(type(value)).values():
            meaning = description if shape.either_phase else key.field.description or ""
            yield from _walk(getattr(value, key.attribute), key.shape, (*path, key.name), meaning, wanted)
    elif isinstance(value, dict) and shape.entries:
        for name, entry in value.items():
            yield from _walk(entry, shape.entries, (*path, name), description, wanted)
    elif isinstance(value, tuple | list) and shape.items:
        for index, item in enumerate(value):
            yield from _walk(item, shape.items, (*path, index), description, wanted)
    elif isinstance(value, int | float) and shape.is_numeric and len(path) >= len(wanted):
        is_integer = float not in shape.scalars
        yield Parameter(".".join(map(str, path)), value, is_integer, *_range(shape, is_integer), description)


def _range(shape: Shape, is_integer: bool) -> tuple[float, float]:
    bounds = shape.bounds
    low, high = bounds.get("ge", -math.inf), bounds.get("le", math.inf)
    if "gt" in bounds:
        low = bounds["gt"] + 1 if is_integer else math.nextafter(bounds["gt"], math.inf)
    if "lt" in bounds:
        high = bounds["lt"] - 1 if is_integer else math.nextafter(bounds["lt"], -math.inf)
    return low, high

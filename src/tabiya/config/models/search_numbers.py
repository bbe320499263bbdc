"""The search options as the integers and flags that the kernel reads. Its ``Settings`` record is laid out from these.

A name is the models' own, dotted, as in ``null_move.reduction``. A technique also has ``on``, and its parameters are 0
while it is off. A choice is its place in its enumeration, and a margin is in the kernel's units of score.
"""

from collections.abc import Iterator
from enum import Enum
from functools import cache
from types import GenericAlias, NoneType
from typing import Any, NamedTuple, get_args

from tabiya.config.models.base import Section
from tabiya.config.models.rules import DrawRules
from tabiya.config.models.search import SearchOptions, Trapping
from tabiya.config.models.techniques import IN_CENTIPAWNS, NOT_IN_KERNEL, Technique

ABSENT = -1
"""Stands for null."""


class _Field(NamedTuple):
    name: str
    kind: type
    is_nullable: bool
    is_margin: bool


def search_numbers(options: SearchOptions, rules: DrawRules, grain: float) -> dict[str, int]:
    """``grain`` is the units of score in a centipawn. The names under ``derived`` are not keys of their own."""
    techniques = list(_techniques_on(options))
    return dict(_numbers(SearchOptions, options, grain, "")) | {
        "derived.hundred_centipawns": max(round(100 * grain), 1),
        "derived.repetitions": rules.repetitions,
        "derived.ending_occurrence": 2 if options.trap_repeated_positions is True else rules.repetitions,
        "derived.traps_in_line": options.trap_repeated_positions is Trapping.IN_LINE,
        "derived.reversible_plies": 2 * rules.reversible_moves,
        "derived.evaluates_inner_nodes": any(technique.needs_evaluation for technique in techniques)
        or bool(options.active_custom_rules),
        "derived.prunes_moves": any(technique.skips_moves for technique in techniques),
        "derived.sorts_statically": options.prefer_moves_towards_centre
        or options.sort_on_standard_opening_move_frequency
        or not options.staged_move_generation,
    }


def number_of(choice: Enum) -> int:
    return list(type(choice)).index(choice)


def _techniques_on(section: Section) -> Iterator[Technique]:
    for value in vars(section).values():
        if isinstance(value, Technique):
            yield value
            yield from _techniques_on(value)


def _numbers(model: type[Section], section: Section | None, grain: float, prefix: str) -> Iterator[tuple[str, int]]:
    for field in _fields_of(model):
        name = prefix + field.name
        value: Any = None if section is None else getattr(section, field.name)
        if issubclass(field.kind, Section):
            if field.is_nullable:
                yield f"{name}.on", value is not None
            yield from _numbers(field.kind, value, grain, f"{name}.")
        elif field.kind is bool:
            yield name, bool(value)
        elif value is None:
            yield name, 0 if section is None else ABSENT
        elif isinstance(value, Enum):
            yield name, number_of(value)
        else:
            yield name, round(value * grain) if field.is_margin else value


@cache
def _fields_of(model: type[Section]) -> list[_Field]:
    fields = []
    for name, declared in model.model_fields.items():
        parts = [*declared.metadata, *_parts_of(declared.annotation)]
        if NOT_IN_KERNEL in parts:
            continue
        kinds: list[Any] = [part for part in parts if isinstance(part, type | GenericAlias) and part is not NoneType]
        if len(kinds) != 1 or not issubclass(kinds[0], int | Enum | Section):
            raise TypeError(
                f"{model.__name__}.{name}: the kernel holds only integers, flags, choices and techniques; "
                "annotate any other key with NOT_IN_KERNEL"
            )
        fields.append(_Field(name, kinds[0], NoneType in parts, IN_CENTIPAWNS in parts))
    return fields


def _parts_of(annotation: Any) -> Iterator[Any]:
    """An annotation and all that is written inside it, such as a union's members and `Annotated`'s notes."""
    yield annotation
    for argument in get_args(annotation):
        yield from _parts_of(argument)

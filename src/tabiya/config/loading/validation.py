"""Validates the merged layers, by one call of the model."""

import functools
from typing import TypeVar

from pydantic import ValidationError

from tabiya.config.loading.messages import report_errors
from tabiya.config.loading.nodes import MAXIMUM_MISTAKES_SHOWN, KeyPath, Mistakes, Node
from tabiya.config.loading.shapes import keys_of
from tabiya.config.models.base import Section

_SectionT = TypeVar("_SectionT", bound=Section)


def validate(
    node: Node,
    section: type[_SectionT],
    game: str,
    mistakes: Mistakes,
    prefix: KeyPath = (),
    inherited: Node | None = None,
) -> _SectionT | None:
    """None where there are mistakes. Each one's key is shown after ``prefix``, unless it comes from ``inherited``."""
    if len(mistakes) > MAXIMUM_MISTAKES_SHOWN:
        return None
    try:
        return section.model_validate(with_all_sections(node.plain(), section))
    except ValidationError as failure:
        report_errors(failure, node, section, game, mistakes, prefix, inherited)
    return None


def with_all_sections(data: dict[str, object], section: type[Section]) -> dict[str, object]:
    """Give absent sections as ``{}``. Their default factories would each build a validator, which slows start-up."""
    filled = dict(data)
    for name, member in _plain_sections(section):
        if isinstance(value := data.get(name, {}), dict):
            filled[name] = with_all_sections(value, member)
    return filled


@functools.cache
def _plain_sections(section: type[Section]) -> list[tuple[str, type[Section]]]:
    members = ((key, key.shape.section) for key in keys_of(section).values() if key.shape.section)
    return [(key.name, member) for key, member in members if key.has_plain_default]

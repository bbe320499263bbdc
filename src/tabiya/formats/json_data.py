"""The one way in which a result becomes JSON: its fields by name, in camelCase."""

import dataclasses
from collections.abc import Mapping
from enum import Enum
from typing import Any


def json_of(result: Any, /, *names: str, **more: object) -> dict[str, Any]:
    """The named fields and properties, or else every field of a dataclass or named tuple; and then ``more``."""
    names = names or getattr(result, "_fields", None) or tuple(field.name for field in dataclasses.fields(result))
    values = {name: getattr(result, name) for name in names} | more
    return {_camel_case(name): json_value(value) for name, value in values.items()}


def json_value(value: Any) -> Any:
    """A part of a result. The keys of a mapping are data, and stay as they are."""
    if hasattr(value, "to_json"):
        return value.to_json()
    if hasattr(value, "uci"):  # A move of either game.
        return value.uci()
    if isinstance(value, Enum):
        return value.value
    if dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        return json_of(value)
    if isinstance(value, Mapping):
        return {key: json_value(each) for key, each in value.items()}
    return [json_value(each) for each in value] if isinstance(value, list | tuple) else value


def _camel_case(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))

"""Configuration data that remembers where each value was written, and the mistakes found in it."""

import enum
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import BaseModel

from tabiya.support.errors import InputError

MAXIMUM_NESTING = 40
MAXIMUM_MISTAKES_SHOWN = 30

KeyPath = tuple[str | int, ...]

MISFIT = object()
"""Replaces a value of the wrong type, such as ``true`` for a number, which Pydantic would otherwise convert."""


class Place(NamedTuple):
    source: str
    """A file's name or a flag, as the user would recognise it."""
    line: int | None = None
    folder: Path | None = None
    """Where relative paths start. None leaves them as they are."""

    def __str__(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


@dataclass(slots=True)
class Node:
    value: Any
    """A scalar, a list of nodes, a dict from text to nodes, or a valid section that no layer has changed."""
    place: Place
    word: str | None = None
    """An unquoted scalar as it was written: only the key's type tells whether ``007`` or ``off`` is text."""
    dotted: bool = False
    """This mapping is implied by a key such as ``a.b``, so it edits what it would otherwise replace."""
    refused: bool = False
    """A mistake has been reported here already."""

    def child(self, *keys: str) -> "Node | None":
        node = self.value.get(keys[0]) if isinstance(self.value, dict) else None
        return node.child(*keys[1:]) if node is not None and keys[1:] else node

    def opened(self) -> "Node":
        """A valid section as a mapping, so that a layer can change its keys. The sections inside it stay whole."""
        if not isinstance(self.value, BaseModel):
            return self
        entries = {
            key: Node(member, self.place) if isinstance(member, BaseModel) else node_from(member, self.place)
            for key, member in _members(self.value).items()
        }
        return Node(entries, self.place)

    def cells(self) -> "list[Node]":
        """The items of a list, with any rows joined into one flat list."""
        return [cell for item in self.value for cell in (item.value if isinstance(item.value, list) else [item])]

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: child.plain() for key, child in self.value.items()}
        return [child.plain() for child in self.value] if isinstance(self.value, list) else self.value

    def shown(self) -> str:
        if isinstance(self.value, dict | list):
            return "a mapping" if isinstance(self.value, dict) else "a list"
        if isinstance(self.value, int) and self.value.bit_length() > 200:
            return "so large a number"
        return shorten(self.word or json.dumps(self.value, ensure_ascii=False, default=repr))


def node_from(value: Any, place: Place, depth: int = 0) -> Node:
    """Python data as nodes that all have one place."""
    if value is None or type(value) in (int, float, str, bool):
        return Node(value, place)
    if depth > MAXIMUM_NESTING:
        raise InputError(f"{place}: nested more than {MAXIMUM_NESTING} levels deep")
    if isinstance(value, BaseModel):
        return node_from(_members(value), place, depth + 1)
    if isinstance(value, Mapping):
        return Node({str(key): node_from(child, place, depth + 1) for key, child in value.items()}, place)
    if isinstance(value, list | tuple | range):
        return Node([node_from(child, place, depth + 1) for child in value], place)
    if isinstance(value, enum.Enum):
        return Node(value.value, place)
    if isinstance(value, os.PathLike):
        return Node(os.fspath(value), place)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return node_from(value.tolist(), place, depth + 1)
    return Node(value, place)


def _members(section: BaseModel) -> dict[str, Any]:
    return {field.alias or name: getattr(section, name) for name, field in type(section).model_fields.items()}


def shorten(text: str, length: int = 60) -> str:
    return text if len(text) <= length else f"{text[: length - 3]}..."


def dotted(path: Iterable[str | int]) -> str:
    return ".".join(shorten(str(key)) for key in path)


class Mistakes:
    """Gathers mistakes, so that the user hears of them all at once."""

    def __init__(self, defaults: Mapping[str, Any] | None = None) -> None:
        self._found: dict[tuple[Place, str], KeyPath] = {}
        self.defaults = defaults or {}
        """Dumps that stand in for the shipped configurations of their names, and under "" for the keys' defaults.

        Under a dot and a key path are those of a section that a layer switches on.
        """
        self.files_read: list[Path] = []

    def __len__(self) -> int:
        return len(self._found)

    def add(self, place: Place, path: KeyPath, message: str) -> None:
        # Every player inherits the enclosing file's mistakes. Each is reported once, under the first path to it.
        self._found.setdefault((place._replace(folder=None), f"{path[-1] if path else ''}\0{message}"), path)

    def raise_any(self) -> None:
        if not self._found:
            return
        sources = list(dict.fromkeys(place.source for place, _ in self._found))
        ordered = sorted(self._found, key=lambda found: (sources.index(found[0].source), found[0].line or 0))
        lines = [
            ": ".join(filter(None, (str(place), dotted(self._found[place, text]), text.rpartition("\0")[2])))
            for place, text in ordered[:MAXIMUM_MISTAKES_SHOWN]
        ]
        if len(ordered) > len(lines):
            lines.append("and more")
        raise InputError(lines[0] if len(lines) == 1 else "\n  ".join(["the configuration has mistakes:", *lines]))

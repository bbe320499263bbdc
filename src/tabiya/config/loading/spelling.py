"""Gives one layer's keys, words and paths their one spelling, so that layers can be merged.

Unknown keys and wrong values are passed on: the models refuse them, and ``messages.py`` words the message.
"""

import os
import re
from dataclasses import replace
from pathlib import Path

from tabiya.config.loading.hints import why_unknown
from tabiya.config.loading.match_runners import in_our_spelling
from tabiya.config.loading.merging import combine
from tabiya.config.loading.nodes import MAXIMUM_NESTING, MISFIT, KeyPath, Mistakes, Node, node_from
from tabiya.config.loading.programs import locate_program
from tabiya.config.loading.shapes import ANYTHING, Shape, find_key, keys_of
from tabiya.config.models import root
from tabiya.config.models.base import Section
from tabiya.config.models.engine import OPTIONS, OutsideEngine
from tabiya.config.models.paths import locate, path_fault
from tabiya.config.models.squares import names_a_square

_YES_AND_NO = {"yes": True, "on": True, "no": False, "off": False}
_INDEX = re.compile(r"[0-9]{1,9}")
PLAYERS = ("batch", "players")
SWEEP, CONDITIONS = ("batch", "sweep"), ("batch", "conditions")
SCREENED = ("tuning", "screening", "values")
_KEYED_BY_PATHS = (SWEEP, CONDITIONS, SCREENED, ("tuning", "spsa", "perturbations"))


def split_key(key: str) -> list[str]:
    """``a.b[2]`` or ``a.b.2`` as its parts."""
    before, mark, option = f".{key}".partition(f".{OPTIONS}.")
    if mark:
        return [*split_key(f"{before}.{OPTIONS}"[1:]), option]
    return re.sub(r"\[([0-9]+)\]", r".\1", key).split(".")


class Speller:
    """Expands dotted keys, renames snake_case ones, reads words by their key's type, and makes paths absolute."""

    def __init__(self, game: str, mistakes: Mistakes, prefix: KeyPath = ()) -> None:
        self._game = game
        self._mistakes = mistakes
        self._prefix = prefix

    def layer(self, node: Node, section: type[Section] | None = None) -> Node:
        return self._section(node, section or root.model_for(self._game), ())

    def value(self, node: Node, shape: Shape, path: KeyPath) -> Node:
        if shape.anything or node.value is MISFIT:
            return node
        if isinstance(node.value, dict):
            return self._mapping(node, shape, path)
        if shape.either_phase and node.value is not None:
            both = self.value(node, shape.either_phase, path)
            return Node({"middleGame": both, "endGame": both}, node.place)
        if isinstance(node.value, str) and Path in shape.scalars and shape.items:
            node = _split_folders(node)
        elif isinstance(node.value, str) and str not in shape.scalars:
            node = in_our_spelling(node, path)
        if isinstance(node.value, list):
            # A table may be a list of rows, where the model has one flat list.
            member = shape.items or (shape if shape.is_numeric else ANYTHING)
            return Node([self.value(item, member, (*path, at)) for at, item in enumerate(node.value)], node.place)
        return self._scalar(node, shape, path)

    def key_path(self, key: str, where: Node, path: KeyPath = ()) -> tuple[KeyPath, Shape] | None:
        """A dotted key's one spelling, and its shape. A mistake is reported at ``where``, under ``path``."""
        spelt: KeyPath = ()
        shape = Shape(section=root.model_for(self._game))
        for part in split_key(key):
            if shape.section and (found := find_key(shape.section, part)):
                spelt, shape = (*spelt, found.name), found.shape
            elif shape.items and _INDEX.fullmatch(part):
                spelt, shape = (*spelt, int(part)), shape.items
            elif shape.items and names_a_square(spelt, part):
                spelt, shape = (*spelt, part), shape.items
            elif shape.entries or shape.anything:
                spelt, shape = (*spelt, part), shape.entries or shape
            else:
                reason = why_unknown(self._game, (*spelt, part), shape.section) if shape.section else "no such key"
                self._report(where, (*path, *spelt, part), reason)
                return None
        return spelt, shape

    def _report(self, node: Node, path: KeyPath, message: str) -> None:
        self._mistakes.add(node.place, (*self._prefix, *path), message)

    def _mapping(self, node: Node, shape: Shape, path: KeyPath) -> Node:
        if shape.section:
            return self._section(node, shape.section, path)
        if shape.entries:
            return self._entries(node, shape.entries, path)
        if (
            shape.items
            and node.dotted
            and all(_INDEX.fullmatch(key) or names_a_square(path, key) for key in node.value)
        ):
            edits = {
                str(int(at)) if at.isdecimal() else at: self.value(item, shape.items, (*path, at))
                for at, item in node.value.items()
            }
            return replace(node, value=edits)
        return node

    def _section(self, node: Node, section: type[Section], path: KeyPath) -> Node:
        entries: dict[str, Node] = {}
        spellings: dict[str, str] = {}
        for written, child in node.value.items():
            first, *rest = split_key(written)
            key = find_key(section, first)
            if key is None:
                if path or not first.startswith("x-"):
                    entries[first] = child
                continue
            if not rest and spellings.setdefault(key.name, written) != written:
                line = entries[key.name].place.line
                self._report(child, (*path, written), f"given twice, first as {spellings[key.name]} on line {line}")
                continue
            child = self.value(_nest(child, rest, (*path, key.name)), key.shape, (*path, key.name))
            entries[key.name] = combine(entries[key.name], child, key.shape) if key.name in entries else child
        if section is OutsideEngine and "command" in entries:
            entries["command"] = locate_program(entries["command"], entries.get("directory"))
        return replace(node, value=entries)

    def _entries(self, node: Node, member: Shape, path: KeyPath) -> Node:
        entries = {}
        for name, child in node.value.items():
            if child.value is None and child.word != "":
                entries[name] = child  # This removes an inherited entry.
            elif path == PLAYERS:
                entries[name] = self._player(child, name)
            elif path in (SWEEP, CONDITIONS, SCREENED):
                entries |= self._values_to_try(child, name, path)
            else:
                entries[name] = self.value(child, member, (*path, name))
        return replace(node, value=entries)

    def _player(self, node: Node, name: str) -> Node:
        if node.word == "":
            return Node({}, node.place)
        if not isinstance(node.value, dict):
            example = f"{{extends: {node.shown()}}}" if isinstance(node.value, str) else "{}"
            self._report(node, (*PLAYERS, name), f"expected a mapping of this player's own keys, such as {example}")
            return Node({}, node.place)
        speller = Speller(self._game, self._mistakes, (*self._prefix, *PLAYERS, name))
        entries = dict(node.value)
        extends = {"extends": entries.pop("extends")} if "extends" in entries else {}
        outside = {key: entries.pop(key) for key in list(entries) if find_key(OutsideEngine, split_key(key)[0])}
        own = speller.layer(replace(node, value=entries)).value
        outside = speller.layer(replace(node, value=outside), OutsideEngine).value
        return replace(node, value=extends | outside | own)

    def _values_to_try(self, node: Node, key: str, section: KeyPath) -> dict[str, Node]:
        found = self.key_path(key, node, section)
        if found is None:
            return {}
        path, shape = found
        if not isinstance(node.value, list) or not node.value:
            self._report(node, (*section, key), f"expected a list of the values to try, not {node.shown()}")
            return {}
        # A switch's true and false are kept as written, because the variants are named after them.
        values = [item if shape.switch and isinstance(item.value, bool) else None for item in node.value]
        spelt = [
            kept or self.value(item, shape, (*section, key)) for kept, item in zip(values, node.value, strict=True)
        ]
        if shape is keys_of(OutsideEngine)["command"].shape:
            spelt = [locate_program(command) for command in spelt]
        return {".".join(map(str, path)): Node(spelt, node.place)}

    def _scalar(self, node: Node, shape: Shape, path: KeyPath) -> Node:
        value = node.value
        if value is None:
            if node.word == "" and (shape.section or shape.entries) and not shape.nullable:
                return Node({}, node.place)
            if node.word != "" and not shape.nullable and (shape.scalars == {bool} or "criteriaWeights" in path[-2:-1]):
                return replace(node, value=False if bool in shape.scalars else 0)
            return node
        if (choice := shape.choose(value if node.word is None else node.word)) is not None:
            return replace(node, value=choice)
        if (shape.switch or bool in shape.scalars) and str not in shape.scalars:
            value = _YES_AND_NO.get(str(node.word).lower(), value)
        if isinstance(value, bool) and shape.switch:
            return Node({} if value else None, node.place)
        if value is False and shape.section and not (shape.nullable or shape.is_numeric):
            return replace(node, value=None)
        if not _has_allowed_type(value, shape):
            if node.word is None or not shape.scalars & {str, Path}:
                return Node(MISFIT, node.place, node.shown())
            value = node.word
        if isinstance(value, str) and Path in shape.scalars and node.place.folder and not path_fault(value):
            value = str(locate(value, node.place.folder))
        return node if value is node.value else replace(node, value=value)


def _nest(node: Node, keys: list[str], path: KeyPath) -> Node:
    """The mappings that a dotted key implies. In a sweep or an engine's options, the rest of the key stays whole."""
    if not keys:
        return node
    is_engine_options = path[-1] == "options" and path[:-1] != PLAYERS
    if path in _KEYED_BY_PATHS or is_engine_options or len(path) > MAXIMUM_NESTING:
        keys = [".".join(keys)]
    return Node({keys[0]: _nest(node, keys[1:], (*path, keys[0]))}, node.place, dotted=True)


def _split_folders(node: Node) -> Node:
    """Several folders in one text, as PATH lists them, unless one folder has that very name."""
    parts = [part for part in re.split(f"[;{os.pathsep}]", node.value) if part]
    if parts in ([], [node.value]) or os.path.exists(locate(node.value, node.place.folder or Path())):
        return node
    return node_from(parts, node.place)


def _has_allowed_type(value: object, shape: Shape) -> bool:
    short_types = shape.section.short_types if shape.section else ()
    if isinstance(value, bool):
        return bool in shape.scalars
    if isinstance(value, int | float):
        return shape.is_numeric or float in short_types
    return isinstance(value, str) and (bool(shape.scalars & {str, Path}) or str in short_types)

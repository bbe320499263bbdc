"""How a later layer of a configuration changes an earlier one: mappings merge, lists replace, null switches off."""

from dataclasses import replace
from typing import Any

from tabiya.config.loading.nodes import MISFIT, KeyPath, Mistakes, Node, node_from
from tabiya.config.loading.shapes import ANYTHING, Shape, default_of, keys_of
from tabiya.config.models.base import Section
from tabiya.config.models.search import LIMITS
from tabiya.config.models.squares import cell_of

# A later layer replaces these mappings whole. A dotted key such as `timeControl.increment` edits the inherited one
# instead, unless the layer also sets one of the keys listed here, which make it another kind of clock or opening.
_REPLACED_WHOLE: dict[KeyPath, tuple[str, ...]] = {
    ("searchOptions", "timeControl"): ("mode",),
    ("batch", "openings"): ("file", "fen", "randomPlies"),
    ("generation", "openings"): ("file", "fen"),
}


def combine(first: Node, second: Node, shape: Shape) -> Node:
    """Merge two keys of the same layer, such as ``a.b=1`` and ``a.c=2``, into one mapping under ``a``."""
    if shape.section and second.dotted and first.value is not None and not isinstance(first.value, dict):
        first = _written_out(first, shape.section) or first
    if not (isinstance(first.value, dict) and isinstance(second.value, dict)):
        if isinstance(first.value, list) and second.dotted:
            return _edit_list(first, second, shape, (), None)
        return second
    entries = dict(first.value)
    for name, child in second.value.items():
        entries[name] = combine(entries[name], child, _member(shape, name)) if name in entries else child
    return Node(entries, first.place, dotted=first.dotted and second.dotted)


def merge(base: Node | None, layer: Node, shape: Shape, mistakes: Mistakes, path: KeyPath = ()) -> Node:
    """Lay ``layer`` over ``base``, which is None where no earlier layer has this key."""
    if not isinstance(layer.value, dict):
        if layer.value is None and not shape.nullable and (shape.entries or shape.items):
            return Node({} if shape.entries else [], layer.place)
        return layer
    if layer.dotted and shape.items and not (shape.section or shape.entries):
        return _edit_list(base or Node([], layer.place), layer, shape, path, mistakes)
    base = base and base.opened()
    if base is not None and base.value is not None and not isinstance(base.value, dict):
        base = _written_out(base, shape.section) if shape.section else None
    entries = dict(base.value) if base is not None and isinstance(base.value, dict) else {}
    if path in _REPLACED_WHOLE and not _edits(layer, path):
        entries = {}
    if path[-1:] == ("searchOptions",) and _replaces_limits(entries, layer):
        entries = {name: node for name, node in entries.items() if name not in LIMITS}
    for name, child in layer.value.items():
        if shape.entries and not shape.entries.nullable and child.value is None:
            entries.pop(name, None)
        elif path == ("batch", "players"):
            entries[name] = _merge_player(entries.get(name), child)
        else:
            inherited = entries.get(name) or _default(shape, name, child)
            if (inherited is None or inherited.value is None) and mistakes.defaults:
                inherited = node_from(mistakes.defaults.get(".".join(map(str, ("", *path, name)))), child.place)
            entries[name] = merge(inherited, child, _member(shape, name), mistakes, (*path, name))
    return Node(entries, layer.place)


def _merge_player(base: Node | None, layer: Node) -> Node:
    """A player's entry is a layer that is applied later, in ``players.py``, so its nulls and dotted keys are kept."""
    if base is None:
        return layer
    options = layer.child("searchOptions")
    inherited = base.child("searchOptions")
    if options and inherited and isinstance(options.value, dict) and isinstance(inherited.value, dict):
        dropped = LIMITS if _replaces_limits(inherited.value, options) else ()
        kept = {name: node for name, node in inherited.value.items() if name not in dropped}
        base = replace(base, value=base.value | {"searchOptions": replace(inherited, value=kept)})
    return combine(base, layer, ANYTHING)


def _edits(layer: Node, path: KeyPath) -> bool:
    return layer.dotted and not any(name in layer.value for name in _REPLACED_WHOLE[path])


def _replaces_limits(inherited: dict[str, Node], layer: Node) -> bool:
    """Setting any limit drops all the inherited ones, unless it only edits the inherited clock."""
    given = {name: node for name, node in layer.value.items() if name in LIMITS and node.value is not None}
    if list(given) == ["timeControl"] and "timeControl" in inherited and inherited["timeControl"].value is not None:
        return not _edits(given["timeControl"], ("searchOptions", "timeControl"))
    return bool(given)


def _member(shape: Shape, name: str) -> Shape:
    key = keys_of(shape.section).get(name) if shape.section else None
    return key.shape if key else shape.entries or shape.items or ANYTHING


def _default(shape: Shape, name: str, layer: Node) -> Node | None:
    """What a mapping merges with when no earlier layer has the key."""
    if not (shape.section and isinstance(layer.value, dict)) or name not in keys_of(shape.section):
        return None
    default = default_of(keys_of(shape.section)[name])
    return None if default in (None, {}) else node_from(default, layer.place)


def _written_out(node: Node, section: type[Section]) -> Node | None:
    """A short form, such as ``10+0.1``, as the mapping that it stands for, so that a layer can change one part."""
    if node.value is MISFIT:
        return None
    try:
        mapping: Any = section.expand(node.plain())
    except ValueError:
        return None
    return node_from(mapping, node.place) if isinstance(mapping, dict) else None


def _edit_list(base: Node, layer: Node, shape: Shape, path: KeyPath, mistakes: Mistakes | None) -> Node:
    """Keys such as ``table.12`` and ``table.a7`` change single items. Rows of numbers count as one flat list."""
    items = list(base.value) if isinstance(base.value, list) else []
    member = shape.items or ANYTHING
    if items and member.is_numeric and not member.items:
        items = base.cells()
    for key, child in layer.value.items():
        index = int(key) if key.isdecimal() else cell_of(key, len(items))
        if index is not None and index < len(items):
            item = items[index]
            items[index] = (
                combine(item, child, member) if mistakes is None else merge(item, child, member, mistakes, path)
            )
        elif mistakes is None:
            return layer
        elif key.isdecimal() or not items:
            mistakes.add(child.place, (*path, key), f"no such item; the list has {len(items)}, counted from 0")
        else:
            mistakes.add(child.place, (*path, key), "no such square on this board")
    return Node(items, base.place)

"""The players of a batch. Each is the enclosing file with overrides, another file, or another program."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from tabiya.config.loading.layers import apply_layers, apply_spelt_layer
from tabiya.config.loading.merging import merge
from tabiya.config.loading.nodes import KeyPath, Mistakes, Node, Place, node_from
from tabiya.config.loading.shapes import Shape, keys_of
from tabiya.config.loading.sources import named_game, with_ancestors
from tabiya.config.loading.spelling import PLAYERS, Speller
from tabiya.config.loading.validation import validate
from tabiya.config.models.batch import BatchOptions
from tabiya.config.models.engine import OPTIONS, OutsideEngine
from tabiya.config.models.root import Config, model_for
from tabiya.config.models.search import LIMITS, SearchOptions
from tabiya.config.models.squares import names_a_square

MAXIMUM_SWEPT_VALUES = 500

_BATCH_RULES = (("variant",), ("drawRules",), ("maximumPlies",), ("randomSeed",))
_LIMITS = tuple(("searchOptions", name) for name in LIMITS)
_FOR_PROGRAMS = (("engine",), *_LIMITS)
_ONLY_LIMITS = "another program takes only limits; give its own settings under options"
_NEVER_INHERITED = (("name",), ("ioOptions", "persistence"), ("batch",), ("generation",), ("tuning",))
_NOT_FOR_PLAYERS = (("game",), *_BATCH_RULES, *_NEVER_INHERITED)
_USABLE_NAME = re.compile(r"[^\x00-\x1f\x7f-\x9f]{1,200}")


def resolve_player(config: Config, name: str, entry: Mapping[str, Any] | None = None) -> Config:
    """The configuration of ``batch.players[name]``, or of a player that ``entry`` describes in the same way.

    An outside program is its ``engine``, however the entry names it. No configuration file is read.
    """
    if entry is None and name in config.origin.players:
        player: Config = config.origin.players[name]
        return player.noting_origin(replace(config.origin, players={}))
    mistakes = Mistakes()
    place = Place("the configuration")
    written = node_from({"batch": {"players": {name: config.batch.players[name] if entry is None else entry}}}, place)
    spelt = Speller(config.game, mistakes).layer(written).child(*PLAYERS, name)
    enclosing = node_from(config.model_dump(mode="json", exclude={"batch", "tuning"}), place)
    resolved = _resolve(enclosing, name, spelt or Node({}, place), config.game, mistakes)
    mistakes.raise_any()
    assert resolved is not None
    return resolved.noting_origin(replace(config.origin, players={}))


def settle_players(merged: Node, game: str, mistakes: Mistakes) -> tuple[Node, dict[str, Config]]:
    """The valid players, and the batch with the files that they extend written in, so that a stored one needs none."""
    entries = merged.child(*PLAYERS)
    if entries is None or not isinstance(entries.value, dict):
        return merged, {}
    if len(entries.value) > keys_of(BatchOptions)["players"].shape.lengths["max_length"]:
        return merged, {}  # The model refuses so many; checking each first would only be slow.
    settled, players = dict(entries.value), {}
    for name, entry in entries.value.items():
        if player := _checked(merged, name, entry, game, mistakes):
            settled[name], players[name] = _self_contained(entry, player), player
    return _with(merged, PLAYERS, replace(entries, value=settled)), players


def check_sweep(merged: Node, section: tuple[str, ...], game: str, mistakes: Mistakes) -> None:
    """Try each value that a sweep or a screening lists, alone, in the enclosing configuration."""
    sweep = merged.child(*section)
    if sweep is None or not isinstance(sweep.value, dict):
        return
    if sum(len(values.value) for values in sweep.value.values()) > MAXIMUM_SWEPT_VALUES:
        mistakes.add(sweep.place, section, f"a {section[1]} may list at most {MAXIMUM_SWEPT_VALUES} values in all")
        return
    base, model = _without(merged, _NEVER_INHERITED), model_for(game)
    for key, values in sweep.value.items():
        if any(tuple(key.split("."))[: len(path)] == path for path in _NOT_FOR_PLAYERS):
            mistakes.add(values.place, (*section, key), "this key belongs to the whole batch, so it cannot be swept")
            continue
        if _names_program(merged) and not any(tuple(key.split("."))[: len(path)] == path for path in _FOR_PROGRAMS):
            mistakes.add(values.place, (*section, key), f"{_ONLY_LIMITS}, as in {OPTIONS}.Hash")
            continue
        for value in values.value:
            varied = apply_layers(base, [Node({key: value}, value.place)], game, mistakes, section)
            validate(varied, model, game, mistakes, section, base)


def _checked(enclosing: Node, name: str, entry: Node, game: str, mistakes: Mistakes) -> Config | None:
    path = (*PLAYERS, name)
    if not _USABLE_NAME.fullmatch(name) or not name.strip():
        mistakes.add(entry.place, path, "a player's name is 1 to 200 characters on one line")
    player = _resolve(enclosing, name, entry, game, mistakes)
    if _program_keys(entry) or (player and player.engine):
        _refuse_all_but_limits(entry, path, game, mistakes)
    return player


def _self_contained(entry: Node, player: Config) -> Node:
    dump = node_from(player.model_dump(mode="json"), entry.place)
    own_limits = _LIMITS if any(entry.child(*limit) for limit in _LIMITS) else ()
    if _stands_alone(entry):
        entry = Node({"extends": _without(dump, (*_NOT_FOR_PLAYERS, *_LIMITS))}, entry.place)
    for changed in (*own_limits, *_edited_lists(entry)):
        entry = _with(entry, changed, dump.child(*changed) or Node(None, entry.place))
    return entry


def _edited_lists(node: Node, path: tuple[str, ...] = ()) -> list[tuple[str, ...]]:
    """The lists that keys such as ``table.12`` edit. Plain data cannot hold such an edit, so they are stored whole."""
    if not isinstance(node.value, dict):
        return []
    if node.dotted and all(key.isdecimal() or names_a_square(path, key) for key in node.value):
        return [path]
    return [found for key, child in node.value.items() for found in _edited_lists(child, (*path, key))]


def _refuse_all_but_limits(entry: Node, path: KeyPath, game: str, mistakes: Mistakes) -> None:
    options = entry.child("searchOptions")
    # Any other key is the program's own, or is reported as unknown.
    ways_to_name_one = {"extends", "engine"}
    refused = {*ways_to_name_one, *keys_of(model_for(game))} - {"searchOptions"}
    if not _program_keys(entry):
        refused -= ways_to_name_one
    given = {(key,): node for key, node in entry.value.items() if key in refused}
    if options and isinstance(options.value, dict):
        not_limits = keys_of(SearchOptions).keys() - LIMITS
        given |= {("searchOptions", key): node for key, node in options.value.items() if key in not_limits}
    for key, node in given.items():
        mistakes.add(node.place, (*path, *key), _ONLY_LIMITS)


def _program_keys(entry: Node) -> dict[str, Node]:
    """Those of ``engine`` that stand in a player's entry itself."""
    return {key: node for key, node in entry.value.items() if key in keys_of(OutsideEngine)}


def _names_program(layer: Node) -> bool:
    return (engine := layer.child("engine")) is not None and engine.value is not None


def _stands_alone(entry: Node) -> bool:
    return (extends := entry.child("extends")) is not None and extends.value is not None


def _resolve(enclosing: Node, name: str, entry: Node, game: str, mistakes: Mistakes) -> Config | None:
    model, path = model_for(game), (*PLAYERS, name)
    for key in _NOT_FOR_PLAYERS:
        if node := entry.child(*key):
            reason = "a player's key is its name" if key == ("name",) else "this key belongs to the whole batch"
            mistakes.add(node.place, (*path, *key), f"not allowed in a player: {reason}")
    inherited = base = _without(enclosing, _NEVER_INHERITED)
    if _stands_alone(entry):
        base = _without(_extended_file(entry, path, game, mistakes), (*_NOT_FOR_PLAYERS, *_LIMITS))
        for shared in (*_BATCH_RULES, *_LIMITS):
            if node := enclosing.child(*shared):
                base = _with(base, shared, node)
    own = _without(entry, (*_NOT_FOR_PLAYERS, ("extends",), *((key,) for key in keys_of(OutsideEngine))))
    merged = _with(apply_spelt_layer(base, own, game, mistakes), ("name",), Node(name.strip()[:200], entry.place))
    if keys := _program_keys(entry):
        # With a command, the entry is another program. Without one, it changes the file's.
        edited = None if "command" in keys else merged.child("engine")
        program = merge(edited, Node(keys, entry.place), Shape(section=OutsideEngine), mistakes)
        merged = _with(merged, ("engine",), Node(validate(program, OutsideEngine, game, mistakes, path), entry.place))
    return validate(merged, model, game, mistakes, path, inherited)


def _extended_file(entry: Node, path: KeyPath, game: str, mistakes: Mistakes) -> Node:
    merged = Node({}, entry.place)
    layers = with_ancestors(entry, mistakes, prefix=path)[:-1]
    other = named_game(layers)
    if other is not None and str(other.value).lower() != game:
        message = f"{other.place.source} is for {other.shown()}, and this batch's game is {game}"
        mistakes.add(entry.value["extends"].place, (*path, "extends"), message)
        return merged
    return apply_layers(merged, [_without(layer, [("batch",), ("tuning",)]) for layer in layers], game, mistakes)


def _with(node: Node, path: tuple[str, ...], value: Node) -> Node:
    if not path:
        return value
    entries = node.value if isinstance(node.value, dict) else {}
    return Node(entries | {path[0]: _with(entries.get(path[0], Node({}, value.place)), path[1:], value)}, node.place)


def _without(node: Node, paths: Iterable[tuple[str, ...]]) -> Node:
    for *parents, last in paths:
        parent = node.child(*parents) if parents else node
        if parent is not None and parent.child(last):
            kept = {key: child for key, child in parent.value.items() if key != last}
            node = _with(node, tuple(parents), replace(parent, value=kept))
    return node

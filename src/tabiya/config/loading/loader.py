"""Files, presets and overrides to a validated ``Config``."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tabiya.config.loading.layers import apply_layers
from tabiya.config.loading.nodes import Mistakes, Node, Place, node_from, shorten
from tabiya.config.loading.players import check_sweep, settle_players
from tabiya.config.loading.reader import read_word, read_yaml
from tabiya.config.loading.shapes import Shape, either
from tabiya.config.loading.sources import (
    find_config,
    is_shipped,
    named_game,
    read_layers,
    with_ancestors,
)
from tabiya.config.loading.spelling import SCREENED, SWEEP, Speller, split_key
from tabiya.config.loading.validation import validate, with_all_sections
from tabiya.config.models.root import GAMES, Config, Origin, model_for
from tabiya.support.errors import InputError

_SECTIONS_OF_EVERY_DUMP = {"drawRules", "evaluationOptions", "searchOptions", "ioOptions"}
"""A player's stored settings have these too."""
_RECIPE_SECTIONS = {"tuning", "generation"}


def load_config(name_or_path: str | os.PathLike[str], overrides: Mapping[str, Any] | None = None) -> Config:
    """Read a YAML file or a preset. ``overrides`` maps key paths to values, as ``--set`` does.

    Raises ``InputError``, which lists every mistake with its file, line and key.
    """
    return _load(os.fspath(name_or_path), _override_layer(overrides or {}), Mistakes())


def load_with_settings(source: str | Config, settings: Sequence[str], flags: Mapping[str, tuple[str, Any]]) -> Config:
    """For commands: ``settings`` are ``--set`` texts, and ``flags`` maps key paths to a flag's name and value."""
    mistakes = Mistakes()
    layers = [_settings_layer(settings, mistakes)]
    if flags:
        entries = {key: node_from(value, Place(flag, None, Path.cwd())) for key, (flag, value) in flags.items()}
        layers.append(Node(entries, Place("the command line")))
    return _load(source, layers, mistakes) if isinstance(source, str) else _changed(source, layers, mistakes)


def config_from_data(data: Mapping[str, Any], source: str = "the stored configuration") -> Config:
    """The inverse of ``dump_config``. It reads no files."""
    if config := _from_dump(data):
        return config
    mistakes = Mistakes()
    node = node_from(data, Place(source))
    if not isinstance(node.value, dict):
        raise InputError(f"{source}: expected a mapping, not {node.shown()}")
    return _build(with_ancestors(node, mistakes), mistakes)


def config_from_layer(layer: Node, mistakes: Mistakes) -> Config:
    """For data read from another format, such as BishBosh's XML, whose nodes carry that file's line numbers."""
    return _build([layer], mistakes)


def base_player(config: Config) -> Config:
    """The player that a recipe for tuning or generating extends. Without one, the defaults."""
    if layers := config.origin.base_layers:
        with suppress(InputError):  # A file may be valid only with what extends it.
            return _build(list(layers), Mistakes())
    return config_from_data({"game": config.game})


def with_defaults(config: Config, defaults: Mapping[str, Any]) -> Config:
    """What its files and overrides give over other defaults and presets: see `Mistakes.defaults`."""
    return _load(str(config.origin.files[0]), list(config.origin.overrides), Mistakes(defaults))


def dump_config(config: Config) -> dict[str, Any]:
    """Every key's value as plain data that JSON can hold. It depends on no other configuration file."""
    return config.model_dump(mode="json")


def with_overrides(config: Config, overrides: Mapping[str, Any]) -> Config:
    """A copy with some keys changed. Each key is a path such as ``searchOptions.nodes``, or begins a nested mapping."""
    if not overrides:
        return config
    return _changed(config, _override_layer(overrides), Mistakes())


def with_settings(config: Config, settings: Sequence[str], flag: str) -> Config:
    """The same for ``key.path=value`` texts. Mistakes are reported as being in ``flag``."""
    if not settings:
        return config
    mistakes = Mistakes()
    return _changed(config, [_settings_layer(settings, mistakes, flag)], mistakes)


def _from_dump(data: Any) -> Config | None:
    """A dump needs no spelling or merging, so it goes straight to the model. None for any other data."""
    if not isinstance(data, dict) or data.get("game") not in GAMES or not data.keys() >= _SECTIONS_OF_EVERY_DUMP:
        return None
    model = model_for(data["game"])
    try:
        config = model.model_validate(with_all_sections(data, model))
    except ValidationError:
        return None
    return config if data.items() <= dump_config(config).items() else None


def _override_layer(overrides: Mapping[str, Any]) -> list[Node]:
    return [node_from(overrides, Place("overrides", None, Path.cwd()))] if overrides else []


def _settings_layer(settings: Iterable[str], mistakes: Mistakes, flag: str = "--set") -> Node:
    entries: dict[str, Node] = {}
    for setting in settings:
        key, _, text = (part.strip() for part in setting.partition("="))
        place = Place(f"{flag} {shorten(setting)}", None, Path.cwd())
        entries.pop(key, None)
        if not key or not text:
            mistakes.add(place, (), "expected key.path=value, as in searchOptions.searchDepth=5")
        elif text[0] in "[{\"'":
            entries[key] = read_yaml(text, place, mistakes)
        else:
            entries[key] = Node(read_word(text), place, text)
    return Node(entries, Place(flag))


def _load(name: str, overrides: list[Node], mistakes: Mistakes) -> Config:
    layers = read_layers(find_config(name), mistakes)
    base = takewhile(lambda layer: _RECIPE_SECTIONS.isdisjoint(_top_keys(layer)), layers)
    config = _build([*layers, *overrides], mistakes)
    files, named = tuple(mistakes.files_read), [each for each in layers if each.child("name")]
    is_inherited = named and is_shipped(Path(named[-1].place.source)) and not is_shipped(files[0])
    preset_name = config.name if is_inherited and not any("name" in _top_keys(each) for each in overrides) else None
    return config.noting_origin(Origin(files, tuple(base), tuple(overrides), preset_name, config.origin.players))


def _top_keys(layer: Node) -> set[str]:
    return {split_key(key)[0] for key in layer.value}


def _changed(config: Config, layers: list[Node], mistakes: Mistakes) -> Config:
    """Only the sections that the layers change are validated again, unless they may change the game or the players."""
    place = Place("the configuration")
    top_keys = set().union(*map(_top_keys, layers))
    if top_keys & {"game", "variant", "batch"} or type(config) is not model_for(config.game):
        changed = _build([node_from(dump_config(config), place), *layers], mistakes)
    else:
        merged = apply_layers(Node(config, place).opened(), layers, config.game, mistakes)
        changed = _validated(merged, config.game, mistakes)
    files, overrides = (*config.origin.files, *mistakes.files_read), (*config.origin.overrides, *layers)
    return changed.noting_origin(
        replace(config.origin, files=files, overrides=overrides, players=changed.origin.players)
    )


def _build(layers: list[Node], mistakes: Mistakes) -> Config:
    game = _game_of(layers, mistakes)
    merged = apply_layers(Node({}, layers[0].place), layers, game, mistakes)
    merged, players = settle_players(merged, game, mistakes)
    for section in (SWEEP, SCREENED):
        check_sweep(merged, section, game, mistakes)
    return _validated(merged, game, mistakes).noting_origin(Origin(players=players))


def _validated(merged: Node, game: str, mistakes: Mistakes) -> Config:
    _check_tuned_keys(merged, Speller(game, mistakes))
    config = validate(merged, model_for(game), game, mistakes)
    mistakes.raise_any()
    assert config is not None
    return config


def _check_tuned_keys(merged: Node, speller: Speller) -> None:
    keys = merged.child("tuning", "parameters")
    for key in keys.value if keys is not None and isinstance(keys.value, list) else ():
        if isinstance(key.value, str):
            speller.key_path(key.value, key, ("tuning", "parameters"))


def _game_of(layers: list[Node], mistakes: Mistakes) -> str:
    """The game decides which keys exist, so nothing else can be checked without it."""
    node = named_game(layers)
    if node is None:
        return GAMES[0]
    game: str | None = Shape(choices=GAMES).choose(node.value)
    if game is None:
        mistakes.add(node.place, ("game",), f"{node.shown()} is not allowed; expected {either(GAMES)}")
        mistakes.raise_any()
    return str(game)

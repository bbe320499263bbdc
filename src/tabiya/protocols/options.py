"""The options that an interface may set, and the configuration that results from them."""

import json
import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tabiya.config.loading.loader import load_config, with_overrides, with_settings
from tabiya.config.loading.nodes import shorten
from tabiya.config.loading.parameters import Parameter, canonical_path, parameters
from tabiya.config.loading.shapes import Key, either, keys_of
from tabiya.config.loading.sources import STRONGEST_PRESETS
from tabiya.config.models.root import Config
from tabiya.config.models.rules import Variant
from tabiya.config.models.search import TOP_LEVEL, SearchOptions
from tabiya.config.models.syzygy import SyzygyOptions, each_folder
from tabiya.config.models.techniques import Transpositions
from tabiya.config.models.time_control import DEFAULT_MOVE_OVERHEAD
from tabiya.engine.ratings import RATINGS, level_rated
from tabiya.games import DEFAULT_GAME, GAME_NAMES, Game, game_for
from tabiya.support.errors import InputError, argument

CHESS960 = "UCI_Chess960"
SHOW_WDL = "UCI_ShowWDL"
LARGEST_NUMBER = 1e15
_LARGEST_SPIN = 2**31 - 1
_EMPTY = "<empty>"
_KEYS = {
    "Hash": "searchOptions.transpositions.megabytes",
    "Threads": "searchOptions.threads",
    "Skill Level": "searchOptions.level",
    "SyzygyPath": "searchOptions.syzygy.folders",
    "SyzygyProbeDepth": "searchOptions.syzygy.minimumDepth",
    "SyzygyProbeLimit": "searchOptions.syzygy.maximumMen",
}
"""The standard options that stand for keys of the configuration."""
_STRENGTH = _LIMIT_STRENGTH, _ELO = "UCI_LimitStrength", "UCI_Elo"
_USUAL_ELO = 1500
_NETWORK_KEY = "evaluationOptions.network.filePath"
_TRUTH = {"true": True, "1": True, "on": True, "false": False, "0": False, "off": False}

Check = Callable[[Config], None]


class Option(NamedTuple):
    name: str
    kind: str
    """spin, check, string or button."""
    default: Any = None
    minimum: int = 0
    maximum: int = 0

    def read(self, text: str) -> Any:
        if self.kind == "check":
            if text.lower() not in _TRUTH:
                raise InputError(f"{self.name} is true or false, not {shorten(text)!r}")
            return _TRUTH[text.lower()]
        if self.kind == "spin":
            number = read_number(text)
            if number is None or number % 1 or not self.minimum <= number <= self.maximum:
                raise InputError(
                    f"{self.name} is a whole number from {self.minimum} to {self.maximum}, not {shorten(text)!r}"
                )
            return int(number)
        return text


def read_number(text: str) -> float | None:
    """None unless it is a finite number. An absurdly large one is cut down, so that sums with it stay finite."""
    try:
        number = float(text)
    except ValueError:
        return None
    return max(min(number, LARGEST_NUMBER), -LARGEST_NUMBER) if math.isfinite(number) else None


class Options:
    """What is set stays set when the configuration file changes, so the order of commands does not matter."""

    def __init__(self, config: Config, name: str, prefixes: Sequence[str] = (), first_rank: int = 0) -> None:
        self._started_with = name, config
        self._name = name
        self._bases = {config.game: config}
        self._keys: dict[str, dict[str, str]] = {}
        """By game: the key paths that the interface has set."""
        self._values: dict[str, Any] = {"FirstRank": first_rank, SHOW_WDL: False}
        self._offered = [each for prefix in prefixes for each in _parameters_below(config, prefix)]
        self.home = game_for(config)
        """What the configuration file plays."""
        self.config = config

    @property
    def game(self) -> Game:
        return game_for(self.config)

    @property
    def title(self) -> str:
        return self.config.name or ""

    def __getitem__(self, name: str) -> Any:
        return self._values[name] if name in self._values else self._standard()[name.lower()].default

    def offered(self) -> list[Option]:
        unfit = ("Syzygy", CHESS960, *_STRENGTH) if self.game.ranks > 9 else "FirstRank"
        standard = [each for each in self._standard().values() if not each.name.startswith(unfit)]
        return [*standard, *map(_parameter_option, dict.fromkeys(self._offered))]

    def set(self, name: str, text: str, check: Check = lambda _: None) -> str:
        """Set an option or any key path, and return its proper name.

        ``check`` may refuse the configuration that would result, by raising. A refusal changes nothing.
        """
        option = self._standard().get(" ".join(name.lower().split()))
        if option is None:
            return self._set_key(name, text, check)
        value = option.read(text)
        if option.name == "ConfigFile":
            self._read_file(value, check)
        elif option.name == "EvalFile":
            self._set_network(value, check)
        elif option.name in _STRENGTH and self.config.game != DEFAULT_GAME:
            raise InputError(f"the levels of {self.config.game} have no ratings; set Skill Level")
        elif option.kind != "button":
            values = self._values | {option.name: value}
            if option.name in (*_KEYS, *_STRENGTH, CHESS960, "Contempt"):
                self._adopt(self._bases[self.config.game], self._keys, values, check)
            self._values = values
        return option.name

    def play(self, game: str) -> None:
        if game not in GAME_NAMES:
            raise InputError(f"Tabiya plays {either(GAME_NAMES, 'and')}, not {shorten(game)}")
        if game not in self._bases:
            self._bases[game] = load_config(STRONGEST_PRESETS[game])
        self._adopt(self._bases[game], self._keys, self._values, lambda _: None)

    def _standard(self) -> dict[str, Option]:
        search = self.config.search_options
        overhead = search.time_control.move_overhead if search.time_control else DEFAULT_MOVE_OVERHEAD
        hash_key, threads_key = keys_of(Transpositions)["megabytes"], keys_of(SearchOptions)["threads"]
        megabytes = search.transpositions.megabytes if search.transpositions else hash_key.field.default
        syzygy, probing = search.syzygy or SyzygyOptions(folders=Path(_EMPTY)), keys_of(SyzygyOptions)
        options = (
            Option("Hash", "spin", megabytes, *_bounds(hash_key)),
            Option("Clear Hash", "button"),
            Option("Threads", "spin", search.threads, *_bounds(threads_key)),
            Option("MultiPV", "spin", 1, 1, 256),
            Option("Ponder", "check", search.use_pondering),
            Option("Move Overhead", "spin", round(1000 * overhead), 0, 60_000),
            Option("OwnBook", "check", True),
            Option("UCI_AnalyseMode", "check", False),
            Option(CHESS960, "check", self.game.is_chess960),
            Option("Skill Level", "spin", search.level or TOP_LEVEL, 1, TOP_LEVEL),
            Option(_LIMIT_STRENGTH, "check", False),
            Option(_ELO, "spin", _USUAL_ELO, RATINGS[0], RATINGS[-1]),
            Option(SHOW_WDL, "check", False),
            Option("Contempt", "spin", -round(search.draw_score), *_bounds(keys_of(SearchOptions)["drawScore"])),
            Option("EvalFile", "string", _network_name(self.config)),
            Option("SyzygyPath", "string", os.pathsep.join(map(str, each_folder(syzygy.folders)))),
            Option("SyzygyProbeDepth", "spin", syzygy.minimum_depth, *_bounds(probing["minimumDepth"])),
            Option("SyzygyProbeLimit", "spin", syzygy.maximum_men, *_bounds(probing["maximumMen"])),
            Option("ConfigFile", "string", self._name),
            Option("FirstRank", "spin", self._values["FirstRank"], 0, 1),
        )
        return {option.name.lower(): option for option in options}

    def _read_file(self, name: str, check: Check) -> None:
        first_name, first_config = self._started_with
        name = first_name if name in ("", _EMPTY) else name
        base = first_config if name == first_name else load_config(name)
        self._adopt(base, self._keys, self._values, check)
        self._bases[base.game], self._name, self.home = base, name, game_for(base)

    def _set_network(self, name: str, check: Check) -> None:
        """Interfaces send the default back unasked. That must not replace the network of a later ``ConfigFile``."""
        game = self.config.game
        own = {path: text for path, text in self._keys.get(game, {}).items() if path != _NETWORK_KEY}
        if name not in ("", _EMPTY, _network_name(self._started_with[1])):
            if not self.config.evaluation_options.active_network:
                raise InputError(f"this configuration has no network; set ConfigFile to {STRONGEST_PRESETS[game]}")
            own[_NETWORK_KEY] = json.dumps(name, ensure_ascii=False)
        keys = self._keys | {game: own}
        self._adopt(self._bases[game], keys, self._values, check)
        self._keys = keys

    def _set_key(self, name: str, text: str, check: Check) -> str:
        if "." not in name:
            raise InputError(f"there is no option named {shorten(name)!r}")
        game, path = self.config.game, canonical_path(self.config, name, "option")
        keys = self._keys | {game: self._keys.get(game, {}) | {path: text}}
        self._adopt(self._bases[game], keys, self._values, check)
        self._keys = keys
        return path

    def _adopt(self, base: Config, keys: dict[str, dict[str, str]], values: dict[str, Any], check: Check) -> None:
        config = with_settings(base, [f"{path}={text}" for path, text in keys.get(base.game, {}).items()], "option")
        config = with_overrides(config, _overrides(config, values))
        if CHESS960 in values and config.game == DEFAULT_GAME and values[CHESS960] != game_for(config).is_chess960:
            config = with_overrides(config, {"variant": Variant.CHESS960 if values[CHESS960] else Variant.STANDARD})
        check(config)
        self.config = config


def _bounds(key: Key) -> tuple[int, int]:
    return int(key.shape.bounds["ge"]), int(key.shape.bounds["le"])


def _network_name(config: Config) -> str:
    network = config.evaluation_options.active_network
    return network.model_dump(mode="json")["filePath"] if network else _EMPTY


def _overrides(config: Config, values: dict[str, Any]) -> dict[str, Any]:
    """Interfaces send options unasked, so one that only adjusts a feature must not switch it on."""
    search, given = config.search_options, {name: values[name] for name in _KEYS if name in values}
    if search.transpositions is None:
        given.pop("Hash", None)
    is_cleared = given.get("SyzygyPath") in ("", _EMPTY)
    has_tables = config.game == DEFAULT_GAME and not is_cleared and bool(given.get("SyzygyPath") or search.syzygy)
    overrides = {_KEYS[name]: value for name, value in given.items() if has_tables or not name.startswith("Syzygy")}
    if "Contempt" in values:
        overrides["searchOptions.drawScore"] = -values["Contempt"]
    if values.get(_LIMIT_STRENGTH) and config.game == DEFAULT_GAME:
        overrides[_KEYS["Skill Level"]] = level_rated(values.get(_ELO, _USUAL_ELO))
    return overrides | ({"searchOptions.syzygy": None} if is_cleared else {})


def _parameters_below(config: Config, prefix: str) -> list[Parameter]:
    if found := parameters(config, prefix, argument("parameters")):
        return found
    raise InputError(f"{argument('parameters')}: {prefix} holds no numbers in this configuration; is it switched off?")


def _parameter_option(parameter: Parameter) -> Option:
    if parameter.is_integer and abs(parameter.value) <= _LARGEST_SPIN:
        low, high = max(parameter.minimum, -_LARGEST_SPIN), min(parameter.maximum, _LARGEST_SPIN)
        return Option(parameter.path, "spin", parameter.value, int(low), int(high))
    return Option(parameter.path, "string", parameter.value)

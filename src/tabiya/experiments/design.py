"""Who plays whom: matches, round robins, gauntlets, sweeps and ablations."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from types import NoneType
from typing import Any, get_args

from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.players import resolve_player
from tabiya.config.models.base import Section
from tabiya.config.models.batch import Design, SweepMode
from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS
from tabiya.config.models.time_control import TimeMode
from tabiya.experiments.inert import inert_keys, refuse_inert_differences, why_inert
from tabiya.sessions.records import Pairing
from tabiya.support.errors import InputError
from tabiya.support.sharing import file_name, is_absolute, shareable

BASE = "base"
MOST_VARIANTS = 1000
_NOT_ABLATED = (*LIMITS, "minimumHammingDistance")


@dataclass
class Field:
    players: dict[str, Config] = field(default_factory=dict)
    pairings: list[Pairing] = field(default_factory=list)


def draw_up(config: Config) -> Field:
    batch, drawn = config.batch, Field()
    for name in batch.players:
        drawn.players[name] = resolve_player(config, name)
    names = list(drawn.players)
    meetings = combinations(names, 2) if batch.design is Design.ROUND_ROBIN else product(names[:1], names[1:])
    drawn.pairings += [Pairing(first, second) for first, second in meetings]
    _add_variants(config, drawn)
    if not drawn.pairings:
        name = names[0] if names else config.name or config.program_name or "tabiya"
        drawn.players.setdefault(name, config)
        drawn.pairings.append(Pairing(name, name))
    _check(config, drawn)
    return drawn


def refuse_pointless(config: Config, drawn: Field) -> None:
    """For a new batch: a swept key, or all that parts a match's two players, must be able to change a game."""
    configs = drawn.players
    for key in config.batch.sweep:
        variants = (configs[pairing.first] for pairing in drawn.pairings if key in pairing.varied)
        refuse_inert_differences("batch.sweep", config, variants, key)
    if len(configs) == len(config.batch.players) == 2:
        first, second = configs.values()
        refuse_inert_differences("batch.players", first, [second])


def _add_variants(config: Config, drawn: Field) -> None:
    variants = [*_swept(config), *_ablated(config)]
    if not variants:
        return
    if len(config.batch.players) == 1:
        raise InputError("batch.players: one player has nobody to play, since variants play this file itself")
    for name, varied in [(BASE, {}), *variants]:
        if name in drawn.players:
            raise InputError(f"batch: two players would be called {name!r}; rename a player or drop a repeated value")
        try:
            drawn.players[name] = with_overrides(config, varied)
        except InputError as error:
            raise InputError(f"batch: the variant {name} is not a valid configuration:\n{error}") from None
        if varied:
            drawn.pairings.append(Pairing(name, BASE, varied))


def _check(config: Config, drawn: Field) -> None:
    for name, player in drawn.players.items():
        search = player.search_options
        depth, clock = search.search_depth, search.time_control
        if clock is not None and clock.mode is TimeMode.INFINITE and depth is None and search.node_budget is None:
            raise InputError(f"searchOptions.timeControl of {name} is infinite, so it would never move; add a limit")
        if isinstance(depth, Section) and None in (depth.white, depth.black):
            raise InputError(
                f"searchOptions.searchDepth of {name} leaves a colour to a person. "
                "Give both colours a depth, or use `tabiya play`."
            )
    if config.batch.sprt is not None:
        if drawn.pairings[0].is_self_play:
            raise InputError("batch.sprt needs two players to compare: give players, sweep or ablation")
        if config.batch.games < 2:
            raise InputError("batch.sprt needs batch.games, the most games that a test may play, such as 20000")


def _swept(config: Config) -> list[tuple[str, Mapping[str, Any]]]:
    sweep, is_grid = config.batch.sweep, config.batch.sweep_mode is SweepMode.GRID
    if not sweep:
        return []
    size = (math.prod if is_grid else sum)([len(values) for values in sweep.values()])
    if size > MOST_VARIANTS:
        raise InputError(f"batch.sweep makes {size:,} variants; the limit is {MOST_VARIANTS:,}")
    if is_grid:
        changes = [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
    else:
        changes = [{key: value} for key, values in sweep.items() for value in values]
    labels = _labels(list(sweep))
    names = {key: name_values(key, values) for key, values in sweep.items()}
    return [
        (", ".join(f"{labels[key]}={names[key][sweep[key].index(value)]}" for key, value in each.items()), each)
        for each in changes
    ]


def name_values(key: str, values: Sequence[Any]) -> list[str]:
    """A player's name is shared with its games, so it has no folder and no argument. A number tells such apart."""

    def name(value: Any) -> str:
        if isinstance(value, str) and key.startswith(OPTIONS):
            return file_name(value) if is_absolute(value) else value
        return _spell(shareable(value, key))

    names = list(map(name, values))
    alike = {each for each, value in zip(names, values, strict=True) if values[names.index(each)] != value}
    return [f"{each} #{place}" if each in alike else each for place, each in enumerate(names, 1)]


def _ablated(config: Config) -> list[tuple[str, Mapping[str, Any]]]:
    if not config.batch.ablation:
        return []
    config.require_own_engine("batch.ablation")
    switches = dict(_criteria(config)) | dict(_techniques(config.search_options, "searchOptions"))
    switches |= {f"searchOptions.customRules.{name}": None for name in config.search_options.active_custom_rules}
    inert = inert_keys(config) | {f"searchOptions.{key}": "it is no technique" for key in _NOT_ABLATED}
    switches = {path: off for path, off in switches.items() if not why_inert(path, inert)}
    if not switches:
        raise InputError("batch.ablation: this configuration has nothing to switch off")
    labels = _labels([path.removesuffix(".weight") for path in switches])
    return [(f"no {labels[path.removesuffix('.weight')]}", {path: off}) for path, off in switches.items()]


def _criteria(config: Config) -> Iterator[tuple[str, Any]]:
    evaluation = config.evaluation_options
    paths = [f"criteriaWeights.{name}" for name, weight in evaluation.criteria_weights.model_dump().items() if weight]
    paths += [f"customCriteria.{name}.weight" for name in evaluation.active_custom_criteria]
    if len(paths) > 1:  # One must remain.
        yield from ((f"evaluationOptions.{path}", 0) for path in paths)
    if evaluation.end_game_scaling is not None:
        yield "evaluationOptions.endGameScaling", None


def _techniques(section: Section, prefix: str) -> Iterator[tuple[str, Any]]:
    """Each key that is on and can be off, with the value that switches it off."""
    for name, declared in type(section).model_fields.items():
        path, value = f"{prefix}.{declared.alias}", getattr(section, name)
        if value is True:
            yield path, False
        elif value is not None and NoneType in get_args(declared.annotation):
            yield path, None
        elif isinstance(value, Section):
            yield from _techniques(value, path)


def _labels(paths: list[str]) -> dict[str, str]:
    """The shortest ending of each key path that tells it from the others."""

    def label(path: str) -> str:
        parts = path.split(".")
        endings = (".".join(parts[start:]) for start in reversed(range(len(parts))) if not parts[start].isdigit())
        return next((end for end in endings if sum(f".{other}".endswith(f".{end}") for other in paths) == 1), path)

    return {path: label(path) for path in paths}


def _spell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).replace('"', "")

"""Who plays whom: matches, round robins, gauntlets, sweeps and ablations, each under any conditions."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product
from types import NoneType
from typing import Any, get_args

from tabiya.config.loading.loader import dump_config, with_overrides
from tabiya.config.loading.players import resolve_player
from tabiya.config.models.base import Section
from tabiya.config.models.batch import BatchOptions, Design, SweepMode
from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS
from tabiya.config.models.time_control import TimeMode
from tabiya.experiments.changes import differences, is_under
from tabiya.experiments.inert import inert_keys, refuse_inert_differences, why_inert
from tabiya.sessions.records import Pairing, labelled
from tabiya.support.errors import InputError
from tabiya.support.sharing import file_name, is_absolute, shareable

BASE = "base"
MOST_VARIANTS = 1000
MOST_PLAYERS, MOST_PAIRINGS = 10_000, 100_000
"""With each counted once for each combination of conditions."""
_OF_THE_WHOLE_BATCH = (
    *("game", "variant", "drawRules", "maximumPlies", "randomSeed", "name"),
    *("ioOptions.persistence", "batch", "generation", "tuning"),
)
_FOR_PROGRAMS = ("engine", *(f"searchOptions.{key}" for key in LIMITS))
_NOT_ABLATED = (*LIMITS, "minimumHammingDistance")


@dataclass
class Field:
    players: dict[str, Config] = field(default_factory=dict)
    pairings: list[Pairing] = field(default_factory=list)


def draw_up(config: Config) -> Field:
    """Every pairing under every condition."""
    drawn = draw_up_players(config)
    drawn = _under_conditions(config, drawn) if config.batch.conditions else drawn
    _check(config, drawn)
    return drawn


def draw_up_players(config: Config) -> Field:
    """Without the conditions."""
    batch, drawn = config.batch, Field()
    for name in batch.players:
        drawn.players[name] = resolve_player(config, name)
    names = list(drawn.players)
    meetings = combinations(names, 2) if batch.design is Design.ROUND_ROBIN else product(names[:1], names[1:])
    drawn.pairings += [Pairing(first, second) for first, second in meetings]
    _add_variants(config, drawn)
    if not drawn.pairings:
        name = names[0] if names else config.name or config.program_name or "tabiya"
        drawn.players.setdefault(name, _as_player(config))
        drawn.pairings.append(Pairing(name, name))
    return drawn


def _as_player(config: Config) -> Config:
    """A player that held the whole design would make the work for a large one quadratic."""
    return config.model_copy(update={"batch": BatchOptions()})


def refuse_pointless(config: Config, drawn: Field) -> None:
    """For a new batch: a swept key, or all that parts a match's two players, must be able to change a game."""
    batch, players = config.batch, drawn.players
    for key in batch.sweep:
        rivals = ((players[each.second], players[each.first]) for each in drawn.pairings if key in each.varied)
        refuse_inert_differences("batch.sweep", rivals, key)
    if len(batch.players) == 2 and not (batch.sweep or batch.ablation):
        rivals = ((players[each.first], players[each.second]) for each in drawn.pairings)
        refuse_inert_differences("batch.players", rivals)
    for key in batch.conditions:
        if all(reason := why_inert(key, inert_keys(player)) for player in players.values()):
            raise InputError(f"batch.conditions: {key} can change nothing, since {reason}")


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
            drawn.players[name] = with_overrides(_as_player(config), varied)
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
    return _combinations(sweep, is_grid)


def _combinations(lists: Mapping[str, list[Any]], is_grid: bool) -> list[tuple[str, Mapping[str, Any]]]:
    """Each with its name. Unless it is a grid, a combination is one value of one key."""
    labels = _labels(list(lists))
    choices = [
        [(f"{labels[key]}={name}", (key, value)) for name, value in zip(name_values(key, values), values, strict=True)]
        for key, values in lists.items()
    ]
    chosen = product(*choices) if is_grid else ((choice,) for each in choices for choice in each)
    return [(", ".join(name for name, _ in each), dict(item for _, item in each)) for each in chosen]


def _under_conditions(config: Config, plain: Field) -> Field:
    conditions, drawn = config.batch.conditions, Field()
    _check_conditions(conditions, plain)
    grid = _combinations(conditions, is_grid=True)
    for (name, player), (label, values) in product(plain.players.items(), grid):
        if (full_name := labelled(name, label)) in drawn.players:
            raise InputError(f"batch.conditions: {label} comes twice; drop a repeated value")
        try:
            drawn.players[full_name] = with_overrides(player, values)
        except InputError as error:
            raise InputError(f"batch.conditions: {full_name} is not a valid configuration:\n{error}") from None
    for pairing, (label, values) in product(plain.pairings, grid):
        first, second = labelled(pairing.first, label), labelled(pairing.second, label)
        drawn.pairings.append(Pairing(first, second, pairing.varied, conditions=values, label=label))
    _refuse_overridden(plain, drawn)
    return drawn


def _check_conditions(conditions: Mapping[str, list[Any]], plain: Field) -> None:
    count = math.prod(map(len, conditions.values()))
    for noun, size, most in (("players", plain.players, MOST_PLAYERS), ("pairings", plain.pairings, MOST_PAIRINGS)):
        if count * len(size) > most:
            raise InputError(f"batch.conditions makes {count * len(size):,} {noun}; the limit is {most:,}")
    program = next((name for name, player in plain.players.items() if player.engine), None)
    for key in conditions:
        if is_under(key, _OF_THE_WHOLE_BATCH):
            raise InputError(f"batch.conditions: {key} belongs to the whole batch, and a condition is a player's key")
        if program and not is_under(key, _FOR_PROGRAMS):
            raise InputError(f"batch.conditions: {key} cannot apply to {program}, since a program takes only limits")


def _refuse_overridden(plain: Field, drawn: Field) -> None:
    """A condition that undid a difference between two players would answer another question than the file's."""
    before, after = (cache(lambda name, of=each: dump_config(of.players[name])) for each in (plain, drawn))

    @cache
    def parting(first: str, second: str) -> list[str]:
        return [path for path, *_ in differences(before(first), before(second))]

    for pairing in drawn.pairings:
        first, second = pairing.plain(pairing.first), pairing.plain(pairing.second)
        left = {path for path, *_ in differences(after(pairing.first), after(pairing.second))}
        if undone := next((path for path in parting(first, second) if path not in left), None):
            raise InputError(
                f"batch.conditions: {pairing.label} overrides {undone}, in which {first} differs from {second}"
            )


def name_values(key: str, values: Sequence[Any]) -> list[str]:
    """A player's name is shared with its games, so it has no folder and no argument. A number tells such apart."""

    def name(value: Any) -> str:
        if isinstance(value, str) and key.startswith(OPTIONS):
            return file_name(value) if is_absolute(value) else value
        return _spell(shareable(value, key))

    names = list(map(name, values))
    first_values = dict(zip(reversed(names), reversed(values), strict=True))
    alike = {each for each, value in zip(names, values, strict=True) if first_values[each] != value}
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

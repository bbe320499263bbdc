"""The conditions of a game: who plays which side, how long the engine may think, and the clocks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS, TOP_LEVEL, DepthByColour
from tabiya.config.models.time_control import TimeControl, TimeMode
from tabiya.engine.clocks import Clock
from tabiya.engine.default_limits import SECONDS_A_MOVE
from tabiya.engine.limits import Limits, TimeBudget
from tabiya.sessions.played_game import PlayedGame

SIDES = (True, False)
_KEPT_KEYS = (*LIMITS, "level")
"""A game keeps these as its limits."""


def humans_of(config: Config) -> set[bool]:
    depth = config.search_options.search_depth
    if isinstance(depth, DepthByColour):
        return {side for side in SIDES if depth.of(side) is None}
    return {side.turn for side in config.play.humans}


def limits_of(config: Config) -> dict[str, Any]:
    return {key: value for key, value in config.search_options.model_dump(mode="json").items() if key in _KEPT_KEYS}


def stored_limits(limits: Mapping[str, Any]) -> dict[str, Any]:
    """As ``limits_of`` gives them today: a kind of limit that is newer than the session is off."""
    return {**dict.fromkeys(_KEPT_KEYS), **limits}


def gives_limits(limits: Mapping[str, Any]) -> bool:
    return any(value is not None for value in limits.values())


def _depth(config: Config, side: bool) -> int | None:
    """A side that a depth by colour leaves to a person borrows the other's, for hints and after a swap."""
    depth = config.search_options.search_depth
    return (depth.of(side) or depth.of(not side)) if isinstance(depth, DepthByColour) else depth


def time_control_of(config: Config) -> TimeControl | None:
    options = config.search_options
    if options.time_control or options.node_budget or _depth(config, True):
        # A person searches no nodes, so both clocks run in real time.
        return options.time_control and options.time_control.model_copy(update={"nodes_per_second": None})
    return TimeControl(mode=TimeMode.AVERAGE, seconds=SECONDS_A_MOVE)


def describe_limits(config: Config) -> str:
    depths = "/".join(dict.fromkeys(str(depth) for side in SIDES if (depth := _depth(config, side))))
    nodes, control = config.search_options.node_budget, time_control_of(config)
    level = config.search_options.level
    parts = (depths and f"depth {depths}", nodes and f"{nodes:,} nodes", control and str(control))
    return ", ".join(part for part in (level and f"level {level}", *parts) if part)


def clocks_at(config: Config, record: PlayedGame, plies: int, turn: bool) -> dict[bool, Clock]:
    """Both clocks after so many plies, when it is ``turn``'s move."""
    control = time_control_of(config) or TimeControl(mode=TimeMode.INFINITE)
    clocks = {side: Clock(control) for side in SIDES}
    for side, clock in clocks.items():
        clock.elapsed = record.handicaps.get(side, 0.0)
    for ply in range(record.clocks_from, plies):
        clocks[turn == ((plies - ply) % 2 == 0)].spend(record.moves[ply].seconds)
    if plies == len(record.moves):
        clocks[turn].elapsed += record.running
    return clocks


def reading(clock: Clock) -> float:
    """What a clock shows: the time left where a flag can fall, and otherwise the time used."""
    return max(0.0, clock.remaining) if clock.time_control.forfeits else clock.elapsed


def move_limits(config: Config, clocks: Mapping[bool, Clock], side: bool) -> Limits:
    options, budget = config.search_options, clocks[side].budget(clocks[not side])
    level = options.level or TOP_LEVEL  # The engine may have been built for another game's.
    return Limits(_depth(config, side), options.nodes, budget, soft_nodes=options.soft_nodes, level=level)


def hint_limits(config: Config, clocks: Mapping[bool, Clock], side: bool) -> Limits:
    """A hint is taken on the player's own clock, so it is kept short. It is as good at every level."""
    limits = replace(move_limits(config, clocks, side), level=TOP_LEVEL)
    if limits.time is None and limits.bounds_the_tree:
        return limits
    seconds = min(limits.time.target if limits.time else SECONDS_A_MOVE, SECONDS_A_MOVE)
    return replace(limits, time=TimeBudget(seconds, seconds))

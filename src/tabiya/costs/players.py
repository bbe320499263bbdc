"""The players whose costs are compared."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS, TOP_LEVEL
from tabiya.experiments.design import BASE, draw_up, draw_up_players
from tabiya.sessions.records import labelled
from tabiya.support.errors import InputError, argument


class Lineup(NamedTuple):
    """The players under one combination of conditions."""

    conditions: Mapping[str, Any]
    label: str
    players: dict[str, Config]
    """The reference comes first."""

    def title(self, name: str) -> str:
        return labelled(name, self.label)


def line_up(config: Config, depth: int | None) -> list[Lineup]:
    """Raises unless every player can search to a depth, and each varied key can bear on that search."""
    _refuse_varied_limits("batch.sweep", config.batch.sweep, depth)
    _refuse_varied_limits("batch.conditions", config.batch.conditions, depth)
    drawn, names = draw_up(config), sorted(draw_up_players(config).players, key=lambda name: name != BASE)
    lineups = [
        Lineup(conditions, label, {name: drawn.players[labelled(name, label)] for name in names})
        for label, conditions in {each.label: each.conditions for each in drawn.pairings}.items()
    ]
    for lineup in lineups:
        for name, player in lineup.players.items():
            _check_reaches_depth(lineup.title(name), player, depth)
    return lineups


def _refuse_varied_limits(section: str, varied: Mapping[str, object], depth: int | None) -> None:
    replaced = [f"searchOptions.{limit}." for limit in LIMITS if depth or limit != "searchDepth"]
    for key in varied:
        if f"{key}.".startswith(tuple(replaced)):
            remedy = f"leave out {argument('depth')}" if "searchDepth" in key else "remove it"
            raise InputError(f"{section}: {key} can change nothing, since the depth alone ends each search; {remedy}")


def _check_reaches_depth(name: str, player: Config, depth: int | None) -> None:
    options = player.search_options
    if (options.level or TOP_LEVEL) < TOP_LEVEL:
        raise InputError(f"searchOptions.level of {name} ends its searches before the depth; set it to null")
    if not (depth or (options.search_depth and options.depth_for(True) and options.depth_for(False))):
        raise InputError(f"give {argument('depth')}, since {name} has no searchOptions.searchDepth")

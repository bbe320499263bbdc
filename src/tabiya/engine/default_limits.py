"""The limits of a search for which nobody has given any: the configuration's, or else a default."""

from tabiya.config.models.search import DepthByColour, SearchOptions
from tabiya.engine.clocks import Clock
from tabiya.engine.limits import Limits, TimeBudget

SECONDS_A_MOVE = 3
"""Where a person waits for the answer, and the configuration sets no limit."""
INTERACTIVE_LIMITS = Limits(time=TimeBudget(SECONDS_A_MOVE, 2 * SECONDS_A_MOVE))
TOP_LEVEL_NODES = 100_000
"""Level 20's soft limit where there is no other. The default depth would leave it weaker than the levels below."""


def sets_a_limit(options: SearchOptions, side: bool) -> bool:
    depth = options.search_depth.of(side) if isinstance(options.search_depth, DepthByColour) else options.search_depth
    return bool(depth or options.node_budget or options.time_control)


def configured_limits(options: SearchOptions, side: bool, clock: Clock | None = None) -> Limits:
    """Without a clock, the move is timed as a game's first. A level lowers these limits to its own nodes."""
    if clock is None and options.level and not sets_a_limit(options, side):
        return Limits(soft_nodes=TOP_LEVEL_NODES)
    if clock is None and options.time_control is not None:
        clock = Clock(options.time_control)
    depth = options.depth_for(side) if clock is None or options.search_depth else None
    return Limits(depth, options.nodes, clock.budget() if clock else None, soft_nodes=options.soft_nodes)

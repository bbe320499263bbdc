"""The limits of a search that a command asks for."""

from dataclasses import dataclass

from tabiya.config.models.search import MAXIMUM_DEPTH
from tabiya.engine.default_limits import INTERACTIVE_LIMITS, sets_a_limit
from tabiya.engine.limits import Limits, TimeBudget
from tabiya.games import Board
from tabiya.players.searchers import Searcher
from tabiya.support.errors import InputError, argument

_MOST_NODES = 10**15
_MOST_SECONDS = 1_000_000


@dataclass(frozen=True)
class LimitFlags:
    """If any of these is given, they replace all of the configuration's limits."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        for name, most in (("depth", MAXIMUM_DEPTH), ("nodes", _MOST_NODES), ("seconds", _MOST_SECONDS)):
            value = getattr(self, name)
            if value is not None and not 0 < value <= most:
                raise InputError(f"{argument(name)} must be above 0 and at most {most:,}, not {value}")

    def limits(self, engine: Searcher, board: Board, *, interactive: bool = False) -> Limits:
        """Where there is no limit at all, an ``interactive`` search takes some seconds, and any other is repeatable."""
        if self == LimitFlags():
            if interactive and not sets_a_limit(engine.config.search_options, board.turn):
                return INTERACTIVE_LIMITS
            return engine.configured_limits(board)
        return Limits(self.depth, self.nodes, TimeBudget(self.seconds, self.seconds) if self.seconds else None)

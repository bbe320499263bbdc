"""What ends one search."""

from dataclasses import dataclass

from tabiya.games import Move


@dataclass(frozen=True)
class TimeBudget:
    """Seconds for one move. A clock makes one; the search adapts within it."""

    target: float
    """What an ordinary move should take. The search uses less when its choice is settled, and more when not."""
    maximum: float
    """The search is cut off here. If this equals ``target`` the time is fixed, and all of it is used."""
    nodes_per_second: int | None = None
    """If given, the seconds are counted in nodes, and real time does not matter."""
    from_clock: float = 0
    """The part of ``target`` that comes from the time left. It is 0 unless an increment will sustain the game."""

    @property
    def maximum_nodes(self) -> int | None:
        return self.nodes_per_second and max(int(self.maximum * self.nodes_per_second), 1)


@dataclass(frozen=True)
class Limits:
    """The first limit reached ends the search. With none, it runs until it is stopped or can go no deeper."""

    depth: int | None = None
    nodes: int | None = None
    time: TimeBudget | None = None
    mate: int | None = None
    """Stop on finding a mate in at most this many moves."""
    root_moves: tuple[Move, ...] | None = None
    """Consider only these moves."""
    multipv: int = 1
    soft_nodes: int | None = None
    """Begin no iteration once this many nodes are searched."""
    level: int | None = None
    """In place of ``searchOptions.level``; 20 is full strength."""

    @property
    def hard_nodes(self) -> int | None:
        """The count of nodes at which the search is cut off."""
        return min(filter(None, (self.nodes, self.time.maximum_nodes if self.time else None)), default=None)

    @property
    def bounds_the_tree(self) -> bool:
        """Whether a depth or a count of nodes ends the search, whatever the time."""
        return bool(self.depth or self.nodes or self.soft_nodes)

    @property
    def is_endless(self) -> bool:
        return not (self.bounds_the_tree or self.time or self.mate)

"""How many positions each round of a network's tuning generates, and by how long a search."""

from dataclasses import dataclass

from tabiya.config.models.root import Config

_LONGEST_LAST_ROUND = 1.5
"""In usual rounds. A small remainder of the budget joins the round before it, since it would not pay for a training."""
_MOST_SOFT_NODES = 10**9


@dataclass(frozen=True)
class Schedule:
    config: Config

    @property
    def first_positions(self) -> int:
        given = self.config.tuning.neural.positions
        return self.config.generation.positions if given is None else given

    def positions(self, number: int, generated: int) -> int:
        """For that round, after those before it have generated so many."""
        options, size = self.config.tuning.neural, self.first_positions
        if not size or (number == 1 and self.config.tuning.data and options.positions is None):
            return 0
        if options.budget is None:
            return size
        left, size = max(0, options.budget - generated), max(size, generated)
        return left if left <= _LONGEST_LAST_ROUND * size else size

    def parts(self, number: int, positions: int) -> dict[str, int]:
        """The series that the round plays, by name, with their positions."""
        count = min(self.config.tuning.neural.updates, positions)
        names = [f"round-{number}"] if count == 1 else [f"round-{number}.{part + 1}" for part in range(count)]
        return dict.fromkeys(names, -(-positions // (count or 1)))

    def limits(self, number: int) -> dict[str, int]:
        """The keys in which that round's training games differ from the matches."""
        options = self.config.tuning.neural
        if options.soft_nodes is None:
            return {}
        nodes = options.soft_nodes * options.soft_nodes_growth ** min(number - 1, 100)
        return {"searchOptions.softNodes": round(min(nodes, _MOST_SOFT_NODES))}

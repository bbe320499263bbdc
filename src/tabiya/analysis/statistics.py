"""What a search did: how often each technique fired, and how well it ordered its moves."""

from typing import Any

from pydantic.alias_generators import to_snake

from tabiya.analysis.wording import fraction_text, table
from tabiya.config.models.root import Config
from tabiya.config.models.search import Algorithm, SearchOptions
from tabiya.engine.counters import read_counters
from tabiya.engine.engine import Engine
from tabiya.formats.json_data import json_of

_MEASURES = ("cutoff", "firstMoveCutoff", "tableProbe", "tableHit")
"""The counters that are shown as rates."""


class Statistics:
    def __init__(self, engine: Engine) -> None:
        self.nodes, self.nodes_by_depth, self.counters = read_counters(engine)

    @property
    def branching_factor(self) -> float | None:
        """The effective branching factor: the last iteration's nodes to the power of 1 / depth."""
        depth = max(self.nodes_by_depth, default=0)
        return float(self.nodes_by_depth[depth] ** (1 / depth)) if depth else None

    def branching_text(self, config: Config) -> str:
        return fraction_text(config, self.branching_factor) if self.branching_factor else "unknown"

    def _rate(self, part: str, whole: str) -> float | None:
        return self.counters[part] / self.counters[whole] if self.counters[whole] else None

    def _techniques(self) -> dict[str, int]:
        return {name: count for name, count in self.counters.items() if name not in _MEASURES}

    def to_json(self) -> dict[str, object]:
        return json_of(
            self,
            "branching_factor",
            nodes_by_depth=[{"depth": depth, "nodes": nodes} for depth, nodes in self.nodes_by_depth.items()],
            cutoffs=self.counters["cutoff"],
            first_move_cutoff_rate=self._rate("firstMoveCutoff", "cutoff"),
            table_probes=self.counters["tableProbe"],
            table_hits=self.counters["tableHit"],
            table_hit_rate=self._rate("tableHit", "tableProbe"),
            techniques=self._techniques(),
        )

    def lines(self, config: Config) -> list[str]:
        iterations = [["depth", "nodes", "growth"]]
        for depth, nodes in self.nodes_by_depth.items():
            before = self.nodes_by_depth.get(depth - 1)
            iterations.append([str(depth), f"{nodes:,}", fraction_text(config, nodes / before) if before else ""])
        measures = [
            ["branching factor", self.branching_text(config)],
            ["first-move cutoffs", self._rate_text("firstMoveCutoff", "cutoff", "cutoffs")],
            ["table hits", self._rate_text("tableHit", "tableProbe", "probes")],
        ]
        techniques = [["technique", "times", "per 1,000 nodes"]] + [
            [name, f"{count:,}", f"{1000 * count / max(self.nodes, 1):.1f}"]
            for name, count in self._techniques().items()
            if count or _is_on(config.search_options, name)
        ]
        return [*table(iterations, ">>>"), "", *table(measures, "<<"), "", *table(techniques, "<>>")]

    def _rate_text(self, part: str, whole: str, noun: str) -> str:
        rate = self._rate(part, whole)
        return f"no {noun}" if rate is None else f"{rate:.1%} of {self.counters[whole]:,} {noun}"


def _is_on(options: SearchOptions, event: str) -> bool:
    """Whether its technique is on. An event is a key path, perhaps with a suffix: ``extensions.singular.tested``."""
    if event == Algorithm.PRINCIPAL_VARIATION:
        return options.algorithm is Algorithm.PRINCIPAL_VARIATION
    if event.startswith("customRules."):  # Only a rule that is on has an event.
        return True
    first, *rest = map(to_snake, event.split("."))
    value: Any = getattr(options, first, None)
    for key in rest:
        value = getattr(value, key, value)
    return value is not None and value is not False

"""Each player's cost, as numbers, a table and a chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from tabiya.analysis.wording import table
from tabiya.formats.json_data import json_of
from tabiya.games import Move
from tabiya.reports.charts import INK, Drawing, label, legend
from tabiya.statistics.ratios import Ratio, paired_ratio
from tabiya.support.notebook import html_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADINGS = ("player", "nodes", "ratio", "95%", "seconds", "ratio", "95%", "same move")


class Searches(NamedTuple):
    """One player's, on one sample."""

    nodes: int
    seconds: float
    moves: tuple[Move | None, ...]
    unsearched: int
    """The positions for which a program reported no nodes."""


@dataclass(frozen=True)
class PlayerCost:
    name: str
    conditions: Mapping[str, Any]
    nodes: int
    node_ratio: float | None
    node_ratio_low: float | None
    node_ratio_high: float | None
    seconds: float
    time_ratio: float | None
    time_ratio_low: float | None
    time_ratio_high: float | None
    same_move: float
    """The share of the positions in which it chose the reference's move."""
    title: str
    """Its name with its conditions."""

    @classmethod
    def of(
        cls, name: str, conditions: Mapping[str, Any], title: str, own: Sequence[Searches], base: Sequence[Searches]
    ) -> Self:
        nodes, seconds, moves, _ = zip(*own, strict=True)
        base_nodes, base_seconds, base_moves, _ = zip(*base, strict=True)
        same = [a == b for pair in zip(moves, base_moves, strict=True) for a, b in zip(*pair, strict=True)]
        effort = sum(nodes), *paired_ratio(nodes, base_nodes), sum(seconds), *paired_ratio(seconds, base_seconds)
        return cls(name, conditions, *effort, sum(same) / len(same), title)

    @property
    def ratios(self) -> tuple[Ratio, Ratio]:
        return (
            Ratio(self.node_ratio, self.node_ratio_low, self.node_ratio_high),
            Ratio(self.time_ratio, self.time_ratio_low, self.time_ratio_high),
        )


@dataclass(frozen=True)
class Costs:
    players: tuple[PlayerCost, ...]
    reference: str
    depth: int | None
    """None where each player searched to its own."""
    positions: int
    samples: int
    keeps_tables: bool
    """Whether a search could use what the sample's earlier ones had learnt."""

    def to_json(self) -> dict[str, object]:
        return json_of(self)

    def describe(self) -> str:
        return "\n".join([self._caption(), "", *table([_HEADINGS, *self._rows()], "<>><>><>")])

    def figure(self) -> "Figure":
        """The chart, to be changed and saved like any Matplotlib figure."""
        from tabiya.reports.figures import figure_of

        return figure_of(self.drawing())

    def drawing(self) -> Drawing:
        return Drawing(self._draw, (7.2, 1.0 + 0.34 * len(self.players)))

    def _repr_html_(self) -> str:
        return html_table(self._caption(), _HEADINGS, self._rows())

    def _goal(self) -> str:
        return f"depth {self.depth}" if self.depth else "each player's depth"

    def _caption(self) -> str:
        positions = f"{self.positions:,} position{'s' * (self.positions != 1)}"
        if self.positions > self.samples:
            positions += f" of {self.samples:,} game{'s' * (self.samples != 1)}"
        tables = "tables kept within a game" if self.keeps_tables else "each from cleared tables"
        return f"The cost of {self._goal()} against {self.reference}: {positions}, {tables}"

    def _rows(self) -> list[list[str]]:
        rows = []
        for each in self.players:
            is_reference = each.name == self.reference
            nodes, time = (["", ""] if is_reference else _ratio_cells(ratio) for ratio in each.ratios)
            same = "" if is_reference else f"{each.same_move:.1%}"
            rows.append([each.title, f"{each.nodes:,}", *nodes, f"{each.seconds:.2f}", *time, same])
        return rows

    def _draw(self, axes: Any) -> None:
        from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

        handles = []
        for measure, (shift, marker) in enumerate([(-0.16, "o"), (0.16, "s")]):
            # None becomes NaN, which is not drawn.
            values, lows, highs = np.array([each.ratios[measure] for each in self.players], dtype=float).T
            places = np.arange(len(self.players)) + shift
            handles += axes.plot(values, places, marker, markersize=4)
            axes.hlines(places, lows, highs, color=handles[-1].get_color())
        axes.axvline(1, color=INK, linewidth=0.8, alpha=0.5)
        axes.set_xscale("log")
        least, most = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)) if most > 5 * least else MaxNLocator(steps=[1, 2, 5]))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.xaxis.set_major_formatter("{x:g}")
        axes.set_yticks(range(len(self.players)), [label(each.title) for each in self.players])
        axes.set_ylim(len(self.players) - 0.5, -0.5)
        axes.set_xlabel(f"Cost of {self._goal()} over that of {label(self.reference)}, with its 95% interval")
        legend(axes, handles, ["nodes", "time"])


def _ratio_cells(ratio: Ratio) -> list[str]:
    interval = "" if ratio.low is None else f"{ratio.low:.3f} to {ratio.high:.3f}"
    return ["" if ratio.value is None else f"{ratio.value:.3f}", interval]

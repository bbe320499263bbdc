"""Elo intervals on a chart. One that the games leave open looks open."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from tabiya.reports.charts import COLOURS
from tabiya.statistics.intervals import Interval

_LEAST_REACH, _MARGIN = 100, 0.18


class EloAxis:
    """Draws intervals along one axis, whose limits are set at once, so that open ends can reach them."""

    def __init__(self, axes: Any, intervals: Sequence[Interval], is_upright: bool = True) -> None:
        self._axes, self._is_upright = axes, is_upright
        ends = [0.0, *(end for each in intervals for end in each if math.isfinite(end))]
        margin = _MARGIN * max(max(ends) - min(ends), _LEAST_REACH if any(each.is_open for each in intervals) else 1)
        self._low, self._high = min(ends) - margin, max(ends) + margin
        (axes.set_ylim if is_upright else axes.set_xlim)(self._low - margin / 4, self._high + margin / 4)

    def draw(self, by_place: Mapping[Any, Interval], colour: str = COLOURS[0], **style: Any) -> Any:
        """A closed end has a cap. An open interval is dashed, with an arrow. Returns a handle for a legend."""
        rows, style = sorted(by_place.items()), style | {"color": colour}
        closed = [(place, each) for place, each in rows if not each.is_open]
        arms = [[each.elo - each.low for _, each in closed], [each.high - each.elo for _, each in closed]]
        points = self._oriented([place for place, _ in closed], [each.elo for _, each in closed])
        errors = {"yerr" if self._is_upright else "xerr": arms}
        handle = self._axes.errorbar(*points, **errors, fmt="o", capsize=3, markersize=4, **style)
        for place, each in rows:
            if each.is_open:
                self._draw_open(place, each, style)
        return handle

    def _draw_open(self, place: float, interval: Interval, style: dict[str, Any]) -> None:
        elo, low, high = (min(max(each, self._low), self._high) for each in interval)
        down, up, cap = "v^_" if self._is_upright else "<>|"
        self._axes.plot(*self._oriented([place] * 2, [low, high]), linestyle=(0, (3, 2)), linewidth=1.1, **style)
        for end, true_end, arrow in ((low, interval.low, down), (high, interval.high, up)):
            # An arrow is solid where the estimate itself lies beyond it.
            marker, fill = arrow if math.isinf(true_end) else cap, "full" if interval.elo == true_end else "none"
            self._axes.plot(*self._oriented([place], [end]), marker=marker, fillstyle=fill, markersize=7, **style)
        if math.isfinite(interval.elo):
            self._axes.plot(*self._oriented([place], [elo]), marker="o", markersize=4, **style)

    def _oriented(self, places: list[float], elos: list[float]) -> tuple[list[float], list[float]]:
        return (places, elos) if self._is_upright else (elos, places)

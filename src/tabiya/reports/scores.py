"""Charts of a batch's scores: each pairing's Elo, Elo against a swept value, and the paths of sequential tests."""

import json
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from tabiya.experiments.changes import brief
from tabiya.experiments.design import BASE, name_values
from tabiya.experiments.summary import PairingSummary, Summary, elo_bar
from tabiya.reports.charts import COLOURS, INK, Drawing, chart, label, legend, thinned
from tabiya.reports.elo_axis import EloAxis
from tabiya.sessions.batch import StoredBatch
from tabiya.statistics.ratings import Rating
from tabiya.statistics.sequential import SequentialTest
from tabiya.support.notebook import reach_of

_MOST_TICKS = 25
_DODGE_POINTS, _WIDEST_DODGE = 5, 20
_UNKNOWN = object()


def bars(rows: Sequence[PairingSummary | Rating], sign: int | None = None) -> list[Markup]:
    """``sign`` is a verdict that gives the colour, in place of the interval."""
    intervals = list(map(elo_bar, rows))
    reach = reach_of(intervals)
    return [Markup(each.svg(reach, sign)) for each in intervals]


def standings(summary: Summary) -> Drawing:
    return Drawing(partial(_draw_standings, summary.pairings), (7.2, 0.9 + 0.28 * len(summary.pairings)))


def _draw_standings(pairings: Sequence[PairingSummary], axes: Any) -> None:
    drawn = {place: each.interval for place, each in enumerate(pairings) if each.interval}
    axes.axvline(0, color=INK, linewidth=0.8, alpha=0.5)
    EloAxis(axes, list(drawn.values()), is_upright=False).draw(drawn)
    titles = [f"{label(each.title)}  {each.wins}-{each.draws}-{each.losses}" for each in pairings]
    axes.set_yticks(range(len(pairings)), titles)
    axes.set(xlabel="Elo, with its 95% interval", ylim=(len(pairings) - 0.5, -0.5))


def endings(summary: Summary) -> Drawing:
    def draw(axes: Any) -> None:
        axes.barh(list(map(label, summary.endings)), list(summary.endings.values()))
        axes.invert_yaxis()
        axes.locator_params(axis="x", integer=True)
        axes.set_xlabel("Games")

    return Drawing(draw, (7.2, 0.9 + 0.28 * len(summary.endings)))


def sweep_charts(batch: StoredBatch, summary: Summary) -> list[tuple[str, Markup]]:
    charts, sweep = [], batch.config_data["batch"].get("sweep", {})
    names = {key: name_values(key, values) for key, values in sweep.items()}
    for key, values in sweep.items():
        lines: dict[str, list[PairingSummary]] = {}
        for pairing in summary.pairings:
            if key in pairing.varied and pairing.interval:
                others = {
                    path: names[path][sweep[path].index(value)] for path, value in pairing.varied.items() if path != key
                }
                lines.setdefault(_spell(others), []).append(pairing)
        # No chart has more lines than there are colours to tell them apart.
        for part, first in enumerate(range(0, len(lines), len(COLOURS)), 1):
            base, name = _look_up(json.loads(batch.players[BASE].settings), key), f"{key}-{part}" if first else key
            some = dict(list(lines.items())[first : first + len(COLOURS)])
            charts.append((name, chart(f"Elo against {name}", partial(_draw_sweep, key, values, base, some))))
    return charts


def _spell(names: Mapping[str, str]) -> str:
    return ", ".join(f"{'.'.join(path.split('.')[-2:])}={name}" for path, name in names.items())


def _look_up(settings: Any, key: str) -> Any:
    try:
        for part in key.split("."):
            settings = settings[int(part) if isinstance(settings, list) else part]
    except (LookupError, TypeError, ValueError):
        return _UNKNOWN
    return settings


def _draw_sweep(key: str, values: list[Any], base: Any, lines: Mapping[str, list[PairingSummary]], axes: Any) -> None:
    is_numeric = all(type(value) in (int, float) for value in values)
    place = float if is_numeric else values.index
    axes.axhline(0, color=INK, linewidth=0.8, alpha=0.5)
    handles = []
    has_base = type(base) in (int, float) if is_numeric else base in values
    curves = [{place(each.varied[key]): each.interval for each in line if each.interval} for line in lines.values()]
    scale = EloAxis(axes, [interval for curve in curves for interval in curve.values()])
    for index, (others, curve) in enumerate(zip(lines, curves, strict=True)):
        colour, transform = COLOURS[index], _dodged(axes, index, len(lines))
        handles.append(scale.draw(curve, colour, transform=transform))
        if is_numeric:
            # Where no other key differs, the base is a point of this curve. An infinite Elo leaves a gap in it.
            elos = {each: interval.elo if math.isfinite(interval.elo) else math.nan for each, interval in curve.items()}
            points = ({place(base): 0} if has_base and not others else {}) | elos
            axes.plot(*zip(*sorted(points.items()), strict=True), color=colour, transform=transform)
    axes.update_datalim([(each, 0) for curve in curves for each in curve])
    axes.margins(x=0.08)
    if has_base:
        axes.plot(place(base), 0, "D", color=INK, markersize=5, fillstyle="none")
        axes.annotate(BASE, (place(base), 0), xytext=(5, -11), textcoords="offset points")
    if not is_numeric:
        ticks = range(0, len(values), len(values) // _MOST_TICKS + 1)
        axes.set_xticks(ticks, [label(brief(name_values(key, values)[tick]).strip('"')) for tick in ticks])
        axes.set_xlim(-0.5, len(values) - 0.5)
    elif all(type(value) is int for value in values):
        axes.locator_params(axis="x", integer=True)
    axes.set(xlabel=label(key), ylabel="Elo against the base")
    legend(axes, handles, list(lines), least=1 if any(lines) else 2)


def _dodged(axes: Any, index: int, lines: int) -> Any:
    """Moves each line a little sideways, so that equal results do not hide each other."""
    from matplotlib.transforms import offset_copy

    points = (index - (lines - 1) / 2) * min(_DODGE_POINTS, _WIDEST_DODGE / lines)
    return offset_copy(axes.transData, axes.figure, x=points, units="points") if points else axes.transData


def test_chart(summary: Summary) -> Markup | None:
    test = summary.pairings[0].test
    if test is None:
        return None
    return chart("The log-likelihood ratio by games played", partial(_draw_tests, test, summary.pairings))


def _draw_tests(test: SequentialTest, pairings: Sequence[PairingSummary], axes: Any) -> None:
    for limit, name, elo, colour in (
        (test.upper, "H1", test.elo1, COLOURS[2]),
        (test.lower, "H0", test.elo0, COLOURS[7]),
    ):
        axes.axhline(limit, color=colour, linestyle="--", linewidth=1)
        text = f"accept {name}: {elo:g} {test.model} Elo"
        offset = {"xytext": (4, 4 if limit > 0 else -11), "textcoords": "offset points"}
        axes.annotate(text, (0, limit), xycoords=("axes fraction", "data"), **offset)
    handles = []
    for pairing in pairings:
        pairs, ratios = thinned([0, *test.replay(list(pairing.bins)).path])
        handles += axes.plot([2 * count for count in pairs], ratios, marker="o", markevery=[-1], markersize=4)
    axes.margins(x=0.02, y=0.12)
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="Distinct games", ylabel="Log-likelihood ratio")
    legend(axes, handles, [each.title for each in pairings])

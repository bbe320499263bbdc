"""Charts of a batch's scores: each pairing's Elo, Elo against a swept value or a condition, and sequential tests."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from markupsafe import Markup

from tabiya.experiments.changes import brief
from tabiya.experiments.design import BASE, name_values
from tabiya.experiments.summary import PairingSummary, Summary, elo_bar
from tabiya.reports.charts import COLOURS, INK, Drawing, chart, label, legend, thinned
from tabiya.reports.elo_axis import EloAxis
from tabiya.sessions.batch import StoredBatch
from tabiya.statistics.intervals import Interval
from tabiya.statistics.ratings import Rating
from tabiya.statistics.sequential import SequentialTest
from tabiya.support.notebook import reach_of

_FEW_TICKS, _MOST_TICKS = 6, 25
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


class _Axis(NamedTuple):
    """A key whose values a chart runs along."""

    key: str
    values: list[Any]
    elo_label: str
    base: Any = _UNKNOWN
    """The base's own value, in a sweep."""


_Lines = dict[str, list[tuple[Any, Interval]]]
"""Each line's points, by its name in the legend."""


def sweep_charts(batch: StoredBatch, summary: Summary) -> list[tuple[str, Markup]]:
    charts, options = list[tuple[str, Markup]](), batch.config_data["batch"]
    for key, values in options.get("sweep", {}).items():
        axis = _Axis(key, values, "Elo against the base", _look_up(batch.config_data, key))
        charts += _charts_along(axis, _lines(key, options, summary, lambda _: ""))
    return charts


def condition_charts(batch: StoredBatch, summary: Summary) -> list[tuple[str, Markup]]:
    """For each key of the conditions, a line for each pairing and each combination of the other keys."""
    charts, options = list[tuple[str, Markup]](), batch.config_data["batch"]
    elo_label = "Elo against the base" if all(each.varied for each in summary.pairings) else "Elo"
    for key, values in options.get("conditions", {}).items():
        lines = _lines(key, options | {"sweep": {}}, summary, lambda each: each.first if each.varied else each.meeting)
        charts += _charts_along(_Axis(key, values, elo_label), lines)
    return charts


def _lines(key: str, options: Mapping[str, Any], summary: Summary, lead: Callable[[PairingSummary], str]) -> _Lines:
    """A line is named by its ``lead``, and by the values of the other swept keys and conditions."""
    lists, lines = {**options.get("sweep", {}), **options.get("conditions", {})}, _Lines()
    names = {path: dict(zip(map(repr, each), name_values(path, each), strict=True)) for path, each in lists.items()}
    for pairing in summary.pairings:
        settings = {path: value for path, value in {**pairing.varied, **pairing.conditions}.items() if path in lists}
        if key in settings and pairing.interval:
            others = {path: names[path].get(repr(value), "") for path, value in settings.items() if path != key}
            name = ", ".join(filter(None, (lead(pairing), _spell(others))))
            lines.setdefault(name, []).append((settings[key], pairing.interval))
    return lines


def _charts_along(axis: _Axis, lines: _Lines) -> Iterator[tuple[str, Markup]]:
    """No chart has more lines than there are colours to tell them apart."""
    items = list(lines.items())
    for part, first in enumerate(range(0, len(items), len(COLOURS)), 1):
        name, some = f"{axis.key}-{part}" if first else axis.key, dict(items[first : first + len(COLOURS)])
        yield name, chart(f"Elo against {name}", partial(_draw_lines, axis, some))


def _spell(names: Mapping[str, str]) -> str:
    return ", ".join(f"{'.'.join(path.split('.')[-2:])}={name}" for path, name in names.items())


def _look_up(settings: Any, key: str) -> Any:
    try:
        for part in key.split("."):
            settings = settings[int(part) if isinstance(settings, list) else part]
    except (LookupError, TypeError, ValueError):
        return _UNKNOWN
    return settings


def _draw_lines(axis: _Axis, lines: _Lines, axes: Any) -> None:
    key, values, elo_label, base = axis
    is_numeric = all(type(value) in (int, float) for value in values)
    place = float if is_numeric else values.index
    axes.axhline(0, color=INK, linewidth=0.8, alpha=0.5)
    handles = []
    has_base = type(base) in (int, float) if is_numeric else base in values
    curves = [{place(value): interval for value, interval in line} for line in lines.values()]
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
    elif base is _UNKNOWN and len(values) <= _FEW_TICKS:
        axes.set_xticks(values)
    elif all(type(value) is int for value in values):
        axes.locator_params(axis="x", integer=True)
    axes.set(xlabel=label(key), ylabel=elo_label)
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

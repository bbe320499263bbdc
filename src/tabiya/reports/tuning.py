"""A tuning's Elo by round, its pieces' worths, and its loss curves, parameter paths and piece-square heat maps."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby
from typing import Any, NamedTuple, Self

from markupsafe import Markup

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.root import Config
from tabiya.experiments.summary import PairingSummary
from tabiya.games import Game, game_for
from tabiya.reports.charts import COLOURS, INK, chart, thinned
from tabiya.reports.elo_axis import EloAxis
from tabiya.sessions.tuning import HeatMap, Round, Step, Trial, TuningHistory
from tabiya.statistics.elo import elo_of, estimate
from tabiya.statistics.intervals import Interval
from tabiya.tuning.listing import oddities, undetermined
from tabiya.tuning.screening.effects import Effect, best_first, measure
from tabiya.tuning.spsa.steps import Spsa
from tabiya.tuning.texel.tables import SquareTables
from tabiya.tuning.verdicts import is_rejected

MOST_PATHS, MOST_LOSS_CURVES = 12, 6
_TABLE_CELLS = ".pieceSquareTables."


class Cell(NamedTuple):
    square: str
    value: float
    heat: float
    """From -1 to 1."""


class HeatMaps(NamedTuple):
    piece: str
    phase: str
    grids: dict[str, list[list[Cell]]]
    """Before, after and the change, each with the first side at the bottom."""


def _gain(pairs: Sequence[int]) -> Interval:
    return Interval.of(estimate(pairs)) or Interval(0)


def _total(earlier: Interval, pairs: Sequence[int]) -> Interval:
    """The sum of two independent gains. A clean sweep has no Elo, so it counts as if half a game had been dropped."""
    gain, edge = _gain(pairs), 0.5 / (2 * sum(pairs) + 1)
    elo = gain.elo if math.isfinite(gain.elo) else math.copysign(elo_of(1 - edge), gain.elo)
    below = math.hypot(elo - gain.low, earlier.elo - earlier.low)
    above = math.hypot(gain.high - elo, earlier.high - earlier.elo)
    return Interval(elo + earlier.elo, elo + earlier.elo - below, elo + earlier.elo + above)


class GateRow(NamedTuple):
    number: int
    source: str
    label: str
    trial: Trial
    gain: Interval
    """Over the champion that it met."""
    total: Interval
    """Over the start."""


@dataclass(frozen=True)
class TuningSection:
    history: TuningHistory
    gates: list[GateRow]
    elo_chart: Markup | None
    oddities: list[str]
    losses: list[tuple[int, Round, Markup]]
    paths: list[tuple[str, Markup]]
    names: dict[str, str]
    """For each key path that is worth showing, the same with its cell named by square."""
    flagged: dict[str, str]
    heat_maps: list[HeatMaps]
    last_values: dict[str, float]
    is_rejected: bool
    """Whether the closing match rejected the last values, so that the file holds the first."""
    effects: list[Effect]

    @classmethod
    def of(cls, history: TuningHistory, closing: PairingSummary | None, has_result: bool) -> Self:
        config, step = config_from_data(history.config_data), "Iteration" if history.iterations else "Round"
        gates, tables = _gate_rows(history.steps), SquareTables(config)
        numbered = [(fit.number or place, fit) for place, fit in enumerate(history.rounds, 1)]
        losses = [
            (number, fit, chart(f"The loss in round {number}", partial(_draw_loss, fit), (4.6, 2.8)))
            for number, fit in numbered[-MOST_LOSS_CURVES:]
        ]
        paths = [
            (key, chart(f"The path of {key}", partial(_draw_path, history.paths[key], step), (2.7, 1.35)))
            for key in _most_moved(history)
        ]
        rejected = is_rejected(closing, history.is_guarded)
        return cls(
            history,
            gates,
            chart("Elo by round", partial(_draw_elo, gates, len(history.steps), closing)) if gates else None,
            [] if rejected else oddities(config.game, history.worths),
            losses,
            paths,
            {key: tables.by_square(key) for key in history.paths},
            undetermined(config, history.rounds[-1].flagged if history.rounds else {}),
            [_heat_maps(game_for(config), table, rejected) for table in history.tables],
            _as_written(config, history) if has_result else {key: path[-1] for key, path in history.paths.items()},
            rejected,
            best_first(measure(history.screening.values, history.screened)),
        )


def _gate_rows(steps: Sequence[Step]) -> list[GateRow]:
    rows, champion = [], Interval(0, 0, 0)
    for number, step in enumerate(steps, 1):
        for trial in step.trials:
            label = step.candidates[trial.candidate].label
            rows.append(GateRow(number, step.source, label, trial, _gain(trial.pairs), _total(champion, trial.pairs)))
            champion = rows[-1].total if trial.is_accepted else champion
    return rows


def _draw_elo(gates: Sequence[GateRow], rounds: int, closing: PairingSummary | None, axes: Any) -> None:
    accepted = [(row.number, row.total) for row in gates if row.trial.is_accepted]
    rejected = [
        (row.number - 0.15 + 0.07 * row.trial.candidate, row.total) for row in gates if not row.trial.is_accepted
    ]
    closed = [(rounds + 1, _gain(closing.pairs))] if closing and any(closing.pairs) else []
    line = [(0, 0.0), *((number, total.elo) for number, total in accepted)]
    axes.step(*zip(*line, (rounds, line[-1][1]), strict=True), where="post", color=COLOURS[0], alpha=0.5)
    series = (
        ("accepted", accepted, COLOURS[0]),
        ("rejected", rejected, COLOURS[8]),
        ("closing match", closed, COLOURS[2]),
    )
    scale = EloAxis(axes, [interval for _, points, _ in series for _, interval in points])
    shown = {name: scale.draw(dict(points), colour) for name, points, colour in series if points}
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="Round", ylabel="Elo over the start")
    axes.legend(shown.values(), shown)


def _as_written(config: Config, history: TuningHistory) -> dict[str, float]:
    """The last values. SPSA's are rounded for the file."""
    values = {key: path[-1] for key, path in history.paths.items()}
    if history.iterations:
        spsa = Spsa.of(config)
        tuned = tuple(each for each in spsa.parameters if each.path in values)
        values |= replace(spsa, parameters=tuned).rounded([values[each.path] for each in tuned])
    return values


def _most_moved(history: TuningHistory) -> list[str]:
    """In the configuration's order. Table cells come last, since the heat maps show them."""

    def rank(key: str) -> tuple[bool, float]:
        values = history.paths[key]
        # Texel's values share a unit, but SPSA's do not.
        scale = (max(map(abs, values)) or 1) if history.iterations else 1
        return _TABLE_CELLS in key, (min(values) - max(values)) / scale

    shown = sorted((key for key, values in history.paths.items() if len(values) > 1), key=rank)[:MOST_PATHS]
    return [key for key in history.paths if key in shown]


def _draw_loss(fit: Round, axes: Any) -> None:
    for index, (name, field) in enumerate((("training", "training"), ("held out", "validation"))):
        losses = [getattr(point, field) for point in fit.curve]
        axes.plot(losses, color=COLOURS[index], label=name, marker="." if len(losses) < 30 else None)
    start = 0
    for strength, points in groupby(point.regularisation for point in fit.curve):
        end = start + len(list(points))
        if strength == fit.regularisation:
            axes.axvspan(start - 0.5, end - 0.5, color=INK, alpha=0.07, linewidth=0, label="chosen regularisation")
        start = end
    axes.locator_params(axis="x", integer=True)
    axes.set(xlabel="Step", ylabel="Mean squared error")
    axes.legend()


def _draw_path(values: Sequence[float], step: str, axes: Any) -> None:
    axes.axhline(values[0], color=INK, linewidth=0.8, linestyle=":", alpha=0.6)
    axes.plot(*thinned(values), marker="o" if len(values) < 15 else None, markersize=3)
    axes.locator_params(axis="x", integer=True)
    axes.locator_params(nbins=4)
    axes.set_xlabel(step)


def _heat_maps(game: Game, table: HeatMap, is_undone: bool) -> HeatMaps:
    rows = zip(table.before, table.after, strict=True)
    change = [[new - old for old, new in zip(*pair, strict=True)] for pair in rows]
    names = ("Kept", "Rejected", "Difference") if is_undone else ("Before", "After", "Change")
    grids = dict(zip(names, (table.before, table.after, change), strict=True))
    hottest = max(abs(value) for grid in grids.values() for row in grid for value in row) or 1

    def cells(rank: int, row: list[float]) -> list[Cell]:
        return [Cell(game.square_name(rank * game.files + file), each, each / hottest) for file, each in enumerate(row)]

    drawn = {name: [cells(*row) for row in enumerate(grid)][::-1] for name, grid in grids.items()}
    return HeatMaps(table.piece, "end game" if "end" in table.phase.lower() else "middle game", drawn)

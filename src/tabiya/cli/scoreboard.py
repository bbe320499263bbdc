"""A batch's scores as tables: live on a terminal, and as plain lines elsewhere."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext
from time import monotonic
from typing import TYPE_CHECKING

from rich import box
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from tabiya.cli import common
from tabiya.experiments.summary import MoveCost, PairingSummary, Summary
from tabiya.sessions.records import labelled
from tabiya.statistics.elo import elo_text
from tabiya.statistics.ratings import Rating
from tabiya.support.command_lines import join_command
from tabiya.support.progress import time_left

if TYPE_CHECKING:
    from tabiya.dispatch.status import StatusSnapshot
    from tabiya.experiments.pooling import Pooled
    from tabiya.experiments.runner import TallyWatcher
    from tabiya.experiments.tally import Tally

_REDRAW_SECONDS = 0.5
_CONDITIONS_IN_A_TABLE = 3
_FIGURES = ("Games", "W-D-L", "Elo (95%)", "LOS")
_FIRST_LINE_SECONDS, _LONGEST_SILENCE = 2, 60


def scoreboard(summary: Summary, paths: bool = False) -> RenderableType:
    parts: list[RenderableType] = [_text(summary.heading)]
    parts += ["", _scores(summary.pairings), *map(_text, _remarks(summary.pairings))]
    if any(pairing.games for pairing in summary.pairings):
        parts += [*_by_condition(summary), "", _costs(summary.pairings)]
    if summary.ratings and not all(pairing.varied for pairing in summary.pairings):
        parts += ["", _ratings(summary)]
    if summary.endings:
        parts += [
            "",
            _text("Endings: " + ", ".join(f"{reason} {count:,}" for reason, count in summary.endings.items())),
        ]
    if summary.programs.lines:
        parts += ["", *map(_text, summary.programs.lines_with_paths if paths else summary.programs.lines)]
    return Group(*parts)


def _text(text: object) -> Text:
    return Text(common.printable(text))


def _table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> Table:
    """The first column names the row; on a narrow screen it folds, and the figures stay whole."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column(headings[0], overflow="fold")
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _title(pairing: PairingSummary) -> str:
    return labelled(_meeting(pairing), pairing.label)


def _meeting(pairing: PairingSummary) -> str:
    return pairing.meeting if pairing.is_self_play else f"{pairing.first} - {pairing.second}"


def _by_condition(summary: Summary) -> Iterator[RenderableType]:
    """A line for each pairing, in as many tables as keep the columns within a terminal."""
    lines = [list(line.values()) for line in summary.by_condition.values()]
    for start in range(0, len(lines[0]) if lines else 0, _CONDITIONS_IN_A_TABLE):
        parts = [line[start : start + _CONDITIONS_IN_A_TABLE] for line in lines]
        headings = [common.printable(each.label).replace(", ", "\n") for each in parts[0]]
        rows = [[_meeting(part[0]), *(_elo(each).replace(" (", "\n(") for each in part)] for part in parts]
        yield from ("", _table(["Elo (95%)", *headings], rows))


def _elo(row: PairingSummary | Rating) -> str:
    return elo_text(row.elo, row.elo_low, row.elo_high)


def _figures(pairing: PairingSummary) -> list[str]:
    los, record = pairing.estimate.los, f"{pairing.wins}-{pairing.draws}-{pairing.losses}"
    return [f"{pairing.games:,}", record, _elo(pairing), "-" if los is None else f"{los:.1%}"]


def _scores(pairings: Sequence[PairingSummary]) -> Table:
    headings, rows = ["Pairing", *_FIGURES], []
    for pairing in pairings:
        rows.append([_title(pairing), *_figures(pairing)])
        if pairing.test is not None:
            rows[-1].append(f"{pairing.llr:+.2f} {pairing.verdict or ''}".strip())
    test = pairings[0].test
    return _table(headings if test is None else [*headings, f"LLR ({test.model})"], rows)


def _remarks(pairings: Sequence[PairingSummary]) -> Iterator[str]:
    for pairing in pairings:
        estimate, remarks = pairing.estimate, []
        if pairing.is_self_play:
            remarks.append("the scores are those of the side that moves first")
        elif len(pairings) == 1 or pairing.test is not None:
            remarks.append(f"pairs by points (0 to 2) {' '.join(map(str, pairing.pairs))}")
            if estimate.normalized_elo is not None:
                remarks.append(f"normalised Elo {estimate.normalized_elo:+.1f} ± {estimate.normalized_elo_error:.1f}")
        if estimate.note:
            remarks.append(estimate.note if estimate.elo_error else estimate.describe())
        if pairing.test is not None:
            remarks.append(pairing.test.describe(pairing.pairs))
        if len(pairings) == 1:
            yield from (f"{remark[0].upper()}{remark[1:]}." for remark in remarks)
        elif remarks:
            yield f"{_title(pairing)}: {'; '.join(remarks)}."


def _costs(pairings: Sequence[PairingSummary]) -> Table:
    def both(pairing: PairingSummary, name: str, scale: float, form: str) -> str:
        costs: list[MoveCost | None] = [pairing.first_cost, pairing.second_cost]
        return " : ".join(format(scale * getattr(cost, name), form) if cost else "-" for cost in costs)

    rows = [
        [
            _title(each),
            both(each, "depth", 1, ".1f"),
            both(each, "nodes", 1, ",.0f"),
            both(each, "seconds", 1e3, ",.2f"),
        ]
        for each in pairings
    ]
    return _table(["Per move", "Depth", "Nodes", "Milliseconds"], rows)


def _ratings(summary: Summary) -> Table:
    rows = [
        [each.name, f"{each.games:,}", f"{each.points:,.1f}", _elo(each), each.note or ""] for each in summary.ratings
    ]
    return _table(["Player", "Games", "Points", "Elo (95%)", ""], rows)


class _LiveScores:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._live: Live | None = None
        self.began: tuple[float, int] | None = None
        self._due = 0.0

    def __call__(self, tally: "Tally") -> None:
        now = monotonic()
        if self.began is None:
            self.began, self._due = (now, tally.games), 0 if sys.stderr.isatty() else now + _FIRST_LINE_SECONDS
        if now < self._due or not logging.getLogger("tabiya").isEnabledFor(logging.INFO):
            return
        summary, seconds = tally.summary(), now - self.began[0]
        pace = _pace(summary, seconds, summary.games - self.began[1])
        if sys.stderr.isatty():
            self._draw(summary, pace)
            # With many pairings drawing is slow, so give it at most a thirtieth of the time.
            self._due = now + max(_REDRAW_SECONDS, 30 * (monotonic() - now))
        else:
            common.say(_plain_line(summary, pace))
            self._due = now + min(seconds, _LONGEST_SILENCE)

    def _draw(self, summary: Summary, pace: str) -> None:
        if self._live is None:
            live = Live(console=common.console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False)
            self._live = self._stack.enter_context(live)
        line = Table.grid(padding=(0, 1))
        line.add_row(ProgressBar(summary.planned_games, summary.games, width=24), _text(pace))
        self._live.update(Group(line, "", _scores(summary.pairings)), refresh=True)


def _pace(summary: Summary, seconds: float, played: int) -> str:
    text = f"{summary.games:,}/{summary.planned_games:,} games"
    if not played:
        return text
    left = time_left(summary.planned_games - summary.games, played, seconds)
    return f"{text}, {60 * played / seconds:,.0f} a minute, {'at most ' if summary.pairings[0].test else ''}{left}"


def _plain_line(summary: Summary, pace: str) -> str:
    if len(summary.pairings) > 1:
        return pace
    [pairing] = summary.pairings
    line = f"{pace}: +{pairing.wins} ={pairing.draws} -{pairing.losses}, {pairing.estimate.describe()}"
    return line if pairing.test is None else f"{line}, {pairing.test.describe(pairing.pairs)}"


@contextmanager
def watching(session: object) -> "Iterator[TallyWatcher]":
    """Shows progress on standard error, and after Ctrl-C says how to go on."""
    stack = ExitStack()
    progress = _LiveScores(stack)
    try:
        with stack:
            yield progress
    except KeyboardInterrupt:
        if progress.began:
            common.say(f"Stopped. To go on: {join_command(['tabiya', 'resume', str(session)])}")
        raise


def show_changes(snapshots: "Iterator[StatusSnapshot]", on_stderr: bool) -> "StatusSnapshot":
    """Drawn over itself on a terminal, and elsewhere printed whenever it has changed. Returns the last."""
    console, shown = common.console(stderr=on_stderr), list[str]()
    live = Live(console=console, auto_refresh=False, transient=True)
    with live if console.is_terminal else nullcontext():
        for latest in snapshots:
            if console.is_terminal:
                live.update(_text("\n".join(latest.lines)), refresh=True)
            elif shown != (shown := latest.lines):
                console.print(_text("\n".join(shown)), end="\n\n", soft_wrap=True)
    return latest


def pooled_scores(pooled: "Pooled") -> RenderableType:
    """Each joint estimate, with each session's own below it."""
    rows = []
    for each in pooled.pairings:
        rows.append([_title(each), *_figures(each)])
        rows += [[f"  {part.session}, seed {part.seed}", *_figures(part.pairing)] for part in each.sessions]
    return Group(_text(pooled.heading), "", _table(["Pairing", *_FIGURES], rows))

"""A batch's scores as tables: live on a terminal, and as plain lines elsewhere."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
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
from tabiya.statistics.elo import elo_text
from tabiya.statistics.ratings import Rating
from tabiya.support.command_lines import join_command
from tabiya.support.progress import time_left

if TYPE_CHECKING:
    from tabiya.experiments.runner import Watcher
    from tabiya.experiments.tally import Tally

_REDRAW_SECONDS = 0.5
_FIRST_LINE_SECONDS, _LONGEST_SILENCE = 2, 60


def scoreboard(summary: Summary, paths: bool = False) -> RenderableType:
    parts: list[RenderableType] = [_text(summary.heading)]
    parts += ["", _scores(summary.pairings), *map(_text, _remarks(summary.pairings))]
    if any(pairing.games for pairing in summary.pairings):
        parts += ["", _costs(summary.pairings)]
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
    return f"{pairing.first} against itself" if pairing.is_self_play else f"{pairing.first} - {pairing.second}"


def _elo(row: PairingSummary | Rating) -> str:
    return elo_text(row.elo, row.elo_low, row.elo_high)


def _scores(pairings: Sequence[PairingSummary]) -> Table:
    headings = ["Pairing", "Games", "W-D-L", "Elo (95%)", "LOS"]
    rows = []
    for pairing in pairings:
        los = pairing.estimate.los
        row = [_title(pairing), f"{pairing.games:,}", f"{pairing.wins}-{pairing.draws}-{pairing.losses}"]
        rows.append([*row, _elo(pairing), "-" if los is None else f"{los:.1%}"])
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
def watching(session: object) -> "Iterator[Watcher]":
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

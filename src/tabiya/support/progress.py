"""How long work tells its caller what it is doing, and how that is shown to a caller who does not listen."""

import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import wraps
from time import monotonic
from typing import NamedTuple, ParamSpec, TypeVar

from tabiya.support.text import printable

_QUIET_SECONDS, _REDRAW_SECONDS = 1.0, 0.25
_BAR_WIDTH, _NOTEBOOK_WIDTH = 16, 120

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class Progress(NamedTuple):
    stage: str
    done: int
    total: int | None = None
    note: str = ""


Watcher = Callable[[Progress], None]
"""Called often, so it must be cheap."""

Display = Callable[[], AbstractContextManager[Watcher]]
_displays: list[Display] = []


def ignore(_: object) -> None:
    """The watcher that shows nothing."""


def displayed() -> AbstractContextManager[Watcher]:
    """The command's own display, or else one line in a terminal or a notebook."""
    return _displays[-1]() if _displays else _one_line()


@contextmanager
def displaying_with(display: Display) -> Iterator[None]:
    _displays.append(display)
    try:
        yield
    finally:
        _displays.remove(display)


def shows_progress(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Makes the display the default of a function's ``watcher``, which must be a keyword-only argument."""

    @wraps(function)
    def call(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Result:
        if options.get("watcher") is not None:
            return function(*arguments, **options)
        with displayed() as options["watcher"]:
            return function(*arguments, **options)

    return call


@contextmanager
def _one_line() -> Iterator[Watcher]:
    """Drawn over itself, which needs no widget in a notebook, and wiped at the end. A short call shows nothing."""
    in_notebook = "ipykernel" in sys.modules
    stream = sys.stdout if in_notebook else sys.stderr  # Jupyter shows standard error in red.
    width = _NOTEBOOK_WIDTH if in_notebook else shutil.get_terminal_size().columns - 1
    stage, first, began, due, shown = "", 0, 0.0, monotonic() + _QUIET_SECONDS, 0

    def watch(progress: Progress) -> None:
        nonlocal stage, first, began, due, shown
        now = monotonic()
        if progress.stage != stage:
            stage, first, began = progress.stage, progress.done, now
        if now >= due:
            text = printable(_bar(progress) + progress_line(progress, progress.done - first, now - began))[:width]
            print(f"\r{text:{shown}}", end="", file=stream, flush=True)
            due, shown = now + _REDRAW_SECONDS, len(text)

    try:
        yield watch if in_notebook or (stream is not None and stream.isatty()) else ignore
    finally:
        if shown:
            print(f"\r{'':{shown}}\r", end="", file=stream, flush=True)


def _bar(progress: Progress) -> str:
    if not progress.total:
        return ""
    return f"[{'#' * min(_BAR_WIDTH, _BAR_WIDTH * progress.done // progress.total):{_BAR_WIDTH}}] "


def progress_line(progress: Progress, advance: int, seconds: float) -> str:
    """``advance`` is what was done in these ``seconds``: work that was resumed does not begin at 0."""
    if progress.total is None:
        parts = [f"{progress.done:,}"]
    else:
        parts = [
            f"{progress.done:,} of {progress.total:,}",
            time_left(progress.total - progress.done, advance, seconds),
        ]
    return f"{progress.stage}: {', '.join(filter(None, [*parts, progress.note]))}"


def time_left(remaining: int, advance: int, seconds: float) -> str:
    """At the pace of ``advance`` in ``seconds``. Empty until there is a pace."""
    if advance <= 0:
        return ""
    return f"{timedelta(seconds=min(round(max(remaining, 0) * seconds / advance), 10**10))} left"

"""How far a session has come, at one moment or while another process writes it."""

import os
from collections.abc import Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

from tabiya.data.generation.summary import GenerationSummary
from tabiya.dispatch.curves import TuningStatus, batch_curves, describe_curves
from tabiya.experiments.play_summary import PlaySummary
from tabiya.experiments.summary import Summary
from tabiya.experiments.tally import Tally
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.listing import open_series, series_names
from tabiya.sessions.lock import is_being_written
from tabiya.sessions.played_series import PlayedSeries
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher, ignore, shows_progress

_POLL_SECONDS = 1.0
_REST = 10
"""Reading keeps the writer waiting, so a large session is left alone for so many times as long as it took to read."""

Status = Summary | GenerationSummary | PlaySummary | TuningStatus


class StatusSnapshot(NamedTuple):
    status: Status
    tuning: TuningStatus | None
    current: Status
    """What is being played now, which in a tuning need not be its last batch."""

    @property
    def lines(self) -> list[str]:
        """In short, with the curves so far."""
        lines = self.tuning.describe().splitlines() if self.tuning else []
        if isinstance(self.current, Summary):
            return [*lines, self.current.heading, *describe_curves(batch_curves(self.current))]
        return lines if self.current is self.tuning else [*lines, *self.current.describe().splitlines()]

    @property
    def progress(self) -> Progress:
        current, note = self.current, "".join(self.lines[1:2])
        if isinstance(current, Summary):
            return Progress(current.name, current.games, current.planned_games, note)
        if isinstance(current, GenerationSummary):
            return Progress(current.name, current.positions, current.planned_positions, note)
        return Progress(current.name, current.steps if isinstance(current, TuningStatus) else current.games, None, note)


@shows_progress
def status(
    session: str | os.PathLike[str], batch: str | None = None, *, watch: bool = False, watcher: Watcher | None = None
) -> Any:
    """A session's `Summary` so far, also while it runs; or its `GenerationSummary`, or a person's `PlaySummary`.

    Of a tuning's batches the default is the last, and one that has none gives its `TuningStatus`. With ``watch``, it
    shows the progress of the process that is writing the session, and returns when that ends.
    """
    if not watch:
        return snapshot(session, batch).status
    for latest in follow(session, batch):
        (watcher or ignore)(latest.progress)
    return latest.status


def snapshot(session: str | os.PathLike[str], batch: str | None = None) -> StatusSnapshot:
    with Session.read(session) as store, store.interpreting():
        tuning = TuningStatus.read(store)
        if tuning and batch is None and not series_names(store):
            return StatusSnapshot(tuning, tuning, tuning)
        current = shown = _summary(open_series(store, batch))
        if tuning and batch is None and generation_names(store):
            generation = GenerationSummary.of(StoredGeneration(store))
            current = shown if generation.finished else generation
        return StatusSnapshot(shown, tuning, current)


def follow(session: str | os.PathLike[str], batch: str | None = None) -> Iterator[StatusSnapshot]:
    """Until no process writes the session. The last is read after that."""
    while True:
        is_running, began = is_being_written(Path(session)), monotonic()
        try:
            yield snapshot(session, batch)
        except InputError:
            if not is_running:  # A writer may not have stored anything yet.
                raise
        if not is_running:
            return
        sleep(max(_POLL_SECONDS, _REST * (monotonic() - began)))


def _summary(series: Series) -> Status:
    if isinstance(series, StoredBatch):
        return Tally(series).summary()
    if isinstance(series, StoredGeneration):
        return GenerationSummary.of(series)
    assert isinstance(series, PlayedSeries)
    return PlaySummary.of(series)

"""Going on with a batch or a generation from its session alone."""

import os
from collections.abc import Callable
from typing import Any

from tabiya.data.generation.commands import resume_generation
from tabiya.experiments.batches import resume_batch
from tabiya.experiments.consent import Consent
from tabiya.sessions.generation import GENERATE
from tabiya.sessions.store import kind_of
from tabiya.support.errors import InputError, argument
from tabiya.support.progress import shows_progress


@shows_progress
def resume(
    session: str | os.PathLike[str],
    *,
    games: int | None = None,
    positions: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    trust: Consent = False,
    accept_changes: bool = False,
    watcher: Callable[[Any], None] | None = None,
) -> Any:
    """Go on from the session file alone, and return the summary that `run` or `generate` would.

    ``games`` extends each of a batch's pairings to that many, and ``positions`` extends a generation.
    """
    if kind_of(session) == GENERATE:
        if games is not None:
            raise InputError(f"{session}: these are training games; {argument('positions')} extends them")
        return resume_generation(session, positions, workers, scheduler, trust, accept_changes, watcher)
    if positions is not None:
        raise InputError(f"{session}: this is a batch; {argument('games')} extends it")
    return resume_batch(session, games, workers, scheduler, trust, accept_changes, watcher)

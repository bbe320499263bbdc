"""Running and resuming batches: what the commands and the Python interface share."""

import logging
import os
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.batch import MOST_GAMES
from tabiya.config.models.root import Config
from tabiya.experiments.changes import refuse_changes
from tabiya.experiments.consent import Consent, require_consent
from tabiya.experiments.copies import refuse_changed_files, refuse_old_results
from tabiya.experiments.generation.commands import resume_generation
from tabiya.experiments.integrity import require_whole
from tabiya.experiments.plan import Plan, locate
from tabiya.experiments.runner import Runner, Watcher
from tabiya.experiments.summary import Summary
from tabiya.experiments.workload import default_workers
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import MAIN, StoredBatch, batch_names
from tabiya.sessions.generation import GENERATE
from tabiya.sessions.store import Session, holds_data, kind_of
from tabiya.support.errors import InputError, argument
from tabiya.support.progress import shows_progress

_LOG = logging.getLogger(__name__)


@shows_progress
def run(
    config: Config | str | os.PathLike[str],
    session: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    trust: Consent = False,
    accept_changes: bool = False,
    watcher: Watcher | None = None,
) -> Summary:
    """Play the batch of a configuration, a file or a preset, or go on with it if its session exists.

    The session is by default ``persistence.filePath``, else the file's name (or the ``name`` key) with ``.tabiya``.
    """
    config, path = locate(config, session)
    _point_to_other_commands(config)
    with ExitStack() as stack:
        workers = default_workers(config, scheduler) if workers is None else workers
        pool = stack.enter_context(open_pool(config.game, workers, scheduler))
        # A mistake in the files that it names must neither leave a session behind nor cost the old one.
        plan = Plan.of(config, pool) if fresh or not holds_data(path) else None
        store = stack.enter_context(Session.write(path, "run", fresh=fresh))
        if MAIN in batch_names(store):
            batch = StoredBatch(store, MAIN)
            was_extended_so = config.batch.games == batch.games_per_pairing
            refuse_changes(
                store, batch.config_data, config, ("generation", "tuning") + ("batch.games",) * was_extended_so
            )
            refuse_changed_files(batch, config)
            if batch.is_finished() and not accept_changes:
                refuse_old_results(batch)
            _prepare_to_go_on(batch, trust, config)
        else:
            batch = (plan or Plan.of(config, pool)).store(store, MAIN)
        return Runner(batch, pool, config, accept_changes).play(watcher)


def _point_to_other_commands(config: Config) -> None:
    batch = config.batch
    if batch.games == 1 and not (batch.players or batch.sweep or batch.ablation):
        for section, command in (("tuning", "tune"), ("generation", "generate")):
            if (options := getattr(config, section)) != type(options)():
                _LOG.warning(
                    "`run` plays this configuration's batch, which is one game; for its %s, use `tabiya %s`",
                    *(section, command),
                )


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
    with Session.write(session, "run", create=False) as store:
        batch = StoredBatch(store, MAIN)
        if games is not None:
            if not batch.games_per_pairing <= games <= MOST_GAMES:
                raise InputError(
                    f"{argument('games')} is the new total for each pairing: "
                    f"from the present {batch.games_per_pairing:,} to {MOST_GAMES:,}, not {games:,}"
                )
            batch.set_games_per_pairing(games)
        _prepare_to_go_on(batch, trust, None)
        if workers is None:
            with store.decoding():
                workers = default_workers(config_from_data(batch.config_data), scheduler)
        with open_pool(batch.game.name, workers, scheduler) as pool:
            return Runner(batch, pool, None, accept_changes).play(watcher)


def _prepare_to_go_on(batch: StoredBatch, trust: Consent, config: Config | None) -> None:
    if batch.is_finished():
        _LOG.info("%s is finished; nothing is left to play.", batch.session.path)
    else:
        require_whole(batch.session)
        require_consent(batch, trust, config)
        _LOG.info("Going on with %s.", batch.session.path)

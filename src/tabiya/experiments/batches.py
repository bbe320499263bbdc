"""Running and resuming batches: what the commands and the Python interface share."""

import logging
import os
from functools import cache

from tabiya.config.models.batch import MOST_GAMES
from tabiya.config.models.root import Config
from tabiya.experiments.consent import Consent
from tabiya.experiments.copies import refuse_changed_files, refuse_old_results
from tabiya.experiments.extension import extended
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner, TallyWatcher
from tabiya.experiments.starting import locate, prepare_to_go_on, writing
from tabiya.experiments.summary import Summary
from tabiya.experiments.workload import default_workers
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import MAIN, StoredBatch, batch_names
from tabiya.sessions.store import Session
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
    watcher: TallyWatcher | None = None,
) -> Summary:
    """Play the batch of a configuration, a file or a preset, or go on with it if its session exists.

    The session is by default ``persistence.filePath``, else the file's name (or the ``name`` key) with ``.tabiya``.
    """
    config, path = locate(config, session, "run", fresh)
    _point_to_other_commands(config)
    workers = default_workers(config, scheduler) if workers is None else workers
    with open_pool(config.game, workers, scheduler) as pool:
        plan = cache(lambda: Plan.of(config, pool))
        with writing(config, path, "run", fresh, plan) as store:
            if MAIN in batch_names(store):
                batch = extended(StoredBatch(store, MAIN), config, pool)
                refuse_changed_files(batch, config)
                if batch.is_finished() and not accept_changes:
                    refuse_old_results(batch)
                prepare_to_go_on(batch, batch.is_finished(), trust, config)
            else:
                batch = plan().store(store, MAIN)
            return Runner(batch, pool, config, accept_changes).play(watcher)


def _point_to_other_commands(config: Config) -> None:
    batch = config.batch
    if batch.games == 1 and not batch.has_design:
        for section, command in (("tuning", "tune"), ("generation", "generate")):
            if (options := getattr(config, section)) != type(options)():
                _LOG.warning(
                    "`run` plays this configuration's batch, which is one game; for its %s, use `tabiya %s`",
                    *(section, command),
                )


def resume_batch(
    session: str | os.PathLike[str],
    games: int | None,
    workers: int | None,
    scheduler: str | None,
    trust: Consent,
    accept_changes: bool,
    watcher: TallyWatcher | None,
) -> Summary:
    with Session.write(session, "run", create=False) as store:
        batch = StoredBatch(store, MAIN)
        if games is not None:
            if not batch.games_per_pairing <= games <= MOST_GAMES:
                raise InputError(
                    f"{argument('games')} is the new total for each pairing: "
                    f"from the present {batch.games_per_pairing:,} to {MOST_GAMES:,}, not {games:,}"
                )
            batch.set_games_per_pairing(games)
        prepare_to_go_on(batch, batch.is_finished(), trust, None)
        if workers is None:
            workers = default_workers(batch.config, scheduler)
        with open_pool(batch.game.name, workers, scheduler) as pool:
            return Runner(batch, pool, None, accept_changes).play(watcher)

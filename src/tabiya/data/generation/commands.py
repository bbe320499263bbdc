"""Starting and resuming a generation: what the commands and the Python interface share."""

import os
from contextlib import ExitStack
from functools import cache

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.batch import BatchOptions
from tabiya.config.models.generation import MOST_POSITIONS
from tabiya.config.models.root import Config
from tabiya.data.generation.runner import GenerationPlan, GenerationRunner
from tabiya.data.generation.summary import GenerationSummary
from tabiya.experiments.changes import refuse_changes
from tabiya.experiments.consent import Consent
from tabiya.experiments.copies import refuse_changed_files
from tabiya.experiments.starting import locate, prepare_to_go_on, with_seed, writing
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import MAIN
from tabiya.sessions.generation import GENERATE, StoredGeneration, generation_names
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError, argument, check_range
from tabiya.support.progress import Watcher, shows_progress

_MAY_CHANGE = ("batch", "tuning", "generation.positions")


@shows_progress
def generate(
    config: Config | str | os.PathLike[str],
    session: str | os.PathLike[str] | None = None,
    *,
    positions: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    trust: Consent = False,
    accept_changes: bool = False,
    watcher: Watcher | None = None,
) -> GenerationSummary:
    """Play training games into a session, or go on with it. ``positions`` replaces ``generation.positions``.

    The session is by default ``persistence.filePath``, else the file's name (or the ``name`` key) with ``.tabiya``.
    """
    check_range("positions", positions, 1, MOST_POSITIONS)
    config, path = locate(config, session, GENERATE, fresh)
    config = with_overrides(config, {} if positions is None else {"generation.positions": positions})
    with ExitStack() as stack:
        pool = stack.enter_context(open_pool(config.game, workers, scheduler))

        @cache
        def plan() -> GenerationPlan:
            made = GenerationPlan.of(with_seed(config))
            pool.try_players([made.player])
            return made

        store = stack.enter_context(writing(config, path, GENERATE, fresh, plan))
        if MAIN in generation_names(store):
            stored = StoredGeneration(store, MAIN)
            refuse_changes(store, stored.config_data, config, _MAY_CHANGE)
            refuse_changed_files(stored, config)
            # The file's own number must not undo an extension.
            wanted = positions or max(config.generation.positions, stored.wanted_positions)
            _prepare_to_go_on(stored, wanted, trust, config)
        else:
            stored = plan().store(store, MAIN)
        return GenerationRunner(stored, pool, accept_changes).play(watcher)


def resume_generation(
    session: str | os.PathLike[str],
    positions: int | None,
    workers: int | None,
    scheduler: str | None,
    trust: Consent,
    accept_changes: bool,
    watcher: Watcher | None,
) -> GenerationSummary:
    check_range("positions", positions, 1, MOST_POSITIONS)
    with Session.write(session, GENERATE, create=False) as store:
        stored = StoredGeneration(store, MAIN)
        _prepare_to_go_on(stored, positions or stored.wanted_positions, trust, None)
        with open_pool(stored.game.name, workers, scheduler) as pool:
            return GenerationRunner(stored, pool, accept_changes).play(watcher)


def _prepare_to_go_on(stored: StoredGeneration, wanted: int, trust: Consent, config: Config | None) -> None:
    path, present = stored.session.path, stored.totals().positions
    if wanted < min(present, stored.wanted_positions):
        raise InputError(f"{path}: {argument('positions')} is the new total, and this session has {present:,} already")
    stored.wanted_positions = wanted
    prepare_to_go_on(stored, present >= wanted, trust, config and config.model_copy(update={"batch": BatchOptions()}))
    stored.save()

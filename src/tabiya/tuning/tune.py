"""A whole tuning: what the command and the Python interface share."""

import dataclasses
import logging
import os
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.batch import BatchOptions
from tabiya.config.models.root import Config
from tabiya.config.models.tuning import TuningMethod
from tabiya.engine.engine import engine_version
from tabiya.engine.resources import NETWORK_BLOB
from tabiya.experiments.changes import refuse_changes
from tabiya.experiments.consent import Consent
from tabiya.experiments.copies import differing_paths
from tabiya.experiments.integrity import require_whole
from tabiya.experiments.starting import locate, with_seed, writing
from tabiya.experiments.workload import default_workers
from tabiya.play.pools import open_pool
from tabiya.sessions import tuning as stored
from tabiya.sessions.listing import engine_signature, series_names
from tabiya.sessions.migrations.openings import as_drawn, as_stored
from tabiya.sessions.store import Session, how_to_start_again
from tabiya.support.errors import InputError
from tabiya.support.progress import Watcher, shows_progress
from tabiya.tuning.admission import Admission
from tabiya.tuning.checks import check_arguments, fingerprint, refuse_inert_parameters
from tabiya.tuning.matches import CONFIRMATION, Candidate, GameFiles, Matches
from tabiya.tuning.method import Method
from tabiya.tuning.result import TuningResult
from tabiya.tuning.result_files import ResultFiles
from tabiya.tuning.selection import announce_new_criteria
from tabiya.tuning.spsa.programs import with_options_spelt_out
from tabiya.tuning.texel.pictures import changed_tables
from tabiya.tuning.texel.tables import with_tables_to_tune
from tabiya.tuning.verdicts import is_ahead

_MAY_CHANGE = (
    *("tuning.confirm", "tuning.texel.rounds", "tuning.neural.budget"),
    *("tuning.spsa.iterations", "tuning.screening.iterations"),
    *(f"tuning.loop.{key}" for key in ("games", "rounds", "patience")),
    *(f"batch.{key}" for key in ("games", "players", "design", "sweep", "sweepMode", "ablation", "conditions", "sprt")),
)
"""A tuning can be extended, and most of ``batch`` has no bearing on it."""
_CONFIRMATION_LOOKS, _PLAIN_RESULT = (300, 600, 1200, 2400), 3.3
"""Stopping early only beyond 3.3 standard errors (Haybittle and Peto's rule) leaves the final test's level at 5%."""
_LOG = logging.getLogger(__name__)


@shows_progress
def tune(
    config: Config | str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    session: str | os.PathLike[str] | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    replace: bool = False,
    trust: Consent = False,
    accept_changes: bool = False,
    watcher: Watcher | None = None,
) -> TuningResult:
    """Tune the configuration's ``tuning.parameters``, or go on with that if its session exists.

    The result is written to ``output``, if given. Only with ``replace`` does it take the place of a configuration or
    a network that this tuning did not write. The session is by default ``persistence.filePath``, else the
    configuration's name with ``.tabiya``.
    """
    config, path = locate(config, session, "tune", fresh)
    check_arguments(config, path, workers)
    written = ResultFiles(config, None if output is None else Path(output), path)
    if not replace:
        written.refuse_to_replace_others(None if fresh else path)
    sources = {
        f"data file {place} ({each.name})": fingerprint(each) for place, each in enumerate(config.tuning.data, 1)
    }
    given, network = config, written.network_path
    config = with_tables_to_tune(with_options_spelt_out(given))
    method = _method_for(config, network)
    announce_new_criteria(config)
    files = GameFiles.gather(config)
    sources[stored.PLAYER_SOURCE] = files.player.digest

    with ExitStack() as stack:
        store = stack.enter_context(writing(given, path, "tune", fresh, partial(refuse_inert_parameters, config)))
        openings = as_stored(store, config, files.openings)
        sources[stored.OPENINGS_SOURCE] = store.put_files(openings.blobs).digest
        files = dataclasses.replace(files, openings=as_drawn(store, config, openings))
        seed = _begin(store, config, method, sources, files)
        admission = Admission(store, config, files, trust, accept_changes)
        games_at_once = workers or default_workers(config.model_copy(update={"batch": BatchOptions()}), scheduler)
        pool = cache(lambda: admission.check(stack.enter_context(open_pool(config.game, games_at_once, scheduler))))
        matches = Matches(config, seed, store, files, pool, trust, watcher or (lambda _: None), workers)
        result = method.run(matches)
        name = None if config.tuning.confirm is None or result.found_nothing else f"{CONFIRMATION}-{result.length}"
        _store_result(store, result, name)
        if name is not None:
            written.write(result, store)  # The values are there to use while the match is played.
            candidate, result = result, _confirm(result, name, matches)
        written.write(result, store)
        if name is not None and not result.is_changed:
            written.withdraw_network(candidate)
        elif NETWORK_BLOB in result.files.blobs:
            _LOG.info("The network is in %s.", network)
        signature = engine_signature(store) or engine_version(config.game)
        return dataclasses.replace(result, release=store.release, engine_signature=signature)


def _method_for(config: Config, network: Path) -> Method:
    """Each is imported only when chosen, since some need SciPy."""
    options = config.tuning
    if options.method is TuningMethod.NEURAL:
        from tabiya.tuning.neural.method import NeuralMethod

        return NeuralMethod(config, network)
    if options.method is TuningMethod.SPSA:
        from tabiya.tuning.spsa.method import SpsaMethod

        return SpsaMethod(config)
    if options.method is TuningMethod.SCREENING:
        from tabiya.tuning.screening.method import ScreeningMethod

        return ScreeningMethod(config)
    from tabiya.tuning.texel.proposals import TexelLoop
    from tabiya.tuning.texel.rounds import FixedRounds

    return FixedRounds(config) if options.has_fixed_rounds else TexelLoop(config)


def _store_result(store: Session, result: TuningResult, confirmation: str | None) -> None:
    """What a report needs, and cannot work out without the kernel."""
    record = {
        "tables": changed_tables(result.start, result.config),
        "worths": result.worths,
        "ending": result.ending,
        "guarded": result.is_guarded,
        "foundNothing": result.found_nothing,
        "confirmation": confirmation,
    }
    store.put(stored.RESULT, record)
    store.commit()


def _confirm(result: TuningResult, name: str, matches: Matches) -> TuningResult:
    options = matches.start.tuning.confirm
    looks = [options.games] if options and options.games else _CONFIRMATION_LOOKS
    rivals = Candidate(result.config, files=result.files), Candidate(matches.start)
    match = matches.until_clear(name, *rivals, looks, -_PLAIN_RESULT, _PLAIN_RESULT)
    if result.is_guarded and not is_ahead(match):
        result = result.undone()
    return dataclasses.replace(result, confirmation=match)


def _begin(store: Session, config: Config, method: Method, sources: dict[str, str], files: GameFiles) -> int:
    """Record how the tuning starts, or check that it started so. Returns its seed."""
    began = stored.read_start(store)
    # A run that failed before it had anything to keep does not bind the next one.
    if began is not None and (series_names(store) or stored.has_progress(store)):
        data, seed, before = began.config, int(began.config["randomSeed"]), began.sources
        require_whole(store)
        refuse_changes(store, data, config, _MAY_CHANGE)
        if changed := next((name for name, digest in sources.items() if before.get(name) != digest), None):
            if changed == stored.OPENINGS_SOURCE:
                changed = str(config.batch.openings.file)
            elif changed == stored.PLAYER_SOURCE and store.has_files(before.get(changed, "")):
                changed = ", ".join(differing_paths(config, store.files(before[changed]).blobs, files.player.blobs))
            raise InputError(
                f"{store.path}: the contents of {changed} have changed since this session began.\n"
                f"{how_to_start_again(store.kind)}"
            )
        _LOG.info("Going on with %s.", store.path)
    else:
        seed = with_seed(config).random_seed or 0
    data = dump_config(config) | {"randomSeed": seed}
    # SPSA stores no games, so without this its session could lack the files that it was tuned with.
    for bundle in (files.player, files.openings, files.tables):
        store.put_files(bundle.blobs)
    store.put(stored.START, vars(stored.TuningStart(data, sources, dict(method.start_values), files.tables.digest)))
    store.put("folder", str(store.path.absolute().parent))
    store.commit()
    return seed

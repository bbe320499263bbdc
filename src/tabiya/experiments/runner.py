"""Plays the games that a stored batch lacks."""

import logging
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from time import monotonic

from tabiya.config.models.root import Config
from tabiya.config.models.ui import Verbosity
from tabiya.experiments.admission import admit_to_series
from tabiya.experiments.programs import warn_of_changed_files
from tabiya.experiments.summary import Summary
from tabiya.experiments.tally import Tally
from tabiya.play.failure_logs import FailureLogs
from tabiya.play.jobs import Finished, Job, Moved, Rules
from tabiya.play.openings import OpeningSchedule, OpeningSource
from tabiya.play.pools import Pool
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameKey, GameRecord, Opening
from tabiya.support.errors import TabiyaError
from tabiya.support.progress import ignore

TallyWatcher = Callable[[Tally], None]
"""Called a few times a second. ``games`` and ``planned_games`` cost nothing; ``summary()`` costs milliseconds."""

_COMMIT_SECONDS = 0.2
_LOG = logging.getLogger(__name__)


class Runner:
    def __init__(
        self, batch: StoredBatch, pool: Pool, given: Config | None = None, accept_changes: bool = False
    ) -> None:
        """``given`` may change what has no bearing on the games: where they run, their saving, and what is said."""
        self._batch, self._session, self._pool = batch, batch.session, pool
        self._tally, self._accepts_changes = Tally(batch), accept_changes
        self._config = batch.config
        self._io = (given or self._config).io_options
        self._affinity = (given or self._config).batch.affinity
        self._logs = FailureLogs(self._session.path)

    def play(self, watcher: TallyWatcher | None = None) -> Summary:
        if self._tally.games < self._tally.planned_games:
            for player in self._batch.players.values():
                self._batch.settings_of(player)  # A worker could not say which file is at fault.
            admit_to_series(self._batch, self._config, self._pool, self._accepts_changes)
            self._play_all(watcher or ignore)
        else:
            warn_of_changed_files(self._batch)
        self._session.commit()
        return self._tally.summary()

    def _play_all(self, watcher: TallyWatcher) -> None:
        committed_at = 0.0
        with closing(self._events()) as events:
            for event in events:
                self._store(event)
                if monotonic() - committed_at >= _COMMIT_SECONDS:
                    self._session.commit()
                    committed_at = monotonic()
                    watcher(self._tally)

    def _events(self) -> Generator[Moved | Finished | None, None, None]:
        try:
            yield from self._pool.events(self._checked_jobs(), _COMMIT_SECONDS)
        except (KeyboardInterrupt, TabiyaError):
            self._session.commit()  # Only here is no write half done.
            raise

    def _checked_jobs(self) -> Iterator[Job]:
        """Stored moves are checked here, since a worker could not say which file is at fault."""
        with self._session.interpreting():
            for job in self._jobs():
                moves = (*job.opening.moves, *(played.move for played in job.moves))
                Opening(job.opening.fen, moves).board(self._batch.game)
                yield job

    def _jobs(self) -> Iterator[Job]:
        """Round by round, so that every pairing is as far along as the others."""
        batch, seed = self._batch, self._config.random_seed or 0
        players = batch.with_files(batch.players.values())
        source = OpeningSource(self._config, seed, batch.openings_to_draw())
        openings, begun = OpeningSchedule(batch, source), batch.unfinished()
        rules = replace(Rules.of(self._config, batch.table_files), affinity=self._affinity)
        for number in range(batch.games_per_pairing):
            if all(tally.verdict for tally in self._tally.pairings):
                return
            for index, tally in enumerate(self._tally.pairings):
                if self._tally.is_wanted(key := GameKey(index, number)):
                    white, black = (players[name] for name in tally.pairing.colours(number))
                    opening = openings[tally.pairing.opening_number(number)]
                    yield Job(key, white, black, opening, f"{seed}/game/{number}", rules, begun.pop(key, ()))

    def _store(self, event: Moved | Finished | None) -> None:
        if event is None:
            return
        key = event.key
        assert isinstance(key, GameKey)
        if isinstance(event, Moved):
            if self._io.persistence.automatic:
                self._batch.add_moves(key, event.ply, event.moves)
            return
        assert isinstance(event.record, GameRecord)
        self._tally.add(self._batch.finish(key, event.record))
        self._announce(key, event.record)
        if self._tally.pairings[key.pairing].verdict:
            unfinished = self._pool.unfinished
            self._pool.cancel(
                other for other in unfinished if isinstance(other, GameKey) and other.pairing == key.pairing
            )

    def _announce(self, key: GameKey, record: GameRecord) -> None:
        white, black = self._tally.pairings[key.pairing].pairing.colours(key.number)
        # Among several pairings, a game's number is its place in the export, which is not known until the end.
        place = f"pairing {key.pairing + 1} round" if len(self._tally.pairings) > 1 else "game"
        text = f"{place} {key.number + 1}, {white} - {black}: {record.outcome.result}, {record.outcome.reason}"
        if record.detail:
            name = f"{self._batch.name}-{place.replace(' ', '-')}-{key.number + 1}"
            _LOG.warning("%s (%s)%s", text, record.detail, self._logs.keep(name, text, record))
        else:
            _LOG.debug("%s", text)
        if self._io.ui_options.verbosity is Verbosity.DEAFENING:
            _LOG.debug("  %s", " ".join(record.uci_moves))

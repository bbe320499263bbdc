"""Workers on a Dask cluster. Jobs carry all that they need, so there is no shared file system."""

import logging
import threading
import uuid
from collections.abc import Hashable, Mapping, Sequence
from functools import partial
from time import monotonic
from typing import Any

from distributed import Client, Future, KilledWorker, Worker, get_worker

from tabiya.engine.engine import engine_version
from tabiya.play.jobs import AnyJob, Event, Finished, Moved, Notice, Result, without_files
from tabiya.play.pools.base import Pool
from tabiya.play.pools.work import perform
from tabiya.players.identity import Identity, TableSet
from tabiya.players.seating import Seating, try_player
from tabiya.sessions.records import Bundle, PlayedMove, Player
from tabiya.support.errors import InputError, TabiyaError, argument
from tabiya.version import __version__

_PATIENCE = 1.0
_CONNECT_SECONDS = 15
_CLIENT_LOG = logging.getLogger("distributed.client")
_on_this_thread = threading.local()


def version(game: str) -> str:
    return f"Tabiya {__version__} with engine {engine_version(game)}"


def _refuse_other_version(game: str, expected: str, dask_worker: Worker) -> None:
    if (found := version(game)) != expected:
        raise TabiyaError(
            f"the worker at {dask_worker.address} is refused: it has {found}, and this machine has {expected}. "
            "Install the same version on both, or stop that worker."
        )


def _try_players(game: str, expected: str, players: Sequence[Player]) -> list[Identity | TableSet | None]:
    _refuse_other_version(game, expected, get_worker())
    return list(map(try_player, players))


def _play(job: AnyJob, expected: str, topic: str, *files: Mapping[str, bytes]) -> Result | None:
    worker = get_worker()
    _refuse_other_version(job.rules.game, expected, worker)
    task = worker.state.tasks.get(worker.get_current_task())

    def tell(event: Event) -> None:
        # Events pass through the scheduler, which takes only plain values.
        plain = [event.key, event.ply, [list(move) for move in event.moves]] if isinstance(event, Moved) else event[0]
        worker.log_event(topic, plain)

    blobs = dict(zip((bundle.digest for bundle in job.bundles), files, strict=True))
    job = job.with_bundles(lambda bundle: Bundle(bundle.digest, blobs[bundle.digest]))
    seating = vars(_on_this_thread).setdefault("seating", Seating())
    try:
        return perform(job, seating, tell, _PATIENCE, lambda: task is not None and task.state == "cancelled")
    finally:
        seating.close_programs()  # A Dask worker outlives the batch, and outside engines must not.


def _blobs(bundle: Bundle) -> Mapping[str, bytes]:
    return bundle.blobs


class ClusterPool(Pool):
    """Dask itself plays a lost worker's games again, and uses workers as they join."""

    def __init__(self, game: str, address: str, most_games: int | None = None) -> None:
        super().__init__()
        self._game, self._address, self._most_games = game, address, most_games
        self._version = version(game)
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"{argument('scheduler')} {address}: cannot reach a Dask scheduler there: {error}"
            ) from None
        self._topic = f"tabiya-{uuid.uuid4().hex}"
        self._futures: dict[Hashable, Future[Any]] = {}
        self._files: dict[str, Future[Any]] = {}
        self._threads, self._counted_at = 0, -1e9
        _CLIENT_LOG.addFilter(self._has_no_traceback)
        try:
            self._client.subscribe_topic(self._topic, self._hear)
            self._check_workers()
        except BaseException:
            self.close()
            raise

    def _check_workers(self) -> None:
        answers = self._client.run(_refuse_other_version, self._game, self._version, on_error="return")
        for address, answer in answers.items():
            if isinstance(answer, TabiyaError):
                raise answer
            if isinstance(answer, Exception):
                raise TabiyaError(f"the worker at {address} cannot run Tabiya: {answer}")
        if not answers:
            self._events.put(Notice(f"the scheduler at {self._address} has no workers yet; waiting for them"))

    @property
    def size(self) -> int:
        if monotonic() - self._counted_at > 5:
            try:
                self._threads, self._counted_at = sum(self._client.nthreads().values()), monotonic()
            except Exception as error:  # Dask raises plain exceptions once it has lost its scheduler.
                raise self._explain(error) from None
        return max(1, self._threads)

    @property
    def queue_length(self) -> int:
        return self._most_games or super().queue_length

    def _try(self, players: Sequence[Player]) -> list[Identity | TableSet | None]:
        trial = partial(_try_players, self._game, self._version, players)
        try:
            return list(self._client.submit(trial, pure=False).result())
        except Exception as error:
            raise self._explain(error) from None

    def _start(self, job: AnyJob) -> None:
        try:
            for bundle in job.bundles:
                if bundle.digest not in self._files:
                    # Unlike scattered data, a task's result is made again if its worker is lost.
                    self._files[bundle.digest] = self._client.submit(partial(_blobs, bundle), pure=False)
            files = [self._files[bundle.digest] for bundle in job.bundles]
            play = partial(_play, without_files(job), self._version, self._topic)
            future = self._futures[job.key] = self._client.submit(play, *files, key=f"{self._topic}-{job.key}")
        except Exception as error:
            raise self._explain(error) from None
        future.add_done_callback(partial(self._collect, job.key))

    def _collect(self, ticket: Hashable, future: "Future[Any]") -> None:
        if self._futures.pop(ticket, None) is not None:
            try:
                self._events.put(Finished(ticket, future.result()))
            except BaseException as error:  # Dask's CancelledError may not be an Exception.
                self._events.put(self._explain(error))

    def _explain(self, error: BaseException) -> TabiyaError:
        if isinstance(error, TabiyaError):
            return error
        if isinstance(error, KilledWorker):
            return TabiyaError(f"several workers died in one game, the last at {error.last_worker.address}")
        return TabiyaError(f"the cluster at {self._address} failed: {error}")

    def _hear(self, event: tuple[float, Any]) -> None:
        message = event[1]
        if isinstance(message, str):
            self._events.put(Notice(message))
        else:
            ticket, ply, moves = message
            self._events.put(Moved(ticket, ply, tuple(map(PlayedMove.from_list, moves))))

    def _stop(self, ticket: Hashable) -> None:
        if (future := self._futures.pop(ticket, None)) is not None:
            future.release()

    def close(self) -> None:
        self._futures.clear()
        self._client.close(timeout=_CONNECT_SECONDS)
        _CLIENT_LOG.removeFilter(self._has_no_traceback)

    def _has_no_traceback(self, record: logging.LogRecord) -> bool:
        """A log filter: Dask logs tracebacks on losing its scheduler, which we report in one line instead."""
        return record.exc_info is None

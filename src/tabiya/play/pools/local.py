"""Worker processes on this machine.

They are plain subprocesses: ``multiprocessing`` would either fork a process that has threads, or run the user's
script again in each worker.
"""

import contextlib
import json
import os
import pickle
import sys
import threading
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import IO, cast

from tabiya.engine.engine import load_kernel
from tabiya.play.jobs import AnyJob, Finished, Job, Moved, Notice, without_files
from tabiya.play.pools.affinity import pin
from tabiya.play.pools.base import Pool
from tabiya.players.identity import Identity, TableSet
from tabiya.players.seating import try_player
from tabiya.sessions.records import Player
from tabiya.support.children import kill_group, start_child
from tabiya.support.errors import TabiyaError, argument
from tabiya.support.processors import processor_count

_MOST_DEATHS_FOR_ONE_GAME = 5


class _Worker:
    def __init__(self, game: str, place: int) -> None:
        self.place, self.is_pinned = place, False
        # Workers do no linear algebra, and starting OpenBLAS's threads takes time.
        blas_threads = os.environ.get("OPENBLAS_NUM_THREADS", "1")
        own = {"OPENBLAS_NUM_THREADS": blas_threads, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        users = json.dumps({name: os.environ.get(name) for name in own})
        command = [sys.executable, "-P", "-m", "tabiya.play.pools.worker", game, users]
        self.process = start_child(command, own_group=True, env=os.environ | own)
        self.orders, self.reports = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)
        self.is_ready = False
        self.job: AnyJob | None = None
        self.digests: set[str] = set()

    def send(self, order: object) -> None:
        with contextlib.suppress(OSError):  # If the worker has died, the thread that listens to it replaces it.
            pickle.dump(order, self.orders)
            self.orders.flush()

    def give(self, job: AnyJob) -> None:
        self.job = job
        for bundle in job.bundles:
            if bundle.digest not in self.digests:
                self.digests.add(bundle.digest)
                self.send(bundle)
        self.send(without_files(job))

    def kill(self) -> None:
        kill_group(self.process)

    def reap(self) -> int:
        """End it and its outside engines, if they still run, and return its exit status."""
        self.kill()
        for pipe in (self.orders, self.reports):
            with contextlib.suppress(OSError):
                pipe.close()
        return self.process.wait()


class LocalPool(Pool):
    """A thread listens to each worker and hands it its next job, so that none waits while the session is written."""

    def __init__(self, game: str, workers: int | None = None) -> None:
        super().__init__()
        self._game, self._size = game, workers or processor_count()
        self._lock = threading.Lock()
        self._workers: dict[_Worker, threading.Thread] = {}
        self._backlog: deque[AnyJob] = deque()
        self._deaths: Counter[Hashable] = Counter()
        self._is_closed = False

    @property
    def size(self) -> int:
        return self._size

    def _try(self, players: Sequence[Player]) -> list[Identity | TableSet | None]:
        return list(map(try_player, players))

    def _start(self, job: AnyJob) -> None:
        if not self._workers:
            load_kernel(self._game)  # Compiled once here, not in every worker.
        with self._lock:
            self._backlog.append(job)
            self._dispatch()

    def _stop(self, ticket: Hashable) -> None:
        with self._lock:
            self._backlog = deque(job for job in self._backlog if job.key != ticket)
            for worker in self._workers:
                if worker.job is not None and worker.job.key == ticket:
                    worker.send(ticket)

    def _dispatch(self) -> None:
        """Give waiting jobs to idle workers, and start more workers only if there are jobs for them."""
        for worker in self._workers:
            if self._backlog and worker.is_ready and worker.job is None:
                self._pin(worker, self._backlog[0].rules.affinity)
                worker.give(self._backlog.popleft())
        starting = sum(not worker.is_ready for worker in self._workers)
        for _ in range(min(len(self._backlog) - starting, self._size - len(self._workers))):
            try:
                worker = _Worker(self._game, min(set(range(self._size)) - {each.place for each in self._workers}))
            except OSError as error:
                self._events.put(
                    TabiyaError(f"cannot start a worker: {error.strerror}; try fewer {argument('workers')}")
                )
                return
            self._workers[worker] = threading.Thread(target=self._listen, args=(worker,), daemon=True)
            self._workers[worker].start()

    def _pin(self, worker: _Worker, affinity: bool | tuple[int, ...]) -> None:
        if affinity and not worker.is_pinned:
            worker.is_pinned = True
            if fault := pin(worker.process.pid, worker.place, self._size, None if affinity is True else affinity):
                self._events.put(Notice(f"batch.affinity: worker {worker.place + 1} is not pinned, as {fault}"))

    def _listen(self, worker: _Worker) -> None:
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._hear(worker, pickle.load(worker.reports))
        with self._lock:
            del self._workers[worker]
            status = worker.reap()
            if not self._is_closed:
                self._replace(worker, status)

    def _hear(self, worker: _Worker, report: Moved | Finished | Notice | TabiyaError | None) -> None:
        """None means that the worker is idle."""
        if report is not None:
            self._events.put(report)
        with self._lock:
            if isinstance(report, Moved) and isinstance(worker.job, Job):
                worker.job = replace(worker.job, moves=worker.job.moves[: report.ply] + report.moves)
            elif isinstance(report, Finished):
                worker.job, worker.is_ready = None, True
            elif report is None:
                worker.job, worker.is_ready = None, True
                self._deaths.pop(None, None)
            if worker.job is None and not self._is_closed:
                self._dispatch()

    def _replace(self, worker: _Worker, status: int) -> None:
        ticket = worker.job and worker.job.key
        self._deaths[ticket] += 1
        cause = f"killed by signal {-status}" if status < 0 else f"exit status {status}"
        if self._deaths[ticket] >= _MOST_DEATHS_FOR_ONE_GAME:
            when = "before playing" if worker.job is None else "in one game"
            self._events.put(TabiyaError(f"workers died {self._deaths.pop(ticket)} times {when} ({cause})"))
            return
        self._events.put(Notice(f"a worker died ({cause}); another takes its place"))
        if worker.job is not None and ticket in self._keys:
            self._backlog.appendleft(worker.job)
        self._dispatch()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            listeners = list(self._workers.values())
            for worker in self._workers:
                worker.kill()
        for listener in listeners:
            listener.join()

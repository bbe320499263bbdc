"""A local worker process: reads bundles, jobs and tickets to cancel on standard input, and writes back events."""

import gc
import json
import os
import pickle
import queue
import sys
import threading
from collections.abc import Hashable
from typing import IO, NoReturn

from tabiya.engine.engine import load_kernel
from tabiya.play.jobs import AnyJob, Finished
from tabiya.play.pools.work import perform
from tabiya.players.seating import Seating
from tabiya.sessions.records import Bundle
from tabiya.support.children import exit_with_group, take_standard_input
from tabiya.support.errors import TabiyaError

_PATIENCE = 0.05
"""Seconds for which moves may wait to be reported together."""


class Worker:
    def __init__(self, orders: IO[bytes], reports: IO[bytes]) -> None:
        self._orders, self._reports = orders, reports
        self._jobs: queue.SimpleQueue[AnyJob] = queue.SimpleQueue()
        self._cancelled: Hashable = None
        self._seating = Seating()

    def serve(self, game: str) -> NoReturn:
        threading.Thread(target=self._read_orders, daemon=True).start()
        load_kernel(game)
        gc.freeze()  # Otherwise a full garbage collection could cost a player on a clock its move's time.
        self._tell(None)
        while True:
            self._play(self._jobs.get())

    def _play(self, job: AnyJob) -> None:
        try:
            record = perform(job, self._seating, self._tell, _PATIENCE, lambda: self._cancelled == job.key)
        except TabiyaError as error:
            self._tell(error)
            record = None
        self._tell(record and Finished(job.key, record))

    def _tell(self, report: object) -> None:
        try:
            pickle.dump(report, self._reports)
            self._reports.flush()
        except OSError:
            exit_with_group()

    def _read_orders(self) -> None:
        bundles: dict[str, Bundle] = {}
        try:
            while True:
                order = pickle.load(self._orders)
                if isinstance(order, Bundle):
                    bundles[order.digest] = order
                elif isinstance(order, AnyJob):
                    self._jobs.put(order.with_bundles(lambda bundle: bundles[bundle.digest]))
                else:
                    self._cancelled = order
        finally:
            exit_with_group()  # The pipe closes however the runner ends, even by kill -9.


def _restore_environment(values: dict[str, str | None]) -> None:
    """Outside programs inherit it. With our PYTHONPATH, another release of Tabiya would import this one's code."""
    for name, value in values.items():
        if value is None:
            del os.environ[name]
        else:
            os.environ[name] = value


def main() -> NoReturn:
    _restore_environment(json.loads(sys.argv[2]))
    # Users' criteria may print, which must not reach the pipe.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    Worker(os.fdopen(take_standard_input(), "rb"), reports).serve(sys.argv[1])


if __name__ == "__main__":
    main()

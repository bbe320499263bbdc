"""Work on other threads. Compiled code cannot see Ctrl-C, so it runs there while the main thread waits and listens."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Generic, TypeVar

_POLL_SECONDS = 0.02
"""Waits are cut into pieces this long, because Windows delivers Ctrl-C only between them."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class BackgroundJob(Generic[_Result]):
    """Starts ``work`` on a thread of its own. ``stop``, from any thread, must make it return soon."""

    def __init__(self, work: Callable[[], _Result], stop: Callable[[], None] = lambda: None) -> None:
        self.stop = stop
        self._future: Future[_Result] = Future()
        try:
            Thread(target=self._run, args=(work,), daemon=True).start()
        except KeyboardInterrupt:
            stop()
            raise

    def _run(self, work: Callable[[], _Result]) -> None:
        try:
            self._future.set_result(work())
        except BaseException as error:
            self._future.set_exception(error)

    @property
    def done(self) -> bool:
        return self._future.done()

    def when_done(self, callback: Callable[[], None]) -> None:
        """It is called on the job's thread, or at once if the job is over."""
        self._future.add_done_callback(lambda _: callback())

    def wait(self, seconds: float | None = None, cancel: Event | None = None) -> bool:
        """Whether the job is done, after waiting until it is, or the seconds have passed, or ``cancel`` is set."""
        deadline = math.inf if seconds is None else time.perf_counter() + seconds
        while not (self.done or (cancel and cancel.is_set())) and (left := deadline - time.perf_counter()) > 0:
            wait([self._future], min(left, _POLL_SECONDS))
        return self.done

    def result(self) -> _Result:
        """Waits for what the work returns, and raises what it raises."""
        self.wait()
        return self._future.result()

    def finish(self, seconds: float | None = None, cancel: Event | None = None) -> _Result:
        """As `result`, but the work is stopped by Ctrl-C, by the end of the seconds, or by ``cancel``."""
        try:
            self.wait(seconds, cancel)
        finally:
            if not self.done:
                self.stop()
                self.wait()
        return self.result()


def work_through(
    items: Iterable[_Item],
    work: Callable[[_Item, Event], _Result],
    workers: int,
    on_result: Callable[[_Item, _Result], None],
    *,
    in_order: bool = False,
) -> None:
    """Share the items among threads, which run in parallel because the kernel releases the GIL.

    ``on_result`` is called on this thread. Ctrl-C or any failure sets the event, at which ``work`` should return.
    """
    cancel, pool = Event(), ThreadPoolExecutor(workers)
    try:
        futures = {pool.submit(work, item, cancel): item for item in items}
        for future in futures if in_order else _as_they_end(futures):
            while not wait([future], _POLL_SECONDS).done:
                pass
            on_result(futures[future], future.result())
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def _as_they_end(futures: Collection[Future[_Result]]) -> Iterator[Future[_Result]]:
    """As ``as_completed``, but with short waits."""
    ended, left = SimpleQueue[Future[_Result]](), len(futures)
    for future in futures:
        future.add_done_callback(ended.put)
    while left:
        with suppress(Empty):
            yield ended.get(timeout=_POLL_SECONDS)
            left -= 1

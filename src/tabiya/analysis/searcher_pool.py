"""Searching many positions at once. The kernel releases the GIL, so the workers are threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.config.models.root import Config
from tabiya.players.searchers import Searcher, introduce, open_searcher
from tabiya.support.processors import processor_count

MOST_WORKERS = 1024


class SearcherPool:
    """As many searchers as are ever in use at once. The first is opened here, so that Ctrl-C can stop its compiling."""

    def __init__(self, config: Config) -> None:
        self._config, self._lock = config, threading.Lock()
        self.first = open_searcher(config)
        self._all, self._idle = [self.first], [self.first]
        introduce(self.first)

    @contextmanager
    def borrowed(self) -> Iterator[Searcher]:
        with self._lock:
            if not self._idle:
                self._all.append(open_searcher(self._config))
                self._idle.append(self._all[-1])
            searcher = self._idle.pop()
        try:
            yield searcher
        finally:
            self._idle.append(searcher)

    def close(self) -> None:
        for searcher in self._all:
            searcher.close()


def default_workers(config: Config, flags: LimitFlags) -> int:
    """One for timed searches, which would slow each other. Other limits give the same answers on any number."""
    if flags.seconds or (flags == LimitFlags() and config.search_options.runs_in_real_time):
        return 1
    return max(processor_count() // config.search_options.threads, 1)

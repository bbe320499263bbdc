"""What the runner and the tuner may ask of a pool."""

import logging
import queue
from abc import ABC, abstractmethod
from collections.abc import Generator, Hashable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Self, cast

from tabiya.play.jobs import AnyJob, Event, Finished, Job, Moved, Notice, Result
from tabiya.players.identity import Identity, TableSet
from tabiya.players.pinning import pins_for
from tabiya.sessions.records import GameRecord, Player
from tabiya.support.errors import TabiyaError

_MOST_PINNED = 2000
_LOG = logging.getLogger(__name__)


def _startup_key(player: Player) -> Player:
    """Equal for players that start or fail alike: for one of Tabiya's own, only its files and its tablebases."""
    return replace(player, name="", settings=player.settings if player.program else str(player.tablebases))


class Pool(ABC):
    """Each job gets a ticket, a number that is never reused, so late events of a cancelled job can be ignored."""

    def __init__(self) -> None:
        self._events: queue.SimpleQueue[Event | TabiyaError] = queue.SimpleQueue()
        self._tickets = count()
        self._keys: dict[Hashable, Hashable] = {}
        self._tried: dict[Player, Identity | TableSet | None] = {}
        self._pinned = lru_cache(maxsize=_MOST_PINNED)(lambda player: pins_for(player, self._tried))

    @property
    @abstractmethod
    def size(self) -> int:
        """How many games it can play at once."""

    @property
    def queue_length(self) -> int:
        """How many jobs to keep submitted, so that no worker waits for its next."""
        return 3 * self.size

    def try_players(self, players: Sequence[Player]) -> dict[str, Identity]:
        """Start and stop each on a machine that will play the games, unless one with its start-up key was tried.

        Raises if one cannot start. Returns what each outside program turned out to be.
        """
        untried = {_startup_key(player): player for player in players if _startup_key(player) not in self._tried}
        if untried:
            self._tried |= zip(untried, self._try(list(untried.values())), strict=True)
            self._pinned.cache_clear()
        found = {player.name: self._tried[_startup_key(player)] for player in players}
        return {name: each for name, each in found.items() if isinstance(each, Identity)}

    def try_tables(self, players: Sequence[Player]) -> dict[str, TableSet]:
        """The Syzygy tables that Tabiya's own players find there, each set under the first player that uses it."""
        users = {_startup_key(each): each for each in reversed(players) if each.program is None and each.tablebases}
        self.try_players(list(users.values()))
        found = {each.name: self._tried[key] for key, each in users.items()}
        return {name: each for name, each in found.items() if isinstance(each, TableSet)}

    @abstractmethod
    def _try(self, players: Sequence[Player]) -> list[Identity | TableSet | None]: ...

    @abstractmethod
    def _start(self, job: AnyJob) -> None: ...

    @abstractmethod
    def _stop(self, ticket: Hashable) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """End every unfinished job, and leave no process behind."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def unfinished(self) -> list[Hashable]:
        """The keys of the jobs that have not been reported finished."""
        return list(self._keys.values())

    @property
    def has_room(self) -> bool:
        return len(self._keys) < self.queue_length

    @property
    def is_idle(self) -> bool:
        return not self._keys

    def submit(self, job: AnyJob) -> None:
        ticket = next(self._tickets)
        self._keys[ticket] = job.key
        self._start(replace(job, key=ticket).with_players(lambda each: replace(each, pinned=self._pinned(each))))

    def cancel(self, keys: Iterable[Hashable]) -> None:
        """Stop these jobs. ``next_event`` gives no more of their events."""
        unwanted = set(keys)
        for ticket in [ticket for ticket, key in self._keys.items() if key in unwanted]:
            del self._keys[ticket]
            self._stop(ticket)

    def next_event(self, timeout: float) -> Moved | Finished | None:
        """A worker's failure is raised here."""
        try:
            event = self._events.get(timeout=timeout)
        except queue.Empty:
            return None
        if isinstance(event, TabiyaError):
            raise event
        if isinstance(event, Notice):
            _LOG.warning("%s", event.text)
            return None
        if event.key not in self._keys:
            return None
        key = self._keys.pop(event.key) if isinstance(event, Finished) else self._keys[event.key]
        return event._replace(key=key)

    def play(self, jobs: Iterable[Job]) -> list[GameRecord]:
        return cast(list[GameRecord], self.perform(jobs))

    def perform(self, jobs: Iterable[AnyJob]) -> list[Result]:
        """Do them all, storing nothing."""
        return [result for result in self.in_order(jobs) if result is not None]

    def events(self, jobs: Iterable[AnyJob | None], timeout: float) -> Generator[Moved | Finished | None, None, None]:
        """Keep the workers fed until they are idle. Closing this cancels what is left.

        A job of None means that there is none for now. An event of None comes first, and at least every ``timeout``.
        """
        jobs = iter(jobs)
        try:
            yield None
            while True:
                while self.has_room and (job := next(jobs, None)):
                    self.submit(job)
                if self.is_idle:
                    return
                yield self.next_event(timeout)
        finally:
            self.cancel(self.unfinished)

    def in_order(self, jobs: Iterable[AnyJob | None], timeout: float = 1) -> Generator[Result | None, None, None]:
        """As `events`, but gives the results in the jobs' order, and None while the next is awaited."""
        places, waiting, place = count(), dict[Hashable, Result](), 0
        with closing(self.events((job and replace(job, key=next(places)) for job in jobs), timeout)) as events:
            for event in events:
                if isinstance(event, Finished):
                    waiting[event.key] = event.record
                if place not in waiting:
                    yield None
                while place in waiting:
                    yield waiting.pop(place)
                    place += 1

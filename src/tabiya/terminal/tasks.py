"""Work that goes on while the player types. The controller has one task at a time, and polls it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from threading import Event
from typing import Generic, TypeVar

from tabiya.support.background import BackgroundJob

_ResultT = TypeVar("_ResultT")


class Task(ABC):
    label: str
    stops_clocks = True
    is_endless = False
    """It goes on until it is hurried or cancelled."""

    @abstractmethod
    def wait(self, seconds: float) -> bool:
        """Whether it is done, waiting at most so long for that."""

    @abstractmethod
    def finish(self) -> None:
        """Act on the result. Called once it is done, on the controller's thread."""

    @abstractmethod
    def hurry(self) -> None:
        """Be done soon, with what there is."""

    def cancel(self) -> None:
        self.hurry()


class Pause(Task):
    def __init__(self, label: str, seconds: float, then: Callable[[], None]) -> None:
        self.label = label
        self._end = time.monotonic() + seconds
        self._then = then

    def wait(self, seconds: float) -> bool:
        time.sleep(max(0.0, min(seconds, self._end - time.monotonic())))
        return time.monotonic() >= self._end

    def finish(self) -> None:
        self._then()

    def hurry(self) -> None:
        self._end = 0.0


class Background(Task, Generic[_ResultT]):
    """A function on its own thread, which should return soon after its event is set."""

    def __init__(self, label: str, work: Callable[[Event], _ResultT], then: Callable[[_ResultT], None]) -> None:
        self.label = label
        self._then = then
        stop = Event()
        self._job = BackgroundJob(lambda: work(stop), stop.set)

    def wait(self, seconds: float) -> bool:
        return self._job.wait(seconds)

    def finish(self) -> None:
        self._then(self._job.result())

    def hurry(self) -> None:
        self._job.stop()

"""The door to the kernel: what the search, perft, the solver and self-play all need of a compiled unit."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

from tabiya.games import Game
from tabiya.kernel.model import NO_MOVE, TEXT_LENGTH, Model
from tabiya.kernel.toolchain.library import Library, Memory
from tabiya.kernel.toolchain.records import offset_of
from tabiya.support.background import BackgroundJob
from tabiya.support.errors import InputError

_Result = TypeVar("_Result")


class KernelInstance:
    """One thread's memory for a unit, the position in it, and the flag that interrupts it.

    `library`'s functions take `address` first. The unit's ``entries.py`` lists them.
    """

    stop_flag: ctypes.c_int64
    """The kernel returns soon after this is set. A subclass supplies it, since each unit looks in its own place."""

    def __init__(self, game: Game, library: Library) -> None:
        self.game, self.library = game, library
        self.memory = Memory(library.manifest["size"])
        self.address = self.memory.address
        self.model = self.memory.view(Model, library.manifest["model"])
        self.model.is_chess960 = game.is_chess960
        self._fen_address = self.address + library.manifest["model"] + offset_of(Model, "text")

    def set_fen(self, fen: str) -> None:
        text = fen.strip().encode("ascii", "replace")[: TEXT_LENGTH - 1] + b"\0"
        ctypes.memmove(self._fen_address, text, len(text))
        if not self.library.load_position(self.address):
            raise InputError(f"not a legal {self.game.name} position: {fen[:TEXT_LENGTH]!r}")

    @contextmanager
    def after(self, code: int = NO_MOVE) -> Iterator[None]:
        """Make a legal move, given as `Game.encode_move` gives it, and take it back at the end. The default passes."""
        self.library.push_move(self.address, code)
        try:
            yield
        finally:
            self.library.pop_move(self.address)

    def stop(self) -> None:
        """From any thread."""
        self.stop_flag.value = 1

    def start(self, work: Callable[[], _Result], stop: Callable[[], None] | None = None) -> BackgroundJob[_Result]:
        """Run ``work``, which calls the kernel, on another thread. The job stops it by the flag, or by ``stop``."""
        self.stop_flag.value = 0
        return BackgroundJob(work, stop or self.stop)

    def call(self, work: Callable[[], _Result], seconds: float | None = None, cancel: Event | None = None) -> _Result:
        """`start` the work and wait for it. Ctrl-C, the end of the seconds or ``cancel`` sets the stop flag."""
        return self.start(work).finish(seconds, cancel)

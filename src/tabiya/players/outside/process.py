"""An outside engine's process: lines in, lines out, a deadline on every wait, and a log of the last exchanges."""

import contextlib
import os
import queue
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import perf_counter, sleep
from typing import IO

import psutil

from tabiya.support.children import start_child

_LONGEST_LINE = 1 << 16
_MOST_WAITING_READS = 4096
_MOST_LOGGED, _LONGEST_LOGGED = 1000, 8000
_SECONDS_TO_QUIT = 0.5
_LONGEST_WAIT = 0.5  # Windows delivers Ctrl-C only between waits.
_SENT, _SAID, _COMPLAINED = ">", "<", "!"


class Silent(Exception):
    """The deadline passed."""


class Exited(Exception):
    """The program has ended."""


def find_program(name: str, directory: Path | None) -> str:
    """In its own directory, else on PATH. Debian installs engines in /usr/games, which is not on every user's PATH."""
    at_home = directory and shutil.which(os.path.join(os.path.abspath(directory), name))
    found = at_home or shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", os.defpath), "/usr/games"]))
    return os.path.abspath(found) if found else name


class Process:
    def __init__(self, words: Sequence[str], directory: Path | None, own_group: bool = False) -> None:
        """Raises ``OSError``. In its ``own_group``, it gets no Ctrl-C from the terminal."""
        self.path = find_program(words[0], directory)
        # If the program is a Tabiya at its first start, its weak stand-in must not play measured games.
        options = {"cwd": directory, "stderr": subprocess.PIPE, "env": os.environ | {"TABIYA_WAIT_FOR_KERNEL": "1"}}
        self._child = start_child([self.path, *words[1:]], own_group=own_group, **options)
        self._reads: queue.SimpleQueue[list[str] | None] = queue.SimpleQueue()
        self._lines: deque[str] = deque()
        self._unsent: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._log: deque[tuple[float, str, bytes]] = deque(maxlen=_MOST_LOGGED)
        self._started, self.is_closed = perf_counter(), False
        # Each pipe has a thread, since any could block for ever.
        self._complaints = threading.Thread(target=self._read_errors, args=(self._child.stderr,), daemon=True)
        self._complaints.start()
        for target, pipe in ((self._read, self._child.stdout), (self._write, self._child.stdin)):
            threading.Thread(target=target, args=(pipe,), daemon=True).start()

    def _chunks(self, pipe: IO[bytes], mark: str) -> Iterator[bytes]:
        with contextlib.suppress(OSError), pipe:
            while (data := os.read(pipe.fileno(), _LONGEST_LINE)) and not self.is_closed:
                self._log.append((perf_counter(), mark, data[-_LONGEST_LOGGED:]))
                yield data

    def _read(self, pipe: IO[bytes]) -> None:
        unfinished = b""
        for data in self._chunks(pipe, _SAID):
            whole, _, unfinished = (unfinished[:_LONGEST_LINE] + data.replace(b"\r", b"\n")).rpartition(b"\n")
            if whole:
                self._reads.put(whole.decode(errors="replace").split("\n"))
            while self._reads.qsize() > _MOST_WAITING_READS and not self.is_closed:
                sleep(0.01)
        self._reads.put([unfinished.decode(errors="replace")])
        self._reads.put(None)

    def _read_errors(self, pipe: IO[bytes]) -> None:
        """Standard error is no part of any protocol, so it goes only to the log."""
        deque(self._chunks(pipe, _COMPLAINED), maxlen=0)

    def _write(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := self._unsent.get():
                pipe.write(data)
                pipe.flush()

    def send(self, *lines: str) -> None:
        if lines:
            data = ("\n".join(lines) + "\n").encode()
            self._log.append((perf_counter(), _SENT, data))
            self._unsent.put(data)

    def lines(self, seconds: float) -> Iterator[str]:
        """The lines that are not blank. It ends only by raising ``Silent`` or ``Exited``."""
        deadline = perf_counter() + seconds
        while True:
            while self._lines:
                if line := self._lines.popleft().strip():
                    yield line
            if (left := deadline - perf_counter()) <= 0:
                raise Silent
            try:
                read = self._reads.get(timeout=min(left, _LONGEST_WAIT))
            except queue.Empty:
                continue
            if read is None:
                self._reads.put(None)
                raise Exited(self._how_it_ended())
            self._lines.extend(read)

    def speaks_within(self, seconds: float) -> bool:
        """The line stays unread. Raises ``Exited``."""
        try:
            self._lines.appendleft(next(self.lines(seconds)))
        except Silent:
            return False
        return True

    def discard_output(self) -> None:
        self._lines.clear()
        for _ in range(self._reads.qsize()):
            if self._reads.get() is None:
                self._reads.put(None)

    def log(self) -> str:
        """A line each: the seconds since its start, > for what it heard, < for what it said, ! for standard error."""
        return "".join(
            f"{time - self._started:9.3f} {mark} {line}\n"
            for time, mark, data in self._log.copy()
            for line in data.decode(errors="replace").splitlines()
            if line
        )

    @property
    def last_words(self) -> str:
        said = b"".join(data for _, mark, data in self._log.copy() if mark != _SENT)
        return said.decode(errors="replace").strip().rpartition("\n")[2][:200]

    def _how_it_ended(self) -> str:
        try:
            status = self._child.wait(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            return "it closed its output"
        self._complaints.join(_SECONDS_TO_QUIT)
        return f"it was killed by signal {-status}" if status < 0 else f"it exited with status {status}"

    def close(self, *, politely: bool) -> None:
        """``politely`` gives it a moment to obey ``quit``. Its children end too: the command may be a script."""
        if self.is_closed:
            return
        family: list[psutil.Process] = []
        if self._child.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = psutil.Process(self._child.pid).children(recursive=True)
        self.send("quit")
        self._unsent.put(None)
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_QUIT if politely else 0)
        self._child.kill()
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self._child.wait()
        self.is_closed = True

"""Child processes that do not outlive this one, on POSIX and on Windows."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

if sys.platform == "win32":
    from tabiya.support.windows_jobs import end_with_this_process


def start_child(words: Sequence[str], *, own_group: bool = False, **options: Any) -> "subprocess.Popen[bytes]":
    """A child with pipes for its input and output. Raises ``OSError``.

    A child in its ``own_group`` gets no Ctrl-C from the terminal, and ``kill_group`` ends it with its descendants.
    On POSIX, such a child must itself call ``exit_with_group`` when its input closes: that is how it learns of our end.
    """
    options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    if sys.platform == "win32":
        child = subprocess.Popen(words, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP * own_group, **options)
        end_with_this_process(child.pid)
        return child
    else:
        # Not a session of its own: Linux shares the processors among sessions, which would undo `nice`.
        return subprocess.Popen(words, process_group=0 if own_group else None, **options)


def kill_group(child: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            child.kill()  # Those that it started with start_child end with it.
        else:
            os.killpg(child.pid, signal.SIGKILL)


def exit_with_group() -> NoReturn:
    """End at once, from any thread, and take our children with us."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def take_standard_input() -> int:
    """A private descriptor for standard input, for a thread to read. All other code then finds the input empty.

    On Windows, a library that looks at standard input as it loads hangs while a thread is reading that pipe.
    """
    descriptor = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return descriptor

"""Locks between processes. The system releases one when its holder dies, however that happens."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)


class LocksUnsupported(OSError):
    """The file system cannot lock, as some on clusters and networks cannot."""


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[None]:
    """Without ``wait``, raises ``TimeoutError`` if the lock is held. Any other failure is an ``OSError`` too.

    The lock is on an empty ``.NAME.lock`` beside the file, since the file itself may be replaced.
    """
    from filelock import FileLock

    real = Path(os.path.realpath(path))
    marker = real.with_name(f".{real.name}.lock")
    real.parent.stat()  # filelock would make a missing folder, and so hide a mistyped path.
    # filelock's fallback takes the file's existence for the lock, which would outlive a killed holder.
    lock = FileLock(marker, blocking=wait, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
        _remove(marker)
        raise LocksUnsupported(error.errno, error.strerror) from None
    try:
        yield
    finally:
        _remove(marker)  # While it is held: filelock tries again if the file that it has locked is gone.
        lock.release()


@contextmanager
def taking_turns(path: Path) -> Iterator[None]:
    """Waits for the lock, or does without where there are none: for files that are only ever replaced whole."""
    with ExitStack() as stack:
        # Nothing may be made beside a device. In the other order, a file that appears meanwhile would pass for one.
        if not path.exists() or path.is_file():
            with suppress(LocksUnsupported):
                stack.enter_context(locked(path, wait=True))
        yield


def _remove(marker: Path) -> None:
    with suppress(OSError):  # Windows may refuse to remove an open file. One that is left is harmless.
        marker.unlink()

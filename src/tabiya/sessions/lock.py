"""Keeps a second writer out of a session, and says why where that cannot be done."""

import os
from contextlib import ExitStack
from pathlib import Path

from tabiya.support.errors import InputError
from tabiya.support.locks import LocksUnsupported, locked


def lock_for_writing(session: Path) -> ExitStack:
    """Closing the result releases the lock."""
    held = ExitStack()
    try:
        held.enter_context(locked(session, wait=False))
    except TimeoutError:
        raise InputError(f"{session}: another process is writing this session") from None
    except LocksUnsupported as error:
        raise _cannot_lock(session, error) from None
    except OSError as error:
        folder = Path(os.path.realpath(session)).parent
        cause = error.strerror if os.path.isdir(folder) else "it does not exist"
        raise InputError(f"{session}: cannot keep a session in the folder {folder}: {cause}") from None
    return held


def is_being_written(session: Path) -> bool:
    """Whether a process holds its lock. Trying the lock could turn a writer away, so only a marked one is tried."""
    real = Path(os.path.realpath(session))
    if not os.path.exists(real.with_name(f".{real.name}.lock")):
        return False
    try:
        with locked(session, wait=False):
            return False
    except OSError:  # It is held, or is another user's, which we cannot try.
        return True


def require_locks(session: Path) -> None:
    """SQLite reports a file system without locks as a busy database, so try a lock of our own."""
    try:
        with locked(Path(f"{os.path.realpath(session)}-probe"), wait=False):
            pass
    except LocksUnsupported as error:
        raise _cannot_lock(session, error) from None
    except OSError:
        pass  # A read-only folder, or another reader's probe, tells us nothing.


def _cannot_lock(session: Path, error: OSError) -> InputError:
    return InputError(
        f"{session}: its file system cannot lock files ({error.strerror}), which a session needs. "
        "Keep the session on a local disk, or have the file system mounted with locks."
    )

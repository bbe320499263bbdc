"""Keeps a second writer out of a session."""

import contextlib
import os
import sqlite3
from pathlib import Path

from tabiya.errors import InputError


class WriterLock:
    """SQLite's own exclusive lock on an empty file beside the session: portable, and released when its holder dies."""

    def __init__(self, session: Path) -> None:
        real = Path(os.path.realpath(session))
        self._path = real.with_name(f".{real.name}.lock")
        try:
            while not self._acquire():
                self._connection.close()
        except sqlite3.Error as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(f"{session}: another process is writing this session") from None
            cause = "it cannot be written to" if real.parent.is_dir() else "it does not exist"
            raise InputError(f"{session}: cannot keep a session in the folder {real.parent}: {cause}") from None

    def _acquire(self) -> bool:
        """False if the last holder removed the file meanwhile, which would leave us locking nothing."""
        self._connection = sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
        opened = self._identity()
        try:
            self._connection.execute("PRAGMA journal_mode = OFF")
            self._connection.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error:
            self._connection.close()
            raise
        return opened is not None and opened == self._identity()

    def _identity(self) -> int | None:
        try:
            return self._path.stat().st_ino
        except OSError:
            return None

    def release(self) -> None:
        with contextlib.suppress(OSError):
            self._path.unlink()
        self._connection.close()

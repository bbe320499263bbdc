"""A session: one SQLite file, with one writer and any number of readers."""

import json
import os
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Self

from tabiya.errors import InputError, TabiyaError
from tabiya.files import write_atomically
from tabiya.sessions.lock import WriterLock
from tabiya.sessions.records import Bundle
from tabiya.sessions.schema import APPLICATION_ID, FORMAT_VERSION, empty_database, type_checks
from tabiya.version import __version__

SUFFIX = ".tabiya"
LARGEST_VALUE = 1 << 30
"""Bytes, once decompressed."""

_HEADER = b"SQLite format 3\0"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


def holds_data(path: Path) -> bool:
    """An empty file, as ``mktemp`` leaves, is as good as none."""
    return os.path.exists(path) and not (path.is_file() and path.stat().st_size == 0)


def expand(data: bytes) -> bytes:
    inflater = zlib.decompressobj()
    expanded = inflater.decompress(data, LARGEST_VALUE)
    if not inflater.eof:
        raise ValueError(f"a stored value is cut short, or is over {LARGEST_VALUE:,} bytes")
    return expanded


class Session:
    """Writes take effect together at ``commit``, or on leaving a ``with`` block without an error.

    The file uses a rollback journal, not a write-ahead log, so that it is whole by itself, works on network
    file systems and can be read in a folder that is read-only.
    """

    def __init__(self, path: Path, connection: sqlite3.Connection, lock: WriterLock | None) -> None:
        self.path = path
        self._connection = connection
        self._lock = lock

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Open for reading, also while another process writes. Runs nothing that the file holds."""
        return cls._open(Path(path), None)

    @classmethod
    def write(cls, path: str | os.PathLike[str], kind: str, *, create: bool = True, fresh: bool = False) -> Self:
        """Become the file's one writer. ``kind`` is the command that it belongs to: "run" or "tune"."""
        path = Path(path)
        if not create or os.path.isdir(path):
            _check_header(path)
        with ExitStack() as undo:
            lock = WriterLock(path)
            undo.callback(lock.release)
            if fresh and holds_data(path):
                cls._check_replaceable(path, kind)
            if fresh or not holds_data(path):
                _create(path, kind)
            session = cls._open(path, lock)
            undo.callback(session._connection.close)
            if session.kind != kind:
                raise _belongs_elsewhere(path, session.kind, kind, create)
            undo.pop_all()
        return session

    @classmethod
    def _check_replaceable(cls, path: Path, kind: str) -> None:
        """A slip of the hand must not cost some other file, or another command's games."""
        try:
            with cls.read(path) as old:
                owner = old.kind
        except InputError:
            if path.suffix != SUFFIX:
                raise
        else:
            if owner != kind:
                raise _belongs_elsewhere(path, owner, kind)

    @classmethod
    def _open(cls, path: Path, lock: WriterLock | None) -> Self:
        _check_header(path)
        try:
            # A reader too opens for writing where it may, to roll back what a killed writer left half done.
            connection = sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True, timeout=120)
        except sqlite3.Error as error:
            raise InputError(f"{path}: cannot open this session: {error}") from None
        session = cls(path, connection, lock)
        try:
            session._check()
        except BaseException:
            connection.close()
            raise
        return session

    def _check(self) -> None:
        self.query("PRAGMA trusted_schema = OFF")
        if self._lock is None:
            self.query("PRAGMA query_only = ON")
        if self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise InputError(f"{self.path}: this database is not a Tabiya session")
        [(version,)] = self.query("PRAGMA user_version")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path}: a newer Tabiya wrote this session (format {version}; "
                f"this one reads up to {FORMAT_VERSION}). Upgrade to open it."
            )
        if self.query("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')"):
            raise self.damaged("it holds views or triggers, which Tabiya never writes")
        [(verdict,)] = self.query("PRAGMA quick_check(1)")
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        for table, sql in type_checks().items():
            if self.query(sql):
                raise self.damaged(f"its table {table} holds a value of the wrong type")

    def damaged(self, cause: object) -> InputError:
        return InputError(f"{self.path}: this session is damaged: {cause}")

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around code that interprets stored values, which may be anything in a damaged file."""
        try:
            yield
        except InputError as error:
            raise error if str(error).startswith(str(self.path)) else self.damaged(error) from None
        except (
            ValueError,
            TypeError,
            LookupError,
            AttributeError,
            RecursionError,
            ArithmeticError,
            zlib.error,
        ) as error:
            raise self.damaged(f"a stored value cannot be read ({error})") from None

    def _failure(self, error: sqlite3.Error) -> TabiyaError:
        if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE_CODES:
            return self.damaged(error)
        return TabiyaError(f"{self.path}: {error}. What was stored is safe: put that right, then run again to go on.")

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """All rows at once, since an open cursor would keep the writer waiting."""
        try:
            return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def commit(self) -> None:
        try:
            self._connection.commit()
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def close(self) -> None:
        """Drops what was not committed."""
        self._connection.close()
        if self._lock:
            self._lock.release()
            self._lock = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        try:
            if kind is None:
                self.commit()
        finally:
            self.close()

    @property
    def kind(self) -> str:
        return str(self.get("kind"))

    def get(self, name: str, default: Any = None) -> Any:
        """A record: any JSON value, kept under a name."""
        rows = self.query("SELECT json FROM records WHERE name = ?", (name,))
        with self.decoding():
            return json.loads(rows[0][0]) if rows else default

    def put(self, name: str, value: object) -> None:
        self.query("INSERT OR REPLACE INTO records VALUES (?, ?)", (name, json.dumps(value)))

    def records(self, prefix: str) -> dict[str, Any]:
        """The records whose names start so, in the order of their names."""
        rows = self.query(
            "SELECT name, json FROM records WHERE substr(name, 1, ?) = ? ORDER BY name", (len(prefix), prefix)
        )
        with self.decoding():
            return {name: json.loads(text) for name, text in rows}

    def put_files(self, blobs: Mapping[str, bytes]) -> Bundle:
        """Keep binary data, once however often it is put. Keep the digest in a record to find it again."""
        bundle = Bundle.of(blobs)
        if not self.query("SELECT 1 FROM files WHERE bundle = ? LIMIT 1", (bundle.digest,)):
            for name, data in blobs.items():
                if len(data) > LARGEST_VALUE:
                    raise InputError(f"{name} is too large to keep in a session: the limit is {LARGEST_VALUE:,} bytes")
                self.query("INSERT INTO files VALUES (?, ?, ?)", (bundle.digest, name, zlib.compress(data, 1)))
        return bundle

    def files(self, digest: str) -> Bundle:
        rows = self.query("SELECT name, data FROM files WHERE bundle = ?", (digest,))
        with self.decoding():
            bundle = Bundle.of({name: expand(data) for name, data in rows})
        if bundle.digest != digest:
            raise self.damaged("its copy of a file has changed")
        return bundle


def _belongs_elsewhere(path: Path, owner: str, kind: str, is_new_work: bool = True) -> InputError:
    advice = "give --session FILE" if is_new_work else f"to go on with it, repeat the `tabiya {owner}` command"
    return InputError(f"{path}: this session belongs to `tabiya {owner}`, not `tabiya {kind}`; {advice}")


def _check_header(path: Path) -> None:
    if os.path.exists(path) and not path.is_file():
        raise InputError(f"{path}: a session must be an ordinary file")
    try:
        # Closing this file would drop SQLite's locks on it in this process, but none is held between calls.
        with path.open("rb") as file:
            header = file.read(len(_HEADER))
    except OSError as error:
        raise InputError(f"{path}: cannot open this session: {error.strerror}") from None
    if header != _HEADER:
        raise InputError(f"{path}: this file is not a Tabiya session, or its start is damaged")


def _create(path: Path, kind: str) -> None:
    """Built aside and moved into place, so that a kill leaves either the old file or a whole new one."""
    real = Path(os.path.realpath(path))
    records = {"kind": kind, "tabiyaVersion": __version__, "folder": str(path.absolute().parent)}
    memory = empty_database()
    with memory:
        memory.executemany("INSERT INTO records VALUES (?, ?)", [(k, json.dumps(v)) for k, v in records.items()])
    image = memory.serialize()
    memory.close()
    try:
        real.with_name(f"{real.name}-journal").unlink(missing_ok=True)
        write_atomically(real, image)
    except OSError as error:
        raise TabiyaError(f"{path}: cannot create this session: {error.strerror}") from None

"""A session: one SQLite file, with one writer and any number of readers."""

import json
import os
import sqlite3
import traceback
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from pydantic import ValidationError

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.root import Config
from tabiya.sessions.lock import lock_for_writing, require_locks
from tabiya.sessions.migrations.formats import migrate
from tabiya.sessions.records import Bundle
from tabiya.sessions.schema import APPLICATION_ID, FORMAT_VERSION, empty_database, type_checks
from tabiya.sessions.values import LARGEST_VALUE, expand, from_json
from tabiya.support.command_lines import join_command
from tabiya.support.errors import InputError, TabiyaError, argument, command
from tabiya.support.files import replacing
from tabiya.version import __version__

SUFFIX = ".tabiya"

_HEADER_BYTES = 100
_BUSY_MILLISECONDS = 120_000
_Value = TypeVar("_Value")
_BAD_SCHEMA = "the description of its tables is not text"
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


def holds_data(path: Path) -> bool:
    """False for a missing file, and for an empty one such as ``mktemp`` makes."""
    return os.path.exists(path) and not (path.is_file() and path.stat().st_size == 0)


def is_session(path: Path) -> bool:
    """Whether to open this file as a session, whatever its name. It may still prove damaged, or another program's."""
    if not os.path.isfile(path) or path.stat().st_size < _HEADER_BYTES:
        return False
    # Only SQLite may open the file: on POSIX, closing it in any other way drops this process's locks on it.
    try:
        with closing(_connect(path, "mode=ro&immutable=1")) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN)
    except UnicodeDecodeError:  # SQLite's own message quotes a damaged schema.
        pass
    return True


class Session:
    """Writes take effect together at ``commit``, or on leaving a ``with`` block without an error.

    The file uses a rollback journal, not a write-ahead log, so that it is whole by itself, works on network
    file systems and can be read in a folder that is read-only.
    """

    def __init__(self, path: Path, connection: sqlite3.Connection, lock: ExitStack | None) -> None:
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
            _require_session(path)
        with ExitStack() as undo:
            lock = undo.enter_context(lock_for_writing(path))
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
        """``fresh`` with a mistyped path must not replace some other file, or another command's session."""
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
    def _open(cls, path: Path, lock: ExitStack | None) -> Self:
        _require_session(path)
        try:
            # A reader too opens for writing where it may, to roll back what a killed writer left half done.
            connection = _connect(path, "mode=rw")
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
        try:
            self._connection.execute("PRAGMA schema_version")
        except sqlite3.Error:
            require_locks(self.path)  # Or we would wait two minutes for a writer that does not exist.
        except UnicodeDecodeError:
            raise self.damaged(_BAD_SCHEMA) from None
        self.query(f"PRAGMA busy_timeout = {_BUSY_MILLISECONDS}")
        self.query("PRAGMA trusted_schema = OFF")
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
        if version < FORMAT_VERSION:
            migrate(self, version, in_place=self._lock is not None)
        if self._lock is None:
            self.query("PRAGMA query_only = ON")
        for table, sql in type_checks().items():
            if self.query(sql):
                raise self.damaged(f"its table {table} holds a value of the wrong type")

    def check_thoroughly(self) -> None:
        """Besides what opening checks: that every index agrees with its table."""
        [(verdict,)] = self.query("PRAGMA integrity_check(1)")
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])

    @contextmanager
    def copying_to(self, path: Path) -> Iterator["Session"]:
        """Gives the copy, as it is at one moment, which takes the place of ``path`` unless the block raises.

        A writer waits while it is made. Messages about it name this session, from which any damage has come.
        """
        with _copy(self._connection, path) as connection:
            copy = Session(self.path, connection, None)
            copy._check()
            yield copy

    def damaged(self, cause: object) -> InputError:
        return InputError(f"{self.path}: this session is damaged: {cause}")

    def decode(self, read: Callable[..., _Value], *stored: Any) -> _Value:
        """Where what is stored becomes a value. Any failure of ``read`` is damage to the file."""
        with self.interpreting():
            return read(*stored)

    def config_from(self, data: Any) -> Config:
        return self.decode(config_from_data, data)

    @contextmanager
    def interpreting(self) -> Iterator[None]:
        """For a command that works through stored games, since only that shows a well-formed move to be illegal.

        Nothing in it may start a player or read another file, whose failures have other causes.
        """
        try:
            yield
        except InputError as error:
            raise error if str(error).startswith(str(self.path)) else self.damaged(error) from None
        except ValidationError as error:
            place, cause = ".".join(map(str, error.errors()[0]["loc"])), error.errors()[0]["msg"]
            raise self.damaged(f"a stored value cannot be read ({place or error.title}: {cause})") from None
        except (ValueError, RecursionError, zlib.error) as error:
            raise self.damaged(f"a stored value cannot be read ({error})") from None
        except (TypeError, LookupError, AttributeError, ArithmeticError) as error:
            if _is_from_reading(error):
                raise self.damaged(f"a stored value cannot be read ({error})") from None
            raise InputError(
                f"{self.path}: {error!r} came of using what this session holds. Unless a stored value has been "
                "edited or damaged, that is a fault in Tabiya."
            ) from error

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
        except UnicodeDecodeError:
            raise self.damaged(_BAD_SCHEMA) from None

    def commit(self) -> None:
        try:
            self._connection.commit()
        except sqlite3.Error as error:
            raise self._failure(error) from None

    def close(self) -> None:
        """Drops what was not committed."""
        self._connection.close()
        if self._lock:
            self._lock.close()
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

    @property
    def release(self) -> str:
        """The version of Tabiya that began it."""
        return str(self.get("tabiyaVersion", ""))

    def get(self, name: str, default: Any = None, kind: Any = Any) -> Any:
        """A record: any JSON value, kept under a name. It is checked against the type ``kind``, and made into one."""
        rows = self.query("SELECT json FROM records WHERE name = ?", (name,))
        return self.decode(from_json, rows[0][0], kind) if rows else default

    def put(self, name: str, value: object) -> None:
        self.query("INSERT OR REPLACE INTO records VALUES (?, ?)", (name, json.dumps(value)))

    def records(self, prefix: str, kind: Any = Any) -> dict[str, Any]:
        """The records whose names start with ``prefix``, in the order of their names."""
        rows = self.query(
            "SELECT name, json FROM records WHERE substr(name, 1, ?) = ? ORDER BY name", (len(prefix), prefix)
        )
        return {name: self.decode(from_json, text, kind) for name, text in rows}

    def stored_settings(self) -> list[Any]:
        """Every stored value that is a configuration, or holds one."""
        rows = self.query(
            """SELECT config FROM batches UNION SELECT settings FROM players
            UNION SELECT json FROM records WHERE instr(json, '"ioOptions"')"""
        )
        return [self.decode(from_json, text) for (text,) in rows]

    def put_files(self, blobs: Mapping[str, bytes]) -> Bundle:
        """Store a set of files, unless the same set is stored already. ``files`` finds it by its digest."""
        bundle = Bundle.of(blobs)
        if not self.has_files(bundle.digest):
            for name, data in blobs.items():
                if len(data) > LARGEST_VALUE:
                    raise InputError(f"{name} is too large to keep in a session: the limit is {LARGEST_VALUE:,} bytes")
                self.query("INSERT INTO files VALUES (?, ?, ?)", (bundle.digest, name, zlib.compress(data, 1)))
        return bundle

    def has_files(self, digest: str) -> bool:
        return bool(self.query("SELECT 1 FROM files WHERE bundle = ? LIMIT 1", (digest,)))

    def files(self, digest: str) -> Bundle:
        rows = self.query("SELECT name, data FROM files WHERE bundle = ?", (digest,))
        bundle = Bundle.of({name: self.decode(expand, data) for name, data in rows})
        if bundle.digest != digest:
            raise self.damaged("its copy of a file has changed")
        return bundle


def _is_from_reading(error: Exception) -> bool:
    """Whether the code that reads sessions raised it. Anywhere else it may as well be that code's own mistake."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return str(frame.f_globals.get("__name__")).startswith(f"{__package__}.")


def kind_of(path: str | os.PathLike[str]) -> str:
    """The command that a session belongs to."""
    with Session.read(path) as session:
        return session.kind


def how_to_go_on(path: Path, kind: str) -> str:
    if kind == "tune":
        return "to go on with it, repeat the `tabiya tune` command that began it"
    if kind == "play":
        return f"`tabiya play --session {join_command([str(path)])}` goes on with it"
    return f"{command('resume', path)} goes on with it"


def how_to_start_again(kind: str) -> str:
    advice = f"Use {argument('session')} to name another file, or {argument('fresh', switch=True)} to replace this one"
    if kind == "tune":
        return f"{advice}; and give another {argument('output')}, or add {argument('replace', switch=True)}."
    return f"{advice}."


def _belongs_elsewhere(path: Path, owner: str, kind: str, is_new_work: bool = True) -> InputError:
    advice = f"name another file with {argument('session')}" if is_new_work else how_to_go_on(path, owner)
    return InputError(f"{path}: this session belongs to `tabiya {owner}`, not `tabiya {kind}`; {advice}")


def _connect(path: Path, options: str) -> sqlite3.Connection:
    uri = path.absolute().as_uri()
    if not uri.startswith("file:///"):  # A Windows share: SQLite wants its server in the path, not as a host.
        uri = uri.replace("file://", "file:////", 1)
    return sqlite3.connect(f"{uri}?{options}", uri=True, timeout=0)


def _require_session(path: Path) -> None:
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot open this session: {error.strerror}") from None
    if not path.is_file():
        raise InputError(f"{path}: a session must be an ordinary file")
    if not os.access(path, os.R_OK):
        raise InputError(f"{path}: cannot open this session: Permission denied")
    if not is_session(path):
        raise InputError(f"{path}: this file is not a Tabiya session, or its start is damaged")


def _create(path: Path, kind: str) -> None:
    records = {"kind": kind, "tabiyaVersion": __version__, "folder": str(path.absolute().parent)}
    with closing(empty_database()) as memory:
        memory.executemany("INSERT INTO records VALUES (?, ?)", [(k, json.dumps(v)) for k, v in records.items()])
        memory.commit()
        with _copy(memory, path):
            pass


@contextmanager
def _copy(source: sqlite3.Connection, path: Path) -> Iterator[sqlite3.Connection]:
    """Built under another name and then renamed, so that a kill leaves either the old file or a whole new one."""
    real = Path(os.path.realpath(path))
    try:
        with replacing(real) as draft, closing(sqlite3.connect(draft)) as file:
            source.backup(file)  # In one step, since a copy in several starts again at each of the writer's commits.
            yield file
            real.with_name(f"{real.name}-journal").unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        raise TabiyaError(f"{path}: cannot create this session: {getattr(error, 'strerror', error)}") from None

"""Where Tabiya's own files are, and how any file is written safely."""

import os
import re
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

_PACKAGE = Path(__file__).resolve().parents[1]
_WINDOWS_PAUSES = (0.01, 0.05, 0.2, 1)
_LONGEST_DRAFT_STEM = 50
_DRAFT_END = re.compile(r"(\d{1,9})-[0-9a-f]{8}\.tmp(-journal)?")


def shipped_folder(name: str) -> Path:
    """``config``, ``pgn`` or ``networks``: inside the package when installed, at the top of a checkout otherwise."""
    installed = _PACKAGE / "shipped" / name
    return installed if installed.is_dir() else _PACKAGE.parents[1] / name


def cache_folder(name: str) -> Path:
    """A writable folder for what can be rebuilt. ``TABIYA_CACHE`` overrides the platform's choice."""
    import platformdirs

    folder = Path(os.environ.get("TABIYA_CACHE") or platformdirs.user_cache_dir("tabiya")) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return _throwaway_folder(name)
    return folder if os.access(folder, os.W_OK) else _throwaway_folder(name)


_throwaway: dict[str, Path] = {}


def _throwaway_folder(name: str) -> Path:
    # A fixed name under the shared temporary folder would let another user plant compiled code there.
    import atexit
    import shutil
    import tempfile

    if name not in _throwaway:
        _throwaway[name] = Path(tempfile.mkdtemp(prefix="tabiya-"))
        atexit.register(shutil.rmtree, _throwaway[name], ignore_errors=True)
    return _throwaway[name]


def same_file(first: Path, second: Path) -> bool:
    """Under any spelling or link, and also where neither exists yet."""
    if os.path.exists(first) and os.path.exists(second):
        return os.path.samefile(first, second)
    return os.path.realpath(first) == os.path.realpath(second)


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file whole or not at all. Raises ``OSError``. A file that a user names needs ``outputs.Output``."""
    with _replacement(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing_atomically(path: Path) -> Iterator[BinaryIO]:
    """The same for a stream. While it is written it has no name, so that a kill leaves nothing behind."""
    import shutil
    import tempfile

    if _is_device(path):
        with _replacement(path) as file:
            yield file
        return
    with tempfile.TemporaryFile(dir=Path(os.path.realpath(path)).parent) as unnamed:
        yield cast(BinaryIO, unnamed)
        unnamed.seek(0)
        with _replacement(path) as file:
            shutil.copyfileobj(unnamed, file)


def _is_device(path: Path) -> bool:
    return path.exists() and not path.is_file()


@contextmanager
def _replacement(path: Path) -> Iterator[BinaryIO]:
    if _is_device(path):  # A device or a pipe must not be replaced.
        with path.open("wb") as file:
            yield file
        return
    with replacing(path) as draft, draft.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an unused name to write to. That file takes the place of ``path``, unless the block raises."""
    import socket

    path = Path(os.path.realpath(path))
    prefix = f".{path.name[:_LONGEST_DRAFT_STEM]}.{zlib.crc32(socket.gethostname().encode()):08x}-"
    _remove_abandoned_drafts(path.parent, prefix)
    draft = path.with_name(f"{prefix}{os.getpid()}-{os.urandom(4).hex()}.tmp")
    try:
        yield draft
        if sys.platform != "win32" and path.exists():  # On Windows a read-only draft could not be removed.
            draft.chmod(path.stat().st_mode)
        _move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path, prefix: str) -> None:
    """Those of killed processes. The prefix names this machine, since another's processes cannot be seen."""
    with suppress(OSError):
        for name in os.listdir(folder):
            if name.startswith(prefix) and (found := _DRAFT_END.fullmatch(name, len(prefix))):
                import psutil

                if not psutil.pid_exists(int(found[1])):
                    (folder / name).unlink()


def _move(source: Path, target: Path) -> None:
    # Windows refuses while anyone has either file open, as a reader or a virus scanner may for a moment.
    for pause in _WINDOWS_PAUSES if sys.platform == "win32" else ():
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)

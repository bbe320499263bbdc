"""A file's bytes, unpacked according to what it holds, whatever its name."""

import bz2
import gzip
import lzma
import os
import re
import sys
import zipfile
from collections.abc import Callable, Iterator
from io import BufferedIOBase, BufferedReader
from itertools import chain
from pathlib import Path
from typing import IO

from tabiya.formats.foreign import refuse_foreign
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher

_Stream = IO[bytes] | BufferedIOBase
MAXIMUM_EXPANSION = 500
_ALWAYS_ALLOWED_BYTES = 32 << 20
_CHUNK_BYTES = 1 << 18
_DAMAGED_ARCHIVE = (OSError, EOFError, zipfile.BadZipFile, RuntimeError, ValueError)
_ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06")
_ZIPPED_DATA = (".pgn", ".epd", ".fen", ".bin", ".wxf", ".plain")


def _open_zstd(file: BufferedReader) -> BufferedIOBase:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    # Large databases are packed with `zstd --long`.
    return zstd.ZstdFile(file, options={zstd.DecompressionParameter.window_log_max: 31})


_UNPACKERS: dict[bytes, Callable[[BufferedReader], BufferedIOBase]] = {
    rb"\x1f\x8b\x08": lambda file: gzip.GzipFile(fileobj=file),
    rb"BZh[1-9]": bz2.BZ2File,
    rb"\xfd7zXZ|\x5d\0\0": lzma.LZMAFile,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,
}
"""By a pattern for the first bytes."""


def read_members(
    path: Path, on_progress: Watcher | None = None, *, is_raw: Callable[[bytes], bool] = lambda _: False
) -> Iterator[Iterator[bytes]]:
    """For each file inside, its unpacked bytes in chunks. Only a zip archive holds more than one.

    A format with no header may begin like any other, so its reader gives ``is_raw``, which knows its first bytes.
    """
    try:
        file = path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from None
    with file:
        try:
            for name, stream in [(path.name, file)] if is_raw(file.peek()) else _members(file, path):
                chunks = _watched(stream, path, file, on_progress)
                if not is_raw(first := next(chunks, b"")):
                    refuse_foreign(path if name == path.name else f"{path}, {name}", plain_suffix(Path(name)), first)
                yield chain([first], chunks)
        except InputError:
            raise
        except _DAMAGED_ARCHIVE as error:
            raise _damaged(path, error) from None


def plain_suffix(path: Path) -> str:
    """The name's ending in lower case, under any ending that says it is packed: ``.pgn`` for ``games.PGN.gz``."""
    name = Path(path.name.lower())
    return Path(name.stem).suffix if name.suffix in (".gz", ".bz2", ".xz", ".lzma", ".zip", ".zst") else name.suffix


def unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: cannot be read: {error.strerror or error}")


def _damaged(path: Path, error: Exception) -> InputError:
    return InputError(f"{path}: the file is damaged or cut short: {error}")


def _watched(stream: _Stream, path: Path, file: BufferedReader, on_progress: Watcher | None) -> Iterator[bytes]:
    size, unpacked = os.fstat(file.fileno()).st_size, 0
    while True:
        try:
            chunk = stream.read(_CHUNK_BYTES)
        except Exception as error:  # Each unpacker has errors of its own.
            raise _damaged(path, error) from None
        if not chunk:
            return
        unpacked += len(chunk)
        if size and unpacked > max(_ALWAYS_ALLOWED_BYTES, MAXIMUM_EXPANSION * size):
            raise InputError(f"{path}: it unpacks to over {MAXIMUM_EXPANSION} times its size; unpack it yourself")
        if on_progress and size:
            on_progress(Progress(f"Reading {path.name} (kB)", file.tell() // 1000, size // 1000))
        yield chunk


def _members(file: BufferedReader, path: Path) -> Iterator[tuple[str, _Stream]]:
    head = file.peek()
    if _ZIP.match(head):
        refuse_foreign(path, path.suffix.lower(), head)  # A spreadsheet is a zip archive too.
        with zipfile.ZipFile(file) as archive:
            members = [item for item in archive.infolist() if not (item.is_dir() or "__MACOSX/" in item.filename)]
            for item in [item for item in members if item.filename.lower().endswith(_ZIPPED_DATA)] or members:
                with archive.open(item) as member:
                    yield item.filename, member
    else:
        unpacker = next((each for magic, each in _UNPACKERS.items() if re.match(magic, head)), None)
        yield path.name, unpacker(file) if unpacker else file

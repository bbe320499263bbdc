"""Reading a binary file that has no header and no checksum, so that damage shows only as nonsense."""

from collections.abc import Callable, Iterator
from pathlib import Path

from tabiya.formats.compression import read_members
from tabiya.support.errors import InputError

RECORD_BYTES = 32


class RecordReader:
    """A file's bytes, unpacked if need be. Messages give offsets in the unpacked bytes."""

    def __init__(self, path: Path, is_raw: Callable[[bytes], bool] = lambda _: False) -> None:
        """``is_raw`` is as for `read_members`."""
        self._path = path
        self._chunks: Iterator[bytes] = (chunk for member in read_members(path, is_raw=is_raw) for chunk in member)
        self._buffer, self._cursor = b"", 0
        self.offset = 0

    def peek(self, size: int) -> bytes:
        """Fewer bytes only at the end of the file."""
        while len(self._buffer) - self._cursor < size and (chunk := next(self._chunks, None)) is not None:
            self._buffer, self._cursor = self._buffer[self._cursor :] + chunk, 0
        return self._buffer[self._cursor : self._cursor + size]

    def skip(self, size: int) -> None:
        self._cursor += size
        self.offset += size

    @property
    def place(self) -> str:
        return f"{self._path}, at byte {self.offset:,}"

    def fault(self, cause: object) -> InputError:
        return InputError(f"{self.place}: {cause}")

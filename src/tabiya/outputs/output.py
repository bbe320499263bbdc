"""A file that is to be written."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tabiya.outputs.inputs import Input, files_of
from tabiya.outputs.kinds import HEAD_BYTES, RECOGNISABLE, FileKind
from tabiya.sessions.store import SUFFIX, holds_data, is_session
from tabiya.support.errors import InputError, argument
from tabiya.support.files import same_file, write_atomically, writing_atomically


class Output:
    """Make one before any work. It refuses a path that cannot be written, or where writing would lose something:
    one of the ``inputs``, a session, or a file of another ``kind``. ``advice`` says how to choose another path.
    """

    def __init__(
        self, path: str | os.PathLike[str], kind: FileKind, inputs: Iterable[Input] = (), advice: str | None = None
    ) -> None:
        self.path, self.kind = Path(path), kind
        self._advice = advice or f"give {argument('output')} another name"
        self._is_device = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
        if self._is_device:
            return
        self._check_writable()
        for source in inputs:
            for file, part in files_of(source):
                if same_file(file, self.path):
                    raise self.refusal(f"this file is an input, since {part}")
        self._check_kind()

    @property
    def replaces_something(self) -> bool:
        return not self._is_device and holds_data(self.path)

    def refusal(self, reason: str) -> InputError:
        return InputError(f"{self.path}: {reason}; {self._advice}")

    def write(self, content: str | bytes) -> None:
        """Whole or not at all."""
        with self._reporting_failure():
            self._check_kind()  # Again, since the work may have taken hours.
            write_atomically(self.path, content)

    @contextmanager
    def writing(self) -> Iterator[BinaryIO]:
        """A stream, which takes the file's place only if the block succeeds."""
        with self._reporting_failure(), writing_atomically(self.path) as file:
            yield file
            self._check_kind()

    @contextmanager
    def growing(self) -> Iterator[Callable[[bytes], None]]:
        """A function that adds to the file at once, so that a kill loses nothing. Its first call replaces the file."""
        file: BinaryIO | None = None

        def add(piece: bytes) -> None:
            nonlocal file
            with self._reporting_failure():
                if file is None and not self._is_device:
                    self.write(piece)
                    piece = b""
                file = file or self.path.open("ab")
                file.write(piece)
                file.flush()

        try:
            yield add
        finally:
            if file:
                with self._reporting_failure():
                    file.close()

    def _check_writable(self) -> None:
        folder = Path(os.path.realpath(self.path)).parent
        if os.path.isdir(self.path):
            raise self.refusal("this is a folder")
        if not os.path.isdir(folder):
            raise self._failure(f"there is no folder {folder}")
        if not all(os.access(each, os.W_OK) for each in (folder, self.path) if os.path.exists(each)):
            raise self._failure("permission denied")

    def _check_kind(self) -> None:
        if self.path.name.lower().endswith((SUFFIX, f"{SUFFIX}-journal")) or is_session(self.path):
            raise self.refusal(f"{self.kind.name} would replace a session")
        if self.replaces_something:
            with self._reporting_failure(), self.path.open("rb") as file:
                head = file.read(HEAD_BYTES)
            if not self.kind.begins(head):
                found = next((each.name for each in RECOGNISABLE if each.begins(head)), "a file of another kind")
                raise self.refusal(f"{self.kind.name} would replace {found}")

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise self._failure(error.strerror or str(error)) from None

    def _failure(self, cause: str) -> InputError:
        return InputError(f"{self.path}: cannot write this file: {cause}")

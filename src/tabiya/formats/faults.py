"""What is wrong with one game or position of a file, and how that is told."""

import logging
from dataclasses import dataclass

from tabiya.support.errors import InputError

MOST_WARNINGS = 10
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Fault:
    line: int
    reason: str

    def describe(self, source: object) -> str:
        return f"{source}, line {self.line}: {self.reason}"


class BadRecord(InputError):
    """One game or position cannot be used. The rest of its file may be sound."""

    def __init__(self, source: str, fault: Fault) -> None:
        super().__init__(source, fault)
        self.source, self.fault = source, fault

    def __str__(self) -> str:
        return self.fault.describe(self.source)


class FaultLog:
    """Warns of a file's first few faults, and counts the others."""

    def __init__(self, source: object) -> None:
        self._source = source
        self._first_skipped: Fault | None = None
        self.count = 0

    def warn(self, fault: Fault) -> None:
        self.count += 1
        if self.count <= MOST_WARNINGS:
            _LOG.warning("%s", fault.describe(self._source))

    def skip(self, fault: Fault) -> None:
        self._first_skipped = self._first_skipped or fault
        self.warn(Fault(fault.line, f"skipped: {fault.reason}"))

    def finish(self, usable: int, noun: str) -> None:
        """Raises ``InputError`` if nothing was usable."""
        if self.count > MOST_WARNINGS:
            _LOG.warning("%s: and %d more warnings", self._source, self.count - MOST_WARNINGS)
        if not usable:
            raise nothing_usable(self._source, noun, self._first_skipped)


def nothing_usable(source: object, noun: str, first: Fault | None) -> InputError:
    return InputError(
        f"{source}: it holds no usable {noun}" + (f" (line {first.line}: {first.reason})" if first else "")
    )


def excerpt(text: str) -> str:
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:40] + "...")

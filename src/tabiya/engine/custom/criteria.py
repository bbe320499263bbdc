"""How the evaluation calls a user's criterion: once for each side, into a `CustomCounts`."""

from collections.abc import Mapping
from typing import Any

from numba import types

from tabiya.bitboards._checked import converter, describe
from tabiya.engine.custom import UserSource
from tabiya.engine.custom.compiler import Caller, UserFunction
from tabiya.kernel.model import CUSTOM_VALUE_LIMIT, FIRST, SECOND, CustomCounts
from tabiya.kernel.toolchain.records import overlay

LARGEST_VALUE = CUSTOM_VALUE_LIMIT // 2
"""The most for one side: half the kernel's limit, so that the difference between the sides is within it."""
_tally_at = converter(int, CustomCounts)


class _OutOfRange(Exception):
    """The offending number is in the tally's first count, since compiled code formats no messages."""


class Criterion(UserFunction):
    """It returns its count."""

    noun = "criterion"
    _too_large = "it returned {0:,}, but it must return a number from -{1} to {1}; middleGame and endGame scale it"

    def _arguments(self) -> Mapping[str, Any]:
        return {"position": self._position_class.numba_type, "side": types.int64}

    def _usage(self) -> str:
        return f"{super()._usage()}; it takes a third, counts, only where middleGame and endGame are lists"

    def _wrong_result(self, result: Any) -> str | None:
        if isinstance(result, types.Integer | types.Boolean):
            return None
        return (
            f"must always return a whole number, but can return {describe(result)}. "
            "Return a count; middleGame and endGame say what each one is worth."
        )

    def _caller(self, function: Any) -> Caller:
        position_at = converter(int, self._position_class)

        def call(position: int, address: int) -> int:
            tally, lead = _tally_at(address), 0
            for side in range(2):
                tally.counts[0] = value = function(position_at(position), side)
                if not -LARGEST_VALUE <= value <= LARGEST_VALUE:
                    raise _OutOfRange
                lead += tally.counts[0] if side == FIRST else -tally.counts[0]
            tally.leads[0] = lead
            return 0

        return call

    def _cause(self, error: Exception, second: int) -> str:
        if isinstance(error, _OutOfRange):
            return self._too_large.format(overlay(CustomCounts, second).counts[0], LARGEST_VALUE)
        return super()._cause(error, second)


class TableCriterion(Criterion):
    """It adds to ``counts``, which has an entry for each cell of its table."""

    _too_large = "its counts add up to {0:,} or more, ignoring signs, but may reach only {1} for a side"

    def __init__(self, origin: UserSource, cells: int) -> None:
        self._cells = cells
        super().__init__(origin)

    def _arguments(self) -> Mapping[str, Any]:
        return {**super()._arguments(), "counts": types.int64[::1]}

    def _wrong_result(self, result: Any) -> str | None:
        if result == types.none:
            return None
        return "has a table, so it must return nothing. Count as in counts[index] += 1."

    def _caller(self, function: Any) -> Caller:
        position_at, cells = converter(int, self._position_class), self._cells

        def call(position: int, address: int) -> int:
            tally = _tally_at(address)
            for side in range(2):
                for cell in range(cells):
                    tally.counts[cell] = 0
                function(position_at(position), side, tally.counts[:cells])  # type: ignore[index]
                total = 0
                for cell in range(cells):
                    count = tally.counts[cell]
                    total += abs(max(-CUSTOM_VALUE_LIMIT, min(CUSTOM_VALUE_LIMIT, count)))
                    if total > LARGEST_VALUE:
                        tally.counts[0] = total
                        raise _OutOfRange
                    tally.leads[cell] = tally.leads[cell] - count if side == SECOND else count
            return 0

        return call

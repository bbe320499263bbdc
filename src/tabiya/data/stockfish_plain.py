"""Stockfish's .plain training data: ``fen``, ``move``, ``score``, ``ply`` and ``result`` a line each, then ``e``."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from tabiya.formats.faults import Fault, excerpt

SIGNATURE = re.compile(r"\s*fen\s+\w+(/\w+){7,}\s")
_KEYS = ("fen", "move", "score", "ply", "result")
_NO_SCORE = "32002"
"""Stockfish's VALUE_NONE."""


class PlainRecord(NamedTuple):
    """The score and the result are the mover's."""

    line: int
    fen: str
    result: str
    score: str


def plain_records(lines: Iterable[tuple[int, str]], on_fault: Callable[[Fault], None]) -> Iterator[PlainRecord]:
    start, fields = 0, dict[str, str]()
    for number, line in lines:
        key, *value = line.split(maxsplit=1) or ["#"]
        if fields and (key == "e" or key in fields):
            yield _record(start, fields)
            fields = {}
        if key in _KEYS:
            start = start if fields else number
            fields[key] = "".join(value).strip()
        elif key != "e" and not key.startswith("#"):
            on_fault(Fault(number, f"expected {', '.join(_KEYS)} or e, not {excerpt(line)}"))
    if fields:
        yield _record(start, fields)


def _record(line: int, fields: dict[str, str]) -> PlainRecord:
    score = fields.get("score", "")
    return PlainRecord(line, fields.get("fen", ""), fields.get("result", ""), "" if score == _NO_SCORE else score)

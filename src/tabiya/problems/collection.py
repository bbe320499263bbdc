"""Files of problems: tables with a header, and EPD."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from tabiya.formats.epd import EpdRecord, parse_epd
from tabiya.formats.faults import Fault, FaultLog
from tabiya.formats.text import read_lines
from tabiya.games import Board, Game
from tabiya.problems.stipulation import Stipulation
from tabiya.support.errors import InputError, argument

MAXIMUM_LINES = 200_000
_LINES_BEFORE_A_HEADER = 20
_MOST_LINES_IN_A_ROW = 100
_POSITION = re.compile(r"(?:/[0-9A-Za-z]{1,9}){7}")
_STIPULATION_NAMES = ("stipulation", "stip")
_LABEL_NAMES = ("id", "name", "title", "credit", "author", "source")
_BARE_STIPULATION = re.compile(r'[\s;,|"]*([a-zA-Z-]*[#=≠‡][^\s;,|"]*)')


@dataclass(frozen=True)
class Problem:
    line: int
    label: str
    board: Board
    stipulation: Stipulation


@dataclass(frozen=True)
class _Entry:
    line: int
    fen: str
    stipulation: str
    label: str


def read_problems(path: Path, game: Game, default: Stipulation | None = None) -> tuple[list[Problem], list[Fault]]:
    """The usable problems, and why each other line is not one. ``default`` serves where a line has no stipulation."""
    lines = list(islice(read_lines(path, legacy_encodings=game.legacy_encodings), MAXIMUM_LINES + 1))
    if len(lines) > MAXIMUM_LINES:
        raise InputError(f"{path}: it has over {MAXIMUM_LINES:,} lines; split it")
    problems, faults, log = [], [], FaultLog(path)
    for entry in _entries(lines, game, str(path)):
        try:
            board = game.board(entry.fen)
            stipulation = Stipulation.parse(entry.stipulation) if entry.stipulation else default
            if stipulation is None:
                raise InputError(f"it has no stipulation; add one, or give {argument('stipulation')}")
            problems.append(Problem(entry.line, entry.label, board, stipulation))
        except InputError as error:
            faults.append(Fault(entry.line, str(error)))
            log.skip(faults[-1])
    log.finish(len(problems), "problem")
    return problems, faults


def _entries(lines: Sequence[str], game: Game, source: str) -> Iterator[_Entry]:
    for index, line in enumerate(lines[:_LINES_BEFORE_A_HEADER]):
        for delimiter in "\t,;|":
            if "fen" in (_column_name(cell) for cell in line.split(delimiter)) and delimiter in line:
                return _table_entries(lines, index, delimiter, source)
    return map(_epd_entry, parse_epd(lines, game, source))


def _column_name(cell: str) -> str:
    return cell.strip().strip("\"'#").strip().lower()


def _table_entries(lines: Sequence[str], header: int, delimiter: str, source: str) -> Iterator[_Entry]:
    names = [_column_name(cell) for cell in lines[header].split(delimiter)]
    index = header + 1
    while index < len(lines):
        number, line = index + 1, lines[index]
        try:
            cells, taken = _read_row(lines[index : index + _MOST_LINES_IN_A_ROW], delimiter)
        except csv.Error as error:
            raise InputError(f"{source}, line {number}: {error}") from None
        index += taken
        row = dict(zip(names, (cell.replace("\n", " ").strip() for cell in cells), strict=False))
        is_comment = line.lstrip().startswith("#") and "/" not in row.get("fen", "")
        if any(map(str.strip, cells)) and not is_comment and line != lines[header]:
            yield _Entry(number, row.get("fen", ""), _first_of(row, _STIPULATION_NAMES), _first_of(row, _LABEL_NAMES))


def _read_row(lines: Sequence[str], delimiter: str) -> tuple[list[str], int]:
    """The first row's cells, and how many lines it takes.

    A quoted cell goes on over line breaks only if it is properly closed and holds no position, so that a stray
    quotation mark cannot swallow the problems after it.
    """
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        reader = read((f"{line}\n" for line in lines), strict=True)
        cells = next(reader)
        if not any(_POSITION.search(cell.partition("\n")[2]) for cell in cells):
            return cells, reader.line_num
    return next(read(lines[:1]), []), 1


def _first_of(row: dict[str, str], names: Sequence[str]) -> str:
    return next((row[name] for name in names if row.get(name)), "")


def _epd_entry(record: EpdRecord) -> _Entry:
    operands = {opcode: " ".join(words) for opcode, words in record.operations.items()}
    bare, best = _BARE_STIPULATION.match(record.rest), operands.get("bm", "")
    stipulation = (
        _first_of(operands, _STIPULATION_NAMES)
        or (bare[1] if bare else "")
        or (f"#{operands['dm']}" if "dm" in operands else "")
        or (best if best.startswith("#") else "")
    )
    return _Entry(record.line, record.fen, stipulation, operands.get("id", ""))

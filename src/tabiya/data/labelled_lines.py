"""Splits each line of a labelled file into its FEN, result and score, all still as text."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tabiya.data import stockfish_plain
from tabiya.formats.faults import Fault, excerpt
from tabiya.support.errors import InputError

PGN_RESULTS = {"1-0": 1.0, "0-1": 0.0, "1/2-1/2": 0.5, "1/2": 0.5, "½-½": 0.5}
WINNERS = {
    **{f"{side}{verb}": 1.0 for side in ("white", "red") for verb in ("", "win", "wins", "won")},
    **{f"black{verb}": 0.0 for verb in ("", "win", "wins", "won")},
    **dict.fromkeys(("draw", "drawn", "d"), 0.5),
    "b": 0.0,
}
"""Results that name the winner, so that no point of view applies. They are spelt as by `result_word`."""
OUTCOMES = {"win": 1.0, "won": 1.0, "w": 1.0, "loss": 0.0, "lost": 0.0, "l": 0.0, "½": 0.5}
"""Results that are read for the same side as numbers are."""
_TWO_WORDS = re.compile(r"\b(white|red|black) +(?=w[io]n)", re.IGNORECASE)
_POSITION = re.compile(
    r"""\s*"?(?P<board>[A-Za-z0-9]+(?:/[A-Za-z0-9]+)+)\s+(?P<turn>[wbr])
    (?P<rights>\s+(?:-|[KQkqA-Ha-h]{1,4})\s+(?:-|[a-h][36]))?
    (?P<counters>\s+\d+\s+\d+(?![-/.\d]))?(?![A-Za-z])""",
    re.VERBOSE,
)
_LATER_POSITION = re.compile(r'[-+\d\s.,;|"/]*[,;|\t]\s*"?\w+(/\w+){7,} [wbr]\b')
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u202f](?=\d{3}\b)")
_PGN_START = re.compile(r"\s*(\[|\d+\.)")
_RESULT_OPERATION = re.compile(
    r"""(?:^|[\s;])(c9|c2|c1|c0|result|pgn)[\s=]+"?(1-0|0-1|1/2-1/2|1/2|½-½|(?i:white|red|black|draw)|[01](?:\.\d+)?)(?="|[\s;]|$)"""
)
_OPERATIONS_BY_TRUST = ("c9", "result", "pgn", "c2", "c1", "c0")
_SCORE_OPERATION = re.compile(r"(?:^|[\s;])ce\s+([-+]?\d+(?:\.\d+)?)\s*(?:;|$)")
_FIELDS = re.compile(r"""[^\s\[\]|;"]+""")
_NUMBER = re.compile(r"[-+−]?[\d.,]+(?:[eE][-+]?\d+)?|nan")
_COMMON_ENDINGS = {" [1.0]": "1.0", " [0.5]": "0.5", " [0.0]": "0.0"}
_FEN_NAMES = ("fen", "epd", "position")
_RESULT_NAMES = ("result", "gameresult", "outcome", "wdl", "label", "target")
_SCORE_NAMES = ("score", "eval", "evaluation", "centipawns", "cp")


class LabelledLine(NamedTuple):
    number: int
    fen: str
    result: str
    score: str = ""
    is_movers_score: bool = False
    """EPD's ``ce`` is the mover's by definition, whatever the rest of the file does."""


class _Header(NamedTuple):
    delimiter: str
    names: list[str]

    def column(self, names: Sequence[str]) -> int | None:
        return next((self.names.index(name) for name in names if name in self.names), None)


def result_word(text: str) -> str:
    return text.lower().replace(" ", "").replace("_", "")


def _is_named_result(text: str) -> bool:
    return text in PGN_RESULTS or (word := result_word(text)) in WINNERS or word in OUTCOMES


def looks_labelled(lines: Iterable[str]) -> bool:
    """Whether a FEN or a header that names one comes before any PGN tag or move number."""
    for line in lines:
        if (
            _POSITION.match(line)
            or _LATER_POSITION.match(line)
            or _header(line)
            or stockfish_plain.SIGNATURE.match(line)
        ):
            return True
        if _PGN_START.match(line):
            return False
    return False


def _header(line: str) -> _Header | None:
    if "/" not in line:
        for delimiter in "\t,;| ":
            names = [re.sub(r"[\W_]", "", cell).lower() for cell in line.split(delimiter.strip(" ") or None)]
            header = _Header(delimiter, names)
            # Words with spaces between them may be a title, so they count only if each is a known name.
            is_title = delimiter == " " and not set(names) <= {*_FEN_NAMES, *_RESULT_NAMES, *_SCORE_NAMES}
            if len(names) > 1 and header.column(_FEN_NAMES) is not None and not is_title:
                return header
    return None


def split_lines(lines: Iterable[str], source: str, on_fault: Callable[[Fault], None]) -> Iterator[LabelledLine]:
    """A header's names say which column is which. Without one, the FEN comes first and the layout tells the rest."""
    header, has_begun = None, False
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if not has_begun and stockfish_plain.SIGNATURE.match(line):
            yield from _plain_lines(chain([(number, line)], numbered), on_fault)
            return
        # A spreadsheet's errors, such as #DIV/0!, are not comments.
        if line.lstrip().startswith("#") and "/" in line and not re.match(r"#[A-Z]+/[0A]", line):
            continue
        if not line.isascii():
            line = _THOUSANDS_SPACE.sub("", line.replace("–", "-"))
        if found := _header(line):
            header = _checked(found, source, number)
        elif split := _by_name(number, line, header) if header else _by_layout(number, line):
            has_begun = True
            yield split
        elif (has_begun or "/" in line) and line.strip('\t ,;|"') and not line.lstrip().startswith("#"):
            advice = "; where the FEN is not first, a header must name the columns" * bool(_LATER_POSITION.match(line))
            on_fault(Fault(number, f"expected a FEN and a result, not {excerpt(line)}{advice}"))


def _plain_lines(lines: Iterable[tuple[int, str]], on_fault: Callable[[Fault], None]) -> Iterator[LabelledLine]:
    for number, fen, result, score in stockfish_plain.plain_records(lines, on_fault):
        if not (match := _POSITION.match(fen)):
            on_fault(Fault(number, f"expected a FEN, not {excerpt(fen)}"))
        elif result not in ("1", "0", "-1"):
            on_fault(Fault(number, f"its result is {excerpt(result)}, not 1, 0 or -1"))
        else:
            winner = "draw" if result == "0" else "black" if (result == "1") == (match["turn"] == "b") else "white"
            yield LabelledLine(number, _whole_fen(match), winner, score, is_movers_score=True)


def _checked(header: _Header, source: str, number: int) -> _Header | None:
    """None where the names say nothing that the layout does not."""
    if header.column(_RESULT_NAMES) is not None:
        return header
    fen, score = header.column(_FEN_NAMES), header.column(_SCORE_NAMES)
    others = [index for index, name in enumerate(header.names) if name and index not in (fen, score)]
    if len(others) == 1:
        return header._replace(names=["result" if at in others else name for at, name in enumerate(header.names)])
    if fen == 0 and score is None and len(others) == 2:
        return None
    raise InputError(f"{source}, line {number}: no column is named result; give that name to the one with the results")


def _whole_fen(match: re.Match[str]) -> str:
    board, turn, rights, counters = match.groups()
    return f"{board} {turn}{rights or ' - -'}{counters or ' 0 1'}"


def _by_name(number: int, line: str, header: _Header) -> LabelledLine | None:
    if header.delimiter == " ":
        line = _POSITION.sub(lambda match: f' "{match[0].strip()}"', line.strip(), count=1).lstrip()
    try:
        cells = next(csv.reader([line], delimiter=header.delimiter, skipinitialspace=True), [])
    except csv.Error:
        return None
    columns = (header.column(names) for names in (_FEN_NAMES, _RESULT_NAMES, _SCORE_NAMES))
    fen, result, score = ("" if at is None or at >= len(cells) else cells[at].strip(" \t\xa0[]") for at in columns)
    match = _POSITION.match(fen)
    return match and LabelledLine(number, _whole_fen(match), result, score)


def _by_layout(number: int, line: str) -> LabelledLine | None:
    match = _POSITION.match(line)
    if match is None:
        return None
    fen, label = _whole_fen(match), line[match.end() :].rstrip()
    if label in _COMMON_ENDINGS:
        return LabelledLine(number, fen, _COMMON_ENDINGS[label])
    label = _TWO_WORDS.sub(r"\1", label)
    if (cells := label.lstrip('" ')).startswith(","):
        fields = [field for cell in next(csv.reader([cells], skipinitialspace=True)) for field in _FIELDS.findall(cell)]
    else:
        fields = [field for each in _FIELDS.findall(label) if (field := each.strip(","))]
    if not all(_NUMBER.fullmatch(field) or _is_named_result(field) for field in fields):
        operations = dict(_RESULT_OPERATION.findall(label))
        result = next((operations[name] for name in _OPERATIONS_BY_TRUST if name in operations), label.strip())
        return LabelledLine(number, fen, result, found[1] if (found := _SCORE_OPERATION.search(label)) else "", True)
    if len(fields) == 2:
        # `FEN [result] score` and `FEN | score | result` are both in use.
        is_result_first = label.lstrip().startswith("[") or _is_named_result(fields[0])
        result, score = fields if is_result_first else reversed(fields)
        return LabelledLine(number, fen, result, score)
    return LabelledLine(number, fen, fields[0] if len(fields) == 1 else label.strip())

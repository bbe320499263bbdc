"""Files with one position a line: EPD, FEN, and the loose mixtures of the two."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tabiya.formats.compression import plain_suffix
from tabiya.formats.faults import BadRecord, Fault, excerpt
from tabiya.formats.pgn_words import WORDS, close_promotions
from tabiya.formats.text import read_lines
from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError
from tabiya.support.progress import Watcher

_FIELD = r"(?!(?:bm|am|dm|id)\s)[^\s;,|]+"
_COUNTER = r"\s+(-?\d+)(?![^\s;,|\[])"
_POSITION = re.compile(rf"({_FIELD}(?:\s+{_FIELD}){{0,3}})(?:{_COUNTER}(?:{_COUNTER})?)?")
_PIECE = re.compile(r'"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<end>;)|(?P<bare>[^\s;]+)')
_ESCAPE = re.compile(r'\\(["\\])')
_INNER_SPACES = re.compile(
    r"(?<=\w) (?=[x:-] ?(?:[a-i]\d|[O0]\b))|(?<=[\w ][x:]) (?=[a-i]\d)|(?<=[\dO ]-) (?=[a-i]\d|[O0]\b)"
    r"|(?<=(?<![\w=])[KQRBN]) (?=[a-h][1-8])|(?<=[a-h][18]) (?=[QRBN][+#]?(?:,|$| [+#!?]))"
)
"""Those inside one move: around the sign between its squares, after its piece, and before its promotion."""
_COMMENT_STARTS = ("#", "%", "//", ";")
_QUOTED_OPCODES = re.compile(r"id|c\d|v\d|eco")
_OPCODES_WITHOUT_TEXT = frozenset(["acd", "acn", "acs", "am", "bm", "ce", "dm", "fmvn", "hmvc", "pm", "pv", "sm"])
"""Their operands are moves or numbers, so another opcode among them must begin a new operation."""
_PLAIN_OPCODES = _OPCODES_WITHOUT_TEXT | {"id", "eco", "stip", "c0", "c9"}
"""No move is spelt like these, as one may be like ``c4``."""


@dataclass(slots=True)
class EpdRecord:
    """One line, which is parsed only when asked. ``board`` and ``moves`` raise ``BadRecord``."""

    game: Game
    source: str
    line: int
    text: str

    @property
    def fen(self) -> str:
        """With the counters that follow the position, or those of ``hmvc`` and ``fmvn``."""
        if not (match := _POSITION.match(self.text)):
            return self.text
        fields = match[1].split()
        if len(fields) < 4:
            return " ".join(fields)
        operations = self.operations if "hmvc" in self.text or "fmvn" in self.text else {}
        clock, number = operations.get("hmvc") or [match[2] or "0"], operations.get("fmvn") or [match[3] or "1"]
        return " ".join([*fields, clock[0], number[0]])

    @property
    def rest(self) -> str:
        """All that follows the position and its counters."""
        match = _POSITION.match(self.text)
        return self.text[match.end() :].strip() if match else ""

    @property
    def operations(self) -> dict[str, list[str]]:
        """Each opcode's operands, unquoted. Of a repeated opcode, the first counts.

        A semicolon may be left out where the next word can only be an opcode.
        """
        groups: list[list[str]] = [[]]
        rest, may_end = self.rest, False
        for piece in _PIECE.finditer(rest):
            if piece["end"]:
                groups.append([])
                continue
            word = piece["bare"] or _ESCAPE.sub(r"\1", piece["quoted"])
            opcode = _opcode(word, rest[piece.end() :]) if piece["bare"] and (may_end or not groups[-1]) else None
            if opcode:
                groups.append([])
            (group := groups[-1]).append(opcode or word)
            has_ended = not piece["bare"] or (group[0] == "id" and len(group) == 2)
            may_end = len(group) > 1 and (has_ended or group[0] in _OPCODES_WITHOUT_TEXT)
        operations: dict[str, list[str]] = {}
        for opcode, *operands in filter(None, groups):
            operations.setdefault(opcode, operands)
        return operations

    def operand(self, opcode: str) -> str | None:
        """An operation's operands as one text, as for ``id`` or ``c0``."""
        operands = self.operations.get(opcode)
        return None if operands is None else " ".join(operands)

    def board(self) -> Board:
        try:
            return self.game.board(self.fen)
        except InputError as error:
            raise self._bad(str(error)) from None

    def moves(self, opcode: str) -> list[Move]:
        """The alternative moves of an operation such as ``bm`` or ``am``; empty if there is no such operation."""
        board = self.board()
        text = _INNER_SPACES.sub("", close_promotions(self.operand(opcode) or ""))
        # Numbers and marks fall away, as in PGN. A result stays, to be refused.
        words = [WORDS[word][1] or WORDS[word][2] for word in text.replace(",", " ").split() if word != "or"]
        try:
            return [self.game.parse_pgn_move(board, word) for word in words if word]
        except InputError as error:
            raise self._bad(f"in {excerpt(opcode)}, {error}") from None

    def _bad(self, reason: str) -> BadRecord:
        return BadRecord(self.source, Fault(self.line, reason))


def _opcode(word: str, after: str) -> str | None:
    """The standard opcode that a word spells, if it can be nothing else."""
    name = word.lower().removesuffix(":")
    is_before_text = _QUOTED_OPCODES.fullmatch(name) and after.lstrip().startswith('"')
    return name if name in _PLAIN_OPCODES or is_before_text else None


def is_epd(path: Path) -> bool:
    return plain_suffix(path) in (".epd", ".fen")


def scan_epd(path: Path | str, game: Game, *, on_progress: Watcher | None = None) -> Iterator[EpdRecord]:
    """Stream every line that is not blank or a comment, without checking it."""
    lines = read_lines(path, legacy_encodings=game.legacy_encodings, on_progress=on_progress)
    return parse_epd(lines, game, str(path))


def parse_epd(lines: Iterable[str], game: Game, source: str) -> Iterator[EpdRecord]:
    for number, line in enumerate(lines, 1):
        if (text := line.strip()) and not text.startswith(_COMMENT_STARTS):
            yield EpdRecord(game, source, number, text)


def format_epd(board: Board, operations: Mapping[str, object] | None = None) -> str:
    """One line, without its end. The counters are written as ``hmvc`` and ``fmvn``; a list gives several operands."""
    everything = {**(operations or {}), "hmvc": board.halfmove_clock, "fmvn": board.fullmove_number}
    written = (format_operation(opcode, value) for opcode, value in everything.items())
    return " ".join([*board.fen().split()[:4], *written])


def format_operation(opcode: str, value: object) -> str:
    words = [opcode]
    for operand in value if isinstance(value, list | tuple) else [value]:
        text = re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", str(operand))
        if _QUOTED_OPCODES.fullmatch(opcode) or not re.fullmatch(r'[^\s;"]+', text):
            text = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
        words.append(text)
    return " ".join(words) + ";"

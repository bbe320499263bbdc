"""DhtmlXQ, the form in which dpxq.com and Chinese forums give xiangqi games: ``[DhtmlXQ_name]value[/DhtmlXQ_name]``.

A point is two digits, its file from Red's left and its rank from Black's side, and a move is two points.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tabiya.formats.faults import Fault, excerpt
from tabiya.formats.pgn_record import MAXIMUM_MOVES, MAXIMUM_NESTING, MoveText, RawGame
from tabiya.formats.pgn_words import RESULTS
from tabiya.games import Game
from tabiya.support.errors import InputError

SIGNATURE = re.compile(r"\[(/?)DhtmlXQ(_\w{1,40}|iFrame|HTML|)\]", re.IGNORECASE)
_MEN = "RNBAKABNRCCPPPPPrnbakabnrccppppp"
"""In the order in which ``binit`` gives their points. One that is off the board has 99."""
_USUAL_POINTS = "8979695949392919097717866646260600102030405060708012720323436383"
_BRANCH = re.compile(r"move_(\d{1,5})_(\d{1,5})_(\d{1,5})")
"""The number of the parent line, the ply of the game at which this one starts, and its own number."""
_COMMENT = re.compile(r"comment(?:(\d{1,5})_)?(\d{1,5})")
"""The number of the line, unless it is the main one, and the ply of the game that the comment follows."""
_TAGS = {name.lower(): name for name in ("Event", "Round", "Red", "Black", "Title", "RedTeam", "BlackTeam", "Remark")}
_TAGS |= {"place": "Site", "open": "Opening", "author": "Annotator", "redrating": "RedElo", "blackrating": "BlackElo"}


class _TaggedText(NamedTuple):
    line: int
    text: str


def scan_dhtmlxq(lines: Iterable[str], game: Game, source: str) -> Iterator[RawGame]:
    """Whatever surrounds the fields, such as a web page, is passed over."""
    for number, fields in enumerate(_records(lines), 1):
        raw = RawGame(game, source, number, min(field.line for field in fields.values()), _tags(fields))
        try:
            raw.main = _Tree(fields).grow()
            if (points := fields.get("binit")) and (fen := _fen(points.text, fields.get("movelist"))):
                raw.tags |= {"SetUp": "1", "FEN": fen}
        except InputError as error:
            raw.fault = Fault(raw.line, str(error))
        yield raw


def _records(lines: Iterable[str]) -> Iterator[dict[str, _TaggedText]]:
    """Each game's fields that are not empty. One that is never closed is given the name ``unclosed``."""
    fields: dict[str, _TaggedText] = {}
    name, start, parts = "", 0, list[str]()
    for number, line in enumerate(lines, 1):
        position = 0
        for mark in SIGNATURE.finditer(line):
            is_closing, marked = bool(mark[1]), mark[2].lower()
            if name and not (is_closing and marked == name):
                fields["unclosed"] = _TaggedText(start, name)
            elif name and (text := "\n".join([*parts, line[position : mark.start()]]).strip()):
                # Pages may give a field twice. Only another value shows that the next game has begun.
                if name[1:] in fields and fields[name[1:]].text != text:
                    yield fields
                    fields = {}
                fields[name[1:]] = _TaggedText(start, text)
            is_field = marked.startswith("_")
            if is_closing and not is_field and fields:
                yield fields
                fields = {}
            name, start, parts, position = marked if is_field and not is_closing else "", number, [], mark.end()
        if name:
            parts.append(line[position:])
    if name:
        fields["unclosed"] = _TaggedText(start, name)
    if fields:
        yield fields


def _tags(fields: dict[str, _TaggedText]) -> dict[str, str]:
    tags = {tag: " ".join(fields[name].text.split()) for name, tag in _TAGS.items() if name in fields}
    if "date" in fields and (date := re.match(r"([1-9]\d{3})\D(\d\d?)\D(\d\d?)", fields["date"].text)):
        tags["Date"] = ".".join(part.zfill(2) if int(part) else "??" for part in date.groups())
    result = RESULTS.get(fields["result"].text, "*") if "result" in fields else "*"
    return {"Game": "Chinese Chess", **tags, "Result": result}


def _fen(points: str, moves: _TaggedText | None) -> str | None:
    """None for the usual start. The side to move is not stored, so it is that of the first man to move."""
    if not re.fullmatch("[0-9]{64}", points):
        raise InputError(f"its binit is {excerpt(points)}, not 64 digits")
    men = {point: man for point, man in zip(re.findall("..", points), _MEN, strict=True) if point[0] != "9"}
    turn = "b" if moves and men.get(moves.text[:2], "").islower() else "w"
    rows = "/".join("".join(men.get(f"{file}{rank}", ".") for file in range(9)) for rank in range(10))
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), rows)
    return None if (points, turn) == (_USUAL_POINTS, "w") else f"{placement} {turn} - - 0 1"


def _coordinates(digits: str) -> list[str]:
    digits = "".join(digits.split())
    if len(digits) > 4 * MAXIMUM_MOVES:
        raise InputError(f"it has over {MAXIMUM_MOVES:,} moves")
    if not re.fullmatch("(?:[0-8][0-9][0-8][0-9])*", digits):
        raise InputError(f"the moves {excerpt(digits)} are not four digits each; save the game as PGN")
    return [
        "".join(f"{'abcdefghi'[int(move[at])]}{9 - int(move[at + 1])}" for at in (0, 2))
        for move in re.findall("....", digits)
    ]


class _Tree:
    """The main line with its variations and comments."""

    def __init__(self, fields: dict[str, _TaggedText]) -> None:
        self._fields = fields
        self._branches: dict[int, list[tuple[int, int, _TaggedText]]] = defaultdict(list)
        self._comments: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for name, field in fields.items():
            if (branch := _BRANCH.fullmatch(name)) and name != "move_0_1_0":
                self._branches[int(branch[1])].append((int(branch[2]) - 1, int(branch[3]), field))
            elif comment := _COMMENT.fullmatch(name):
                self._comments[int(comment[1] or 0)].append((int(comment[2]), field.text.replace("||", "\n")))

    def grow(self) -> MoveText:
        if unclosed := self._fields.get("unclosed"):
            raise InputError(f"[DhtmlXQ{unclosed.text}] on line {unclosed.line} is never closed")
        main = self._line(0, 0, self._fields.get("movelist") or self._fields.get("move_0_1_0") or _TaggedText(0, ""), 0)
        if self._branches:
            raise InputError(f"a variation leaves line {min(self._branches)}, which it does not have")
        return main

    def _line(self, number: int, first_ply: int, field: _TaggedText, depth: int) -> MoveText:
        if depth > MAXIMUM_NESTING:
            raise InputError(f"its variations are nested over {MAXIMUM_NESTING} deep")
        text = MoveText(_coordinates(field.text), [(0, field.line)])
        for ply, comment in sorted(self._comments[number]):
            text.notes.append((min(max(ply - first_ply, 0), len(text.tokens)), "{" + comment))
        for ply, child, moves in sorted(self._branches.pop(number, [])):
            if not 0 <= (index := ply - first_ply) < len(text.tokens):
                raise InputError(f"its variation {child} starts at ply {ply + 1}, where its parent has no move")
            variation = self._line(child, ply, moves, depth + 1)
            variation.notes_before = sum(at <= index + 1 for at, _ in text.notes)
            text.variations.append((index, variation))
        return text

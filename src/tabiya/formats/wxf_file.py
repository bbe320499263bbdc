"""The World Xiangqi Federation's game files, as PlayOK writes them: a key and value a line, then ``START{ }END``."""

import re
from collections.abc import Iterable, Iterator

from tabiya.formats.pgn_writer import format_tag

SIGNATURE = re.compile(r"\s*(FORMAT\s+WXF|START\s*\{)", re.IGNORECASE)
_FIELD = re.compile(r"([A-Za-z]+)\s+(.+)")
_START = re.compile(r"\s*START\s*\{", re.IGNORECASE)
_END = re.compile(r"\}\s*END\b", re.IGNORECASE)
_OTHER_NAMES = {"Game": "Title", "Place": "Site", "Fen": "FEN", "Time": "Clocks"}


def as_pgn(lines: Iterable[str]) -> Iterator[str]:
    """Line for line, so that a fault is reported at its own line."""
    has_begun = is_in_moves = False
    for line in lines:
        start = _START.match(line)
        if is_in_moves and not start and SIGNATURE.match(line):
            has_begun = is_in_moves = False
        tags = {} if is_in_moves or start else _tags(line)
        if (tags or start) and not has_begun:
            tags, has_begun = {"Game": "Chinese Chess", **tags}, True
        moves = line[start.end() :] if start else line if is_in_moves else ""
        is_in_moves = is_in_moves or bool(start)
        if end := _END.search(moves):
            moves, has_begun, is_in_moves = f"{moves[: end.start()]} *", False, False
        yield "".join(format_tag(name, value) for name, value in tags.items()) + moves


def _tags(line: str) -> dict[str, str]:
    if not (field := _FIELD.fullmatch(line.strip())):
        return {}
    name, value = field[1].title(), field[2]
    if name in ("Red", "Black"):
        player, rating, *_ = map(str.strip, f"{value};".split(";"))
        return {name: player or "?"} | ({f"{name}Elo": rating} if rating.isdigit() else {})
    if name == "Result":
        result, *cause = value.split(maxsplit=1)
        return {name: result} | ({"Remark": cause[0]} if cause else {})
    if name == "Date" and (date := re.match(r"(\d{4})-(\d\d)-(\d\d)\s*(.*)", value)):
        return {name: ".".join(date.groups()[:3])} | ({"Time": date[4]} if date[4] else {})
    return {_OTHER_NAMES.get(name, name): value}

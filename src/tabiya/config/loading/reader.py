"""YAML text to nodes. Scalars follow YAML 1.2, so ``1e5`` is a number, ``010`` is ten and ``no`` is a word."""

import re
from pathlib import Path
from typing import Any

import yaml

from tabiya.config.loading.nodes import MAXIMUM_NESTING, Mistakes, Node, Place, shorten
from tabiya.support.decoding import decode
from tabiya.support.errors import InputError

MAXIMUM_BYTES = 2_000_000
MAXIMUM_VALUES = 200_000
"""Each use of an alias counts as all the values that it repeats."""
_CHARACTERS_PER_VALUE = 50
"""Long text counts as several values, so that aliases cannot multiply it without limit."""

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {"": None, "~": None, "null": None, "true": True, "false": False}
_CONSTANTS_THAT_ARE_NOT_FINITE = {".nan": "nan", ".inf": "inf", "+.inf": "inf", "-.inf": "-inf"}
_INTEGER = re.compile(r"[-+]?[0-9]+(_[0-9]+)*")
_HEXADECIMAL = re.compile(r"0x[0-9a-fA-F]+")
_FLOAT = re.compile(r"[-+]?([0-9]+(_[0-9]+)*(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?")
_LONGEST_NUMBER = 400
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")
_PASTED_SPACES = re.compile(r"(?m)^[ \xa0]+|(?<=[:,-])[ \xa0]+")
"""Text copied from a web page has no-break spaces, which YAML does not take for separators."""
_STANDARD_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("str", "int", "float", "bool", "null", "map", "seq")}


class NotAConfiguration(InputError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path}: this is a database such as a session, not a configuration")
        self.path = path


def read_limited(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAXIMUM_BYTES + 1)
    except OSError as error:
        raise InputError(f"{name}: cannot be read: {error.strerror}") from None
    if data.startswith(b"SQLite format 3\0"):
        raise NotAConfiguration(path)
    if len(data) > MAXIMUM_BYTES:
        raise InputError(f"{name}: a configuration may have at most {MAXIMUM_BYTES:,} bytes")
    return data


def text_of(data: bytes) -> str:
    """The text, with LF for every line end."""
    return decode(data).lstrip("\ufeff").removesuffix("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_word(word: str) -> Any:
    """The value of an unquoted scalar."""
    lower = word.lower()
    if lower in _CONSTANTS:
        return _CONSTANTS[lower]
    if len(word) > _LONGEST_NUMBER:
        return word
    if _INTEGER.fullmatch(word):
        return int(word)
    if _HEXADECIMAL.fullmatch(word):
        return int(word, 16)
    if _FLOAT.fullmatch(word) or lower in _CONSTANTS_THAT_ARE_NOT_FINITE:
        return float(_CONSTANTS_THAT_ARE_NOT_FINITE.get(lower, word))
    return word


def read_yaml(text: str, origin: Place, mistakes: Mistakes) -> Node:
    """One document. Places have line numbers if ``origin`` has one. Bad syntax raises ``InputError``."""
    text = re.sub(r"(?m)^[ \t]+(?=#|$)", "", text) if "\t" in text else text
    if "\xa0" in text:
        text = _PASTED_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
    reader = _YamlReader(origin, mistakes)
    if found := _UNPRINTABLE.search(text):
        place = reader.place(text.count("\n", 0, found.start()))
        raise InputError(f"{place}: the control character U+{ord(found[0]):04X} is not allowed; is this a YAML file?")
    try:
        return reader.read(text)
    except yaml.MarkedYAMLError as error:
        raise InputError(_explain(error, text, reader)) from None


def _explain(error: yaml.MarkedYAMLError, text: str, reader: "_YamlReader") -> str:
    lines = text.rstrip("\n").split("\n")
    number = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    message = f"this is not valid YAML: {error.problem}"
    if re.match(r" *\t", lines[number]):
        message = "a tab cannot indent YAML; use spaces"
    elif "nesting" in str(error.problem):
        message = f"nested more than {MAXIMUM_NESTING} levels deep"
    elif "escape" in str(error.problem) or "hexdecimal" in str(error.problem):
        message = "inside double quotes a backslash starts an escape; use single quotes or forward slashes"
    elif text.lstrip().startswith("<"):
        message = "this looks like XML, not YAML; `tabiya config import` converts BishBosh's files"
    elif error.context and error.context_mark and error.context_mark.line != number:
        message += f", {error.context} that begins on line {error.context_mark.line + 1}"
    elif "mapping values" in str(error.problem):
        message += "; check the indentation, and put quotes round text that holds a colon"
    return f"{reader.place(number)}: {message}"


class _YamlReader:
    """Builds nodes from the parser's events, so that a file over the limits is refused before it fills memory."""

    def __init__(self, origin: Place, mistakes: Mistakes) -> None:
        self._origin = origin
        self._mistakes = mistakes
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        """Each anchor's node, with the number of values in it and the depth of its nesting."""
        self._values = 0
        self._deepest = 0

    def place(self, index: int) -> Place:
        return self._origin if self._origin.line is None else Place(self._origin.source, index + 1, self._origin.folder)

    def read(self, text: str) -> Node:
        self._events = yaml.parse(text, Loader=_LOADER)
        document = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), ())
                if node.word == "":
                    continue
                if document is not None:
                    raise InputError(f"{node.place}: a second document begins here; a configuration has only one")
                document = node
        return document or Node({}, self._origin)

    def _node(self, event: Any, path: tuple[str | int, ...]) -> Node:
        place = self.place(event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), place, len(path))
        if event.tag not in (None, "!") and event.tag not in _STANDARD_TAGS:
            raise InputError(f"{place}: the tag {shorten(event.tag)} is not allowed; put quotes round text")
        values_before, deepest_before = self._values, self._deepest
        self._deepest = 0
        self._count(1 + len(getattr(event, "value", "")) // _CHARACTERS_PER_VALUE, len(path), place)
        if isinstance(event, yaml.ScalarEvent):
            is_text = event.tag.endswith(":str") if event.tag else bool(event.style)
            node = Node(event.value, place) if is_text else Node(read_word(event.value), place, event.value)
        else:
            node = Node(self._items(path) if isinstance(event, yaml.SequenceStartEvent) else self._entries(path), place)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values_before, self._deepest - len(path)
        self._deepest = max(self._deepest, deepest_before)
        return node

    def _alias(self, anchor: str, place: Place, depth: int) -> Node:
        if anchor not in self._anchors:
            raise InputError(f"{place}: the alias *{shorten(anchor)} names no anchor that ends before it")
        node, values, height = self._anchors[anchor]
        self._count(values, depth + height, place)
        return Node(node.value, place, node.word)

    def _count(self, values: int, depth: int, place: Place) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if self._values > MAXIMUM_VALUES:
            raise InputError(f"{place}: more than {MAXIMUM_VALUES:,} values, counting each use of an alias")
        if depth > MAXIMUM_NESTING:
            raise InputError(f"{place}: nested more than {MAXIMUM_NESTING} levels deep")

    def _items(self, path: tuple[str | int, ...]) -> list[Node]:
        items: list[Node] = []
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._node(event, (*path, len(items))))
        return items

    def _entries(self, path: tuple[str | int, ...]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key = self._node(event, path)
            if isinstance(key.value, dict | list):
                raise InputError(f"{key.place}: a key must be a word, not {key.shown()}")
            name = key.value if key.word is None else key.word
            node = self._node(next(self._events), (*path, name))
            node.place = key.place
            if key.word == "<<":
                merged = _merged_entries(node) | merged
            elif name in entries:
                first = entries[name].place.line
                self._mistakes.add(
                    key.place, (*path, name), f"given twice{f', first on line {first}' if first else ''}"
                )
            else:
                entries[name] = node
        return merged | entries


def _merged_entries(node: Node) -> dict[str, Node]:
    entries: dict[str, Node] = {}
    for source in node.value if isinstance(node.value, list) else [node]:
        if not isinstance(source.value, dict):
            raise InputError(f"{node.place}: << merges a mapping or a list of mappings")
        entries = source.value | entries
    return entries

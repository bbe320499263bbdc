"""Numba's long errors, as one line that names the place in the user's file."""

import ast
import re
from collections.abc import Mapping
from typing import Any

from tabiya.bitboards._checked import COMPLAINT

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_LITERAL = re.compile(r"Literal\[(\w+)\]\([^)]*\)")
_TYPE_NAMES = {"u?int(?:64)?": "whole number", "float64": "fraction", "unicode_type": "text"}
_WRITES_FIELD = r"(?:setattr: \(|lowering )(?:Node|Move|Parameters)\("
_CAUSES = (
    (rf"{COMPLAINT}(.+)", r"\1"),
    (r"NameError: (.+)", r"\1"),
    (r"unsupported opcode \(IMPORT", "an import belongs at the top of the file"),
    (r"Untyped global name '(bitboard|square_named)'", r"\1() makes constants, so it belongs at the top of the file"),
    (r"Untyped global name '(\w+)'", r"compiled code cannot use \1; it takes numbers, bitboards, and lists of them"),
    (
        r"attribute '(\w+)' of (?:type )?\w+ position|Cannot resolve setattr: \(\w+ position\)\.(\w+)",
        r"a position has no field \1\2; it can only be read, with helpers such as pieces(position, side, kind)",
    ),
    (r"Unknown attribute '(\w+)' of type Node\(", r"node has no \1; it has {node}"),
    (r"Unknown attribute '(\w+)' of type Move\(", r"move has no \1; it has {move}"),
    (r"Unknown attribute '(\w+)' of type Parameters\(", r"the rule has no parameter \1; it has {parameters}"),
    (_WRITES_FIELD, "a rule can only read its node, move and parameters"),
    (r">>> (?:static_)?setitem\(", "a {noun} cannot change the position, or anything outside its function"),
    (r"Cannot unify (.+?) and (.+?) for '(\w+)", r"\3 is a \1 on one path and a \2 on another"),
    (r"Can't unify return type from the following types: (.+)", r"it returns different kinds of value: \1"),
    (r">>> (\w+\(.*\))", r"there is no operation \1 in compiled code"),
    (r"(?m)^(?!Failed in |\s*$)(.+)", r"\1"),
)


def explain(error: Exception, path: str, source: str, first_line: int, noun: str, arguments: Mapping[str, Any]) -> str:
    """``arguments`` are the function's Numba types, by name."""
    fields = {name: ", ".join(getattr(kind, "fields", ())) or "none" for name, kind in arguments.items()}
    text = _COLOURS.sub("", str(error))
    cause = type(error).__name__
    for pattern, sentence in _CAUSES:
        if found := re.search(pattern, text):
            cause = _LITERAL.sub(r"\1", found.expand(sentence.format(noun=noun, **fields)))
            break
    for name, words in _TYPE_NAMES.items():
        cause = re.sub(rf"\b{name}\b(?!\()", words, cause)
    return f"{path}:{_line(text, path, source) or first_line}: {cause}"


def _line(text: str, path: str, source: str) -> int | None:
    if unknown := re.search(r"NameError: name '(\w+)'", text):
        names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name) and node.id == unknown[1])
        return min((node.lineno for node in names if isinstance(node.ctx, ast.Load)), default=None)
    if re.search(_WRITES_FIELD, text):
        fields = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute))
        return min((node.lineno for node in fields if isinstance(node.ctx, ast.Store)), default=None)
    # Numba names the innermost place first, by a relative or an absolute path.
    file_name = re.escape(re.split(r"[/\\]", path)[-1])
    places = re.finditer(rf'([^\s"]*{file_name})(?: \(|", line )(\d+)', text)
    return next((int(place[2]) for place in places if path.endswith(place[1].lstrip("./\\"))), None)

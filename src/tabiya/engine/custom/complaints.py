"""Numba's errors, which run to pages, as one line that names the place in the user's file."""

import ast
import re

from tabiya.bitboards._checked import COMPLAINT

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_LITERAL = re.compile(r"Literal\[(\w+)\]\([^)]*\)")
_TYPE_NAMES = {"u?int(?:64)?": "whole number", "float64": "fraction", "unicode_type": "text"}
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
    (r">>> (?:static_)?setitem\(", "a criterion cannot change the position, or anything outside its function"),
    (r"Cannot unify (.+?) and (.+?) for '(\w+)", r"\3 is a \1 on one path and a \2 on another"),
    (r"Can't unify return type from the following types: (.+)", r"it returns different kinds of value: \1"),
    (r">>> (\w+\(.*\))", r"there is no operation \1 in compiled code"),
    (r"(?m)^(?!Failed in |\s*$)(.+)", r"\1"),
)


def explain(error: Exception, path: str, source: str, first_line: int) -> str:
    text = _COLOURS.sub("", str(error))
    cause = type(error).__name__
    for pattern, sentence in _CAUSES:
        if found := re.search(pattern, text):
            cause = _LITERAL.sub(r"\1", found.expand(sentence))
            break
    for name, words in _TYPE_NAMES.items():
        cause = re.sub(rf"\b{name}\b(?!\()", words, cause)
    return f"{path}:{_line(text, path, source) or first_line}: {cause}"


def _line(text: str, path: str, source: str) -> int | None:
    if unknown := re.search(r"NameError: name '(\w+)'", text):
        names = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name) and node.id == unknown[1])
        return min((node.lineno for node in names if isinstance(node.ctx, ast.Load)), default=None)
    # Numba names the innermost place first, by a relative or an absolute path.
    file_name = re.escape(re.split(r"[/\\]", path)[-1])
    places = re.finditer(rf'([^\s"]*{file_name})(?: \(|", line )(\d+)', text)
    return next((int(place[2]) for place in places if path.endswith(place[1].lstrip("./\\"))), None)

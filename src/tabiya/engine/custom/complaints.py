"""Numba's errors, which run to pages, as one line that names the place in the user's file."""

import re

from tabiya.bitboards._checked import COMPLAINT

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_LITERAL = re.compile(r"Literal\[(\w+)\]\([^)]*\)")
_TYPE_NAMES = {"u?int(?:64)?": "whole number", "float64": "fraction", "unicode_type": "text"}
_CAUSES = (
    (rf"{COMPLAINT}(.+)", r"\1"),
    (r"NameError: (.+)", r"\1"),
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


def explain(error: Exception, path: str, first_line: int) -> str:
    text = _COLOURS.sub("", str(error))
    # Numba names the innermost place first.
    file_name = re.escape(re.split(r"[/\\]", path)[-1])
    place = re.search(rf'{file_name}(?: \(|", line )(\d+)', text)
    cause = type(error).__name__
    for pattern, sentence in _CAUSES:
        if found := re.search(pattern, text):
            cause = _LITERAL.sub(r"\1", found.expand(sentence))
            break
    for name, words in _TYPE_NAMES.items():
        cause = re.sub(rf"\b{name}\b(?!\()", words, cause)
    return f"{path}:{place[1] if place else first_line}: {cause}"

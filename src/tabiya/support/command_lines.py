"""A command as one line and as words, quoted as this platform's users expect. No shell is involved."""

import re
import shlex
import sys
from collections.abc import Iterable

_QUOTED_OR_ESCAPED = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|(?P<path>\\[\w.])|\\.""", re.DOTALL)
# A single quote counts only round a whole word, since Windows users write C:\Users\O'Brien as it is.
_WINDOWS_WORD = re.compile(r"""'(?P<quoted>[^']*)'(?!\S)|(?:"[^"]*"|[^\s"])+|(?P<unclosed>")""")


def split_command(line: str) -> list[str]:
    """A Windows path keeps its backslashes on every platform. Raises ``ValueError`` for an unclosed quotation."""
    if sys.platform == "win32":
        return [_windows_word(match) for match in _WINDOWS_WORD.finditer(line)]
    return shlex.split(_QUOTED_OR_ESCAPED.sub(lambda match: f"\\{match[0]}" if match["path"] else match[0], line))


def join_command(words: Iterable[str]) -> str:
    """A line that ``split_command`` reads as these words."""
    return " ".join(map(_quote_for_windows, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(match: re.Match[str]) -> str:
    if match["unclosed"]:
        raise ValueError("No closing quotation")
    return match[0].replace('"', "") if match["quoted"] is None else match["quoted"]


def _quote_for_windows(word: str) -> str:
    if '"' in word:
        return f"'{word}'"
    return word if re.fullmatch(r"[^\s']+", word) else f'"{word}"'

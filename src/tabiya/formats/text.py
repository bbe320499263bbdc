"""The lines of a text file, however it was saved."""

import codecs
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tabiya.formats.compression import read_members
from tabiya.support.decoding import WESTERN, decode
from tabiya.support.errors import InputError
from tabiya.support.progress import Watcher

MAXIMUM_LINE_LENGTH = 4_000_000
_PIECE_BYTES = 1 << 20
_BYTE_ORDER_MARK = re.compile("\ufeff|ï»¿")
"""The second is UTF-8's, in a file that is otherwise Windows-1252."""
_BLANKS = re.compile("[\x00\x1a\u200b]")


def read_lines(
    path: Path | str,
    *,
    encoding: str | None = None,
    legacy_encodings: Sequence[str] = WESTERN,
    on_progress: Watcher | None = None,
) -> Iterator[str]:
    """Stream the lines, without their ends. Unless ``encoding`` is given, text that is not Unicode is a legacy one."""
    for chunks in read_members(Path(path), on_progress):
        texts = (decode(piece, legacy_encodings) for piece in _pieces(chunks))
        try:
            for block in _whole_lines(codecs.iterdecode(chunks, encoding, "replace") if encoding else texts, path):
                yield from split_lines(block)
        except UnicodeError as error:
            raise InputError(f"{path}: the text is not in {encoding}: {error}") from None


def split_lines(text: str) -> list[str]:
    """Nulls and DOS's end-of-file mark read as spaces. Joined files may have a byte-order mark anywhere."""
    if not text.isascii() or "\x00" in text or "\x1a" in text:
        text = _BLANKS.sub(" ", _BYTE_ORDER_MARK.sub("", text))
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removesuffix("\n").split("\n")


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """An ordinary file whole, and one too large for that in pieces of whole characters, none of them short."""
    data = b""
    for chunk in chunks:
        data += chunk
        if len(data) >= 2 * _PIECE_BYTES:
            # In every encoding that is read, a character ends after two ASCII bytes at a multiple of four.
            end = next((at for at in range(_PIECE_BYTES, 0, -4) if data[at - 2 : at].isascii()), _PIECE_BYTES)
            yield data[:end]
            data = data[end:]
    yield data


def _whole_lines(pieces: Iterable[str], path: Path | str) -> Iterator[str]:
    text = ""
    for piece in pieces:
        # A final CR waits, since its LF may open the next piece.
        if end := max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1:
            yield text[:end]
        text = text[end:] + piece
        if len(text) > MAXIMUM_LINE_LENGTH and not re.search("[\r\n]", text[:MAXIMUM_LINE_LENGTH]):
            raise InputError(f"{path}: a line has over {MAXIMUM_LINE_LENGTH:,} characters; is this a text file?")
    if text:
        yield text

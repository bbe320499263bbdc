"""Other programs' formats that Tabiya does not read: each is named, with the way to convert it."""

import re
from typing import NamedTuple

from tabiya.support.errors import InputError


class ForeignFormat(NamedTuple):
    name: str
    conversion: str
    signature: bytes | None = None
    """A pattern for the first bytes."""
    suffixes: str = ""
    """For a format with no signature, or with companion files that lack it."""


_FORMATS = (
    ForeignFormat(
        "an XQF game of XQStudio",
        "open it in CCBridge and save it as PGN, or convert it with ElephantEye's XQF2PGN",
        rb"XQ[\x00-\x20]",
        ".xqf",
    ),
    ForeignFormat(
        "a CBR game or CBL library of CCBridge",
        "open it in CCBridge and save or export it as PGN",
        rb"CCBridge",
        ".cbr .cbl",
    ),
    ForeignFormat(
        "a game saved by an online xiangqi client (CHE, CHN, CCM or MXQ)",
        "convert it with ElephantEye's CHE2PGN, CHN2PGN, CCM2PGN or MXQ2PGN",
        suffixes=".che .chn .ccm .mxq",
    ),
    ForeignFormat(
        "a ChessBase database",
        "open it in ChessBase or Fritz, and copy its games to a new database of the type PGN",
        suffixes=".cbh .cbg .cba .cbp .cbt .cbc .cbs .cbj .cbv .cbz .cbf .cbi .cbone .2cbh .2cbg .2cbz",
    ),
    ForeignFormat(
        "a Scid database",
        "open it in Scid, and export its games to a PGN file",
        rb"Scid\.s[in]",
        ".si3 .sg3 .sn3 .si4 .sg4 .sn4 .si5 .sg5 .sn5",
    ),
    ForeignFormat(
        "an opening book of ChessBase (CTG) or Arena (ABK)",
        "use the PGN that it was made from, or convert it to a Polyglot book with jja",
        rb"\x03ABK",
        ".ctg .cto .ctb .abk",
    ),
    ForeignFormat(
        "a Stockfish binpack",
        "run `stockfish convert FILE.binpack FILE.plain` with Stockfish's tools branch, and use the .plain file",
        rb"BINP",
    ),
    ForeignFormat(
        "training data of Leela Chess Zero",
        "write it as a .plain file with the --nnue-plain-file option of Lc0's rescorer",
        rb"[\x04-\x07]\0\0\0[\x01-\x05\x84\x85]\0\0\0",
    ),
    ForeignFormat(
        "an SQLite database",
        "if it is a session, `tabiya export` writes its games; if not, export PGN from the program that made it",
        rb"SQLite format 3\0",
    ),
    ForeignFormat("a Parquet table", "save it as CSV, as pandas' read_parquet and to_csv do", rb"PAR1"),
    ForeignFormat(
        "a spreadsheet or a word processor's document",
        "save it as CSV or as plain text",
        rb"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        ".xlsx .xls .ods .docx .odt .rtf",
    ),
    ForeignFormat("a PDF document", "copy its moves to a text file", suffixes=".pdf"),
    ForeignFormat("a 7-Zip or RAR archive", "unpack it with `7z x`", rb"7z\xbc\xaf\x27\x1c|Rar!\x1a\x07"),
    ForeignFormat("packed by LZ4", "unpack it with `lz4 -d`", rb"\x04\x22\x4d\x18"),
)


def refuse_foreign(source: object, suffix: str, head: bytes) -> None:
    """Raises ``InputError`` if the first bytes, or else the ending of the file's name, show such a format."""
    # Some signatures are ordinary letters, but only binary files go on to hold control characters.
    is_binary = re.search(rb"[\x00-\x08\x0e-\x1f]", head)
    signed = (each for each in _FORMATS if is_binary and each.signature and re.match(each.signature, head))
    named = (each for each in _FORMATS if suffix in each.suffixes.split())
    if found := next(signed, None) or next(named, None):
        raise InputError(f"{source}: this is {found.name}, which Tabiya does not read; {found.conversion}")

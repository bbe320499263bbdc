"""The kinds of file that Tabiya writes. Each is known by how it begins, whatever the file's name."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tabiya.config.models.network import NETWORK_MAGIC

HEAD_BYTES = 16_384


class FileKind(NamedTuple):
    name: str
    begins: Callable[[bytes], object]
    """Whether a file of this kind could begin with these bytes."""


def _text(name: str, pattern: bytes) -> FileKind:
    return FileKind(name, re.compile(rb"(?:\xef\xbb\xbf)?\s*" + pattern).match)


def _training_data(name: str) -> FileKind:
    def begins(head: bytes) -> bool:
        from tabiya.formats.training.bullet import read_position
        from tabiya.formats.training.viri import read_start

        try:
            (read_start if name == "viriformat" else read_position)(head[:32])
        except ValueError:
            return False
        return True

    return FileKind(f"{name} data", begins)


_FEN = rb"(?:[A-Za-z1-9]+/){7,9}[A-Za-z1-9]+ [wbr] "

PGN = _text("PGN", rb'(?:(?:[%;].*\n|\{[^}]*\})\s*)*(?:\[\w+\s+"|\d+\.+\s*\w+\d|\d+\. O-O)')
PAGE = _text("a page", rb"(?i:<!doctype html|<html)")
SVG = _text("an SVG picture", rb"(?:<[?!][^>]*>\s*)*<svg")
PDF = _text("a PDF", rb"%PDF-")
PNG = _text("a PNG picture", rb"\x89PNG")
CSV = _text("a table of games", rb"game,pairing,")
EPD = _text("EPD", _FEN + rb"[^|\n]*(?:\n|$)")
TRAINING_TEXT = _text("training data as text", _FEN + rb"[^|\n]*\|")
VIRIFORMAT = _training_data("viriformat")
BULLETFORMAT = _training_data("bulletformat")
NETWORK = _text("a network", NETWORK_MAGIC)
OPTION_VALUES = _text("a list of options' values", rb"(?:[^,\n]+, [-+.\w]+\n)+$")
CONFIGURATION = _text("a configuration", rb"(?:(?:#.*|---)\s*\n\s*)*[{\s]*\"?[A-Za-z][\w.]*\"?:\s")
SCHEMA = _text("Tabiya's schema", rb'\{\s*"\$schema": "[^"]*",\s*"title": "Tabiya configuration"')

RECOGNISABLE = (
    *(PGN, PAGE, SVG, PDF, PNG, CSV, EPD, TRAINING_TEXT),
    *(NETWORK, CONFIGURATION, VIRIFORMAT, BULLETFORMAT),
)
"""Those whose beginning is distinct enough to name an unknown file by."""

BY_FORMAT = {
    "pgn": PGN,
    "results": PGN,
    "csv": CSV,
    "epd": EPD,
    "text": TRAINING_TEXT,
    "viriformat": VIRIFORMAT,
    "bulletformat": BULLETFORMAT,
    "html": PAGE,
    "svg": SVG,
    "pdf": PDF,
    "png": PNG,
}
"""Under the names that ``--format`` and a file's ending give them."""

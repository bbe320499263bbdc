"""A session's games in any format, for the command and for Python."""

import os
from collections.abc import Iterator
from typing import Any, BinaryIO

from tabiya.config.models.ui import MoveNotation
from tabiya.exports.game_formats import as_csv, as_epd, as_pgn, notation_named
from tabiya.exports.results_pgn import as_results
from tabiya.outputs import Output, kinds
from tabiya.sessions.listing import open_series
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError, argument
from tabiya.support.progress import Progress, Watcher, shows_progress
from tabiya.support.text import printable

BINARY_FORMATS = ("viriformat", "bulletformat")
_GAME_FORMATS = ("pgn", "results", "csv", "epd")
_FORMATS = (*_GAME_FORMATS, *BINARY_FORMATS, "text")
_ENCODINGS = ("utf-8", "gbk", "big5")


@shows_progress
def export(
    session: str | os.PathLike[str],
    output: str | os.PathLike[str] | BinaryIO | None = None,
    *,
    format: str = "pgn",
    batch: str | None = None,
    notation: str | None = None,
    encoding: str = "utf-8",
    quiet_only: bool = False,
    provenance: bool = False,
    paths: bool = False,
    watcher: Watcher | None = None,
) -> Any:
    """Stream the finished games to a path or a binary file. Without one, return their text, or a binary format's bytes.

    A path is replaced whole or not at all.
    """
    _check_options(format, encoding, notation=notation, provenance=provenance, paths=paths, quiet_only=quiet_only)
    with Session.read(session) as store:
        series = open_series(store, batch)
        if format in _GAME_FORMATS:
            texts = _texts(series, format, notation_named(series.game, notation), encoding, provenance, paths)
            pieces: Iterator[bytes] = (_encoded(printable(text), encoding) for text in texts)
        else:
            from tabiya.exports.training import export_training_data

            pieces = export_training_data(series, format, quiet_only)
        pieces = _watched(pieces, watcher)
        if output is None:
            data = b"".join(pieces)
            return data if format in BINARY_FORMATS else data.decode(encoding)
        if isinstance(output, str | os.PathLike):
            with Output(output, kinds.BY_FORMAT[format], [session]).writing() as file:
                file.writelines(pieces)
        else:
            output.writelines(pieces)
    return None


def _check_options(form: str, encoding: str, **options: object) -> None:
    for name, value, known in (("format", form, _FORMATS), ("encoding", encoding, _ENCODINGS)):
        if value not in known:
            raise InputError(f"{argument(name)} is one of {', '.join(known)}, not {value!r}")
    for name in options:
        forms = ["bulletformat", "text"] if name == "quiet_only" else ["pgn"]
        if options[name] and form not in forms:
            raise InputError(f"{argument(name)} applies to {' and '.join(forms)}, not to {form}")


def _texts(
    series: Series, form: str, notation: MoveNotation | None, encoding: str, provenance: bool, paths: bool
) -> Iterator[str]:
    with series.session.interpreting():
        if form == "pgn":
            yield from as_pgn(series, notation, encoding == "big5", provenance, paths)
        else:
            yield from {"results": as_results, "csv": as_csv, "epd": as_epd}[form](series)


def _encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding, "backslashreplace" if encoding == "utf-8" else "strict")
    except UnicodeEncodeError as error:
        raise InputError(f"{encoding} has no {text[error.start]!r}, which these games hold; use utf-8") from None


def _watched(pieces: Iterator[bytes], watcher: Watcher | None) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        yield piece
        size += len(piece)
        if watcher:
            watcher(Progress("Exporting (kB)", size // 1000))

"""Brings a session's copy of its openings to the current format, so that it goes on with the same ones.

In format 1, a FEN that has to be mended (see ``read_fen``) was unusable. Among the lines that are checked at once it
was left out, and later it kept its place in the order but was passed over, as an empty line is now.
"""

import json
from functools import lru_cache

import chess

from tabiya.config.models.root import Config
from tabiya.formats.faults import BadRecord
from tabiya.games import game_for
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.opening_file import CHECKED_AT_ONCE, Entry
from tabiya.sessions.records import Bundle
from tabiya.sessions.training import StoredSeries

FORMAT_RECORD, CURRENT_FORMAT = "openingsFormat", 2
_CONTRADICTIONS = chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_INVALID_EP_SQUARE


def migrated(series: StoredSeries, config: Config, files: Bundle) -> Bundle:
    """``files`` is the series' copy of its openings, or a new copy of the same file."""
    # Format 2 was at first recorded as mendsFens.
    if not isinstance(series, StoredBatch) or series.get(FORMAT_RECORD) or series.get("mendsFens"):
        return files
    return from_format_1(config, as_format_1(config, files))


def as_format_1(config: Config, files: Bundle) -> Bundle:
    """The copy that format 1 made of the same file, by whose digest a tuning knows that file."""
    if not _may_differ(config, files):
        return files
    game, kept = game_for(config), list[bytes]()
    for line in files.blobs["openings"].split(b"\n"):
        if len(kept) < CHECKED_AT_ONCE:
            if _needs_mending(entry := Entry(*json.loads(line))):
                continue
            try:
                entry.opening(game, config.draw_rules, "")
            except BadRecord:
                continue
        kept.append(line)
    return Bundle.of({"openings": b"\n".join(kept)})


def from_format_1(config: Config, files: Bundle) -> Bundle:
    if not _may_differ(config, files):
        return files
    lines = files.blobs["openings"].split(b"\n")
    kept = (line if line and not _needs_mending(Entry(*json.loads(line))) else b"" for line in lines)
    return Bundle.of({"openings": b"\n".join(kept)})


def _may_differ(config: Config, files: Bundle) -> bool:
    return bool(files.blobs) and config.game == "chess"


def _needs_mending(entry: Entry) -> bool:
    if not entry.fen or len(fields := entry.fen.split()) < 2:
        return False
    placement, turn, rights, passed = [*fields, "-", "-"][:4]
    if passed == "-" and "s" not in placement.lower():
        # Only the back ranks bear on castling, and a large book has few different ones.
        ranks = placement.split("/")
        placement = f"{ranks[0]}/8/8/8/8/8/8/{ranks[-1]}"
    return _is_refused(f"{placement} {turn} {rights} {passed}")


@lru_cache(maxsize=100_000)
def _is_refused(fen: str) -> bool:
    try:
        return bool(chess.Board(fen).status() & _CONTRADICTIONS)
    except ValueError:
        return True

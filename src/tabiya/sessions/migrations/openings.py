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
from tabiya.sessions.migrations.formats import OPENINGS_FORMAT
from tabiya.sessions.opening_file import CHECKED_AT_ONCE, OpeningEntry
from tabiya.sessions.records import Bundle
from tabiya.sessions.store import Session

_CONTRADICTIONS = chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_INVALID_EP_SQUARE


def as_stored(session: Session, config: Config, files: Bundle) -> Bundle:
    """A new copy of a file, as the session's release would have made it, so that the two can be compared."""
    if not _may_differ(session, config, files):
        return files
    game, kept = game_for(config), list[bytes]()
    for line in files.blobs["openings"].split(b"\n"):
        if len(kept) < CHECKED_AT_ONCE:
            if _needs_mending(entry := OpeningEntry(*json.loads(line))):
                continue
            try:
                entry.opening(game, config.draw_rules, "")
            except BadRecord:
                continue
        kept.append(line)
    return Bundle.of({"openings": b"\n".join(kept)})


def as_drawn(session: Session, config: Config, files: Bundle) -> Bundle:
    """The session's own copy, ready to be drawn from."""
    if not _may_differ(session, config, files):
        return files
    lines = files.blobs["openings"].split(b"\n")
    kept = (line if line and not _needs_mending(OpeningEntry(*json.loads(line))) else b"" for line in lines)
    return Bundle.of({"openings": b"\n".join(kept)})


def _may_differ(session: Session, config: Config, files: Bundle) -> bool:
    return bool(files.blobs) and config.game == "chess" and session.get(OPENINGS_FORMAT) == 1


def _needs_mending(entry: OpeningEntry) -> bool:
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

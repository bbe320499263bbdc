"""A whole copy of a session, also while it is being written."""

import os
from contextlib import suppress
from pathlib import Path

from tabiya.experiments.integrity import require_whole
from tabiya.sessions.batch import REDESIGNS
from tabiya.sessions.lock import lock_for_writing
from tabiya.sessions.store import Session, holds_data, is_session
from tabiya.support.errors import InputError, argument

_WRITTEN_ONCE = {
    "settings": "SELECT batch, name, config FROM batches",
    "records": """SELECT * FROM records WHERE name IN ('kind', 'tabiyaVersion')
        OR name GLOB 'batch/*/openings' OR name GLOB 'batch/*/tables'""",
    "players": "SELECT * FROM players",
    "pairings": "SELECT batch, pairing, first, second, varied FROM pairings",
    "openings": "SELECT * FROM openings",
    "results": "SELECT * FROM results",
    "tuning's steps": "SELECT * FROM records WHERE name GLOB 'tuning/iteration/*' OR name GLOB 'tuning/round/*'",
}
_KEPT_BY_A_REDESIGN = {
    "players": "SELECT settings, bundle, program FROM players",
    "openings": _WRITTEN_ONCE["openings"],
    "results": "SELECT game, number, halfPoints, digest FROM results",
}
"""A study that takes in new players renumbers its pairings, and may rename its variants."""
_FIRST_GAMES = "SELECT moves, whiteSeconds, blackSeconds FROM games JOIN results USING (game) WHERE game <= 3"
"""They hold times to the microsecond, so only copies of one session share any."""


def backup(session: str | os.PathLike[str], file: str | os.PathLike[str], *, replace: bool = False) -> None:
    """``replace`` allows the copy to take the place of another session, such as an earlier backup.

    The copy is checked first, so a damaged session replaces nothing.
    """
    target = Path(file)
    with Session.read(session) as store:
        if holds_data(target):
            if not is_session(target):
                raise InputError(f"{target} exists and is not a session; name a new file for the copy")
            if target.samefile(session):
                raise InputError(f"{target} is the session itself; name a new file for the copy")
            if not replace:
                raise InputError(f"{target} exists; name a new file, or add {argument('replace', switch=True)}")
        with lock_for_writing(target), store.copying_to(target) as copy:
            require_whole(copy)
            if lost := _what_is_lost(target, copy):
                raise InputError(
                    f"{target} is a copy of this session, and has {lost} that {session} lacks or has otherwise: one "
                    "is damaged, or the copy is the later. Name a new file, so that both are kept."
                )


def _what_is_lost(earlier: Path, copy: Session) -> str | None:
    """Settings have no checksum, but a session only grows, so its earlier backup vouches for them."""
    with suppress(InputError), Session.read(earlier) as old:  # It may be absent, or damaged beyond opening.
        if set(old.query(_FIRST_GAMES)) & set(copy.query(_FIRST_GAMES)):
            is_redesigned = copy.get(f"batch/0/{REDESIGNS}", 0) > old.get(f"batch/0/{REDESIGNS}", 0)
            queries = _KEPT_BY_A_REDESIGN if is_redesigned else _WRITTEN_ONCE
            lost = (name for name, sql in queries.items() if not set(old.query(sql)) <= set(copy.query(sql)))
            return next(lost, None)
    return None

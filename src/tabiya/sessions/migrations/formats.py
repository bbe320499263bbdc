"""The steps from each format to the next. Format 1 is that of f3e0054, and format 2 of e4773ba."""

import gzip
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tabiya.sessions.schema import FORMAT_VERSION, GENERATED

if TYPE_CHECKING:
    from tabiya.sessions.store import Session

DEFAULTS = "defaults"
"""The record that names the defaults and presets with which a session began: a bundle, or one of the releases."""
OPENINGS_FORMAT = "openingsFormat"
RESULT_HEADING = "resultHeading"
"""The record of the line by which a tuning knows its own result, where it has no digest of it."""
_FIRST_RELEASE, _SECOND_RELEASE = "f3e0054", "e4773ba"
_KEYS = {"records": "name", "pairings": "batch, pairing"}
"""Of the tables that change."""


def migrate(session: "Session", version: int, in_place: bool) -> None:
    """A writer's changes are kept with its first commit. A reader changes temporary tables, which hide the file's."""
    session.query("BEGIN")
    for table in () if in_place else _KEYS:
        session.query(f"CREATE TEMP TABLE {table} AS SELECT * FROM main.{table}")
        session.query(f"CREATE UNIQUE INDEX temp.{table}Key ON {table} ({_KEYS[table]})")
    if version < 2:
        session.query(f"CREATE TABLE IF NOT EXISTS {'main' if in_place else 'temp'}.{GENERATED}")
    session.query("ALTER TABLE pairings ADD COLUMN conditions TEXT NOT NULL DEFAULT '{}'")
    session.query("ALTER TABLE pairings ADD COLUMN label TEXT NOT NULL DEFAULT ''")
    session.decode(_add_records, session)
    if in_place:
        session.query(f"PRAGMA user_version = {FORMAT_VERSION}")
    else:
        session.commit()


def _add_records(session: "Session") -> None:
    is_first = _is_of_first_release(session)
    session.put(DEFAULTS, _FIRST_RELEASE if is_first else _SECOND_RELEASE)
    if is_first:
        session.put(OPENINGS_FORMAT, 1)
    # A tuning's outside program was recorded only as a player of SPSA.
    if (programs := session.get("programs/spsa")) and not session.get("programs/tuning"):
        session.put("programs/tuning", {"versions": programs["versions"], "twins": []})
    if session.get("tuning/result") is not None and session.get("written") is None:
        # No digest of the result was kept, but its file began with this line.
        began = session.get("tuning/start")["config"]
        method, seed = began["tuning"]["method"], began["randomSeed"]
        session.put(RESULT_HEADING, f"# Written by `tabiya tune`: method {method}, seed {seed}.")


def _is_of_first_release(session: "Session") -> bool:
    """Both gave their version as 0.1.0, and the second wrote format 1 where that would do."""
    if (start := session.get("tuning/start")) is not None:
        return bool(start.get("firstRelease", True))
    configs = session.query("SELECT config FROM batches WHERE batch = 0")
    return any("generation" not in json.loads(config) for (config,) in configs)


def released_defaults(release: str) -> dict[str, Any]:
    """For sessions that kept no copy: each game's defaults and each shipped file, as that release dumped them."""
    if release not in (_FIRST_RELEASE, _SECOND_RELEASE):
        return {}
    return dict(json.loads(gzip.decompress(Path(__file__).with_name(f"{release}.json.gz").read_bytes())))

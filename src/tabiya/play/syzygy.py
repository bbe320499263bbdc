"""Adjudication by Syzygy tables."""

import logging
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from tabiya.config.models.rules import DrawRules
from tabiya.config.models.syzygy import Folders
from tabiya.games import Board, Game, Outcome
from tabiya.sessions.records import Bundle
from tabiya.support.files import cache_folder, write_atomically

if TYPE_CHECKING:
    from tabiya.engine.syzygy.prober import Adjudicator

LARGEST_COPY = 32 << 20
"""Tables up to this many bytes in all, which covers four men, are kept in the session and sent to workers."""
_KEY = "batch.adjudication.syzygy"
_LOG = logging.getLogger(__name__)


def gather_tables(folders: Folders, game: Game) -> Bundle:
    from tabiya.engine.syzygy.folders import WDL, idle_folders, require_chess, table_paths
    from tabiya.engine.syzygy.tables import Tablebases

    require_chess(game, _KEY)
    paths = table_paths(folders, _KEY, (WDL,))
    for remark in idle_folders(folders):
        _LOG.warning("%s: %s", _KEY, remark)
    Tablebases(paths, _KEY)  # Damage is found now, and blamed on the user's file, not on a worker's copy.
    if sum(path.stat().st_size for path in paths) > LARGEST_COPY:
        return Bundle.of({})
    return Bundle.of({path.name: path.read_bytes() for path in paths})


@lru_cache(maxsize=4)
def _open(folders: Folders, copies: Bundle) -> "Adjudicator":
    from tabiya.engine.syzygy.folders import WDL, table_paths
    from tabiya.engine.syzygy.prober import Adjudicator
    from tabiya.engine.syzygy.tables import Tablebases

    if copies.blobs:
        folder = folders = cache_folder("syzygy") / Bundle.of(copies.blobs).digest
        folder.mkdir(exist_ok=True)
        for name, data in copies.blobs.items():
            path = folder / Path(name).with_suffix(WDL).name
            if not path.exists() or path.read_bytes() != data:
                write_atomically(path, data)
    return Adjudicator(Tablebases(table_paths(folders, _KEY, (WDL,)), _KEY))


def probe(folders: Folders, copies: Bundle, board: Board, rules: DrawRules, men: int | None = None) -> Outcome | None:
    return _open(folders, copies).outcome(board, rules, men)

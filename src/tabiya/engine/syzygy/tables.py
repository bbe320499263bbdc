"""A set of open tables, and what is known of their soundness."""

import ctypes
import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import chess

from tabiya.config.models.syzygy import Folders
from tabiya.engine.syzygy.checksum import verify
from tabiya.engine.syzygy.folders import DTZ, WDL, idle_folders, missing_tables, require_chess, table_paths
from tabiya.engine.syzygy.header import DamagedTable, TableFile, men_of
from tabiya.games import Board, Game
from tabiya.kernel.syzygy import records
from tabiya.kernel.toolchain.records import structure
from tabiya.support.errors import InputError

SEARCH_KEY = "searchOptions.syzygy"
MOST_MEN_VERIFIED_FIRST = 5
"""Those tables come to 1 GB. Larger ones, of which there are terabytes, are verified once they have been probed."""
_KINDS = {WDL: records.RESULTS, DTZ: records.DISTANCES}
_LOG = logging.getLogger(__name__)


class Tablebases:
    """Any number of threads may probe them. ``key`` is the configuration's, for messages."""

    def __init__(self, paths: Iterable[Path], key: str) -> None:
        self._key, by_name = key, {path.name: path for path in paths}
        self.endings = sorted((path.stem for path in by_name.values() if path.suffix == WDL), key=_material)
        self.most_men = max(map(len, self.endings)) - len("v")
        self.gaps: list[str] = []
        """What play by these tables lacks, in sentences."""
        self.outlives_damage = False
        """Whether damage found during play is only logged, so that the game goes on without that table."""
        self._faults: dict[Path, str] = {}
        self._tables: dict[Path, records.SyzygyTable] = {}
        self._files: list[TableFile] = []
        self._queued: set[Path] = set()
        self._lock, self._verifying = threading.Lock(), threading.Lock()
        self._records = (structure(records.Ending) * len(self.endings))()
        self._catalogue = structure(records.Catalogue)(ctypes.addressof(self._records), len(self.endings))
        self.address = ctypes.addressof(self._catalogue)
        for ending, record in zip(self.endings, self._records, strict=True):
            record.material = _material(ending)
            for suffix, kind in _KINDS.items():
                if path := by_name.get(ending + suffix):
                    self._open(path, record.tables[kind])

    def _open(self, path: Path, table: records.SyzygyTable) -> None:
        with self._blaming(path):
            self._files.append(TableFile(path, table))
            self._tables[path], table.state = table, records.UNCHECKED
            if len(men_of(path.stem)) <= MOST_MEN_VERIFIED_FIRST:
                verify(path)
                table.state = records.CHECKED

    @contextmanager
    def _blaming(self, path: Path) -> Iterator[None]:
        try:
            yield
        except DamagedTable as error:
            raise InputError(f"{self._key}: {path} is damaged or incomplete: {error}. Download it again.") from None
        except OSError as error:
            raise InputError(f"{self._key}: cannot read {path}: {error.strerror}") from None

    def holds(self, board: Board, most_men: int | None = None) -> bool:
        """False where no table can have the position. True is no promise, since one may be missing."""
        assert isinstance(board, chess.Board)
        men = chess.popcount(board.occupied)
        return men <= min(self.most_men, most_men or men) and not board.clean_castling_rights()

    def raise_fault(self) -> None:
        """Call this after probing. The kernel cannot raise, so it only marks a damaged table and leaves it out."""
        if self._catalogue.has_news:
            self._follow_kernel()
        if self._faults and not self.outlives_damage:
            raise InputError(next(iter(self._faults.values())))

    def _follow_kernel(self) -> None:
        with self._lock:
            self._catalogue.has_news = False
            for path, table in self._tables.items():
                if table.state == records.DAMAGED:
                    self._condemn(path, f"{self._key}: {path} is damaged: it does not decode. Download it again.")
                elif table.state == records.BEING_CHECKED and path not in self._queued:
                    self._queued.add(path)
                    threading.Thread(target=self._verify, args=(path,), daemon=True).start()

    def _verify(self, path: Path) -> None:
        try:
            with self._verifying, self._blaming(path):
                verify(path)
        except InputError as error:
            self._condemn(path, str(error))

    def _condemn(self, path: Path, fault: str) -> None:
        self._tables[path].state = records.DAMAGED
        if path not in self._faults:
            self._faults = self._faults | {path: fault}
            if self.outlives_damage:
                _LOG.warning("%s Play goes on without it.", fault)


def _material(ending: str) -> int:
    men = [man for man in men_of(ending) if man & 7 != chess.KING]
    return sum(1 << (man >> 3) * records.SIDE_MATERIAL_BITS + records.MATERIAL_BITS * (man - 1 & 7) for man in men)


def open_for_play(folders: Folders, game: Game) -> Tablebases:
    """Engines share the open files for as long as those are unchanged. The first is warned of any that are missing."""
    require_chess(game, SEARCH_KEY)
    return _open_once(folders, tuple((path, _version(path)) for path in table_paths(folders, SEARCH_KEY)))


def _version(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


@lru_cache(maxsize=4)
def _open_once(folders: Folders, files: tuple[tuple[Path, object], ...]) -> Tablebases:
    tables = Tablebases((path for path, _ in files), SEARCH_KEY)
    for gap in (*idle_folders(folders), *missing_tables({path.name: None for path, _ in files})):
        tables.gaps.append(f"{SEARCH_KEY}: {gap}")
        _LOG.warning("%s", tables.gaps[-1])
    return tables

"""Finding the tables' files, and saying which are missing."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

import chess
import chess.syzygy

from tabiya.config.models.syzygy import Folders, each_folder
from tabiya.games import Game
from tabiya.support.errors import InputError

WDL, DTZ = ".rtbw", ".rtbz"
_MOST_NAMES = 5


def require_chess(game: Game, key: str) -> None:
    if not isinstance(game.board(), chess.Board):
        raise InputError(f"{key}: there are no Syzygy tables for {game.name}")


def table_paths(folders: Folders, key: str, suffixes: tuple[str, ...] = (WDL, DTZ)) -> list[Path]:
    """Any of the folders may be empty or absent, or hold only one kind, so long as some `WDL` table is found."""
    try:
        paths = [path for folder in each_folder(folders) for path in _tables_in(folder)]
    except OSError as error:
        raise InputError(f"{key}: cannot read {error.filename}: {error.strerror}") from None
    if not paths:
        raise InputError(f"{key}: {'; '.join(idle_folders(folders))}")
    if not any(path.suffix == WDL for path in paths):
        raise InputError(f"{key}: {' and '.join(map(str, each_folder(folders)))}: the {DTZ} tables need the {WDL} too")
    return [path for path in paths if path.suffix in suffixes]


def _tables_in(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir()) if os.path.isdir(folder) else []
    return [path for path in paths if path.suffix in (WDL, DTZ) and chess.syzygy.is_tablename(path.stem)]


def idle_folders(folders: Folders) -> list[str]:
    """A sentence for each that supplies nothing."""
    return [
        f"{folder} holds no Syzygy tables (*{WDL}, *{DTZ})"
        if os.path.isdir(folder)
        else f"{folder} is not a folder on this machine"
        for folder in each_folder(folders)
        if not _tables_in(folder)
    ]


def missing_tables(names: Collection[str]) -> list[str]:
    """What play by the files of these names lacks, in sentences."""
    endings = [name.removesuffix(WDL) for name in names if name.endswith(WDL)]
    needed = sorted(chess.syzygy.all_dependencies(endings), key=lambda ending: (len(ending), ending))
    lacking = {
        "so endings that can lead to those are searched without tables": _absent(needed, WDL, names),
        "so the search must find the way to win those endings": _absent(endings, DTZ, names),
    }
    return [f"the folders lack {_some(missing)}, {effect}" for effect, missing in lacking.items() if missing]


def _absent(endings: Iterable[str], suffix: str, names: Collection[str]) -> list[str]:
    """A lone bishop or knight draws by the rules, so its tables are never read."""
    return [each + suffix for each in endings if each + suffix not in names and each not in ("KBvK", "KNvK")]


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")

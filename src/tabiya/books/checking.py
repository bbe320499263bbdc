"""Reading a whole database, to say what in it cannot be used."""

from dataclasses import dataclass, field
from pathlib import Path

from tabiya.books.indexing import checked_line
from tabiya.books.polyglot_index import index_polyglot
from tabiya.config.models.io import PgnOptions
from tabiya.formats.epd import is_epd, scan_epd
from tabiya.formats.faults import BadRecord, Fault
from tabiya.formats.pgn import scan_games
from tabiya.formats.polyglot import is_polyglot
from tabiya.games import Game
from tabiya.support.progress import Watcher


@dataclass
class Checked:
    path: Path
    unit: str = "game"
    """What ``usable`` counts: a game, an EPD position or a Polyglot move."""
    usable: int = 0
    plies: int = 0
    skipped: list[Fault] = field(default_factory=list)
    warnings: list[Fault] = field(default_factory=list)


def check_database(options: PgnOptions, game: Game, on_progress: Watcher | None = None) -> Checked:
    path = options.database_file_path
    if is_polyglot(path):
        return Checked(path, "move", len(index_polyglot(options, game).arrays["keys"]))
    return _check_epd(path, game, on_progress) if is_epd(path) else _check_pgn(options, game, on_progress)


def _check_pgn(options: PgnOptions, game: Game, on_progress: Watcher | None) -> Checked:
    checked = Checked(options.database_file_path)
    for raw in scan_games(
        checked.path, game, encoding=options.text_encoding, on_warning=checked.warnings.append, on_progress=on_progress
    ):
        try:
            checked.plies += len(
                checked_line(raw, plies=None, whole=True, sequential=options.is_strictly_sequential).codes
            )
            checked.usable += 1
        except BadRecord as error:
            checked.skipped.append(error.fault)
    return checked


def _check_epd(path: Path, game: Game, on_progress: Watcher | None) -> Checked:
    checked = Checked(path, "position")
    for record in scan_epd(path, game, on_progress=on_progress):
        try:
            record.board()
            checked.usable += 1
        except BadRecord as error:
            checked.skipped.append(error.fault)
    return checked

"""Keeps each book's index between runs, named by a hash of the book, its options and the code that reads it."""

import hashlib
import inspect
import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

from tabiya import formats
from tabiya.books.index import Index, index_from_bytes
from tabiya.books.indexing import index_pgn
from tabiya.books.pgn_index import PgnIndex
from tabiya.books.polyglot_index import PolyglotIndex, index_polyglot
from tabiya.config.models.io import PgnOptions
from tabiya.formats.compression import unreadable
from tabiya.formats.polyglot import is_polyglot
from tabiya.games import Game, get_game
from tabiya.support.errors import InputError
from tabiya.support.files import cache_folder, write_atomically
from tabiya.support.progress import displayed

KINDS = (PgnIndex, PolyglotIndex)
INDEX_SUFFIX = ".npz"
"""Of a book that was written out of a session, which keeps only the index."""
MOST_CACHED_INDEXES = 40
_SMALLEST_FILE_WITH_PROGRESS = 200_000
_LOG = logging.getLogger(__name__)
_warned: set[tuple[Path, str]] = set()


def load_index(options: PgnOptions, game: Game) -> Index:
    """From the cache, unless that is missing, stale or damaged."""
    path, digest = options.database_file_path, _digest(options, game)
    if path.suffix == INDEX_SUFFIX:
        try:
            return index_from_bytes(path.read_bytes(), game, KINDS)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    cached = cache_folder("books") / f"{digest}.npz"
    try:
        index = index_from_bytes(cached.read_bytes(), game, KINDS)
    except (OSError, InputError):
        index = _build(options, game)
        # A file that changed while it was being read must not be cached under its old content.
        if _digest(options, game) == digest:
            _store(index, cached)
    else:
        with suppress(OSError):
            cached.touch()
        if index.header.get("warnings") and (path, digest) not in _warned:
            _LOG.warning("%s: parts are skipped or malformed; `tabiya book check` lists them", path)
    _warned.add((path, digest))
    return index


def _digest(options: PgnOptions, game: Game) -> str:
    path = options.database_file_path
    try:
        if path.exists() and not (path.is_file() or path.is_dir()):
            raise InputError(f"{path}: a book must be an ordinary file, not a pipe or a device")
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256")
    except OSError as error:
        raise unreadable(path, error) from None
    settings = options.model_dump_json(exclude={"database_file_path"})
    content.update(f"{settings} {is_polyglot(path)} {game.title} {_reader_version(game.name)}".encode())
    return content.hexdigest()[:40]


@cache
def _reader_version(game_name: str) -> str:
    """A hash of the source files that make an index, so that an upgrade never uses a stale one."""
    sources = (__file__, formats.__file__, inspect.getfile(type(get_game(game_name))))
    files = [file for source in sources for file in sorted(Path(source).parent.glob("*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def _build(options: PgnOptions, game: Game) -> Index:
    if is_polyglot(options.database_file_path):
        return index_polyglot(options, game)
    if options.database_file_path.stat().st_size < _SMALLEST_FILE_WITH_PROGRESS:
        return index_pgn(options, game)
    with displayed() as on_progress:
        return index_pgn(options, game, on_progress)


def _store(index: Index, cached: Path) -> None:
    with suppress(OSError):
        write_atomically(cached, index.to_bytes())
        for old in sorted(cached.parent.glob("*.npz"), key=lambda file: file.stat().st_mtime)[:-MOST_CACHED_INDEXES]:
            old.unlink()

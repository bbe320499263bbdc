"""Tells the binary formats from each other and from text. None has a header, so each is tried."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from tabiya.formats.compression import plain_suffix
from tabiya.formats.training.bullet import read_bullet, read_position
from tabiya.formats.training.games import ScoredGame
from tabiya.formats.training.marlin import read_marlin
from tabiya.formats.training.records import RECORD_BYTES, RecordReader
from tabiya.formats.training.viri import is_chess960, read_start, read_viri
from tabiya.games import Game
from tabiya.support.errors import InputError

_Reader = Callable[[RecordReader], Iterator[ScoredGame]]
_RECORDS_TRIED = 16
_BINARY_SUFFIXES = (".bin", ".data", ".vf", ".viri", ".viriformat", ".bf", ".bullet", ".bulletformat", ".marlin")
_LOG = logging.getLogger(__name__)


def _fault(read: Callable[[bytes], object], head: bytes) -> ValueError | None:
    try:
        read(head[:RECORD_BYTES])
    except ValueError as error:
        return error
    return None


def _begins_with_record(head: bytes) -> bool:
    return not (_fault(read_position, head) and _fault(read_start, head))


def _open(path: Path) -> RecordReader:
    return RecordReader(path, _begins_with_record)


def is_binary(path: Path) -> bool:
    """By its first record; or, so that damage there is reported as such, by its name and a byte that no text has."""
    first = _open(path).peek(RECORD_BYTES)
    if _begins_with_record(first):
        return True
    if plain_suffix(path) in _BINARY_SUFFIXES and not first.isascii():
        return not first.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")) or b"\0\0" in first
    return False


def _trial(path: Path, read: _Reader) -> tuple[bool, int]:
    """Whether the first records are sound in a format, and if not, how many bytes are."""
    reader = _open(path)
    try:
        list(islice(read(reader), _RECORDS_TRIED))
    except InputError:
        return False, reader.offset
    return True, 0


def _format_of(path: Path, game: Game) -> _Reader:
    reader = _open(path)
    if not _begins_with_record(first := reader.peek(RECORD_BYTES)):
        raise reader.fault(
            f"neither bulletformat ({_fault(read_position, first)}) nor viriformat or marlinformat "
            f"({_fault(read_start, first)}). If it is Stockfish's .bin, run `stockfish convert FILE.bin FILE.plain` "
            "with Stockfish's tools branch, and use the .plain file"
        )
    viri = partial(read_viri, as_chess960=game.is_chess960)
    # The first of equals wins, so those that check the most of their bytes come first.
    trials = {read: _trial(path, read) for read in (read_bullet, read_marlin, viri)}
    best = max(trials, key=trials.__getitem__)
    # A record followed by no other is more likely the start of a damaged game.
    return viri if best is read_marlin and trials[best] == (False, RECORD_BYTES) else best


def read_binary(path: Path, game: Game) -> Iterator[ScoredGame]:
    """Without that variant, games of Chess960 are left out, with a warning."""
    if game.name != "chess":
        raise InputError(f"{path}: viriformat, marlinformat and bulletformat hold chess, not {game.name}")
    skipped = 0
    for each in _format_of(path, game)(_open(path)):
        if is_chess960(each.fen) and not game.is_chess960:
            skipped += 1
        else:
            yield each
    if skipped:
        _LOG.warning(
            "%s: skipped %s of its games, which are Chess960; variant: chess960 reads them", path, f"{skipped:,}"
        )

"""Reading games from PGN, WXF or DhtmlXQ. A token that cannot be read is never guessed at: its game is refused."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from tabiya.formats import dhtmlxq, wxf_file
from tabiya.formats.faults import BadRecord, Fault, FaultLog
from tabiya.formats.pgn_record import RawGame
from tabiya.formats.pgn_scanner import scan
from tabiya.formats.text import read_lines, split_lines
from tabiya.games import Board, Game
from tabiya.support.progress import Watcher

__all__ = ["BadRecord", "PgnGame", "RawGame", "parse_games", "read_games", "scan_games"]

_LINES_TO_TELL_THE_FORMAT = 5000
"""A web page may have many before its game."""
_PGN_START = re.compile(r'\s*(\[\w+ "|1\.)')


@dataclass(frozen=True)
class PgnGame:
    tags: dict[str, str]
    board: Board
    """The end of the main line: ``root()`` is its start, and ``move_stack`` its moves. A null move is false."""
    result: str
    raw: RawGame

    @property
    def line(self) -> int:
        return self.raw.line


def scan_games(
    path: Path | str,
    game: Game,
    *,
    encoding: str | None = None,
    on_warning: Callable[[Fault], None] | None = None,
    on_progress: Watcher | None = None,
    keep_notes: bool = False,
) -> Iterator[RawGame]:
    """Stream every game, good or bad, without playing its moves. Warnings are logged unless they are asked for."""
    lines = read_lines(path, encoding=encoding, legacy_encodings=game.legacy_encodings, on_progress=on_progress)
    return _scan(lines, game, str(path), on_warning or FaultLog(path).warn, keep_notes)


def read_games(
    path: Path | str, game: Game, *, plies: int | None = None, strict: bool = False, on_progress: Watcher | None = None
) -> Iterator[PgnGame]:
    """Stream the usable games; having none is an error. A bad game is a warning, or with ``strict`` an error."""
    log = FaultLog(path)
    return _played(scan_games(path, game, on_warning=log.warn, on_progress=on_progress), log, plies, strict)


def parse_games(text: str, game: Game, *, source: str = "the PGN", strict: bool = True) -> Iterator[PgnGame]:
    """As ``read_games``, for text in memory. Its annotations are kept."""
    log = FaultLog(source)
    return _played(_scan(split_lines(text), game, source, log.warn, keep_notes=True), log, None, strict)


def _scan(
    lines: Iterable[str], game: Game, source: str, on_warning: Callable[[Fault], None], keep_notes: bool
) -> Iterator[RawGame]:
    unread, opening, line = iter(lines), [], ""
    for line in islice(unread, _LINES_TO_TELL_THE_FORMAT):
        opening.append(line)
        if _PGN_START.match(line) or wxf_file.SIGNATURE.match(line) or dhtmlxq.SIGNATURE.search(line):
            break
    lines = chain(opening, unread)
    if dhtmlxq.SIGNATURE.search(line) and not _PGN_START.match(line):
        yield from dhtmlxq.scan_dhtmlxq(lines, game, source)
        return
    first_rank = 0
    for raw in scan(
        wxf_file.as_pgn(lines) if wxf_file.SIGNATURE.match(line) else lines, game, source, on_warning, keep_notes
    ):
        if first_rank := game.first_rank(raw.fen, raw.tokens, usual=first_rank):
            raw.count_ranks_from_zero()
        yield raw


def _played(games: Iterable[RawGame], log: FaultLog, plies: int | None, strict: bool) -> Iterator[PgnGame]:
    usable = 0
    for raw in games:
        try:
            board = raw.play(plies)
        except BadRecord as error:
            if strict:
                raise
            log.skip(error.fault)
        else:
            usable += 1
            yield PgnGame(raw.tags, board, raw.result, raw)
    log.finish(usable, "game")

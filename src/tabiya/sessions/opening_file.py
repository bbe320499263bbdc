"""A PGN or EPD file of openings, as a session keeps it.

A match book may hold a million lines of which a batch needs a few hundred, so the copy holds each line's words, and
moves are played only when a line is drawn. An empty line keeps its place in the order, and is passed over.
"""

import json
from collections.abc import Iterator
from itertools import islice, starmap, zip_longest
from pathlib import Path
from typing import NamedTuple

from tabiya.config.models.rules import DrawRules
from tabiya.formats.epd import format_operation, is_epd, scan_epd
from tabiya.formats.faults import BadRecord, Fault, FaultLog
from tabiya.formats.pgn import scan_games
from tabiya.formats.pgn_writer import format_tag
from tabiya.formats.text import read_lines
from tabiya.games import Game
from tabiya.sessions.records import Opening
from tabiya.support.errors import InputError

MOST_OPENINGS = 5_000_000
CHECKED_AT_ONCE = 300


class OpeningEntry(NamedTuple):
    line: int
    label: str
    fen: str | None
    tokens: str
    name: str

    def opening(self, game: Game, rules: DrawRules, source: object) -> Opening:
        """Raises ``BadRecord`` if no game can start here."""
        try:
            board = game.board(self.fen)
            fen = board.fen()
            for token in self.tokens.split():
                if not (move := game.parse_pgn_move(board, token)):
                    raise InputError("it has a null move")
                board.push(move)
            if outcome := game.outcome(board, rules):
                raise InputError(f"the game is already over, by {outcome.reason}")
        except InputError as error:
            raise BadRecord(str(source), Fault(self.line, f"{self.label}{error}")) from None
        return Opening(
            None if fen == game.start_fen else fen, tuple(move.uci() for move in board.move_stack), self.name
        )


def read_entries(path: Path, game: Game, plies: int | None, log: FaultLog) -> Iterator[OpeningEntry]:
    return _epd_entries(path, game) if _is_epd(path, game) else _pgn_entries(path, game, plies, log)


def copy_file(path: Path, game: Game, plies: int | None, rules: DrawRules) -> bytes:
    """One entry a line, as JSON. Having no usable one is an error."""
    log, lines = FaultLog(path), list[bytes]()
    for entry in read_entries(path, game, plies, log):
        try:
            if len(lines) < CHECKED_AT_ONCE:
                entry.opening(game, rules, path)
        except BadRecord as error:
            log.skip(error.fault)
            continue
        if len(lines) == MOST_OPENINGS:
            raise InputError(f"{path}: a batch can draw from at most {MOST_OPENINGS:,} openings")
        lines.append(json.dumps(entry).encode())
    log.finish(len(lines), "opening")
    return b"\n".join(lines)


def _entries_of(copy: bytes) -> Iterator[OpeningEntry]:
    return (OpeningEntry(*json.loads(line)) for line in copy.splitlines() if line)


def same_openings(first: bytes, second: bytes) -> bool:
    """Whether two copies give the same games, wherever the lines stood in their files."""
    pairs = zip_longest(_entries_of(first), _entries_of(second), fillvalue=())
    return all(old[2:] == new[2:] for old, new in pairs)


def restore_file(copy: bytes) -> tuple[str, bytes]:
    """The suffix and the contents of a file of which this would be the copy."""
    if not any(entry.label for entry in _entries_of(copy)):
        lines = (f"{each.fen} {format_operation('id', each.name) if each.name else ''}\n" for each in _entries_of(copy))
        return ".epd", "".join(lines).encode()
    games = []
    for entry in _entries_of(copy):
        tags = {"Event": "?", "Opening": entry.name} | ({"SetUp": "1", "FEN": entry.fen} if entry.fen else {})
        games.append("\n".join([*starmap(format_tag, tags.items()), "", f"{entry.tokens} *", "", ""]))
    return ".pgn", "".join(games).encode()


def _is_epd(path: Path, game: Game) -> bool:
    """By its name, or else by whether an early line starts with a position."""
    if is_epd(path) or ".pgn" in path.name.lower():
        return is_epd(path)
    first_words = (line.split()[0] for line in islice(read_lines(path), 100) if line.strip())
    return any(word.count("/") == game.ranks - 1 and word[0] not in "[{" for word in first_words)


def _epd_entries(path: Path, game: Game) -> Iterator[OpeningEntry]:
    for record in scan_epd(path, game):
        name = record.operand("id") if "id " in record.text else None
        yield OpeningEntry(record.line, "", record.fen, "", name or "")


def _pgn_entries(path: Path, game: Game, plies: int | None, log: FaultLog) -> Iterator[OpeningEntry]:
    for raw in scan_games(path, game, on_warning=log.warn):
        try:
            raw.play(0)
        except BadRecord as error:
            log.skip(error.fault)
        else:
            name = ", ".join(filter(None, map(raw.tag, ("Opening", "Variation"))))
            yield OpeningEntry(raw.line, f"game {raw.number}: ", raw.fen, " ".join(raw.tokens[:plies]), name)

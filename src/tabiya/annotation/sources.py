"""The games to annotate. A session's pass through PGN, so they get the tags and comments that an export has."""

import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tabiya.exports.game_formats import PgnWriter
from tabiya.formats.faults import BadRecord, Fault, FaultLog, excerpt
from tabiya.formats.numbering import move_number
from tabiya.formats.pgn import RawGame, parse_games, scan_games
from tabiya.formats.pgn_writer import format_game
from tabiya.games import DEFAULT_GAME, GAME_NAMES, GAME_TITLES, Board, Game, game_named, get_game
from tabiya.sessions.listing import open_series
from tabiya.sessions.played_game import KIND, PlayedGame, stored_records
from tabiya.sessions.series import StoredGame
from tabiya.sessions.store import Session, is_session
from tabiya.support.errors import InputError, argument
from tabiya.support.progress import Progress, Watcher, ignore

_GAMES_SAMPLED, _PLIES_SAMPLED = 10, 20
_RANGE = re.compile(r"\s*([1-9]\d{0,8})\s*(?:(-)\s*([1-9]\d{0,8})?\s*)?")
_ENDLESS = 10**9
_GAMES_READ_SILENTLY = 200


@dataclass(frozen=True)
class SourceGame:
    number: int
    raw: RawGame
    board: Board
    """The end of the main line, with its moves as history."""
    given: int = 0
    """The first plies, which the players did not choose."""

    @property
    def chosen_plies(self) -> set[int]:
        """A null move is false."""
        return {ply for ply, move in enumerate(self.board.move_stack) if move and ply >= self.given}


@dataclass(frozen=True)
class SkippedGame:
    """One that cannot be played."""

    number: int
    raw: RawGame
    fault: Fault

    @property
    def reason(self) -> str:
        return self.fault.reason.removeprefix(f"game {self.number}: ")


class Contents(NamedTuple):
    """What is known of the games before any is judged."""

    title: str
    game: Game
    games: int
    moves: int
    skipped: dict[int, str]
    """Why, by the game's number."""


_Warn = Callable[[Fault], None]
_Entries = Generator[Callable[[], tuple[RawGame, int]], None, None]
"""For each game, a function that makes it and counts its given plies, so that games passed over cost little."""


def game_of(path: Path, batch: str | None, expected: str | None = None) -> Game:
    """Which game the file holds, or the ``expected`` if it could be either. Its games may be of any variant."""
    if not os.path.isfile(path):
        cause = "this is not an ordinary file" if os.path.exists(path) else "there is no such file"
        raise InputError(f"{path}: {cause}")
    if not is_session(path):
        # Many xiangqi files have no tag that names the game, so the moves decide. The first of equals wins.
        names = sorted(GAME_NAMES, key=lambda name: name != DEFAULT_GAME)
        return max(map(get_game, names), key=partial(_evidence_for, path, expected))
    with Session.read(path) as session, session.interpreting():
        if session.kind != KIND:
            return open_series(session, batch).game
        return game_named(next((record.game for record in reversed(stored_records(session))), DEFAULT_GAME))


def _evidence_for(path: Path, expected: str | None, game: Game) -> tuple[int, ...]:
    """From the first games, the strongest kind of evidence first."""
    playable = accepted = plies = tagged = 0
    for raw in islice(scan_games(path, game, on_warning=ignore), _GAMES_SAMPLED):
        raw = _under_own_rules(raw)
        accepted += _accepts_variant(raw)
        tagged += raw.tag(game.side_names[True]) is not None
        with suppress(InputError):
            plies += len(raw.game.replay(raw.fen, raw.tokens[:_PLIES_SAMPLED]).codes) + bool(raw.fen)
        with suppress(BadRecord):
            playable += bool(raw.play(_PLIES_SAMPLED).move_stack)
    return playable, accepted, plies, game.name == expected, tagged


def _under_own_rules(raw: RawGame) -> RawGame:
    """The standard game, or else Chess960: the first that accepts its tags and its position, or at least its tags."""
    variants = (each for each in map(game_named, GAME_TITLES) if each.name == raw.game.name)
    candidates = (replace(raw, game=game) for game in variants)
    return max(candidates, key=lambda each: (_accepts_variant(each), _can_start(each)))


def _accepts_variant(raw: RawGame) -> bool:
    return _can_start(replace(raw, tags={name: value for name, value in raw.tags.items() if name.upper() != "FEN"}))


def _can_start(raw: RawGame) -> bool:
    with suppress(BadRecord):
        replace(raw, fault=None).play(0)
        return True
    return False


def first_ply_as_numbered(raw: RawGame) -> int:
    """By the number that the file gives the first move."""
    index, number = raw.main.numbers[0] if raw.main.numbers else (0, 1)
    return 2 * max(number - 1 - (index + raw.second_side_starts) // 2, 0) + raw.second_side_starts


def _numbered_as_written(raw: RawGame) -> RawGame:
    """A diagram's FEN often says move 1, while the moves, and the comments that cite them, count from the real game."""
    if not raw.fen or first_ply_as_numbered(raw) < 2 or (start := raw.play(0)).fullmove_number > 1:
        return raw
    start.fullmove_number = move_number(first_ply_as_numbered(raw))
    tags = {name: start.fen() if name.upper() == "FEN" else value for name, value in raw.tags.items()}
    return replace(raw, tags=tags)


def read_source(
    path: Path, game: Game, batch: str | None, numbers: str | None, most: int | None, watcher: Watcher
) -> tuple[Contents, Iterator[SourceGame | SkippedGame]]:
    """Checks the whole file, and then reads it again as its games are asked for. ``numbers`` is such as ``1,4-6``."""
    wanted = [range(1, _ENDLESS)] if numbers is None else _ranges(numbers)
    log, skipped, games, moves, last = FaultLog(path), dict[int, str](), 0, 0, 0
    for each in _chosen(path, game, batch, wanted, log.warn, must_exist=numbers is not None):
        if isinstance(each, SkippedGame):
            log.skip(each.fault)
            skipped[each.number] = each.reason
        else:
            games, moves = games + 1, moves + len(each.chosen_plies)
        if most and games + len(skipped) > most:
            raise InputError(f"{path}: at most {most:,} games fit on one page; choose with {argument('games')}")
        if (last := last + 1) % _GAMES_READ_SILENTLY == 0:
            watcher(Progress("Reading games", last))
    log.finish(games, "game")
    # A file may grow meanwhile, even by the output of this very command.
    again = islice(_chosen(path, game, batch, wanted, ignore), last)
    return Contents(path.name, game, games, moves, skipped), again


def _chosen(
    path: Path, game: Game, batch: str | None, wanted: list[range], warn: _Warn, must_exist: bool = False
) -> Iterator[SourceGame | SkippedGame]:
    number = 0
    with closing(_entries(path, game, batch, warn)) as entries:
        for number, load in enumerate(islice(entries, max(each.stop for each in wanted) - 1), 1):
            if any(number in each for each in wanted):
                yield _played(number, *load())
    if must_exist and (missing := max(each.start for each in wanted)) > number:
        raise InputError(f"{argument('games')}: there is no game {missing}, since {path} holds {number}")


def _played(number: int, raw: RawGame, given: int) -> SourceGame | SkippedGame:
    try:
        numbered = _numbered_as_written(raw)
        return SourceGame(number, numbered, numbered.play(), given)
    except BadRecord as error:
        return SkippedGame(number, raw, error.fault)


def _ranges(numbers: str) -> list[range]:
    ranges = []
    for part in numbers.split(","):
        match = _RANGE.fullmatch(part)
        each = match and range(int(match[1]), int(match[3] or (_ENDLESS if match[2] else match[1])) + 1)
        if not each:
            raise InputError(f"{argument('games')} takes numbers from 1, such as 3 or 1,4-6,20-, not {excerpt(part)}")
        ranges.append(each)
    return ranges


def _entries(path: Path, game: Game, batch: str | None, warn: _Warn) -> _Entries:
    if not is_session(path):
        _refuse_batch(path, batch)
        for raw in scan_games(path, game, on_warning=warn, keep_notes=True):
            yield partial(lambda each: (_under_own_rules(each), 0), raw)
        return
    with Session.read(path) as session, session.interpreting():
        if session.kind == KIND:
            _refuse_batch(path, batch)
            for number, record in enumerate(stored_records(session), 1):
                yield partial(_played_game, f"{path}, game {number}", game, record)
            return
        writer = PgnWriter(series := open_series(session, batch))
        for stored in series.games():
            yield partial(_batch_game, session, game, writer, stored)


def _refuse_batch(path: Path, batch: str | None) -> None:
    if batch is not None:
        raise InputError(f"{argument('batch')}: {path} has no batches")


def _played_game(place: str, latest: Game, record: PlayedGame) -> tuple[RawGame, int]:
    try:
        if (game := game_named(record.game)).name != latest.name:
            raise InputError(f"it is {game.name}, and the latest {latest.name}; leave it out with {argument('games')}")
        board, result = record.board(game), record.ending.result if record.ending else "*"
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    text = format_game(game, board, record.pgn_tags(game, record.names), result, annotations=record.annotations)
    return next(parse_games(text, game, source=place)).raw, 0


def _batch_game(session: Session, game: Game, writer: PgnWriter, stored: StoredGame) -> tuple[RawGame, int]:
    text = writer.text(stored)
    return next(parse_games(text, game, source=str(session.path))).raw, len(stored.record.opening.moves)

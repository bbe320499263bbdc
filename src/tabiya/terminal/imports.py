"""Games from other files, which are only read: PGN, batches, and other sessions of ``play``."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event

from tabiya.formats.pgn import RawGame, parse_games, scan_games
from tabiya.formats.pgn_annotations import annotations_of
from tabiya.games import Game, Outcome
from tabiya.sessions.listing import games_to_open, open_series
from tabiya.sessions.played_game import KIND, PlayedGame, stored_records
from tabiya.sessions.store import Session, is_session
from tabiya.support.errors import InputError

_WINNERS = {"1-0": True, "0-1": False, "1/2-1/2": None}
_MOST_LISTED = 200


@dataclass(frozen=True)
class ListedGame:
    title: str
    load: Callable[[], PlayedGame]


def describe_record(record: PlayedGame) -> str:
    names = " - ".join(record.names.get(side, "?") for side in (True, False))
    result = f"{record.ending.result} ({record.ending.reason})" if record.ending else "*"
    return "  ".join(filter(None, (record.date, names, f"{len(record.moves)} plies", result, record.origin)))


def game_in_session(path: Path) -> str | None:
    """The title of the game that a session's games are of."""
    with Session.read(path) as session:
        if session.kind == KIND:
            return next((record.game for record in reversed(stored_records(session))), None)
        return open_series(session).game.title


def list_games(path: Path, game: Game, stop: Event) -> str:
    lines = []
    for number, entry in enumerate(_entries(path, game), 1):
        if number > _MOST_LISTED or stop.is_set():
            lines.append("...and more, which open by their numbers too")
            break
        lines.append(f"{number:>4}  {entry.title}")
    return "\n".join(lines) or f"{path} holds no games"


def import_game(path: Path, number: int, game: Game, stop: Event) -> PlayedGame:
    count = 0
    for count, entry in enumerate(_entries(path, game), 1):
        if count == number:
            return _foreign(entry.load(), game, f"game {number} of {path.name}")
        if stop.is_set():
            break
    raise InputError(f"there is no game {number}: {path} holds {count}")


def import_text(text: str, game: Game) -> PlayedGame:
    return _foreign(_from_pgn(game, next(parse_games(text, game)).raw), game, "from PGN")


def _foreign(record: PlayedGame, game: Game, origin: str) -> PlayedGame:
    record.require(game, origin)
    record.board(game)
    # Its times were spent under another control, and might make a flag fall at once.
    moves = [played._replace(seconds=0.0) for played in record.moves]
    kept = record.model_dump(include={"game", "fen", "ending", "names", "date", "annotations"})
    return PlayedGame(**kept, moves=moves, origin=origin, tags=record.tags or {})


def _entries(path: Path, game: Game) -> Iterator[ListedGame]:
    if not os.path.isfile(path):
        cause = "this is not an ordinary file" if os.path.exists(path) else "there is no such file"
        raise InputError(f"{path}: {cause}")
    if not is_session(path):
        for raw in scan_games(path, game, on_warning=lambda _: None, keep_notes=True):
            names = " - ".join(raw.tag(game.side_names[side]) or "?" for side in (True, False))
            yield ListedGame(f"{names}  {len(raw.tokens)} plies  {raw.result}", partial(_from_pgn, game, raw))
        return
    with Session.read(path) as session:
        for record in games_to_open(session):
            yield ListedGame(describe_record(record), record.model_copy)


def _from_pgn(game: Game, raw: RawGame) -> PlayedGame:
    record, tags, result = PlayedGame.of(game, raw.play()), raw.tags, raw.result
    record.tags, record.annotations = tags, annotations_of(raw)
    record.date = tags.get("Date", "????.??.??")
    record.names = {side: tags.get(name, "?") for side, name in game.side_names.items()}
    record.ending = Outcome(_WINNERS[result], "as recorded") if result in _WINNERS else None
    return record

"""Which series a session has, and its games under the numbers by which every command knows them."""

import logging
from collections.abc import Iterator

from tabiya.games import Outcome
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.played_game import KIND, PlayedGame, stored_records
from tabiya.sessions.played_series import PlayedSeries, played_names
from tabiya.sessions.records import Opening, PlayedMove
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import has_unstored_games
from tabiya.support.errors import InputError, argument

_LOG = logging.getLogger(__name__)


def series_names(session: Session) -> list[str]:
    """The last is the one that is meant where none is named."""
    return played_names(session) if session.kind == KIND else generation_names(session) + batch_names(session)


def open_series(session: Session, name: str | None = None) -> Series:
    """The series of that name; by default the latest batch, if there is one."""
    names = series_names(session)
    if not names:
        why = ": a tuning stores only those of its matches" if has_unstored_games(session) else ""
        raise InputError(f"{session.path}: this session holds no games yet{why}")
    if name not in (None, *names):
        raise InputError(f"{session.path}: there is no batch {name!r} here, only {', '.join(names)}")
    if session.kind != KIND:
        return (StoredBatch if (name or names[-1]) in batch_names(session) else StoredGeneration)(session, name)
    if name is None and (others := " or ".join(names[:-1])):
        _LOG.warning(
            "these are the games of %s; for those of %s, give that as %s", names[-1], others, argument("batch")
        )
    return PlayedSeries(session, name or names[-1])


def all_series(session: Session, only: str | None = None) -> list[Series]:
    return [open_series(session, name) for name in ([only] if only else series_names(session))] or [
        open_series(session)
    ]


def engine_signature(session: Session) -> str:
    """Of the engine that played its latest games; empty if it keeps none."""
    return open_series(session).engine_signature if series_names(session) else ""


def games_to_open(session: Session) -> Iterator[PlayedGame]:
    """As `play` takes them up: the numbered games, and then those of a batch that were under way."""
    if session.kind == KIND:
        yield from stored_records(session)
        return
    series = open_series(session)

    def played(
        start: Opening, moves: tuple[PlayedMove, ...], names: tuple[str, str], end: Outcome | None
    ) -> PlayedGame:
        line, sides = [*map(PlayedMove, start.moves), *moves], {True: names[0], False: names[1]}
        fields = {"game": series.game.title, "fen": start.fen, "moves": line, "names": sides, "ending": end, "date": ""}
        return session.decode(PlayedGame.model_validate, fields)

    for _, white, black, record in series.games():
        yield played(record.opening, record.moves, (white, black), record.outcome)
    if isinstance(series, StoredBatch):
        pairings = series.pairings()
        for (index, number), moves in series.unfinished().items():
            opening = series.opening(pairings[index].opening_number(number))
            yield played(opening, moves, pairings[index].colours(number), None)

"""Any session's games as training data."""

from collections.abc import Iterator

from tabiya.formats.training.games import NO_SCORE, ScoredGame, ScoredGames, grouped, whole_score
from tabiya.games import Game
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.records import GameRecord, Termination
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError

StoredSeries = StoredBatch | StoredGeneration
PLAYED_OUT = (Termination.NORMAL, Termination.ADJUDICATION)
"""The result of any other game says nothing of its positions."""


def open_series(session: Session, name: str | None = None) -> StoredSeries:
    """The batch or the generated games of that name; by default the latest batch, if there is one."""
    generated, batches = generation_names(session), batch_names(session)
    if name in generated or (name is None and generated and not batches):
        return StoredGeneration(session, name)
    if generated and name not in (None, *batches):
        raise InputError(f"{session.path}: there is no batch {name!r} here, only {', '.join(generated + batches)}")
    return StoredBatch(session, name)


def all_series(session: Session, only: str | None = None) -> list[StoredSeries]:
    names = [only] if only else generation_names(session) + batch_names(session)
    return [open_series(session, name) for name in names] or [StoredBatch(session)]


def engine_signature(session: Session) -> str:
    """Of the engine that played its latest games; empty if it keeps none."""
    has_games = generation_names(session) or batch_names(session)
    return open_series(session).engine_version if has_games else ""


def scored_games(series: StoredSeries) -> Iterator[ScoredGames]:
    if isinstance(series, StoredGeneration):
        yield from series.scored_games()
        return
    game, place = series.game, f"{series.session.path}, game"
    with series.session.decoding():
        yield from grouped(
            _scored(game, stored.record, f"{place} {number:,}")
            for number, stored in enumerate(series.games(), 1)
            if stored.record.termination in PLAYED_OUT
        )


def _scored(game: Game, record: GameRecord, place: str) -> ScoredGame:
    fen, opening = record.opening.fen or game.start_fen, len(record.opening.moves)
    scores, sign = [NO_SCORE] * opening, (1 if game.board(fen).turn else -1) * (-1) ** opening
    for played in record.moves:
        score = played.centipawns
        scores.append(NO_SCORE if score is None else whole_score(sign * score))
        sign = -sign
    moves = [game.encode_move(game.move_from_uci(move)) for move in record.uci_moves]
    return ScoredGame(fen, round(2 * record.white_points), moves, scores, [False] * len(moves), place)

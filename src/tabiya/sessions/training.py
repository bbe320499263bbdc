"""Any session's games as training data."""

from collections.abc import Iterator

from tabiya.formats.training.games import NO_SCORE, ScoredGame, ScoredGames, grouped, whole_score
from tabiya.games import Game
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.records import PLAYED_OUT, GameRecord
from tabiya.sessions.series import Series


def scored_games(series: Series) -> Iterator[ScoredGames]:
    if isinstance(series, StoredGeneration):
        yield from series.scored_games()
        return
    game, place = series.game, f"{series.session.path}, game"
    with series.session.interpreting():
        yield from grouped(
            _scored(game, stored.record, f"{place} {number:,}")
            for number, stored in series.numbered()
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

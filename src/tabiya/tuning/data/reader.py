"""Where training positions come from: sessions, PGN files, binary training data and labelled positions."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tabiya.config.models.tuning import TuningOptions
from tabiya.data.labelled import LabelledPosition, read_labelled
from tabiya.engine.tracing import Features, Tracer, UnreadablePosition
from tabiya.errors import InputError
from tabiya.formats.faults import Fault, FaultLog
from tabiya.formats.text import read_lines
from tabiya.formats.training.files import is_binary, read_binary
from tabiya.formats.training.games import (
    LONE_POSITIONS_IN_A_GAME,
    MATE_SCORES,
    NO_MOVE,
    ScoredGame,
    ScoredGames,
    grouped,
)
from tabiya.games import Game
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session, is_session
from tabiya.sessions.training import PLAYED_OUT, StoredSeries, all_series
from tabiya.tuning.data.positions import Floats, Positions, PositionsBuilder
from tabiya.tuning.data.scored import is_labelled, of_game, pgn_games

_LINES_AT_ONCE = 2000
_LOG = logging.getLogger(__name__)


class PlayedGame(NamedTuple):
    fen: str
    codes: list[int]
    result: float
    """For White, or Red."""
    usable: list[bool]
    """For the position before each move."""
    scores: list[float]
    """For the mover; NaN where there is none."""
    place: str = ""


def played_games(batch: StoredBatch) -> Iterator[PlayedGame]:
    """Those that were decided on the board."""
    game = batch.game
    encode = cache(lambda move: game.encode_move(game.move_from_uci(move)))
    for record in (stored.record for stored in batch.games() if stored.record.termination in PLAYED_OUT):
        opening = len(record.opening.moves)
        yield PlayedGame(
            record.opening.fen or game.start_fen,
            list(map(encode, record.uci_moves)),
            record.white_points,
            [False] * opening + [not played.book and played.mate is None for played in record.moves],
            [math.nan] * opening + [math.nan if each.centipawns is None else each.centipawns for each in record.moves],
        )


class Reader:
    """Keeps the quiet positions. A game that it has seen before, in any source, is left out."""

    def __init__(self, game: Game, tracer: Tracer, options: TuningOptions, on_progress: Callable[[int], None]) -> None:
        self._game, self._tracer, self._on_progress = game, tracer, on_progress
        self._skip_plies, self._labels = options.texel.skip_plies, options.labels
        self._seen: set[int] = set()

    def read_file(self, path: Path) -> list[Positions]:
        """One part for each batch of a session, since their scores may be on different scales."""
        if is_session(path):
            with Session.read(path) as session:
                parts = [self.read_batch(series) for series in all_series(session)]
        elif is_binary(path):
            parts = [self.read_scored(grouped(read_binary(path, self._game)))]
        elif is_labelled(path):
            parts = [self._labelled(path)]
        else:
            parts = [self._games(self._pgn_games(path))]
        if not any(map(len, parts)):
            _LOG.warning("%s adds no quiet positions from finished games", path)
        return parts

    def read_batch(self, batch: StoredSeries) -> Positions:
        if isinstance(batch := of_game(batch, self._game), StoredGeneration):
            return self.read_scored(batch.scored_games())
        with batch.session.decoding():
            return self._games(played_games(batch))

    def read_scored(self, groups: Iterable[ScoredGames]) -> Positions:
        """Generated games, or those of a binary file."""
        builder = PositionsBuilder()
        for games in groups:
            if (games.moves == NO_MOVE).all():
                self._add_lone_positions(builder, games)
            else:
                self._add_games(builder, map(self._with_scores, games))
        return builder.finish()

    def _with_scores(self, game: ScoredGame) -> PlayedGame:
        scores, first_sign = np.asarray(game.scores, float), -1 if game.fen.split()[1] == "b" else 1
        movers = scores * first_sign * (-1) ** np.arange(len(scores))
        usable = (np.abs(scores) < MATE_SCORES).tolist()
        return PlayedGame(
            game.fen, list(map(int, game.moves)), game.half_points / 2, usable, movers.tolist(), game.place
        )

    def _add_lone_positions(self, builder: PositionsBuilder, games: ScoredGames) -> None:
        try:
            features = self._tracer.at(games.fens, np.abs(games.scores) < MATE_SCORES)
        except UnreadablePosition as error:
            raise InputError(f"{games.places[error.index]}: {self._fault_in(games.fens[error.index])}") from None
        columns = np.array(
            [games.half_points / 2, games.scores, np.arange(len(games.fens)) // LONE_POSITIONS_IN_A_GAME]
        )
        self._keep(builder, features, *columns[:, features.indexes])

    def _pgn_games(self, path: Path) -> Iterator[PlayedGame]:
        for fen, half_points, codes, *_ in pgn_games(path, self._game):
            yield PlayedGame(fen, list(codes), half_points / 2, [True] * len(codes), [math.nan] * len(codes))

    def _games(self, games: Iterable[PlayedGame]) -> Positions:
        builder = PositionsBuilder()
        self._add_games(builder, games)
        return builder.finish()

    def _add_games(self, builder: PositionsBuilder, games: Iterable[PlayedGame]) -> None:
        for game in games:
            identity = hash((game.fen, tuple(game.codes)))
            if identity in self._seen or not game.codes:
                continue
            self._seen.add(identity)
            usable = [is_usable and ply >= self._skip_plies for ply, is_usable in enumerate(game.usable)]
            try:
                features = self._tracer.along(game.fen, game.codes, usable)
            except InputError as error:
                raise InputError(f"{game.place}: {error}") if game.place else error from None
            scores = features.sign * np.array(game.scores)[features.indexes]
            self._keep(builder, features, np.full(len(scores), game.result), scores, np.zeros(len(scores)))

    def _labelled(self, path: Path) -> Positions:
        builder, log, usable = PositionsBuilder(), FaultLog(path), 0
        for group in _whole_games(
            read_labelled(lambda: read_lines(path), str(path), self._labels, log, self._game.is_chess960)
        ):
            try:
                self._add_labelled(builder, group)
            except UnreadablePosition:
                group = [each for each in group if self._is_legal(each, log)]
                self._add_labelled(builder, group)
            usable += len(group)
        log.finish(usable, "position")
        return builder.finish()

    def _add_labelled(self, builder: PositionsBuilder, group: list[LabelledPosition]) -> None:
        if group:
            _, fens, results, scores, starts = zip(*group, strict=True)
            features = self._tracer.at(fens, ~(np.abs(scores) >= MATE_SCORES))
            columns = np.array([results, scores, np.cumsum(starts)])
            self._keep(builder, features, *columns[:, features.indexes])

    def _is_legal(self, position: LabelledPosition, log: FaultLog) -> bool:
        try:
            self._tracer.at([position.fen], np.zeros(1, dtype=bool))
        except UnreadablePosition:
            log.skip(Fault(position.line, self._fault_in(position.fen)))
            return False
        return True

    def _fault_in(self, fen: str) -> str:
        try:
            self._game.board(fen)
        except InputError as error:
            return str(error)
        return f"the position {fen!r} cannot be evaluated"

    def _keep(self, builder: PositionsBuilder, features: Features, result: Floats, score: Floats, game: Floats) -> None:
        builder.add(features.counts, features.middle, features.end, result, score, game)
        self._on_progress(len(result))


def _whole_games(positions: Iterable[LabelledPosition]) -> Iterator[list[LabelledPosition]]:
    group: list[LabelledPosition] = []
    for position in positions:
        if len(group) >= _LINES_AT_ONCE * (1 if position.starts_game else 2):
            yield group
            group = []
        group.append(position)
    if group:
        yield group

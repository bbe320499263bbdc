"""Labelled games as the counts that Texel's method fits."""

import logging
import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tabiya.config.models.root import Config
from tabiya.data.sources import DataReader, LabelledGames
from tabiya.engine.tracing import TermCounts, Tracer, UnreadablePosition
from tabiya.formats.training.games import NO_MOVE, NO_SCORE
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import PLAYED_OUT
from tabiya.sessions.series import Series
from tabiya.support.errors import InputError
from tabiya.tuning.texel.positions import Mask, Positions, PositionsBuilder

_POSITIONS_AT_ONCE = 2000
_LOG = logging.getLogger(__name__)


class TrainingGame(NamedTuple):
    fen: str
    codes: list[int]
    result: float
    """For White, or Red."""
    usable: list[bool]
    """For the position before each move."""
    scores: list[float]
    """For the mover; NaN where there is none."""
    place: str = ""


def played_games(batch: StoredBatch) -> Iterator[TrainingGame]:
    """Those that were decided on the board."""
    game = batch.game
    encode = cache(lambda move: game.encode_move(game.move_from_uci(move)))
    for record in (stored.record for stored in batch.games() if stored.record.termination in PLAYED_OUT):
        opening = len(record.opening.moves)
        yield TrainingGame(
            record.opening.fen or game.start_fen,
            list(map(encode, record.uci_moves)),
            record.white_points,
            [False] * opening + [not played.book and played.mate is None for played in record.moves],
            [math.nan] * opening + [math.nan if each.centipawns is None else each.centipawns for each in record.moves],
        )


class QuietPositionReader:
    """Keeps the quiet positions. A game that it has seen before, in any source, is left out."""

    def __init__(self, config: Config, tracer: Tracer, on_progress: Callable[[int], None]) -> None:
        self._data, self._tracer, self._on_progress = DataReader(config), tracer, on_progress
        self._skip_plies = config.tuning.texel.skip_plies

    def read_file(self, path: Path) -> list[Positions]:
        """One part for each batch of a session, since their scores may be on different scales."""
        parts = list(map(self._read, self._data.parts(path)))
        if not any(map(len, parts)):
            _LOG.warning("%s adds no quiet positions from finished games", path)
        return parts

    def read_batch(self, batch: Series) -> Positions:
        return self._read(self._data.series(batch))

    def _read(self, groups: Iterable[LabelledGames]) -> Positions:
        builder = PositionsBuilder()
        for group in groups:
            games = group.games
            scores = np.where(games.scores == NO_SCORE, math.nan, games.scores)
            labels = np.array([games.half_points_by_ply / 2, scores, group.numbers])
            trace = self._trace_lone_positions if (games.moves == NO_MOVE).all() else self._trace_games
            for first, features in trace(group, group.is_labelled):
                builder.add(features.counts, features.middle, features.end, *labels[:, first + features.indexes])
                self._on_progress(len(features.indexes))
        return builder.finish()

    def _trace_games(self, group: LabelledGames, usable: Mask) -> Iterator[tuple[int, TermCounts]]:
        for game, span in zip(group.games, group.games.spans(), strict=True):
            usable[span][: self._skip_plies] = False
            try:
                yield span.start, self._tracer.along(game.fen, list(map(int, game.moves)), usable[span].tolist())
            except InputError as error:
                raise InputError(f"{game.place}: {error}") from None

    def _trace_lone_positions(self, group: LabelledGames, usable: Mask) -> Iterator[tuple[int, TermCounts]]:
        """Some runs at a time, since each position's counts take kilobytes until they are compressed."""
        fens, places = group.games.fens, group.games.places
        starts = np.unique(np.searchsorted(group.numbers, group.numbers[::_POSITIONS_AT_ONCE])).tolist()
        for start, end in zip(starts, [*starts[1:], len(fens)], strict=True):
            try:
                yield start, self._tracer.at(fens[start:end], usable[start:end])
            except UnreadablePosition as error:
                index = start + error.index
                raise InputError(f"{places[index]}: {fens[index]!r} is not a legal position") from None

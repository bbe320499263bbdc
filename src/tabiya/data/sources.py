"""The one reader of labelled positions: sessions, PGN files, binary training data and labelled lines."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.root import Config
from tabiya.data.labelled import read_labelled
from tabiya.data.labelled_lines import looks_labelled
from tabiya.engine.engine import Engine
from tabiya.formats.faults import BadRecord, Fault, FaultLog
from tabiya.formats.pgn import scan_games
from tabiya.formats.text import read_lines
from tabiya.formats.training.files import is_binary, read_binary
from tabiya.formats.training.games import (
    LARGEST_SCORE,
    LONE_POSITIONS_IN_A_GAME,
    MATE_SCORES,
    NO_MOVE,
    NO_SCORE,
    ScoredGame,
    ScoredGames,
    whole_score,
)
from tabiya.games import Game, game_for
from tabiya.sessions.listing import all_series
from tabiya.sessions.records import PLAYED_OUT, Termination
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session, is_session
from tabiya.sessions.training import scored_games
from tabiya.support.errors import InputError

_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
_DECIDED_OFF_THE_BOARD = {each.value for each in Termination if each not in PLAYED_OUT}
_LINES_TO_TELL_THE_FORMAT = 200
_PLIES_IN_A_GROUP = 20_000
_TELLING_RUN = 10

Run = Sequence[ScoredGame]
"""A game, or positions that came without their moves and seem to be of one game. Each of those is a `ScoredGame` of
one ply, whose move is `NO_MOVE`."""


class LabelledGames(NamedTuple):
    games: ScoredGames
    numbers: NDArray[np.intp]
    """Of each ply's `Run`, from 0. A run is held out whole."""

    @classmethod
    def of(cls, runs: Sequence[Run]) -> "LabelledGames":
        games = ScoredGames.of([game for run in runs for game in run])
        return cls(games, np.repeat(np.repeat(np.arange(len(runs)), list(map(len, runs))), games.lengths))

    @property
    def is_labelled(self) -> NDArray[np.bool_]:
        """The plies to learn from. In a game with scores, those without are its opening; mates teach nothing."""
        scores, game = self.games.scores, np.repeat(np.arange(len(self.games.fens)), self.games.lengths)
        is_scored = scores != NO_SCORE
        return np.where(is_scored, np.abs(scores) < MATE_SCORES, (np.bincount(game, is_scored) == 0)[game])


class DataReader:
    """A game that it has read before, from any source, is left out."""

    def __init__(self, config: Config) -> None:
        self._config, self._game = config, game_for(config)
        self._seen: set[int] = set()

    def parts(self, path: Path) -> Iterator[Iterator[LabelledGames]]:
        """One for each series of a session, since their scores may be on different scales. Read each to its end."""
        if is_session(path):
            with Session.read(path) as session:
                yield from map(self.series, all_series(session))
        elif is_binary(path):
            yield self.games(read_binary(path, self._game))
        elif looks_labelled(islice(read_lines(path), _LINES_TO_TELL_THE_FORMAT)):
            yield self._new_runs(self._labelled_runs(path))
        else:
            yield self.games(_pgn_games(path, self._game))

    def file(self, path: Path) -> Iterator[LabelledGames]:
        return (group for part in self.parts(path) for group in part)

    def series(self, series: Series) -> Iterator[LabelledGames]:
        if series.game is not self._game:
            ours, theirs = self._game, series.game.title
            raise InputError(
                f"{series.session.path}: these are games of {theirs}, not {ours.title}{ours.variant_hint(theirs)}"
            )
        return self.games(game for group in scored_games(series) for game in group)

    def games(self, games: Iterable[ScoredGame]) -> Iterator[LabelledGames]:
        return self._new_runs(_runs(games))

    def _new_runs(self, runs: Iterable[Run]) -> Iterator[LabelledGames]:
        group, plies, last = list[Run](), 0, 0
        for run in runs:
            if _is_lone(run[0]):
                # One position may well recur with one label, so a short run is a copy only if its predecessor is too.
                own = hash(tuple((each.fen, each.half_points, int(each.scores[0])) for each in run))
                identity, last = own if len(run) >= _TELLING_RUN else hash((last, own)), own
            else:
                identity = hash((run[0].fen, np.asarray(run[0].moves, np.uint16).tobytes()))
            if identity not in self._seen:
                self._seen.add(identity)
                group.append(run)
                plies += sum(len(each.moves) for each in run)
            if plies >= _PLIES_IN_A_GROUP:
                yield LabelledGames.of(group)
                group, plies = [], 0
        if plies:
            yield LabelledGames.of(group)

    def _labelled_runs(self, path: Path) -> Iterator[Run]:
        log, usable, run, labels = FaultLog(path), 0, list[ScoredGame](), self._config.tuning.labels
        lines = read_labelled(lambda: read_lines(path), str(path), labels, log, self._game.is_chess960)
        for line, fen, result, score, starts_game in lines:
            if run and (starts_game or len(run) >= _PLIES_IN_A_GROUP):
                yield run
                run = []
            try:
                fen = self._legal(fen)
            except InputError as error:
                log.skip(Fault(line, str(error)))
                continue
            whole = NO_SCORE if math.isnan(score) else whole_score(max(-LARGEST_SCORE, min(score, LARGEST_SCORE)))
            run.append(ScoredGame(fen, 2 * result, [NO_MOVE], [whole], [False], f"{path}, line {line}"))
            usable += 1
        if run:
            yield run
        log.finish(usable, "position")

    def _legal(self, fen: str) -> str:
        """The kernel is quick to accept a position. Where it does not, the referee mends it or says what is wrong."""
        try:
            self._engine.core.set_fen(fen)
        except InputError:
            fen = self._game.board(fen).fen()
            self._engine.core.set_fen(fen)
        return fen

    @cached_property
    def _engine(self) -> Engine:
        return Engine(config_from_data({"game": self._config.game, "variant": self._config.variant.value}))


def _is_lone(game: ScoredGame) -> bool:
    return len(game.moves) == 1 and game.moves[0] == NO_MOVE


def _runs(games: Iterable[ScoredGame]) -> Iterator[Run]:
    """Neighbours among lone positions may share a game, so they are kept together."""
    run: list[ScoredGame] = []
    for game in games:
        if run and not (_is_lone(game) and _is_lone(run[0]) and len(run) < LONE_POSITIONS_IN_A_GAME):
            yield run
            run = []
        if len(game.moves):
            run.append(game)
    if run:
        yield run


def _pgn_games(path: Path, game: Game) -> Iterator[ScoredGame]:
    """The games that were played out, with no scores."""
    log, readable = FaultLog(path), 0
    for raw in scan_games(path, game, on_warning=log.warn):
        try:
            codes = raw.replay().codes
        except BadRecord as error:
            log.skip(error.fault)
            continue
        readable += 1
        if raw.result in _HALF_POINTS and (raw.tag("Termination") or "").lower() not in _DECIDED_OFF_THE_BOARD:
            codes = codes[: [*codes, NO_MOVE].index(NO_MOVE)]  # Up to any null move.
            fen, place = game.board(raw.fen).fen() if raw.fen else game.start_fen, f"{path}, line {raw.line}"
            yield ScoredGame(fen, _HALF_POINTS[raw.result], codes, [NO_SCORE] * len(codes), [False] * len(codes), place)
    log.finish(readable, "game")

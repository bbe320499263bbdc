"""Any file of `tuning.data` as scored games."""

import math
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tabiya.config.models.tuning import LabelOptions
from tabiya.data.labelled import read_labelled
from tabiya.data.labelled_lines import looks_labelled
from tabiya.errors import InputError
from tabiya.formats.faults import BadRecord, Fault, FaultLog
from tabiya.formats.pgn import scan_games
from tabiya.formats.text import read_lines
from tabiya.formats.training.files import is_binary, read_binary
from tabiya.formats.training.games import NO_MOVE, NO_SCORE, ScoredGame, ScoredGames, grouped, whole_score
from tabiya.games import Game
from tabiya.sessions.records import Termination
from tabiya.sessions.store import Session, is_session
from tabiya.sessions.training import PLAYED_OUT, StoredSeries, all_series, scored_games

_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
_DECIDED_OFF_THE_BOARD = {each.value for each in Termination if each not in PLAYED_OUT}
_LINES_TO_TELL_THE_FORMAT = 200


def is_labelled(path: Path) -> bool:
    return looks_labelled(islice(read_lines(path), _LINES_TO_TELL_THE_FORMAT))


def read_scored(path: Path, game: Game, labels: LabelOptions) -> Iterator[ScoredGames]:
    """A position that came without its game is a game of one ply, whose move is `NO_MOVE`."""
    if is_session(path):
        with Session.read(path) as session:
            for series in all_series(session):
                yield from scored_games(of_game(series, game))
    elif is_binary(path):
        yield from grouped(read_binary(path, game))
    else:
        yield from grouped(_labelled(path, game, labels) if is_labelled(path) else pgn_games(path, game))


def of_game(series: StoredSeries, game: Game) -> StoredSeries:
    if series.game is not game:
        other = series.game.title
        raise InputError(
            f"{series.session.path}: these are games of {other}, not {game.title}{game.variant_hint(other)}"
        )
    return series


def pgn_games(path: Path, game: Game) -> Iterator[ScoredGame]:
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


def _labelled(path: Path, game: Game, labels: LabelOptions) -> Iterator[ScoredGame]:
    log, usable = FaultLog(path), 0
    for line, fen, result, score, _ in read_labelled(
        lambda: read_lines(path), str(path), labels, log, game.is_chess960
    ):
        try:
            fen = game.board(fen).fen()
        except InputError as error:
            log.skip(Fault(line, str(error)))
            continue
        usable += 1
        if not math.isinf(score):
            whole = NO_SCORE if math.isnan(score) else whole_score(score)
            yield ScoredGame(fen, round(2 * result), [NO_MOVE], [whole], [False], f"{path}, line {line}")
    log.finish(usable, "position")

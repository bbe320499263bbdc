"""A session's games as training data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tabiya.config.loading.loader import config_from_data
from tabiya.engine.engine import Engine
from tabiya.engine.replaying import replay
from tabiya.formats.training.bullet import write_bullet
from tabiya.formats.training.games import MATE_SCORES, NO_SCORE, ScoredGames
from tabiya.formats.training.text import write_text
from tabiya.formats.training.viri import write_viri
from tabiya.sessions.series import Series
from tabiya.sessions.training import scored_games
from tabiya.support.errors import InputError

_FILTERED_WIN = 31500
"""bullet drops viriformat's scores from 31,339 on. Its filter would miss a win by the tables, which scores 31,000."""


def _with_wins_as_mates(games: ScoredGames) -> ScoredGames:
    scores = games.scores.astype(np.int32)
    is_ruled_win = (abs(scores) >= MATE_SCORES) & (abs(scores) < _FILTERED_WIN)
    return replace(games, scores=np.where(is_ruled_win, np.sign(scores) * _FILTERED_WIN, scores).astype(np.int16))


def export_training_data(series: Series, form: str, quiet_only: bool = False) -> Iterator[bytes]:
    """The file's bytes, a part at a time. ``quiet_only`` has no bearing on viriformat, which holds whole games."""
    game, path = series.game, series.session.path
    if form != "text" and game.name != "chess":
        raise InputError(f"{path}: {form} holds chess alone; {game.name} has the format text")
    rules = {"game": game.name, "variant": series.config_data.get("variant", "standard")}
    engine, has_scores = Engine(config_from_data(rules)), False
    for games in scored_games(series):
        boards, chosen = replay(engine, games), games.scores != NO_SCORE
        has_scores |= bool(chosen.any())
        if quiet_only:
            chosen &= boards.is_quiet & (abs(games.scores) < MATE_SCORES)
        if form == "viriformat":
            yield b"".join(write_viri(game, _with_wins_as_mates(games), boards))
        else:
            yield (
                write_bullet(games, boards, chosen)
                if form == "bulletformat"
                else b"".join(write_text(game, games, chosen))
            )
    if not has_scores:
        raise InputError(f"{path}: no finished game here has scores, so there is no training data")

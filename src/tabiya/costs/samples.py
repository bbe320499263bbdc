"""The positions to search: one from each line of EPD, and a few turns from the middle of each game."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tabiya.config.models.root import Config
from tabiya.exports.games import read_games
from tabiya.formats.faults import MOST_WARNINGS, BadRecord, FaultLog
from tabiya.games import Board, Game, game_for
from tabiya.sessions.opening_file import OpeningEntry, read_entries
from tabiya.sessions.records import Opening
from tabiya.sessions.store import is_session
from tabiya.support.errors import InputError, argument

DEFAULT_SAMPLES, MOST_SAMPLES = 1000, 20_000
DEFAULT_TURNS, MOST_TURNS = 8, 100

_SHIPPED = Path(__file__).with_name("games")
_LOG = logging.getLogger(__name__)


class TurnSample(NamedTuple):
    """Turns in a row of one side of one game. They resemble each other, so statistics count them as one."""

    line: Opening
    """Up to the last of them."""
    turns: int

    def boards(self, game: Game) -> Iterator[Board]:
        moves = self.line.moves
        first = len(moves) - 2 * (self.turns - 1)
        board = Opening(self.line.fen, moves[:first]).board(game)
        yield board.copy()
        for ply, move in enumerate(moves[first:], 1):
            board.push(game.move_from_uci(move))
            if ply % 2 == 0:
                yield board.copy()


def read_samples(config: Config, path: Path | None, most: int | None, turns: int) -> list[TurnSample]:
    """The first ``most`` that differ. Without a path, those of the shipped games."""
    game, samples = game_for(config), dict[TurnSample, None]()
    source = path or _SHIPPED / f"{config.game}.pgn"
    log, skipped = FaultLog(source), 0
    for entry in _session_entries(source, game) if is_session(source) else read_entries(source, game, None, log):
        if len(samples) == (most or DEFAULT_SAMPLES):
            if most is None:
                _LOG.warning("%s: only the first %d are searched; see %s", source, len(samples), argument("samples"))
            break
        tokens = entry.tokens.split()
        kept = min(turns, len(tokens) // 4 + 1)  # All lie in the middle half of the game.
        entry = entry._replace(tokens=" ".join(tokens[: len(tokens) // 2 + kept - 1]), name="")
        try:
            samples[TurnSample(entry.opening(game, config.draw_rules, source), kept)] = None
        except BadRecord as error:
            log.skip(error.fault)
            skipped += 1
    log.finish(len(samples), f"position of {game.title}")
    if skipped > max(len(samples), MOST_WARNINGS):  # A few moves of one game are legal in the other too.
        raise InputError(
            f"{source}: {skipped:,} of its records are unusable, and only {len(samples):,} are of {game.title}"
        )
    return list(samples)


def _session_entries(path: Path, game: Game) -> Iterator[OpeningEntry]:
    for number, played in enumerate(read_games(path), 1):
        try:
            game.board(played.fen)
        except InputError:
            raise InputError(f"{path}: its games are not of {game.title}, as the configuration is") from None
        yield OpeningEntry(
            number, f"game {number}: ", played.fen, " ".join(each.move.uci() for each in played.moves), ""
        )

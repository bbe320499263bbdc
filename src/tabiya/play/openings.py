"""Where each game of a batch starts."""

import json
import logging
import random
from array import array
from functools import cache, cached_property
from pathlib import Path

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.batch import OpeningOrder, OpeningStarts
from tabiya.config.models.root import Config
from tabiya.config.models.rules import Variant
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.random_lines import random_line
from tabiya.formats.faults import BadRecord, FaultLog
from tabiya.games import Board, game_for
from tabiya.games.starts import Starts
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.opening_file import OpeningEntry, copy_file
from tabiya.sessions.records import Bundle, Opening
from tabiya.support.errors import InputError

DEFAULT_RANDOM_PLIES = 8
LEVEL_CENTIPAWNS = 75
_JUDGE_LIMITS = Limits(nodes=1000)
_MOST_TRIES = 40
_MOST_MISSES = 200
_MOST_UNUSABLE = 1000
_JUDGES = Path(__file__).with_name("judges")
"""Resolved configurations that never change."""
_LOG = logging.getLogger(__name__)


def gather(config: Config, options: OpeningStarts | None = None) -> Bundle:
    """Check ``batch.openings``, or the generation's ``options``, and copy the file if one is named."""
    key = "generation.openings.fen" if options else "batch.openings.fen"
    options, game = options or config.batch.openings, game_for(config)
    if options.file is not None:
        return Bundle.of({"openings": copy_file(options.file, game, options.plies, config.draw_rules)})
    try:
        outcome = game.outcome(game.board(options.fen), config.draw_rules)
    except InputError as error:
        raise InputError(f"{key}: {error}") from None
    if outcome:
        _LOG.warning("%s: the game is already over, by %s", key, outcome.reason)
    return Bundle.of({})


class OpeningSource:
    """Candidate openings, each a pure function of the configuration, the seed and its number."""

    def __init__(self, config: Config, seed: int | str, files: Bundle, starts: OpeningStarts | None = None) -> None:
        """From ``batch.openings``, or else from ``starts``, with no random plies."""
        self._options, self._rules, self._seed = starts or config.batch.openings, config.draw_rules, seed
        self._game, self._variant, self._starts = game_for(config), config.variant, Starts(config, seed)
        self._lines = files.blobs["openings"].split(b"\n") if self._options.file else []
        self._log = FaultLog(self._options.file)
        self._plies = 0 if starts else config.batch.openings.random_plies
        if self._plies is None:
            self._plies = 0 if self._options.fen else DEFAULT_RANDOM_PLIES

    @property
    def count(self) -> int | None:
        """After so many, they come round again; None where they are random."""
        return len(self._lines) or (None if self._plies else 1 if self._options.fen else self._starts.count)

    def draw(self, number: int) -> Opening | None:
        """None for a candidate that cannot be used."""
        if not self._lines:
            start = self.start(number)
            return self._random(start, random.Random(f"{self._seed}/opening/{number}")) if self._plies else start
        if not (line := self._lines[self._order[(self._options.start - 1 + number) % len(self._lines)]]):
            return None
        try:
            return OpeningEntry(*json.loads(line)).opening(self._game, self._rules, self._options.file)
        except BadRecord as error:
            self._log.skip(error.fault)
            return None

    def next_usable(self, number: int) -> Opening:
        """That candidate, or the first after it that can be used."""
        for candidate in range(number, number + _MOST_UNUSABLE):
            if (opening := self.draw(candidate)) is not None:
                return opening
        raise InputError(f"{self._options.file}: {_MOST_UNUSABLE:,} openings in a row are unusable")

    @cached_property
    def _order(self) -> "array[int]":
        order = array("I", range(len(self._lines)))
        if self._options.order is OpeningOrder.RANDOM:
            random.Random(f"{self._seed}/openings").shuffle(order)
        return order

    def start(self, number: int) -> Opening:
        """That candidate's first position, where there is no file."""
        fen = self._given_fen or self._starts.fen(number)
        return Opening(None if fen == self._game.start_fen else fen)

    @cached_property
    def _given_fen(self) -> str | None:
        return self._options.fen and self._game.board(self._options.fen).fen()

    def _random(self, opening: Opening, rng: random.Random) -> Opening:
        """The first level line found, or else the most nearly level."""
        start = opening.board(self._game)
        best, least = start, float("inf")
        for _ in range(_MOST_TRIES):
            if (board := self._wander(start.copy(), rng)) is not None:
                if (imbalance := abs(self._score(board) - self._start_score)) < least:
                    best, least = board, imbalance
                if least <= LEVEL_CENTIPAWNS:
                    break
        return opening._replace(moves=tuple(move.uci() for move in best.move_stack))

    def _wander(self, board: Board, rng: random.Random) -> Board | None:
        for move in random_line(self._judge, board.fen(), self._plies or 0, rng):
            board.push(move)
        return None if self._game.outcome(board, self._rules) else board

    @cached_property
    def _start_score(self) -> float:
        return self._score(self._game.board(self._options.fen)) if self._options.fen else 0

    def _score(self, board: Board) -> float:
        """For White."""
        self._judge.new_game()
        centipawns = self._judge.search(board, _JUDGE_LIMITS).centipawns or 0
        return centipawns if board.turn else -centipawns

    @cached_property
    def _judge(self) -> Engine:
        return Engine(judge_config(self._game.name, self._variant))


@cache
def judge_config(game: str, variant: Variant = Variant.STANDARD) -> Config:
    """Neither a player nor a preset: one seed must give any players, in any release, the same openings."""
    return config_from_data(json.loads((_JUDGES / f"{game}.json").read_bytes()) | {"variant": variant.value})


class OpeningSchedule:
    """Draws openings as a batch needs them and stores them. No position comes twice until all have been used."""

    def __init__(self, batch: StoredBatch, source: OpeningSource) -> None:
        self._batch, self._source, self._game = batch, source, batch.game
        stored = batch.opening_draws()
        self._positions = {position for position, _ in stored}
        self._length, self._draws = len(stored), stored[-1][1] if stored else 0

    def __getitem__(self, number: int) -> Opening:
        while self._length <= number:
            self.append(self._next_distinct() or self._repeat())
        return self._batch.opening(number)

    def append(self, opening: Opening) -> None:
        position = self._position(opening)
        self._batch.add_opening(self._length, opening, position, self._draws)
        self._positions.add(position)
        self._length += 1

    def _position(self, opening: Opening) -> int:
        return self._game.position_key(opening.board(self._game)) - 2**63

    def _next_distinct(self) -> Opening | None:
        if self._length > len(self._positions):
            return None
        for number in range(self._draws, self._source.count or self._draws + _MOST_MISSES):
            opening, self._draws = self._source.draw(number), number + 1
            if opening is not None and self._position(opening) not in self._positions:
                return opening
        return None

    def _repeat(self) -> Opening:
        distinct = len(self._positions)
        if self._length == distinct:
            _LOG.warning(
                "the batch has used its %s, so games may repeat; a repeated game is not new evidence",
                "only opening" if distinct == 1 else f"{distinct:,} distinct openings",
            )
        return self._batch.opening(self._length % distinct)

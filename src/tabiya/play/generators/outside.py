"""Plays one generation job's games with an outside program, move by move."""

import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tabiya.config.models.batch import Adjudication
from tabiya.formats.training.games import NO_SCORE, ScoredGame, whole_score
from tabiya.games import Board, Move
from tabiya.play.adjudication import adjudicate
from tabiya.play.generators.base import Generator
from tabiya.play.jobs import GenerationJob
from tabiya.players.seat import Forfeit
from tabiya.players.seating import Seating
from tabiya.sessions.generation import GeneratedGame
from tabiya.sessions.records import Opening, PlayedMove
from tabiya.support.errors import TabiyaError

_MOST_TRIES = 100


class OutsideGenerator(Generator):
    """The games repeat as far as the program's searches do."""

    def __init__(self, job: GenerationJob, seating: Seating) -> None:
        super().__init__(job)
        self._rules = replace(job.rules, adjudication=Adjudication(**dict(job.options.adjudication)))
        self._seat = seating.seat(job.player)

    def _play_one(
        self, number: int, opening: Opening, rng: random.Random, is_cancelled: Callable[[], bool]
    ) -> GeneratedGame | None:
        game, board = self._game, opening.board(self._game)
        if self._options.random_plies:
            board = self._open_randomly(board, self._options.random_plies + number % 2, rng)
        scores, is_random = [NO_SCORE] * len(board.move_stack), [False] * len(board.move_stack)
        played: list[PlayedMove] = []
        self._seat.new_game(board)
        rules = self._rules
        while not (outcome := (by_rule := game.outcome(board, rules.draw_rules)) or adjudicate(rules, board, played)):
            if is_cancelled():
                return None
            move, centipawns, searched = self._search(board, rng)
            played.append(searched)
            scores.append(whole_score(centipawns if board.turn else -centipawns))
            is_random.append(rng.random() < self._options.random_moves)
            board.push(_random_move(board, rng) if is_random[-1] else move)
            if board.move_stack[-1] != move:
                self._seat.new_game(board)  # An xboard program has made its own move.
        codes = np.array([game.encode_move(move) for move in board.move_stack], np.uint16)
        half_points = 1 if outcome.winner is None else 2 * outcome.winner
        arrays = codes, np.array(scores, np.int16), np.array(is_random, np.bool_)
        scored = ScoredGame(opening.fen or game.start_fen, half_points, *arrays)
        return GeneratedGame(scored, outcome.reason, by_rule is None, sum(each.nodes for each in played), True)

    def _open_randomly(self, start: Board, plies: int, rng: random.Random) -> Board:
        """The first line that the program finds level enough, or else the last one tried."""
        board, limit = start, self._options.opening_limit
        for _ in range(_MOST_TRIES):
            board = start.copy()
            while not (is_over := self._game.outcome(board, self._rules.draw_rules)):
                if len(board.move_stack) == len(start.move_stack) + plies:
                    break
                board.push(_random_move(board, rng))
            if not is_over:
                self._seat.new_game(board)
                if limit is None or abs(self._search(board, rng)[1]) <= limit:
                    break
        return board

    def _search(self, board: Board, rng: random.Random) -> tuple[Move, float, PlayedMove]:
        """A failure stops the generation: a game cut short, or a move without a score, would be a false label."""
        name = self._job.player.name
        try:
            move, played = self._seat.move(board, rng, None, None, 0)
        except Forfeit as forfeit:
            raise TabiyaError(f"the player {name} failed in {board.fen()}: {forfeit}") from None
        if played.centipawns is None:
            raise TabiyaError(f"the player {name} gave no score in {board.fen()}; switch off any book of its own")
        return move, played.centipawns, played


def _random_move(board: Board, rng: random.Random) -> Move:
    return rng.choice(sorted(board.legal_moves, key=lambda move: move.uci()))

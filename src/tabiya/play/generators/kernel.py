"""Plays one generation job's games. Each is a function of the configuration, the seed and its number alone."""

import random
from collections.abc import Callable

import numpy as np

from tabiya.config.models.rules import DrawRules
from tabiya.engine.replaying import replay
from tabiya.engine.selfplay import GameEnding, KernelGame
from tabiya.formats.training.games import LARGEST_SCORE, NO_MOVE, NO_SCORE, ScoredGame, ScoredGames, whole_score
from tabiya.games import Board, Game
from tabiya.play.generators.base import Generator
from tabiya.play.jobs import GenerationJob
from tabiya.players.seating import Seating
from tabiya.sessions.generation import RESCORED, GeneratedGame
from tabiya.sessions.records import Opening
from tabiya.support.errors import TabiyaError

CHECKED_SHARE = 1 / 50
"""Of the games, besides the first, that the referee replays."""


def _for_white(centipawns: float, turn: bool) -> int:
    return whole_score(centipawns if turn else -centipawns)


class KernelGenerator(Generator):
    def __init__(self, job: GenerationJob, seating: Seating) -> None:
        super().__init__(job)
        self._engine = seating.own_seat(job.player).engine
        self._kernel = KernelGame(self._engine, self._engine, job.options.adjudication, books=False, timed=False)

    def play(self, is_cancelled: Callable[[], bool] = lambda: False) -> list[GeneratedGame] | None:
        if self._job.old_games is not None:
            return self._rescore(self._job.old_games)
        return super().play(is_cancelled)

    def _play_one(
        self, number: int, opening: Opening, rng: random.Random, is_cancelled: Callable[[], bool]
    ) -> GeneratedGame | None:
        kernel, options, board = self._kernel, self._options, opening.board(self._game)
        self._engine.new_game()
        kernel.begin(board, self._job.rules.maximum_plies)
        kernel.seed(rng.getrandbits(63), options.random_moves)
        codes = [self._game.encode_move(move) for move in board.move_stack]
        if options.random_plies:
            codes += kernel.open_randomly(options.random_plies + number % 2, options.opening_limit)
        scores, is_random, nodes = [NO_SCORE] * len(codes), [False] * len(codes), 0
        ending, followed = None, board.copy() if self._engine.tablebases else None
        if followed is not None:
            for code in codes[len(board.move_stack) :]:
                followed.push(self._game.decode_move(code))
        while (ending := ending or kernel.ending) is None:
            if is_cancelled():
                return None
            stretch = kernel.play_scored()
            length = len(stretch.codes)
            if followed is not None:
                for index, code in enumerate(stretch.codes):
                    if ending := self._follow_into_tablebases(followed, code):
                        length = index + 1
                        break
            codes += stretch.codes[:length]
            scores += np.rint(stretch.centipawns[:length].clip(-LARGEST_SCORE, LARGEST_SCORE)).tolist()
            is_random += stretch.is_random[:length]
            nodes += sum(stretch.nodes[:length])
        turn = kernel.turn if followed is None else followed.turn
        half_points = round(2 * (ending.points if turn else 1 - ending.points))
        arrays = np.array(codes, np.uint16), np.array(scores, np.int16), np.array(is_random, np.bool_)
        scored = ScoredGame(opening.fen or self._game.start_fen, half_points, *arrays)
        reason = ending.reason.replace("move-count", f"{self._job.rules.draw_rules.reversible_moves}-move")
        game = GeneratedGame(scored, reason, ending.is_adjudicated, nodes, number == 0 or rng.random() < CHECKED_SHARE)
        if game.is_checked:
            check_game(self._game, self._job.rules.draw_rules, board, game, number)
        return game

    def _follow_into_tablebases(self, board: Board, code: int) -> GameEnding | None:
        """Make the move. The kernel cannot rank moves by the tables, so a game ends where they give its result."""
        board.push(self._game.decode_move(code))
        if board.halfmove_clock or (outcome := self._engine.tablebase_outcome(board)) is None:
            return None
        if self._game.outcome(board, self._job.rules.draw_rules):
            return None
        return GameEnding(outcome.reason, 0.5 if outcome.winner is None else outcome.winner == board.turn, True)

    def _rescore(self, old: ScoredGames) -> list[GeneratedGame]:
        replay(self._engine, old)  # Refuses a damaged game before the kernel would follow it.
        self._engine.new_game()
        games, kernel = [], self._kernel
        for game in old:
            kernel.begin(self._game.board(game.fen), None)
            scores, nodes = np.array(game.scores, np.int16), 0
            # A game with no scores gets them all. In any other, the plies without are its opening.
            for ply, is_wanted in enumerate((scores != NO_SCORE) | (scores == NO_SCORE).all()):
                if is_wanted:
                    centipawns, searched = kernel.score()
                    scores[ply], nodes = _for_white(centipawns, kernel.turn), nodes + searched
                if game.moves[ply] != NO_MOVE:
                    kernel.follow(int(game.moves[ply]))
            games.append(GeneratedGame(game._replace(scores=scores), RESCORED, False, nodes, False))
        return games


def check_game(rules: Game, draw_rules: DrawRules, board: Board, game: GeneratedGame, number: int) -> None:
    """Replay it from ``board``, the end of its opening, by rules that share no code with the kernel's."""
    if fault := _find_fault(rules, draw_rules, board, game):
        raise TabiyaError(f"the referee disagrees with the kernel about game {number + 1:,}: {fault}")


def _find_fault(rules: Game, draw_rules: DrawRules, board: Board, game: GeneratedGame) -> str | None:
    for code in game.scored.moves[len(board.move_stack) :]:
        if outcome := rules.outcome(board, draw_rules):
            return f"it was over, by {outcome.reason}, in {board.fen()}"
        if not board.is_legal(move := rules.decode_move(int(code))):
            return f"{move.uci()} is illegal in {board.fen()}"
        board.push(move)
    outcome = rules.outcome(board, draw_rules)
    if outcome is None:
        return None if game.is_adjudicated else f"it is not over in {board.fen()}"
    half_points = 1 if outcome.winner is None else 2 * outcome.winner
    is_agreed = half_points == game.scored.half_points and not game.is_adjudicated
    return None if is_agreed else f"it ends {outcome.result}, by {outcome.reason}, in {board.fen()}"

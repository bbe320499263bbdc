"""Ends a game whose result is plain: by tables, by the players' scores or by its length."""

from collections.abc import Sequence

from tabiya.config.models.batch import DrawAdjudication, ResignAdjudication
from tabiya.games import Board, Outcome
from tabiya.play.jobs import Rules
from tabiya.play.syzygy import probe
from tabiya.sessions.records import PlayedMove

MAXIMUM_PLIES = "maximum plies"


def adjudicate(rules: Rules, board: Board, moves: Sequence[PlayedMove]) -> Outcome | None:
    """A function of the game so far alone, so that a resumed game ends where an unbroken one would."""
    options = rules.adjudication
    folders, men = options.syzygy, options.syzygy_men
    if folders is not None and (outcome := probe(folders, rules.tables, board, rules.draw_rules, men)):
        return outcome
    if options.resign is not None and (outcome := _resignation(options.resign, board, moves)):
        return outcome
    if options.draw is not None and _is_level(options.draw, board, moves):
        return Outcome(None, "level scores")
    if rules.maximum_plies is not None and len(board.move_stack) >= rules.maximum_plies:
        return Outcome(None, MAXIMUM_PLIES)
    return None


def _resignation(options: ResignAdjudication, board: Board, moves: Sequence[PlayedMove]) -> Outcome | None:
    """The side that has just moved resigns."""
    plies = 2 * options.moves - (not options.two_sided)
    if len(moves) < plies:
        return None
    for back in range(0, plies, 1 if options.two_sided else 2):
        score = moves[-1 - back].centipawns
        if score is None or (score if back % 2 else -score) < options.centipawns:
            return None
    return Outcome(board.turn, "lost on scores")


def _is_level(options: DrawAdjudication, board: Board, moves: Sequence[PlayedMove]) -> bool:
    plies = 2 * options.moves
    return (
        board.fullmove_number >= options.from_move
        and len(moves) >= plies
        and all(move.centipawns is not None and abs(move.centipawns) <= options.centipawns for move in moves[-plies:])
    )

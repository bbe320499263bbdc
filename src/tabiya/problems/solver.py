"""Solving one problem."""

import time
from contextlib import suppress
from threading import Event

from tabiya.engine.prover import Prover, Stopped
from tabiya.games import Board, Game, game_named
from tabiya.problems.answer import Answer, Status
from tabiya.problems.forced import find_keys, trace_play
from tabiya.problems.helped import find_lines
from tabiya.problems.stipulation import Stipulation, StipulationKind
from tabiya.support.errors import InputError, argument, check_range

MAXIMUM_MEGABYTES = 65_536
MAXIMUM_VARIATIONS = 6


def solve(
    game: Game | str,
    board: Board | str,
    stipulation: Stipulation | str,
    *,
    first: bool = False,
    seconds: float | None = None,
    variations: int = 2,
    lines: int = 1000,
    megabytes: int = 128,
    stop: Event | None = None,
) -> Answer:
    """Prove a problem's solutions, for the side to move in a board or FEN.

    ``first`` ends at the first key. When ``seconds`` run out or ``stop`` is set, the status is unknown.
    ``variations`` levels of defences are set out in full, and at most ``lines`` of a helpmate are listed.
    """
    check_options(seconds, variations, lines, megabytes)
    game = game_named(game) if isinstance(game, str) else game
    board = game.board(board if isinstance(board, str) else board.fen())
    answer = Answer(game, board, Stipulation.parse(str(stipulation)))
    # A short problem would spend longer on touching a large table's pages than on its proof.
    table_bytes = min(megabytes << 20, 1024 << 2 * answer.stipulation.plies)
    prover = Prover(
        game, board.fen(), table_bytes, is_selfmate=answer.stipulation.kind is StipulationKind.SELFMATE, first=first
    )
    started = time.perf_counter()
    with suppress(Stopped):
        prover.call(lambda: _prove(prover, answer, first, variations, lines), seconds, stop)
    answer.nodes, answer.seconds = prover.nodes, time.perf_counter() - started
    return answer


def check_options(seconds: float | None, variations: int, lines: int, megabytes: int) -> None:
    if seconds is not None and not seconds > 0:
        raise InputError(f"{argument('seconds')} must be more than 0, not {seconds:g}")
    if lines < 1:
        raise InputError(f"{argument('lines')} must be at least 1, not {lines}")
    check_range("variations", variations, 0, MAXIMUM_VARIATIONS)
    check_range("megabytes", megabytes, 1, MAXIMUM_MEGABYTES)


def _prove(prover: Prover, answer: Answer, first: bool, variations: int, lines: int) -> None:
    is_helpmate = answer.stipulation.kind is StipulationKind.HELPMATE
    if is_helpmate:
        find_lines(prover, answer, first, lines)
    else:
        find_keys(prover, answer, first)
    answer.status = Status.SOLVED if answer.keys else Status.NO_SOLUTION
    answer.is_complete = not (first and answer.keys)
    if not is_helpmate:
        trace_play(prover, answer, variations)

"""Commands that show something and leave the game as it is."""

from collections.abc import Callable
from functools import partial
from threading import Event

from tabiya.config.loading.writer import to_yaml
from tabiya.problems.solver import solve
from tabiya.problems.stipulation import Stipulation
from tabiya.problems.writing import describe
from tabiya.terminal import views
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing import Highlight
from tabiya.terminal.editor import parse_square
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.tasks import Background
from tabiya.terminal.threats import describe_threat, find_threats, mark_threats


def _printer(kind: NoteKind, text: Callable[[Controller], str]) -> Callable[[Controller], None]:
    return lambda controller: controller.tell(kind, text(controller).rstrip())


SUBJECTS = {
    "board": _printer(NoteKind.BOARD, lambda _: ""),
    "clocks": _printer(NoteKind.ASIDE, views.clocks_text),
    "configuration": _printer(NoteKind.DOCUMENT, lambda controller: to_yaml(controller.config)),
    "fen": _printer(NoteKind.DOCUMENT, lambda controller: (controller.editor or controller.board).fen()),
    "game": _printer(NoteKind.DOCUMENT, views.game_text),
    "moves": _printer(NoteKind.DOCUMENT, views.moves_text),
    "pgn": _printer(NoteKind.DOCUMENT, views.pgn_text),
    "thinking": _printer(NoteKind.ASIDE, views.thinking_text),
}
ORIGINAL_SUBJECTS = ("board", "configuration", "fen", "game", "moves", "pgn")


def flip(controller: Controller) -> None:
    controller.flipped = not controller.flipped


def legal(controller: Controller, name: str) -> None:
    square = parse_square(controller.game, name) if name else None
    moves = [move for move in controller.board.legal_moves if square in (None, move.from_square)]
    marks = (
        {} if square is None else {square: Highlight.SELECTED} | {move.to_square: Highlight.TARGET for move in moves}
    )
    controller.tell(NoteKind.ASIDE, f"Legal moves: {' '.join(sorted(map(controller.written, moves))) or 'none'}", marks)


def threats(controller: Controller, name: str) -> None:
    game, board = controller.game, controller.board
    square = parse_square(game, name) if name else None
    found = [each for each in find_threats(game, board, controller.notation) if square in (None, each.square)]
    text = "\n".join(describe_threat(game, board, threat) for threat in found)
    controller.tell(
        NoteKind.ASIDE, text or f"No piece is attacked{f' on {name}' if name else ''}.", mark_threats(found)
    )


def solve_position(controller: Controller, text: str) -> None:
    stipulation = Stipulation.parse(text)
    game, board, notation = controller.game, controller.board.copy(stack=False), controller.notation

    def work(stop: Event) -> str:
        return "\n".join(describe(solve(game, board, stipulation, stop=stop), notation))

    if controller.is_engines_turn:
        controller.paused = True  # A move by the engine would clear the solution off the screen.
    controller.start(lambda: Background("Solving", work, partial(controller.tell, NoteKind.ASIDE)))


COMMANDS = (
    PlayCommand("legal", "[SQUARE]", "Show the legal moves, or one piece's.", legal),
    PlayCommand("threats", "[SQUARE]", "Show each attacked piece and what can be done.", threats),
    PlayCommand("solve", "STIPULATION", "Solve the position as a problem: #3, s#2 or h#2.", solve_position),
)

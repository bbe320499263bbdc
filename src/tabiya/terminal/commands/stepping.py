"""Commands that move through a game's record."""

from tabiya.formats.numbering import numbered_move
from tabiya.support.errors import InputError
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.tasks import Pause
from tabiya.terminal.typed import parse_count, parse_duration

_REPLAYING = "Replaying"


def _plies(text: str) -> int:
    return parse_count(text or "1", "the number of plies")


def back(controller: Controller, plies: str) -> None:
    controller.go_to(controller.cursor - _plies(plies))


def forward(controller: Controller, plies: str) -> None:
    controller.go_to(controller.cursor + _plies(plies))


def first(controller: Controller) -> None:
    controller.go_to(0)


def last(controller: Controller) -> None:
    controller.go_to(len(controller.record.moves))


def play_on(controller: Controller) -> None:
    if controller.game.outcome(controller.board, controller.config.draw_rules):
        controller.require_playable()
    controller.interrupt()
    controller.branch()
    controller.paused = controller.teaching = False


def roll_back(controller: Controller, plies: str) -> None:
    """Without a number, it goes back to the last position in which a person had the move."""
    if not controller.cursor:
        raise InputError("there is no move to take back")
    person_moved_last = (not controller.board.turn) in controller.record.humans
    controller.go_to(controller.cursor - (_plies(plies) if plies else 1 if person_moved_last else 2))
    play_on(controller)


def replay(controller: Controller, seconds: str) -> None:
    def step() -> None:
        move = controller.game.move_from_uci(controller.record.moves[controller.cursor].move)
        controller.tell(NoteKind.REPLY, numbered_move(controller.board.ply(), controller.written(move)))
        controller.go_to(controller.cursor + 1)
        if not controller.is_at_end:
            controller.task = Pause(_REPLAYING, pause, step)

    pause = parse_duration(seconds) if seconds else controller.config.play.replay_pause
    if not controller.record.moves:
        raise InputError("there are no moves to replay")
    controller.go_to(0)
    controller.task = Pause(_REPLAYING, pause, step)


COMMANDS = (
    PlayCommand("back", "[PLIES]", "Look back. A move made there branches off.", back),
    PlayCommand("forward", "[PLIES]", "Look at a later position.", forward),
    PlayCommand("first", "", "Look at the first position.", first),
    PlayCommand("last", "", "Return to the last position.", last),
    PlayCommand("continue", "", "Play on from the position shown.", play_on),
    PlayCommand("rollBack", "[PLIES]", "Take back your last move, and play on.", roll_back),
    PlayCommand("replay", "[SECONDS]", "Show the game move by move from its start.", replay),
)

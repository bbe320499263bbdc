"""The position editor's commands."""

from tabiya.support.errors import InputError
from tabiya.terminal.commands.games import set_up
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.editor import Editor
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.typed import complete, parse_count


def _editor(controller: Controller) -> Editor:
    assert controller.editor is not None
    return controller.editor


def edit(controller: Controller) -> None:
    controller.interrupt()
    controller.editor = Editor(controller.game, controller.board)
    controller.tell(NoteKind.NEWS, f"{controller.editor.instructions()} :done plays from it.")


def set_side(controller: Controller, name: str) -> None:
    editor = _editor(controller)
    sides = {text.lower(): side for side, text in controller.game.side_names.items()}
    editor.turn = sides[complete(name, list(sides), "side")] if name else not editor.turn


def set_move_number(controller: Controller, number: str) -> None:
    _editor(controller).move_number = parse_count(number, "the move number")


def set_castling(controller: Controller, rights: str) -> None:
    _editor(controller).set_castling(rights)


def wipe(controller: Controller) -> None:
    _editor(controller).wipe()


def revert(controller: Controller) -> None:
    _editor(controller).revert()


def load_fen(controller: Controller, fen: str) -> None:
    _editor(controller).load(controller.game.board(fen.strip("\"'") or None))


def done(controller: Controller) -> None:
    editor = _editor(controller)
    if fault := editor.fault():
        raise InputError(f"the position is illegal: {fault}")
    if editor.fen() == editor.original.fen():
        cancel(controller)
    else:
        set_up(controller, editor.fen())


def cancel(controller: Controller) -> None:
    controller.editor = None


EDIT = PlayCommand("edit", "", "Set up a position.", edit)
WHILE_EDITING = (
    PlayCommand("side", "[SIDE]", "Set the side to move, or give the move to the other.", set_side),
    PlayCommand("number", "N", "Set the move number.", set_move_number),
    PlayCommand("castling", "RIGHTS", "Set the castling rights, as KQkq or -.", set_castling),
    PlayCommand("wipe", "", "Clear the board.", wipe),
    PlayCommand("revert", "", "Bring back the position that you began with.", revert),
    PlayCommand("fen", "[FEN]", "Load a position, or the usual start.", load_fen),
    PlayCommand("done", "", "Start a game from the position, if it is legal.", done),
    PlayCommand("cancel", "", "Return to the game.", cancel),
)

"""Commands that start, keep, open and export games."""

import os
from functools import partial

from tabiya.outputs import Output, kinds
from tabiya.sessions.played_game import PlayedGame
from tabiya.support.errors import InputError, TabiyaError
from tabiya.terminal import imports, views
from tabiya.terminal.commands.playing import describe_sides
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.tasks import Background
from tabiya.terminal.typed import parse_count, typed_path

_LAST_GAME = 1_000_000_000


def _begin(controller: Controller, fen: str | None) -> None:
    controller.games_to_play = 0
    controller.begin(PlayedGame.of(controller.game, controller.game.board(fen)))
    controller.tell(NoteKind.NEWS, f"Game {controller.archive.number(controller.record)}. {describe_sides(controller)}")


def new(controller: Controller) -> None:
    _begin(controller, controller.fresh_board().fen())


def restart(controller: Controller) -> None:
    _begin(controller, controller.record.fen)


def set_up(controller: Controller, fen: str) -> None:
    """Start from a position. The engine is paused, since the player may want to teach a move or solve it."""
    _begin(controller, fen.strip("\"'"))
    if controller.is_engines_turn:
        controller.paused = True
        controller.tell(NoteKind.NEWS, "It is the engine's move: :go lets it play, and :teach shows it what to play.")


def browse(controller: Controller, record: PlayedGame) -> None:
    """Show another file's game from its start. It joins the session only when it is played on from."""
    record.humans = set(controller.record.humans)
    controller.show(record)
    controller.go_to(0)
    controller.tell(NoteKind.NEWS, f"Opened {imports.describe_record(record)}. :forward steps through it.")


def load_pgn(controller: Controller, text: str) -> None:
    browse(controller, imports.import_text(text, controller.game))
    controller.go_to(len(controller.record.moves))


def open_game(controller: Controller, text: str) -> None:
    name, _, last_word = text.rpartition(" ")
    if not last_word.isdecimal() or (name and os.path.isfile(typed_path(text))):
        name, last_word = text, "1"
    number = parse_count(last_word, "a game's number", _LAST_GAME)
    if name:
        read = partial(imports.import_game, typed_path(name), number, controller.game)
        controller.start(lambda: Background("Reading", read, partial(browse, controller)))
        return
    record = controller.archive.get(number)
    controller.keep()
    controller.show(record)
    controller.games_to_play = 0
    controller.keep()
    controller.tell(NoteKind.NEWS, f"Game {number}. {describe_sides(controller)}")


def list_games(controller: Controller, name: str) -> None:
    if name:
        read = partial(imports.list_games, typed_path(name), controller.game)
        controller.start(lambda: Background("Reading", read, partial(controller.tell, NoteKind.DOCUMENT)))
        return
    lines = (
        f"{'>' if record is controller.record else ' '}{number:>3}  {imports.describe_record(record)}"
        for number, record in enumerate(controller.archive.records, 1)
    )
    controller.tell(NoteKind.DOCUMENT, "\n".join(lines) or "No games yet.")


def save(controller: Controller) -> None:
    if not controller.archive.is_kept:
        raise InputError(f"the session is {controller.archive.path}, so nothing is saved; :export writes PGN")
    controller.keep()
    controller.archive.save()
    controller.tell(NoteKind.REPLY, f"Saved in {controller.archive.path}.")


def export(controller: Controller, name: str) -> None:
    path = typed_path(name)
    Output(path, kinds.PGN, advice="give another name")
    try:
        if holds_games := path.is_file() and path.stat().st_size > 0:
            if path.suffix.lower() != ".pgn":
                raise InputError(f"{path}: this file exists, and games are added only to a .pgn file")
        elif path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not an ordinary file")
        with path.open("a", encoding="utf-8") as file:
            file.write(("\n" if holds_games else "") + views.pgn_text(controller))
    except OSError as error:
        raise TabiyaError(f"{path}: cannot be written: {error.strerror}") from None
    controller.tell(NoteKind.REPLY, f"{'Added the game to' if holds_games else 'Wrote'} {path}.")


COMMANDS = (
    PlayCommand("new", "", "Start a game. The earlier ones are kept.", new),
    PlayCommand("restart", "", "Start a game from this one's first position.", restart),
    PlayCommand("fen", "FEN", "Start a game from a position.", set_up),
    PlayCommand("pgn", "TEXT", "Open a game that is typed or pasted.", load_pgn),
    PlayCommand("games", "[FILE]", "List your games, or those of a batch or PGN file.", list_games),
    PlayCommand("open", "N | FILE [N]", "Open one of them.", open_game),
    PlayCommand("save", "", "Save now.", save),
    PlayCommand("export", "FILE", "Add the game to a PGN file.", export),
)

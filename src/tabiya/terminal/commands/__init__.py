"""What a player can type. The screen's keys and clicks end up here too, so both modes can do everything."""

import textwrap

from tabiya.support.errors import InputError
from tabiya.terminal.commands import annotating, editing, games, playing, printing, settings, stepping
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.typed import complete, read_move

LONGEST_LINE = 100_000
_HELP_COLUMNS = 77

# BishBosh's commands keep their abbreviations, whatever is added beside them.
_ORIGINAL = ("help", "hint", "print", "quit", "resign", "restart", "rollBack", "save", "set", "swap")


def help_text() -> str:
    sections = [
        "Type a move in any notation, or a command, which may be cut short (:hi).",
        *(f"{title}\n{_rows(commands)}" for title, commands in GROUPS.items()),
        f"In the editor, Ke1 puts a piece and -e1 clears a square\n{_rows(editing.WHILE_EDITING)}",
        f"Settings, for :set\n{settings.help_rows()}",
    ]
    return "\n\n".join(sections)


def _rows(commands: tuple[PlayCommand, ...]) -> str:
    rows = (f"  {command.usage:<22}{command.summary}" for command in commands)
    return "\n".join(textwrap.fill(row, _HELP_COLUMNS, subsequent_indent=" " * 24) for row in rows)


def _help(controller: Controller) -> None:
    controller.tell(NoteKind.DOCUMENT, help_text())


def _print(controller: Controller, what: str) -> None:
    subject = complete(what, [*printing.SUBJECTS, "help"], "thing to print", (*printing.ORIGINAL_SUBJECTS, "help"))
    (_help if subject == "help" else printing.SUBJECTS[subject])(controller)


def _quit(controller: Controller) -> None:
    controller.has_quit = True


_GENERAL = (
    PlayCommand("print", "WHAT", f"One of {', '.join(printing.SUBJECTS)}.", _print),
    settings.SET,
    PlayCommand("flip", "", "Turn the board round.", printing.flip),
    PlayCommand("help", "", "This list; ? does the same.", _help),
    PlayCommand("quit", "", "Leave. The next start resumes the game.", _quit),
)
GROUPS = {
    "Playing": playing.COMMANDS,
    "Stepping through a game": (*stepping.COMMANDS, annotating.ANNOTATE),
    "Studying a position": (*printing.COMMANDS, editing.EDIT),
    "Games and files": games.COMMANDS,
    "Display and settings": _GENERAL,
}


def find_command(controller: Controller, word: str) -> PlayCommand:
    everyday = [command for commands in GROUPS.values() for command in commands]
    available = {each.name: each for each in ((*editing.WHILE_EDITING, *_GENERAL) if controller.editor else everyday)}
    others = everyday if controller.editor else editing.WHILE_EDITING
    if word not in available and any(command.name == word for command in others):
        where = "after the editor: leave it with :done or :cancel" if controller.editor else "in the editor (:edit)"
        raise InputError(f":{word} works only {where}")
    return available[complete(word, list(available), "command", _ORIGINAL)]


def split_command(line: str) -> tuple[str, str] | None:
    """A command's name and the rest of its line. None for a move."""
    text = line.strip()
    if text == "?":
        return "help", ""
    if not text.startswith((":", "：")):
        return None
    word, rest = [*text[1:].split(maxsplit=1), "", ""][:2]
    return word, rest


def execute(controller: Controller, line: str) -> None:
    with controller.acting():
        if len(line) > LONGEST_LINE:
            raise InputError(f"a line has at most {LONGEST_LINE:,} characters")
        if command := split_command(line):
            find_command(controller, command[0]).run(controller, command[1])
        elif controller.editor:
            controller.editor.enter(line)
        elif line.strip():
            controller.require_human_turn()
            controller.play(read_move(controller.game, controller.board, line.strip(), controller.notation))

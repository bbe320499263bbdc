"""``play --plain``: lines in and lines out, for scripts and screen readers."""

import contextlib
import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from queue import Empty, Queue
from threading import Thread
from typing import TextIO

from rich.console import Console
from rich.text import Text

from tabiya.config.models.ui import Verbosity
from tabiya.support.errors import InputError
from tabiya.terminal import commands, views
from tabiya.terminal.controller import Controller
from tabiya.terminal.drawing import Look, Scene, draw_board
from tabiya.terminal.drawing.palette import menu_style
from tabiya.terminal.notes import Note, NoteKind
from tabiya.trees.text import configured_tree

_POLL_SECONDS = 0.05
_INTERRUPTING = ("now", "stop")
_LINES_READ_AHEAD = 100


def _read_lines(stream: TextIO) -> Iterator[str]:
    # A thread that waits inside the standard stream's buffer would hold its lock while Python shuts down.
    with contextlib.suppress(OSError, ValueError):
        encoding = stream.encoding if stream.isatty() else "utf-8-sig"
        raw = open(stream.fileno(), "rb", 0, closefd=False)  # noqa: SIM115 (FileIO would garble a Windows console)
        stream = io.TextIOWrapper(raw, encoding, errors="replace")
    with contextlib.suppress(OSError):
        while line := stream.readline(commands.LONGEST_LINE + 1):
            yield line
            while line and not line.endswith("\n"):
                line = stream.readline(commands.LONGEST_LINE)


class Keyboard:
    """Lines from a thread of their own, so that the next one can be looked at while the engine thinks."""

    def __init__(self, stream: TextIO) -> None:
        self.has_ended = False
        self._next: str | None = None
        self._queue: Queue[str | None] = Queue(_LINES_READ_AHEAD)
        Thread(target=self._read, args=(stream,), daemon=True).start()

    def _read(self, stream: TextIO) -> None:
        try:
            for line in _read_lines(stream):
                self._queue.put(line)
        finally:
            self._queue.put(None)

    def peek(self, seconds: float) -> str | None:
        if self._next is None and not self.has_ended:
            with contextlib.suppress(Empty):
                self._next = self._queue.get(timeout=seconds)
                self.has_ended = self._next is None
        return self._next

    def advance(self) -> None:
        self._next = None


class LineMode:
    """A script's next line waits until the engine has moved, unless it is ``:now`` or ``:stop``."""

    def __init__(self, controller: Controller) -> None:
        self._controller = controller
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        stream = sys.stdin or io.StringIO()
        self._is_interactive = stream.isatty()
        self._keyboard = Keyboard(stream)
        self._drawn: tuple[Scene, Look, bool] | None = None
        self._has_prompted = False

    def run(self) -> None:
        controller, keyboard = self._controller, self._keyboard
        for branch in configured_tree(controller.config, controller.board):
            print(branch)
        while not controller.has_quit:
            controller.tick()
            self._report()
            task = controller.task
            line = keyboard.peek(0 if task else _POLL_SECONDS)
            if line is not None and (task is None or task.is_endless or self._interrupts(line)):
                keyboard.advance()
                self._has_prompted = False
                commands.execute(controller, line)
                self._report()
            elif task:
                if task.is_endless and keyboard.has_ended:
                    task.hurry()
                task.wait(_POLL_SECONDS)
            elif keyboard.has_ended:
                break

    def _interrupts(self, line: str) -> bool:
        """A person's commands act at once; their moves wait, as if made in advance."""
        if command := commands.split_command(line):
            with contextlib.suppress(InputError):
                return self._is_interactive or commands.find_command(self._controller, command[0]).name in _INTERRUPTING
        return False

    def _report(self) -> None:
        controller = self._controller
        notes = controller.take_notes()
        if notes and self._has_prompted:
            print()
            self._has_prompted = False
        for note in notes:
            self._show(note)
        awaits_engine = controller.is_engines_turn and len(controller.record.humans) == 1
        if controller.says(Verbosity.NORMAL) and not awaits_engine and self._picture() != self._drawn:
            self._draw()
        if self._is_interactive and not (
            self._has_prompted or controller.task or controller.is_engines_turn or controller.has_quit
        ):
            print(f"{views.state_of(controller)}> ", end="")
            self._has_prompted = True
        sys.stdout.flush()

    def _show(self, note: Note) -> None:
        config = self._controller.config
        if note.kind in (NoteKind.MOVE, NoteKind.ERROR) and config.play.bell and sys.stdout.isatty():
            print("\a", end="", flush=True)
        if note.kind is NoteKind.ERROR:
            print(f"error: {note.text}", file=sys.stderr, flush=True)
        elif note.kind is NoteKind.BOARD:
            self._draw()
        elif note.kind is NoteKind.DOCUMENT and self._is_coloured():
            self._console.print(Text(note.text, menu_style(config.io_options.ui_options.colour_scheme)))
        else:
            print(note.text)

    def _is_coloured(self) -> bool:
        return self._console.color_system is not None and not self._console.no_color

    def _picture(self) -> tuple[Scene, Look, bool]:
        controller = self._controller
        look = replace(views.look_of(controller, self._is_coloured()), spoken=True)
        return views.scene_of(controller), look, controller.editor is not None

    def _draw(self) -> None:
        self._drawn = scene, look, _ = self._picture()
        for line in draw_board(scene, look).lines:
            if look.coloured:
                self._console.print(line)
            elif line.plain.strip():
                print(line.plain.rstrip())
        if not self._is_interactive and self._controller.says(Verbosity.NORMAL) and not self._controller.task:
            print(views.state_of(self._controller))

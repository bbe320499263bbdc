"""What the commands share: options, loading, and the ways to print. Heavy libraries load only when used."""

import json
import logging
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher, progress_line
from tabiya.support.text import printable as printable

if TYPE_CHECKING:
    import rich.progress
    from rich.console import Console

    from tabiya.config.models.root import Config
    from tabiya.games import Board

DEFAULT_CONFIG = "strong"
"""For the commands that show how the engine works, since its criteria give reasons."""
STRONGEST_CONFIG = "neural"
"""For those that only want the best move."""
RUN_AGAIN = "Run the same command again, without --fresh, to go on."

ConfigArgument = Annotated[str, typer.Argument(metavar="CONFIG", help="A YAML file, or the name of a preset.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key, as in searchOptions.searchDepth=5. Repeatable."),
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", help="Override randomSeed.")]
VerbosityOption = Annotated[
    str | None, typer.Option("--verbosity", metavar="LEVEL", help="Silent, Normal, Verbose or Deafening.")
]
FenOption = Annotated[str | None, typer.Option("--fen", metavar="FEN", help="Start from this position.")]
MovesOption = Annotated[
    str | None, typer.Option("--moves", metavar="MOVES", help='Play these moves first, in any notation: "e4 e7e5".')
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]

_LOG = logging.getLogger("tabiya")
_LOG_LEVELS = {"Silent": logging.ERROR, "Normal": logging.INFO, "Verbose": logging.DEBUG, "Deafening": logging.DEBUG}
_FIRST_LINE_SECONDS, _LONGEST_SILENCE = 5, 60
_MOVE_NUMBER = re.compile(r"^\d+\.+")


def load(
    config: "str | Config",
    settings: Sequence[str] | None = None,
    seed: int | None = None,
    verbosity: str | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> "Config":
    """CONFIG with the shared options applied. ``overrides`` holds key paths that a command's own flags set."""
    from tabiya.config.loading.loader import load_with_settings
    from tabiya.config.loading.reader import NotAConfiguration

    flags = {"randomSeed": ("--seed", seed), "ioOptions.uiOptions.verbosity": ("--verbosity", verbosity)}
    flags |= {key: ("the command line", value) for key, value in (overrides or {}).items()}
    given = {key: flag for key, flag in flags.items() if flag[1] is not None}
    try:
        loaded = load_with_settings(config, settings or (), given)
    except NotAConfiguration as error:
        from tabiya.sessions.store import how_to_go_on, kind_of

        raise InputError(f"{error}; {how_to_go_on(error.path, kind_of(error.path))}") from None
    _LOG.setLevel(_LOG_LEVELS[loaded.io_options.ui_options.verbosity])
    return loaded


def position(config: "Config", fen: str | None, moves: str | None) -> "Board":
    """The board that ``--fen`` and ``--moves`` describe, with the moves as its history."""
    from tabiya.games import game_for

    game = game_for(config)
    try:
        board = game.board(fen)
    except InputError as error:
        raise InputError(f"--fen: {error}") from None
    words = (_MOVE_NUMBER.sub("", word) for word in (moves or "").replace(",", " ").split())
    for number, word in enumerate(filter(None, words), 1):
        try:
            board.push(game.parse_move(board, word))
        except InputError as error:
            raise InputError(f"--moves, move {number}: {error}") from None
    return board


def say(message: str) -> None:
    """A message on standard error, unless the verbosity is Silent."""
    _LOG.info("%s", message)


def warn(message: str) -> None:
    _LOG.warning("%s", message)


def print_error(message: str) -> None:
    print(f"error: {printable(message)}", file=sys.stderr, flush=True)


def print_json(data: object) -> None:
    """Strict JSON on standard output: a number that is not finite becomes null."""
    finite = json.loads(json.dumps(data), parse_constant=lambda _: None)
    print(json.dumps(finite, indent=2, ensure_ascii=False))


def console(*, stderr: bool = False) -> "Console":
    """For tables and colour. It reads no markup, and does not squeeze what goes to a file or a pipe."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 200
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def _progress_bar() -> "rich.progress.Progress":
    """A bar on standard error, drawn only on a terminal. The note follows it."""
    from rich import progress
    from rich.text import Text

    class NoteColumn(progress.ProgressColumn):
        def render(self, task: progress.Task) -> Text:
            return Text(printable(task.fields.get("note", "")))

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        NoteColumn(),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=False,
        disable=not (sys.stderr.isatty() and _LOG.isEnabledFor(logging.INFO)),
    )


@contextmanager
def watching(how_to_go_on: str | None = None) -> Iterator[Watcher]:
    """Shows progress as a bar on a terminal, and elsewhere as a plain line now and then.

    ``how_to_go_on`` is said after Ctrl-C.
    """
    first, task, began, due = Progress("", 0), None, 0.0, 0.0
    bar = _progress_bar()

    def watch(progress: Progress) -> None:
        nonlocal first, task, began, due
        now = monotonic()
        if task is None or progress.stage != first.stage:
            if task is not None:
                bar.remove_task(task)
            first, began, due = progress, now, now + _FIRST_LINE_SECONDS
            task = bar.add_task(printable(progress.stage), total=progress.total, completed=progress.done)
        bar.update(task, total=progress.total, completed=progress.done, note=progress.note)
        if now >= due and not sys.stderr.isatty():
            say(progress_line(progress, progress.done - first.done, now - began))
            due = now + min(now - began, _LONGEST_SILENCE)

    try:
        with bar:
            yield watch
    except KeyboardInterrupt:
        if how_to_go_on:
            say(f"Stopped. {how_to_go_on}")
        raise


class _MessageHandler(logging.Handler):
    """Of the records with one ``topic``, it shows only the first: a file may repeat a slip on every line."""

    def __init__(self) -> None:
        super().__init__()
        self._topics: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if topic := getattr(record, "topic", None):
            if topic in self._topics:
                return
            self._topics.add(topic)
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        # Looked up each time, since a progress bar puts its own stream in place.
        print(prefix + printable(record.getMessage()), file=sys.stderr, flush=True)


@contextmanager
def logging_to_stderr() -> Iterator[None]:
    """Show what any module logs under ``tabiya``. Loading a configuration sets the level from its verbosity."""
    handler, level = _MessageHandler(), _LOG.level
    _LOG.addHandler(handler)
    _LOG.setLevel(logging.INFO)
    try:
        yield
    finally:
        _LOG.removeHandler(handler)
        _LOG.setLevel(level)

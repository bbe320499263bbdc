"""The ``tabiya`` command: runs one command, and turns errors into messages and exit statuses."""

import atexit
import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence

from tabiya.support.errors import InputError, TabiyaError, spelling_arguments
from tabiya.support.progress import displaying_with

_IRREGULAR_FLAGS = {"maximum_nodes": "--max-nodes"}


def _flag_for(argument: str) -> str:
    return _IRREGULAR_FLAGS.get(argument, "--" + argument.replace("_", "-"))


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. Without ``arguments``, this is the process's own command line."""
    if arguments is None:
        _prepare_process()
    _ask_xboard_to_wait(sys.argv[1:] if arguments is None else arguments)
    from tabiya.cli import common

    try:
        with common.logging_to_stderr(), displaying_with(common.watching), spelling_arguments(_flag_for):
            status = _invoke(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except TabiyaError as error:
        common.print_error(str(error))
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        common.print_error("there is not enough memory")
        return 1
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            common.print_error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        _drop_unwritable_output()
        return 1
    return status


def main_uci() -> int:
    """``tabiya uci``, for programs that pass no arguments."""
    _prepare_process()
    return main(["uci", *sys.argv[1:]])


def _invoke(arguments: Sequence[str] | None) -> int:
    import typer

    from tabiya.cli.registry import build_app

    try:
        typer.main.get_command(build_app()).main(arguments, prog_name="tabiya")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    return 0


def _ask_xboard_to_wait(arguments: Sequence[str]) -> None:
    """The protocol allows two seconds for this line. On a busy machine imports take longer, so they come after it."""
    if arguments and arguments[0] == "xboard" and not {"-h", "--help"} & {*arguments}:
        with contextlib.suppress(OSError):  # The next write reports it.
            print("feature done=0", flush=True)


def _prepare_process() -> None:
    # Start-up makes many objects and frees few, so frequent collections only slow it.
    gc.set_threshold(50_000)
    # Nor is there any use in collecting them as the process ends.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Python flushes again as it exits, and would report the same failure a second time."""
    try:
        sys.stdout.flush()
    except OSError:
        with contextlib.suppress(OSError):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

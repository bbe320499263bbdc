"""The errors that reach the user as a message, without a traceback."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tabiya.support.command_lines import join_command


class TabiyaError(Exception):
    """The work could not be done. Commands exit with status 1."""


class InputError(TabiyaError, ValueError):
    """A call, a configuration or an input file is wrong. Commands exit with status 2."""


# Not a context variable, since worker threads write messages too.
_spellings: list[Callable[[str], str]] = []


def is_in_command() -> bool:
    """Whether messages are for the command line, and not for a Python caller."""
    return bool(_spellings)


def argument(name: str, *, switch: bool = False) -> str:
    """How a message names a function's argument: ``depth`` or ``fresh=True``, but in a command, its flag."""
    if is_in_command():
        return _spellings[-1](name)
    return f"{name}=True" if switch else name


def command(name: str, path: object, **options: object) -> str:
    """How a message suggests a command on a file, quoted so that it can be pasted: or the same call in Python."""
    if not is_in_command():
        arguments = [repr(str(path)), *(f"{key}={value!r}" for key, value in options.items())]
        return f"`tabiya.{name}({', '.join(arguments)})`"
    flags = [word for key, value in options.items() for word in (argument(key), str(value))]
    file = os.path.join(".", str(path)) if str(path).startswith("-") else str(path)
    return f"`tabiya {name} {join_command([file, *flags])}`"


@contextmanager
def spelling_arguments(spell: Callable[[str], str]) -> Iterator[None]:
    """Meanwhile, `argument` gives what ``spell`` makes of a name."""
    _spellings.append(spell)
    try:
        yield
    finally:
        _spellings.pop()


def check_range(name: str, value: int | None, least: int, most: int) -> None:
    """Refuse an argument that is given and lies outside the range."""
    if value is not None and not least <= value <= most:
        raise InputError(f"{argument(name)} must be from {least:,} to {most:,}, not {value}")

"""The reference of commands and flags."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import typer

from tabiya.cli.manual.markup import Block, Heading, Table
from tabiya.cli.registry import build_app

_SHARED_FLAGS = ("--set", "--seed", "--verbosity", "--fen", "--moves", "--json")

_CONVENTIONS = (
    "`CONFIG` is a YAML file or the name of a preset. Results go to standard output, and progress and messages to "
    "standard error. `tabiya --version` prints the version, and `--help` works after any command. The script "
    "`tabiya-uci` is `tabiya uci`, for programs that pass no arguments."
)
_STATUSES: list[tuple[str, ...]] = [
    ("`0`", "Success."),
    ("`1`", "The work could not be done."),
    ("`2`", "A call, a configuration or an input file is wrong."),
    ("`130`", "Interrupted by Ctrl-C."),
]
_ENVIRONMENT: list[tuple[str, ...]] = [
    ("`TABIYA_CACHE`", "The folder for compiled kernels and book indexes, in place of the platform's cache folder."),
    ("`TABIYA_WAIT_FOR_KERNEL`", "If set, a first start of `uci` or `xboard` waits for its compile before it plays."),
]


def command_blocks() -> Iterator[Block]:
    commands = list(_leaves(typer.main.get_command(build_app()), ()))
    shared = _shared_rows([command for _, command in commands])
    yield from (Heading("Description"), _CONVENTIONS)
    yield from (Heading("Shared flags"), "Each command's usage line shows which of these it takes.")
    yield Table(("Flag", "Meaning"), shared)
    yield Heading("Commands")
    for name, command in commands:
        yield Heading(name, 2)
        yield f"`{' '.join(['tabiya', name, *map(_usage, _shown(command))])}`"
        yield from (" ".join(part.split()) for part in inspect.cleandoc(command.help or "").split("\n\n"))
        if rows := [row for row in map(_row, _shown(command)) if row not in shared and row[1]]:
            yield Table(("Argument", "Meaning"), rows)
    yield from (Heading("Exit status"), Table(("Status", "Meaning"), _STATUSES))
    yield from (Heading("Environment"), Table(("Variable", "Meaning"), _ENVIRONMENT))


def _leaves(command: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    if not hasattr(command, "commands"):
        yield " ".join(path), command
    for name, member in getattr(command, "commands", {}).items():
        if not member.hidden:
            yield from _leaves(member, (*path, name))


def _shown(command: Any) -> list[Any]:
    return [parameter for parameter in command.params if not parameter.hidden]


def _shared_rows(commands: list[Any]) -> list[tuple[str, ...]]:
    """The commonest wording of each shared flag. A command that words one differently lists it itself."""
    rows = [(parameter.opts[0], _row(parameter)) for command in commands for parameter in _shown(command)]
    alike = ([row for name, row in rows if name == flag] for flag in _SHARED_FLAGS)
    return [max(each, key=each.count) for each in alike if each]


def _is_flag(parameter: Any) -> bool:
    return isinstance(parameter, typer.core.TyperOption)


def _term(parameter: Any) -> str:
    if not _is_flag(parameter):
        return re.sub(r"^\[(.*)\]$", r"\1", parameter.metavar or parameter.name.upper())
    names = "|".join([parameter.opts[0], *parameter.secondary_opts])
    if parameter.is_flag:
        return names
    value = parameter.metavar or parameter.display_type(typer.Context(typer.core.TyperCommand("tabiya")))
    return f"{names} {value.strip('<>[]')}"


def _usage(parameter: Any) -> str:
    term = _term(parameter)
    repeats = (parameter.multiple or parameter.nargs == -1) and not term.endswith("...")
    return (term if parameter.required else f"[{term}]") + ("..." if repeats else "")


def _row(parameter: Any) -> tuple[str, ...]:
    default = parameter.default
    has_default = isinstance(default, str | int | float) and not isinstance(default, bool)
    meaning = " ".join((parameter.help or "").split()) + (f" Default: `{default}`." if has_default else "")
    return f"`{_term(parameter)}`", meaning.strip()

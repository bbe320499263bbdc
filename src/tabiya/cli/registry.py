"""Gathers each module's commands into one Typer application."""

from importlib import import_module
from inspect import getdoc
from typing import Annotated

import typer

from tabiya import cli
from tabiya.version import __version__

COMMAND_MODULES = (
    "batch",
    "sessions",
    "generate",
    "play",
    "tree",
    "analysis",
    "compare",
    "annotate",
    "tune",
    "book",
    "config",
    "protocols",
    "report",
    "solve",
)
"""The modules of this folder that have a ``register(app)``, in the order in which help lists their commands."""


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"tabiya {__version__}")
        raise typer.Exit


def _top_level_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """A chess and xiangqi research engine, match runner and tuner, driven by YAML files."""


def _summarise_in_full(app: typer.Typer) -> None:
    """Left alone, a list of commands cuts each one's first sentence off at the end of the line."""
    for command in app.registered_commands:
        command.short_help = (command.help or getdoc(command.callback) or "").partition("\n")[0]
    for group in app.registered_groups:
        assert group.typer_instance
        _summarise_in_full(group.typer_instance)


def build_app() -> typer.Typer:
    app = typer.Typer(
        name="tabiya",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_top_level_options)
    for name in COMMAND_MODULES:
        import_module(f"{cli.__name__}.{name}").register(app)
    _summarise_in_full(app)
    return app

"""``tabiya config``: check, show and convert configurations."""

from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.common import ConfigArgument, JsonOption, SeedOption, SetOption, VerbosityOption


def register(app: typer.Typer) -> None:
    commands = typer.Typer(no_args_is_help=True, help="Check, show and convert configurations.")
    commands.command()(check)
    commands.command()(show)
    commands.command()(schema)
    app.add_typer(commands, name="config")


def check(
    config: ConfigArgument, settings: SetOption = None, seed: SeedOption = None, verbosity: VerbosityOption = None
) -> None:
    """List every mistake in a configuration, with its file, line and key."""
    common.load(config, settings, seed, verbosity)
    print(f"{common.printable(config)}: valid")


def show(
    config: ConfigArgument,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the value of every key, after extends and --set. The output loads as it is."""
    from tabiya.config.loader import dump_config
    from tabiya.config.writer import to_yaml

    data = dump_config(common.load(config, settings, seed, verbosity))
    if as_json:
        common.print_json(data)
    else:
        print(to_yaml(data), end="")


def schema(
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Allow only the keys of chess or xiangqi.")] = None,
) -> None:
    """Print the JSON Schema of configuration files, for editors."""
    from tabiya.config.root import GAMES
    from tabiya.config.schema import json_schema

    if game is not None and game.lower() not in GAMES:
        raise typer.BadParameter(f"expected {' or '.join(GAMES)}", param_hint="--game")
    common.print_json(json_schema((game.lower(),) if game else GAMES))

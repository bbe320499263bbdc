"""``tabiya config``: start, list, check, show and convert configurations."""

import os
from pathlib import Path
from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.common import ConfigArgument, JsonOption, SeedOption, SetOption, VerbosityOption
from tabiya.support.errors import InputError, command
from tabiya.support.files import shipped_folder

_WRITTEN_FILES = ("ioOptions.persistence", "ioOptions.learning")


def register(app: typer.Typer) -> None:
    commands = typer.Typer(no_args_is_help=True, help="Start, list, check, show and convert configurations.")
    commands.command()(init)
    commands.command("list")(list_presets)
    commands.command()(check)
    commands.command()(show)
    commands.command()(schema)
    commands.command("import")(import_xml)
    app.add_typer(commands, name="config")


def init(
    file: Annotated[str, typer.Argument(metavar="FILE", help="The new file, such as mine.yaml.")],
    preset: Annotated[
        str, typer.Option("--from", metavar="PRESET", help="The preset, or the file, that it extends.")
    ] = common.DEFAULT_CONFIG,
    as_json: JsonOption = False,
) -> None:
    """Write a short, commented file to start from, and beside it the schema that it names for editors."""
    from tabiya.experiments.starter import init_config

    written = init_config(file, preset)
    if as_json:
        common.print_json({"file": str(written.file), "schema": str(written.schema)})
    else:
        print(common.printable(f"Wrote {written.file} and {written.schema}. Next: {command('run', written.file)}"))


def list_presets(as_json: JsonOption = False) -> None:
    """List the presets and examples, which are found by their names from any folder."""
    from tabiya.config.loading.sources import preset_names, preset_summary

    summaries, folder = {name: preset_summary(name) for name in preset_names()}, shipped_folder("config")
    if as_json:
        common.print_json({"folder": str(folder), "presets": summaries})
        return
    width = max(map(len, summaries))
    for name, summary in summaries.items():
        print(f"{name:{width}}  {summary}")
    print(f"\nTo read or copy one, look in {common.printable(str(folder))}")


def check(
    config: ConfigArgument, settings: SetOption = None, seed: SeedOption = None, verbosity: VerbosityOption = None
) -> None:
    """List every mistake in a configuration, with its file, line and key, and warn of files that are missing."""
    from tabiya.config.loading.players import resolve_player
    from tabiya.config.models.paths import named_files
    from tabiya.experiments.design import draw_up, refuse_pointless
    from tabiya.games import game_for
    from tabiya.tuning.checks import refuse_inert_parameters

    loaded = common.load(config, settings, seed, verbosity)
    try:
        game_for(loaded).board(loaded.batch.openings.fen)
    except InputError as error:
        raise InputError(f"{config}: batch.openings.fen: {error}") from None
    try:
        if loaded.batch.has_design:
            refuse_pointless(loaded, draw_up(loaded))
        refuse_inert_parameters(loaded)
    except InputError as error:
        raise InputError(f"{config}: {error}") from None
    players = (resolve_player(loaded, name) for name in loaded.batch.players)
    for key, path in dict.fromkeys(named for each in (loaded, *players) for named in named_files(each)):
        if not key.startswith(_WRITTEN_FILES) and not os.path.exists(path):
            common.warn(f"{key}: {path} does not exist")
    print(f"{common.printable(config)}: valid")


def show(
    config: Annotated[str, typer.Argument(metavar="CONFIG|SESSION", help="A YAML file, a preset or a session.")],
    files: Annotated[
        str | None,
        typer.Option(metavar="FOLDER", help="Write a session's books, openings, code and networks here."),
    ] = None,
    batch: Annotated[str | None, typer.Option(metavar="NAME", help="One of a tuning session's batches.")] = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print the value of every key, after extends and --set, or as a session has it. The output loads as it is."""
    from tabiya.config.loading.loader import dump_config, with_settings
    from tabiya.config.loading.writer import to_yaml
    from tabiya.sessions.store import is_session

    if is_session(Path(config)):
        from tabiya.experiments.origins import session_config

        flags = {"randomSeed": seed, "ioOptions.uiOptions.verbosity": verbosity}
        changes = [*(settings or ()), *(f"{key}={value}" for key, value in flags.items() if value is not None)]
        loaded = with_settings(session_config(config, batch, files=files), changes, "--set")
    else:
        loaded = common.load(config, settings, seed, verbosity)
        if files is not None or batch is not None:
            raise InputError(f"{config}: --files and --batch are for a session, and this is a configuration")
    data = dump_config(loaded)
    if as_json:
        common.print_json(data)
    else:
        print(to_yaml(data), end="")


def schema(
    game: Annotated[str | None, typer.Option(metavar="NAME", help="Allow only the keys of chess or xiangqi.")] = None,
) -> None:
    """Print the JSON Schema of configuration files, for editors."""
    from tabiya.config.loading.schema import json_schema
    from tabiya.config.models.root import GAMES

    if game is not None and game.lower() not in GAMES:
        raise typer.BadParameter(f"expected {' or '.join(GAMES)}", param_hint="--game")
    common.print_json(json_schema((game.lower(),) if game else GAMES))


def import_xml(
    file: Annotated[Path, typer.Argument(metavar="FILE.xml", help="One of BishBosh's configuration files.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this new file instead of printing.")
    ] = None,
    release: Annotated[
        str | None,
        typer.Option(metavar="old|new", help="BishBosh before or since 0.1.1.0. If absent, the file's own words tell."),
    ] = None,
) -> None:
    """Convert BishBosh's XML to YAML, and name whatever does not carry over."""
    from tabiya.config.bishbosh.convert import import_config
    from tabiya.config.loading.writer import to_yaml
    from tabiya.outputs import Output, kinds

    target = output and Output(output, kinds.CONFIGURATION, [file])
    if target and target.replaces_something:
        raise InputError(f"{output} exists already; remove it, or name another file")
    conversion = import_config(file, release)
    heading = f"Converted from {file.name}, in BishBosh's {conversion.release} format."
    text = to_yaml(conversion.data, "\n".join([heading, *conversion.notes]))
    for note in conversion.notes:
        common.warn(note)
    if target:
        target.write(text)
    else:
        print(text, end="")

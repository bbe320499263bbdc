"""The command that marks the mistakes in games."""

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.analysis import DepthOption, NodesOption, PlayerOption, SecondsOption
from tabiya.cli.batch import BatchOption
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher, displayed


class _Display:
    """Shows progress, and steps aside for each game that is printed on the same terminal."""

    def __init__(self) -> None:
        self._stack = ExitStack()
        self._watcher: Watcher | None = None

    def __call__(self, progress: Progress) -> None:
        self._watcher = self._watcher or self._stack.enter_context(displayed())
        self._watcher(progress)

    def print(self, data: bytes) -> None:
        if sys.stdout.isatty():
            self.close()
        sys.stdout.buffer.write(data)
        sys.stdout.flush()

    def close(self) -> None:
        self._stack.close()
        self._watcher = None


def annotate(
    names: Annotated[
        list[str],
        typer.Argument(
            metavar="[CONFIG] FILE",
            help="A YAML file or a preset, by default the strongest at the game; and a PGN file or a session.",
        ),
    ],
    depth: DepthOption = None,
    nodes: NodesOption = None,
    seconds: SecondsOption = None,
    form: Annotated[
        str | None,
        typer.Option("--format", metavar="pgn|html", help="The default is pgn, or html if --output ends in .html."),
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", metavar="FILE", help="Write here, and not to standard output.")
    ] = None,
    games: Annotated[
        str | None, typer.Option("--games", metavar="NUMBERS", help="Only these games, such as 3 or 1,4-6,20-.")
    ] = None,
    batch: BatchOption = None,
    notation: Annotated[
        str | None, typer.Option("--notation", metavar="NAME", help="A moveNotation, such as WXF or Chinese.")
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers",
            metavar="N",
            help="Moves to judge at once: by default all processors, but 1 if timed or for an outside program.",
        ),
    ] = None,
    player: PlayerOption = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Mark inaccuracies, mistakes and blunders, give the better lines, and total each player's accuracy.

    Any of --depth, --nodes and --seconds replaces all of the configuration's limits, for each search.
    """
    if len(names) > 2:
        raise InputError(f"annotate takes one FILE, after a CONFIG if you like, but was given {len(names)} names")
    if as_json and form and not output:
        raise InputError("--json and --format both want standard output; add --output FILE")
    from tabiya.analysis.limit_flags import LimitFlags
    from tabiya.annotation.annotate import AnnotationTask, destination_for, format_for, strongest_for

    file = names[-1]
    config = common.load(names[0] if len(names) == 2 else strongest_for(file, batch), settings, seed, verbosity)
    flags, form = LimitFlags(depth, nodes, seconds), format_for(output, form and form.lower())
    destinations = destination_for(output or None, form, config, file)
    with closing(_Display()) as watcher:
        if as_json or not output:
            destinations["json" if as_json else form] = watcher.print
        task = AnnotationTask.of_file(config, flags, Path(file), form, games, batch, notation, player, workers, watcher)
        result = task.run(destinations, watcher, keep_games=False)
    if as_json:
        return
    common.say(result.describe())
    if output:
        common.say(f"The annotations are in {output}.")


def register(app: typer.Typer) -> None:
    app.command()(annotate)

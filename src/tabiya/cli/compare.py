"""The commands that compare players without playing games."""

from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.analysis import DepthOption, NodesOption, SecondsOption
from tabiya.support.errors import InputError


def cost(
    config: common.ConfigArgument,
    positions: Annotated[
        str | None,
        typer.Argument(metavar="[POSITIONS]", help="EPD, PGN or a session. By default, 40 shipped games."),
    ] = None,
    depth: Annotated[
        int | None, typer.Option("--depth", metavar="N", help="Plies. The default is each player's searchDepth.")
    ] = None,
    samples: Annotated[
        int | None,
        typer.Option("--samples", metavar="N", help="Use the first N games or lines of EPD: 1,000 by default."),
    ] = None,
    turns: Annotated[
        int | None,
        typer.Option(
            "--turns", metavar="N", help="Search N turns of one side in each game, keeping the tables: 8 by default."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option("--workers", metavar="N", help="Searches at once: by default one for each processor.")
    ] = None,
    output: Annotated[
        str | None, typer.Option("--output", metavar="FILE", help="Draw the ratios in a .svg, .pdf or .png file.")
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Compare the nodes and time that a file's players, swept variants or ablations need to reach a depth."""
    loaded = common.load(config, settings, seed, verbosity)
    from tabiya.costs.cost import cost

    costs = cost(loaded, positions, depth=depth, samples=samples, turns=turns, workers=workers, output=output)
    if as_json:
        common.print_json(costs.to_json())
    else:
        print(costs.describe())
    if output:
        common.say(f"The chart is in {output}.")


def diff(
    first: Annotated[str, typer.Argument(metavar="A", help="A YAML file, or the name of a preset.")],
    second: Annotated[
        str | None, typer.Argument(metavar="[B]", help="Another. It may be left out if --player is given twice.")
    ] = None,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    seconds: SecondsOption = None,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="NAME", help="Given twice: compare this one of A's batch.players with B's."),
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show the keys in which two configurations differ, and what each makes of a position.

    A position or a limit adds the criteria side by side, both best lines, and each one's score for the other's move.
    --set applies to both.
    """
    if len(players or ()) not in ((2,) if second is None else (0, 2)):
        raise InputError("give two configurations, or --player twice: once for each side of the comparison")
    files = [first, first if second is None else second]
    configs = [common.load(file, settings, seed, verbosity) for file in files]
    from tabiya.analysis.diff import diff
    from tabiya.players.searchers import choose_player

    if players:
        configs = list(map(choose_player, configs, players))
    names = players if players and players[0] != players[1] else files
    board = None if fen is None and moves is None else common.position(configs[0], fen, moves)
    found = diff(configs[0], configs[1], board, depth=depth, nodes=nodes, seconds=seconds, names=(names[0], names[1]))
    if as_json:
        common.print_json(found.to_json())
    else:
        print(found.describe())


def register(app: typer.Typer) -> None:
    app.command()(cost)
    app.command()(diff)

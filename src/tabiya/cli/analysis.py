"""The commands that look inside the engine."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.cli import common

if TYPE_CHECKING:
    from tabiya.analysis.analyse import Analysis
    from tabiya.config.models.root import Config
    from tabiya.engine.results import SearchResult
    from tabiya.games import Board

DepthOption = Annotated[int | None, typer.Option("--depth", metavar="N", help="Search N plies deep.")]
NodesOption = Annotated[int | None, typer.Option("--nodes", metavar="N", help="Search N positions.")]
SecondsOption = Annotated[float | None, typer.Option("--seconds", metavar="S", help="Search for S seconds.")]
PlayerOption = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Use this one of batch.players, not the file's own.")
]


def evaluate(
    config: common.ConfigArgument = common.DEFAULT_CONFIG,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Show each criterion's value, weight and share, for the side to move."""
    loaded, board = open_position(config, settings, seed, verbosity, fen, moves)
    from tabiya.analysis import explaining
    from tabiya.engine.engine import Engine

    engine = Engine(loaded)
    evaluation, worth = engine.evaluate(board), engine.network_worth(board)
    shares = explaining.hand_written_shares(loaded, board)
    if as_json:
        details = explaining.worth_json(engine.game, worth) | ({"handWritten": shares} if shares else {})
        common.print_json(explaining.evaluation_json(evaluation) | details)
    else:
        lines = explaining.evaluation_lines(loaded, board, evaluation) + explaining.hand_written_lines(loaded, shares)
        _print(lines + explaining.worth_lines(engine.game, board, worth))


def analyse(
    config: common.ConfigArgument = common.STRONGEST_CONFIG,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    depth: DepthOption = None,
    nodes: NodesOption = None,
    seconds: SecondsOption = None,
    multipv: Annotated[int, typer.Option("--multipv", metavar="N", min=1, max=255, help="Find the N best moves.")] = 1,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="MOVE", help="Search only this first move. Repeatable.")
    ] = None,
    stats: Annotated[
        bool, typer.Option("--stats", help="Show nodes by depth, rates, and how often each technique fired.")
    ] = False,
    player: PlayerOption = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Search one position, without the books.

    Any of --depth, --nodes and --seconds replaces all of the configuration's limits. With no limit at all it thinks
    for about 3 seconds, or less if the move is clear. Ctrl-C prints the best so far.
    """
    loaded, board = open_position(config, settings, seed, verbosity, fen, moves)
    from tabiya.analysis.analyse import analyse
    from tabiya.analysis.explaining import iteration_text

    analyse(
        loaded,
        board,
        depth=depth,
        nodes=nodes,
        seconds=seconds,
        multipv=multipv,
        only=only or (),
        stats=stats,
        player=player,
        on_iteration=None if as_json else lambda result: common.say(iteration_text(loaded, board, result)),
        on_end=lambda analysis: _print_search(analysis, as_json),
    )


def _print_search(analysis: "Analysis", as_json: bool) -> None:
    from tabiya.analysis import explaining
    from tabiya.analysis.statistics import Statistics

    engine, result = analysis.searcher.own_engine, analysis.result
    if engine and result.move and _reaches(engine.config, "Verbose"):
        _tell(explaining.line_by_criteria(engine, analysis.board, result.pv))
        _tell([f"branching factor {Statistics(engine).branching_text(engine.config)}"])
    if as_json:
        common.print_json(analysis.to_json())
    else:
        print(analysis.describe())


def perft(
    depth: Annotated[int, typer.Option("--depth", metavar="N", help="The length of the paths, in plies.")],
    config: common.ConfigArgument = common.DEFAULT_CONFIG,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    divide: Annotated[bool, typer.Option("--divide", help="Give the count after each first move.")] = False,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Count the paths of legal moves."""
    loaded, board = open_position(config, settings, seed, verbosity, fen, moves)
    from tabiya.analysis import wording
    from tabiya.engine import perft as paths

    count = paths.perft(loaded, board, depth)
    if as_json:
        common.print_json({"nodes": count.nodes, "seconds": count.seconds} | ({"moves": count.moves} if divide else {}))
        return
    if divide:
        _print(f"{move}: {nodes}" for move, nodes in count.moves.items())
    print(count.nodes, flush=True)
    common.say(wording.speed_text(count.nodes, count.seconds))


def bench(
    config: common.ConfigArgument = common.DEFAULT_CONFIG,
    depth: Annotated[
        int | None,
        typer.Option(
            "--depth", metavar="N", help="Plies. The default is searchDepth, or else enough for 100,000 nodes each."
        ),
    ] = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Search fixed positions. The total of nodes is a signature of the search and the evaluation."""
    loaded = _load(config, settings, seed, verbosity)
    from tabiya.analysis import bench as signature
    from tabiya.analysis import explaining

    def show(board: "Board", result: "SearchResult") -> None:
        _tell([board.fen(), explaining.iteration_text(loaded, board, result)])

    if loaded.search_options.threads > 1:
        common.warn("with several threads the nodes differ from run to run, so they are no signature")
    run = signature.bench(loaded, depth, on_result=show if _reaches(loaded, "Verbose") else None)
    if as_json:
        common.print_json(run.to_json())
    else:
        print(f"{run.nodes} nodes {round(run.nodes / run.seconds)} nps")


def suite(
    config: common.ConfigArgument,
    file: Annotated[str, typer.Argument(metavar="FILE", help="EPD with bm, am, dm or STS points.")],
    depth: DepthOption = None,
    nodes: NodesOption = None,
    seconds: SecondsOption = None,
    workers: Annotated[
        int | None,
        typer.Option(
            "--workers", metavar="N", help="Positions to search at once: by default 1 if timed, else all processors."
        ),
    ] = None,
    player: PlayerOption = None,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Score an EPD suite, and list the positions that were missed.

    Any of --depth, --nodes and --seconds replaces all of the configuration's limits, for each position.
    """
    loaded = _load(config, settings, seed, verbosity)
    from tabiya.analysis import suite_text, suites

    score = suites.suite(loaded, file, depth=depth, nodes=nodes, seconds=seconds, workers=workers, player=player)
    if as_json:
        common.print_json(score.to_json())
        return
    if _reaches(loaded, "Normal"):
        shows_all = _reaches(loaded, "Verbose")
        _print(suite_text.answer_lines(loaded, [answer for answer in score.answers if shows_all or not answer.found]))
    _print(suite_text.score_lines(score))


def _load(config: str, settings: list[str] | None, seed: int | None, verbosity: str | None) -> "Config":
    loaded = common.load(config, settings, seed, verbosity)
    if _reaches(loaded, "Deafening"):
        from tabiya.config.loading.writer import to_yaml

        _tell(to_yaml(loaded).splitlines())
    return loaded


def open_position(
    config: str, settings: list[str] | None, seed: int | None, verbosity: str | None, fen: str | None, moves: str | None
) -> tuple["Config", "Board"]:
    loaded = _load(config, settings, seed, verbosity)
    board = common.position(loaded, fen, moves)
    if _reaches(loaded, "Verbose"):
        from tabiya.analysis.wording import board_lines

        _tell([*board_lines(loaded, board), board.fen()])
    return loaded, board


def _reaches(config: "Config", level: str) -> bool:
    verbosity = config.io_options.ui_options.verbosity
    return verbosity.reaches(type(verbosity)(level))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)


def _tell(lines: Iterable[str]) -> None:
    for line in lines:
        common.say(line)


def register(app: typer.Typer) -> None:
    app.command("eval")(evaluate)
    for command in (analyse, perft, bench, suite):
        app.command()(command)

"""The ``solve`` command: one problem, or a file of them."""

from collections import deque
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabiya.cli import common
from tabiya.cli.common import JsonOption
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.config.models.ui import MoveNotation
    from tabiya.games import Game
    from tabiya.problems.answer import Answer
    from tabiya.problems.files import SolvedFile

_MOST_KEYS_SHOWN = 8


def register(app: typer.Typer) -> None:
    app.command()(solve)


def solve(
    file: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Problems, as EPD, TSV or CSV.")] = None,
    fen: Annotated[str | None, typer.Option("--fen", metavar="FEN", help="One problem's position.")] = None,
    stipulation: Annotated[
        str | None, typer.Option(metavar="TEXT", help="'#3', 's#3' or 'h#3'. In a file, for lines that have none.")
    ] = None,
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="chess, chess960 or xiangqi.")] = "chess",
    first: Annotated[bool, typer.Option("--first", help="Stop at the first key.")] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="The time for each problem. In a file the default is 60.")
    ] = None,
    variations: Annotated[
        int | None, typer.Option(metavar="N", help="Levels of defences to set out in full: 2, or in a file 0.")
    ] = None,
    lines: Annotated[int, typer.Option(metavar="N", help="The most helpmate lines to list; all are counted.")] = 1000,
    notation: Annotated[str | None, typer.Option(metavar="NAME", help="The default is SAN, or ICCS.")] = None,
    megabytes: Annotated[int, typer.Option(metavar="N", help="The size of each problem's hash table.")] = 128,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Problems to solve at once. The default is one for each processor.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Solve direct mates, selfmates and helpmates: prove every key or line, or that there is none."""
    from tabiya.games import game_named
    from tabiya.problems import solver
    from tabiya.problems.files import solve_file

    if (file is None) == (fen is None) or (file is None and stipulation is None):
        raise InputError("give either a FILE, or --fen with --stipulation (in quotes, as a shell drops what follows #)")
    style = _notation(game_named(game), notation)
    given = {"first": first, "seconds": seconds, "variations": variations, "lines": lines, "megabytes": megabytes}
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if file is None:
        _print_answer(solver.solve(game, str(fen), str(stipulation), **options), style, as_json)
        return
    latest: deque[SolvedFile] = deque(maxlen=1)
    try:
        solve_file(file, game, stipulation, workers=workers, on_answer=latest.append, **options)
    finally:
        # After Ctrl-C, what has been proved is still worth having.
        if latest and as_json:
            common.print_json(latest[0].to_json())
        elif latest:
            _print_file(latest[0], style, in_full=bool(variations))


def _notation(game: "Game", name: str | None) -> "MoveNotation":
    known = {notation.value.lower(): notation for notation in game.notations}
    if name is not None and name.lower() not in known:
        raise InputError(f"the notation {name!r} is not one of {game.name}'s: {', '.join(game.notations)}")
    return game.pgn_notation if name is None else known[name.lower()]


def _print_answer(answer: "Answer", notation: "MoveNotation", as_json: bool) -> None:
    from tabiya.problems.writing import describe

    if as_json:
        common.print_json(answer.to_json())
    else:
        print("\n".join(describe(answer, notation)))
        common.say(f"{answer.nodes:,} positions in {answer.seconds:.2f} s")


def _print_file(solved: "SolvedFile", notation: "MoveNotation", in_full: bool) -> None:
    from tabiya.problems.writing import describe

    if in_full:
        for problem, answer in solved.answers:
            heading = common.printable(f"Line {problem.line}  {problem.label}".strip())
            print("\n".join([heading, answer.board.fen(), *describe(answer, notation), ""]))
    else:
        _print_table(solved, notation)
    counts = "{solved} solved, {noSolution} with no solution, {unknown} unknown".format_map(solved.counts)
    print(counts + (f", {len(solved.skipped)} skipped" if solved.skipped else ""))


def _print_table(solved: "SolvedFile", notation: "MoveNotation") -> None:
    from rich.table import Column, Table

    line, count, seconds = (Column(name, justify="right", no_wrap=True) for name in ("Line", "Solutions", "Seconds"))
    task, result = (Column(name, no_wrap=True) for name in ("Task", "Result"))
    table = Table(line, task, result, count, "Keys", seconds, "Name", box=None, pad_edge=False)
    for problem, answer in solved.answers:
        keys = [answer.game.format_move(answer.board, key, notation) for key in answer.keys]
        table.add_row(
            str(problem.line),
            str(answer.stipulation),
            answer.status.value + (f"; shorter {answer.shorter}" if answer.shorter else ""),
            f"{answer.solution_count:,}{'+' * (not answer.is_complete)}",
            " ".join(keys[:_MOST_KEYS_SHOWN]) + " ..." * (len(keys) > _MOST_KEYS_SHOWN),
            f"{answer.seconds:.2f}",
            common.printable(problem.label),
        )
    common.console().print(table)

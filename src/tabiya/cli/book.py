"""The ``book`` commands: look into opening books, check databases, and teach moves."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabiya.cli import common
from tabiya.cli.common import (
    ConfigArgument,
    FenOption,
    JsonOption,
    MovesOption,
    SeedOption,
    SetOption,
    VerbosityOption,
)
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.books.checking import Checked
    from tabiya.books.taught import Lesson
    from tabiya.config.models.root import Config


def register(app: typer.Typer) -> None:
    book = typer.Typer(help="Look into opening books, check databases, and teach moves.", no_args_is_help=True)
    for command in (show, check, teach, forget):
        book.command()(command)
    book.command("list")(list_taught)
    app.add_typer(book, name="book")


def show(
    config: ConfigArgument = common.DEFAULT_CONFIG,
    fen: FenOption = None,
    moves: MovesOption = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what the books offer in a position, and each move's chance of being played."""
    from tabiya.books.commands import book_moves

    loaded = common.load(config, settings, seed, verbosity)
    offers = book_moves(loaded, common.position(loaded, fen, moves))
    if as_json:
        common.print_json(offers.to_json())
    else:
        _print_offers(offers.opening, offers.to_json()["moves"], [offer.label for offer in offers.moves])


def _print_offers(opening: str | None, rows: Sequence[dict[str, Any]], labels: Sequence[str]) -> None:
    from rich.table import Column, Table

    if opening:
        print(common.printable(opening))
    if not rows:
        print("The books offer no move here.")
        return
    numbers = (Column(name, justify="right", no_wrap=True) for name in ("Games", "Won", "Lost", "Chance"))
    table = Table(
        Column("Move", no_wrap=True), *numbers, Column("Match", no_wrap=True), "Names", box=None, pad_edge=False
    )
    for row, label in zip(rows, labels, strict=True):
        counts = (str(row[name]) for name in ("games", "wins", "losses"))
        table.add_row(row["text"], *counts, f"{row['chance']:.1%}", row["match"], common.printable(label))
    common.console().print(table)


def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="PGN, EPD or Polyglot files.")],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help="chess, chess960 or xiangqi.")] = "chess",
    any_numbers: Annotated[bool, typer.Option("--any-numbers", help="Do not check the move numbers.")] = False,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The PGN's encoding, if not detected.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Read databases, validate every move, and list what is skipped. A file with nothing usable is an error."""
    from tabiya.books.commands import check_book
    from tabiya.formats.faults import nothing_usable

    reports = [check_book(file, game, any_numbers=any_numbers, encoding=encoding) for file in files]
    if as_json:
        common.print_json(_checks_as_json(reports))
    else:
        _print_checks(reports)
    if empty := [report for report in reports if not report.usable]:
        errors = (nothing_usable(report.path, report.unit, next(iter(report.skipped), None)) for report in empty)
        raise InputError("\n".join(map(str, errors)))


def _checks_as_json(reports: Sequence["Checked"]) -> dict[str, object]:
    totals: dict[str, object] = {
        key: sum(report.usable for report in reports if report.unit == unit)
        for key, unit in (("games", "game"), ("positions", "position"), ("polyglotMoves", "move"))
    }
    faults = {
        key: [
            {"file": str(report.path), "line": fault.line, "reason": fault.reason}
            for report in reports
            for fault in getattr(report, key)
        ]
        for key in ("skipped", "warnings")
    }
    return {**totals, "plies": sum(report.plies for report in reports), **faults}


def _print_checks(reports: Sequence["Checked"]) -> None:
    for report in reports:
        notes = [(fault.line, f"skipped: {fault.reason}") for fault in report.skipped]
        notes += [(fault.line, f"warning: {fault.reason}") for fault in report.warnings]
        for line, note in sorted(notes):
            print(common.printable(f"{report.path}, line {line}: {note}"))
        plies = f", {report.plies:,} {'ply' if report.plies == 1 else 'plies'}" if report.unit == "game" else ""
        usable = _counted(report.usable, f"usable {report.unit}")
        print(common.printable(f"{report.path}: {usable}{plies}, {len(report.skipped):,} skipped"))


def teach(
    config: ConfigArgument,
    fen: FenOption = None,
    moves: MovesOption = None,
    move: Annotated[str | None, typer.Option("--move", metavar="MOVE", help="The move to play there.")] = None,
    side: Annotated[
        str | None, typer.Option("--side", metavar="COLOUR", help="Teach all of this side's moves in --moves or --pgn.")
    ] = None,
    pgn: Annotated[Path | None, typer.Option("--pgn", metavar="FILE", help="The games to learn from.")] = None,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
) -> None:
    """Teach a move for a position, or one side's moves of whole games. They are played ahead of every database."""
    from tabiya.books import commands

    loaded = common.load(config, settings, seed, verbosity)
    board = common.position(loaded, fen, moves) if fen or moves else None
    _print_change("Taught", loaded, commands.teach(loaded, board, move, side=side, pgn=pgn), move is not None)


def _print_change(verb: str, config: "Config", lessons: Sequence["Lesson"], is_one: bool) -> None:
    from tabiya.books.commands import move_text, taught_moves

    what = move_text(config, lessons[0].board, lessons[0].move) if is_one else _counted(len(lessons), "move")
    path, held = config.io_options.learning.file_path, _counted(len(taught_moves(config)), "move")
    print(common.printable(f"{verb} {what}; {path} holds {held}."))


def forget(
    config: ConfigArgument,
    fen: FenOption = None,
    moves: MovesOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Forget every taught move.")] = False,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
) -> None:
    """Forget the move taught for a position."""
    from tabiya.books import commands

    if everything and (fen or moves):
        raise InputError("--all takes no position")
    loaded = common.load(config, settings, seed, verbosity)
    taught = commands.taught_moves(loaded)
    boards = [lesson.board for lesson in taught] if everything else [common.position(loaded, fen, moves)]
    _print_change("Forgot", loaded, commands.forget(loaded, *boards), not everything)


def list_taught(
    config: ConfigArgument,
    settings: SetOption = None,
    seed: SeedOption = None,
    verbosity: VerbosityOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the taught moves."""
    from tabiya.books.commands import move_text, taught_moves

    loaded = common.load(config, settings, seed, verbosity)
    rows = [
        {"move": each.move.uci(), "text": move_text(loaded, each.board, each.move), "fen": each.board.fen()}
        for each in taught_moves(loaded)
    ]
    if as_json:
        common.print_json({"moves": rows})
    else:
        print("\n".join(f"{row['text']:<8} {row['fen']}" for row in rows) or "No move is taught.")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"

"""The commands that play batches and read their sessions."""

import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from tabiya.cli import common
from tabiya.support.errors import InputError
from tabiya.support.progress import ignore

if TYPE_CHECKING:
    from tabiya.config.models.root import Config
    from tabiya.dispatch.status import Status
    from tabiya.experiments.consent import Consent

SessionArgument = Annotated[str, typer.Argument(metavar="SESSION", help="A session file.")]
SessionOption = Annotated[
    str | None,
    typer.Option(
        "--session",
        metavar="FILE",
        help="The session file. The default is persistence.filePath, else CONFIG's name with .tabiya.",
    ),
]
FreshOption = Annotated[bool, typer.Option("--fresh", help="Start again, replacing the session.")]
WorkersOption = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", help="Games to play at once. The default is one for each processor."),
]
SchedulerOption = Annotated[
    str | None, typer.Option("--scheduler", metavar="ADDRESS", help="Play on the Dask cluster at this address.")
]
TrustOption = Annotated[
    bool, typer.Option("--trust", help="Run the programs and Python code that the session names, without asking.")
]
AcceptChangesOption = Annotated[
    bool,
    typer.Option("--accept-changes", help="Go on although a program, Syzygy tables or the release has changed."),
]
PathsOption = Annotated[
    bool, typer.Option("--paths", help="Include outside programs' paths, arguments and the text of their options.")
]
BatchOption = Annotated[
    str | None, typer.Option("--batch", metavar="NAME", help="One of a tuning session's batches; by default the last.")
]


class ExportFormat(StrEnum):
    PGN = "pgn"
    RESULTS = "results"
    CSV = "csv"
    EPD = "epd"
    VIRIFORMAT = "viriformat"
    BULLETFORMAT = "bulletformat"
    TEXT = "text"


class ExportEncoding(StrEnum):
    UTF_8 = "utf-8"
    GBK = "gbk"
    BIG5 = "big5"


def run(
    config: common.ConfigArgument,
    session: SessionOption = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    fresh: FreshOption = False,
    trust: TrustOption = False,
    accept_changes: AcceptChangesOption = False,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play a batch of games. Run again, it goes on where it stopped, and plays whatever has been added."""
    loaded = common.load(config, settings, seed, verbosity)
    from tabiya.cli.scoreboard import watching
    from tabiya.experiments import batches

    if loaded.io_options.ui_options.print_move_tree:
        _print_move_tree(loaded, sys.stderr if as_json else sys.stdout)
    path = session_path(config, loaded, session)
    with watching(path) as watcher:
        summary = batches.run(
            loaded,
            path,
            workers=workers,
            scheduler=scheduler,
            fresh=fresh,
            trust=consent(trust),
            accept_changes=accept_changes,
            watcher=watcher,
        )
    print_summary(summary, as_json)
    common.say(f"The games are in {path}.")


def session_path(name: str, config: "Config", given: str | None) -> str | Path:
    return given or config.io_options.persistence.file_path or f"{Path(name).stem}.tabiya"


def _print_move_tree(config: "Config", stream: TextIO) -> None:
    from tabiya.games import game_for
    from tabiya.trees.tree import tree

    openings = config.batch.openings
    stream.writelines(tree(config, game_for(config).board(openings.fen if openings else None)))
    stream.flush()


def resume(
    session: SessionArgument,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", help="Extend each pairing to N games in all.")
    ] = None,
    positions: Annotated[
        int | None, typer.Option("--positions", metavar="N", help="Extend generated games to N positions in all.")
    ] = None,
    trust: TrustOption = False,
    accept_changes: AcceptChangesOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Go on with a batch or a generation, or extend it, from its session file alone."""
    from tabiya.cli.scoreboard import watching
    from tabiya.dispatch.resume import resume
    from tabiya.sessions.generation import GENERATE
    from tabiya.sessions.store import kind_of

    is_generation = kind_of(session) == GENERATE
    with common.watching(common.RUN_AGAIN) if is_generation else watching(session) as watcher:
        summary = resume(
            session,
            games=games,
            positions=positions,
            workers=workers,
            scheduler=scheduler,
            trust=consent(trust),
            accept_changes=accept_changes,
            watcher=watcher,
        )
    print_summary(summary, as_json)


def status(
    session: SessionArgument,
    batch: BatchOption = None,
    watch: Annotated[
        bool, typer.Option("--watch", help="Follow the process that is writing it, with the curves so far.")
    ] = False,
    as_json: common.JsonOption = False,
    paths: PathsOption = False,
) -> None:
    """Show a session's scores so far, also while it runs."""
    from tabiya.cli.scoreboard import show_changes
    from tabiya.dispatch.status import follow, snapshot

    latest = show_changes(follow(session, batch), on_stderr=as_json) if watch else snapshot(session, batch)
    if watch:
        common.say(f"No process is writing {session} now.")
    if latest.tuning and latest.tuning is not latest.status and not as_json:
        print(common.printable(latest.tuning.describe()), end="\n\n")
    print_summary(latest.status, as_json, paths)


def export(
    session: SessionArgument,
    form: Annotated[
        ExportFormat,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="Games, a row a game, a line a position, or one of three forms of training data.",
        ),
    ] = ExportFormat.PGN,
    notation: Annotated[
        str | None, typer.Option("--notation", metavar="NAME", help="For pgn: a moveNotation, such as WXF or Chinese.")
    ] = None,
    encoding: Annotated[
        ExportEncoding, typer.Option("--encoding", case_sensitive=False, help="Many xiangqi programs need gbk or big5.")
    ] = ExportEncoding.UTF_8,
    quiet_only: Annotated[
        bool, typer.Option("--quiet-only", help="For bulletformat and text: leave out checks, captures and mates.")
    ] = False,
    provenance: Annotated[
        bool, typer.Option("--provenance", help="For pgn: add tags with the release, engine signature and seed.")
    ] = False,
    paths: PathsOption = False,
    batch: BatchOption = None,
) -> None:
    """Print a session's finished games, in schedule order."""
    from tabiya.exports.export import BINARY_FORMATS, export

    if form in BINARY_FORMATS and sys.stdout.isatty():
        raise InputError(f"{form} is binary, so send it to a file: add > FILE")
    export(
        session,
        sys.stdout.buffer,
        format=form,
        batch=batch,
        notation=notation,
        encoding=encoding,
        quiet_only=quiet_only,
        provenance=provenance,
        paths=paths,
        watcher=ignore,  # A bar would tangle with the games on a terminal, or with a pager.
    )


def consent(trust: bool) -> "Consent":
    return trust or (sys.stdin is not None and sys.stdin.isatty() and _ask)


def _ask(lines: Sequence[str]) -> bool:
    listing = common.printable("".join(f"  {line}\n" for line in lines))
    print(f"In this session:\n{listing}Run these? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def print_summary(summary: "Status", as_json: bool, paths: bool = False) -> None:
    from tabiya.cli.scoreboard import scoreboard
    from tabiya.data.generation.summary import GenerationSummary
    from tabiya.experiments.summary import Summary

    if as_json:
        common.print_json(
            summary.to_json(paths) if isinstance(summary, Summary | GenerationSummary) else summary.to_json()
        )
    elif isinstance(summary, Summary):
        common.console().print(scoreboard(summary, paths))
    else:
        print(
            common.printable(summary.describe(paths) if isinstance(summary, GenerationSummary) else summary.describe())
        )
    for warning in summary.warnings if isinstance(summary, Summary) else ():
        common.warn(warning)


def register(app: typer.Typer) -> None:
    for command in (run, resume, status, export):
        app.command()(command)

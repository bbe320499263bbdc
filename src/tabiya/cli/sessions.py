"""The commands that pool, check and copy sessions."""

from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.batch import SchedulerOption, SessionArgument, TrustOption, WorkersOption, consent


def verify(
    session: SessionArgument,
    games: Annotated[
        int | None, typer.Option("--games", metavar="N", help="Play only a sample of N games. The default is all.")
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Chooses the sample.")] = 0,
    batch: Annotated[
        str | None, typer.Option("--batch", metavar="NAME", help="One of a tuning session's batches; by default all.")
    ] = None,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    trust: TrustOption = False,
    as_json: common.JsonOption = False,
) -> None:
    """Play a session's games again, and say where they differ. Any difference makes the exit status 1."""
    from tabiya.experiments.verification.verify import verify

    found = verify(session, games, seed=seed, batch=batch, workers=workers, scheduler=scheduler, trust=consent(trust))
    if as_json:
        common.print_json(found.to_json())
    else:
        print(common.printable(found.describe()))
    if not found.passed:
        raise typer.Exit(1)


def backup(
    session: SessionArgument,
    file: Annotated[str, typer.Argument(metavar="FILE", help="The copy.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace FILE if it is a session.")] = False,
) -> None:
    """Copy a session whole, also while it runs."""
    from tabiya.experiments.backup import backup

    backup(session, file, replace=replace)
    common.say(f"The copy is in {file}.")


def pool(
    sessions: Annotated[list[str], typer.Argument(metavar="SESSION...", help="Sessions of `run`.")],
    as_json: common.JsonOption = False,
) -> None:
    """Join the pairings that several sessions share, and show each session's estimate beside the joint one."""
    from tabiya.cli.scoreboard import pooled_scores
    from tabiya.experiments.pooling import pool

    pooled = pool(*sessions)
    if as_json:
        common.print_json(pooled.to_json())
    else:
        common.console().print(pooled_scores(pooled))
    for warning in pooled.warnings:
        common.warn(warning)


def register(app: typer.Typer) -> None:
    for command in (pool, verify, backup):
        app.command()(command)

"""The command that plays training games."""

from typing import Annotated

import typer

from tabiya.cli import batch, common


def generate(
    config: common.ConfigArgument,
    positions: Annotated[
        int | None, typer.Option("--positions", metavar="N", help="Override generation.positions, or extend to N.")
    ] = None,
    session: batch.SessionOption = None,
    workers: batch.WorkersOption = None,
    scheduler: batch.SchedulerOption = None,
    fresh: batch.FreshOption = False,
    trust: batch.TrustOption = False,
    accept_changes: batch.AcceptChangesOption = False,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play seeded training games into a session. Run again, it goes on where it stopped."""
    loaded = common.load(config, settings, seed, verbosity)
    from tabiya.data.generation import commands

    path = batch.session_path(config, loaded, session)
    with common.watching(common.RUN_AGAIN) as watcher:
        summary = commands.generate(
            loaded,
            path,
            positions=positions,
            workers=workers,
            scheduler=scheduler,
            fresh=fresh,
            trust=batch.consent(trust),
            accept_changes=accept_changes,
            watcher=watcher,
        )
    batch.print_summary(summary, as_json)
    common.say(f"The games are in {path}.")


def register(app: typer.Typer) -> None:
    app.command()(generate)

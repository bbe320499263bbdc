"""The command that tunes a configuration."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.cli import batch, common

if TYPE_CHECKING:
    from tabiya.tuning.listing import Difference
    from tabiya.tuning.result import TuningResult

_MOST_ROWS = 24


def tune(
    config: common.ConfigArgument,
    output: Annotated[str, typer.Option("--output", metavar="FILE", help="Where to write the tuned configuration.")],
    session: batch.SessionOption = None,
    workers: batch.WorkersOption = None,
    scheduler: batch.SchedulerOption = None,
    fresh: batch.FreshOption = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let the result replace another configuration, and its network.")
    ] = False,
    trust: batch.TrustOption = False,
    accept_changes: batch.AcceptChangesOption = False,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Improve values by fitting and by play, write a loadable configuration, and test it in a match.

    Run again, it goes on where it stopped.
    """
    loaded = common.load(config, settings, seed, verbosity)
    from tabiya.tuning import tune as tuning

    path = batch.session_path(config, loaded, session)
    with common.watching(common.RUN_AGAIN) as watcher:
        result = tuning.tune(
            loaded,
            output,
            path,
            workers=workers,
            scheduler=scheduler,
            fresh=fresh,
            replace=replace,
            trust=batch.consent(trust),
            accept_changes=accept_changes,
            watcher=watcher,
        )
    if as_json:
        common.print_json(result.to_json())
    else:
        print(common.printable("\n".join(_lines(result))))
    common.say(f"{_what_was_written(result)} in {output}, and the record of the tuning is in {path}.")


def _what_was_written(result: "TuningResult") -> str:
    if not result.is_changed:
        return "The starting values are"
    return "The tuned configuration is" if result.proven else "The new values, which are not shown to be better, are"


def _lines(result: "TuningResult") -> Iterator[str]:
    from tabiya.tuning import listing
    from tabiya.tuning.screening.effects import table_lines

    most = None if logging.getLogger("tabiya").isEnabledFor(logging.DEBUG) else _MOST_ROWS
    sections = (
        _worths(result),
        table_lines(result.effects),
        _differences(listing.differences(result.start, result.config, result.chosen, result.flagged), most),
        _flags(listing.undetermined(result.start, result.flagged), most),
    )
    for lines in filter(None, map(list, sections)):
        yield from (*lines, "")
    if result.rounds and not result.steps:
        last = result.rounds[-1]
        yield f"Fitted to {last.describe()}"
        if last.loss_after >= last.loss_before:
            yield "The fit predicts the held-out games no better than the starting values do; it needs more data."
    if result.teacher:
        yield f"The teacher was {result.teacher}."
    if result.steps:
        accepted, games = sum(bool(each.accepted) for each in result.steps), sum(each.games for each in result.steps)
        yield f"Games accepted {accepted} of the {len(result.steps)} steps proposed, and {games:,} were played."
    yield from filter(None, (result.ending, result.verdict))


def _worths(result: "TuningResult") -> Iterator[str]:
    if result.worths:
        yield f"{'Centipawns, tables included':27}  {'Middle game':>19}  {'End game':>19}"
    for piece, worths in groupby(result.worths, key=lambda each: each.piece):
        cells = (f"{each.before:4.0f} -> {each.after:4.0f} ± {each.error:3.0f}" for each in worths)
        yield f"{piece:27}  " + "  ".join(f"{cell:>19}" for cell in cells)
    yield from result.oddities


def _short(path: str) -> str:
    return path.partition(".")[2]


def _differences(differences: "Sequence[Difference]", most: int | None) -> Iterator[str]:
    """Single numbers come before the cells of tables, and the cells that moved furthest before the rest."""
    shown = sorted(differences, key=lambda each: -abs(each.after - each.before) if each.is_cell else -math.inf)[:most]
    if not shown:
        return
    heading = "Values in the file"
    width = max(len(heading), *(len(_short(each.path)) for each in shown))
    yield f"{heading:{width}}  {'Before':>10}  {'After':>10}"
    for path, before, after, is_chosen in shown:
        yield f"{_short(path):{width}}  {before:10.6g}  {after:10.6g}{'' if is_chosen else ' *'}"
    if len(shown) < len(differences):
        yield f"and {len(differences) - len(shown):,} more, which --verbosity Verbose lists"
    if not all(each.is_chosen for each in differences):
        yield "* Not tuned: shifted or rescaled, so that the tuned values fit their ranges and give the same scores."


def _flags(flagged: Mapping[str, str], most: int | None) -> Iterator[str]:
    if flagged:
        yield f"The data could not determine {len(flagged):,} of the values:"
    if most is None or len(flagged) <= most:
        yield from (f"  {_short(path)}: {reason}" for path, reason in flagged.items())
        return
    sections = Counter(".".join(path.split(".")[1:3]) for path in flagged)
    yield from (f"  {count:,} in {section}" for section, count in sections.items())
    yield "  --verbosity Verbose lists them with the reasons"


def register(app: typer.Typer) -> None:
    app.command()(tune)

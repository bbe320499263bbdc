"""The command that draws a session as a web page."""

from typing import Annotated

import typer

from tabiya.cli import common
from tabiya.cli.batch import BatchOption, SessionArgument


def report(
    session: SessionArgument,
    output: Annotated[
        str, typer.Option("--output", metavar="FILE", help="An HTML file, or .svg, .pdf or .png for charts.")
    ],
    batch: BatchOption = None,
    games: Annotated[
        int | None,
        typer.Option("--games", metavar="N", help="The most games on the page's board: 100 by default, up to 5,000."),
    ] = None,
    chart: Annotated[
        str | None,
        typer.Option("--chart", metavar="NAME", help="The chart to draw: by default the first, or in a PDF all."),
    ] = None,
) -> None:
    """Write a batch's, a tuning's or a person's results as one self-contained HTML page, or its charts as pictures."""
    from tabiya import reports as page

    page.report(session, output, batch=batch, games=page.DEFAULT_GAMES if games is None else games, chart=chart)
    common.say(f"The report is in {output}.")


def register(app: typer.Typer) -> None:
    app.command()(report)

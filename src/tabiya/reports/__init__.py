"""A session as one HTML page, which needs no network and no other file, or its charts as pictures."""

import os
from pathlib import Path

from tabiya.support.errors import InputError, argument, check_range

DEFAULT_GAMES, MOST_GAMES = 100, 5000
PICTURES = ("svg", "pdf", "png")


def report(
    session: str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    batch: str | None = None,
    games: int = DEFAULT_GAMES,
    chart: str | None = None,
) -> None:
    """Write the page. Its figures cover every game, and its board holds at most ``games`` of them.

    To a name that ends in ``.svg``, ``.pdf`` or ``.png``, write the ``chart`` of that name instead. The default is
    the first, or in a PDF, all of them.
    """
    from tabiya.outputs import Output, kinds
    from tabiya.reports.page import render
    from tabiya.sessions.store import Session

    path = Path(output)
    check_range("games", games, 0, MOST_GAMES)
    if (form := path.suffix.lower().removeprefix(".")) in PICTURES:
        from tabiya.reports.figures import save_charts

        with Output(path, kinds.BY_FORMAT[form], [session]).writing() as file:
            save_charts(session, batch, chart, form, file)
        return
    if chart is not None:
        raise InputError(f"{argument('chart')} needs {argument('output')} to end in .{', .'.join(PICTURES)}")
    with Output(path, kinds.PAGE, [session]).writing() as file, Session.read(session) as store, store.interpreting():
        file.write(render(store, batch, games).encode(errors="backslashreplace"))

"""The report's charts as Matplotlib figures, and as files for a paper."""

import io
import logging
import os
import warnings
from collections.abc import Iterator
from dataclasses import is_dataclass
from functools import cache, partial
from itertools import product
from typing import Any, BinaryIO

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.text import Text

from tabiya.reports import scores
from tabiya.reports.charts import Chart, Drawing, label, styled
from tabiya.reports.page import page_values
from tabiya.reports.tuning import HeatMaps
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError

_DOTS_PER_INCH, _TALLEST_PICTURE = 200, 30_000
_USUAL_FONT = "DejaVu Sans"
_LOG = logging.getLogger(__name__)


class NotebookFigure(Figure):
    """Jupyter shows an ordinary figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png")
        return picture.getvalue()


def figures(session: str | os.PathLike[str], batch: str | None = None) -> dict[str, Figure]:
    """Each chart by its name, to be changed and saved like any figure. A swept key or a condition names its own."""
    return {name: figure_of(chart) for name, chart in _charts(session, batch).items()}


def save_charts(
    session: str | os.PathLike[str], batch: str | None, name: str | None, form: str, file: BinaryIO
) -> None:
    charts = _charts(session, batch)
    if not charts or name not in (None, *charts):
        known = f"there is no chart {name!r} here, only {', '.join(charts)}" if charts else "it has no chart yet"
        raise InputError(f"{session}: {known}")
    chosen = [name] if name else list(charts) if form == "pdf" else list(charts)[:1]
    save_drawings([charts[each] for each in chosen], form, file)
    if name is None:
        _LOG.info("Drew %s; the charts here are %s.", "all" if form == "pdf" else chosen[0], ", ".join(charts))


def save_drawings(drawings: list[Drawing], form: str, file: BinaryIO) -> None:
    """A PDF has a page for each, and a picture has the first."""
    with styled(), warnings.catch_warnings(record=True, action="always") as caught:
        if form == "pdf":
            with PdfPages(file, metadata={"CreationDate": None}) as pages:
                for drawing in drawings:
                    figure_of(drawing).savefig(pages, format="pdf")
        else:
            figure = figure_of(drawings[0])
            dots = min(_DOTS_PER_INCH, _TALLEST_PICTURE / figure.get_figheight())
            figure.savefig(file, format=form, dpi=dots, metadata={"Date": None})
    if form != "svg" and any("missing from" in str(each.message) for each in caught or ()):
        _LOG.warning("no installed font has some characters of these labels; SVG keeps them as text")


def figure_of(drawing: Drawing) -> Figure:
    with styled():
        figure = NotebookFigure(figsize=drawing.size, layout="constrained")
        drawing.draw(figure.add_subplot())
    for text in figure.findobj(Text):
        if not text.get_text().isascii():
            text.set_fontfamily([_USUAL_FONT, *dict.fromkeys(filter(None, map(_font_with, text.get_text())))])
    return figure


@cache
def _font_with(character: str) -> str | None:
    """An installed font for a character that the usual one lacks, as it does all Chinese."""
    fonts = sorted(fontManager.ttflist, key=lambda font: (font.name != _USUAL_FONT, font.name))
    regular = (font for font in fonts if font.style == "normal" and not font.name.startswith("Last Resort"))
    return next((font.name for font in regular if get_font(font.fname).get_char_index(ord(character))), None)


def _charts(session: str | os.PathLike[str], batch: str | None) -> dict[str, Drawing]:
    """The most particular first."""
    with Session.read(session) as store, store.interpreting():
        values = page_values(store, batch, 0)
    charts = {_name(each): each.drawing for each in _found_in([values.get("tuning"), values.get("networks")])}
    for maps in values["tuning"].heat_maps if values["tuning"] else ():
        charts[f"{maps.piece} {maps.phase}".replace(" ", "-")] = Drawing(partial(_draw_heat_maps, maps), (9, 3.2))
    charts |= {key: chart.drawing for key, chart in (*values.get("conditions", ()), *values.get("sweeps", ()))}
    if test := values.get("test_chart"):
        charts["test"] = test.drawing
    if (summary := values["summary"]) and summary.games:
        charts |= {"standings": scores.standings(summary), "endings": scores.endings(summary)}
    return charts


def _found_in(value: object) -> Iterator[Chart]:
    """The charts anywhere in a section of the page."""
    if isinstance(value, Chart):
        yield value
    elif isinstance(value, list | tuple) or is_dataclass(value):
        for member in value if isinstance(value, list | tuple) else vars(value).values():
            yield from _found_in(member)


def _name(chart: Chart) -> str:
    """``loss-in-round-2``, from "The loss in round 2"."""
    first, *words = chart.description.removeprefix("The ").split()
    return "-".join([first.lower(), *words])


def _draw_heat_maps(maps: HeatMaps, axes: Any) -> None:
    """Side by side, a file apart."""
    for place, (name, rows) in enumerate(maps.grids.items()):
        files, ranks = len(rows[0]), len(rows)
        left, heat = place * (files + 1), [[cell.heat for cell in row] for row in rows]
        axes.imshow(heat, cmap="coolwarm", vmin=-1, vmax=1, alpha=0.7, extent=(left, left + files, ranks, 0))
        axes.text(left + files / 2, -0.3, name, ha="center")
        for rank, file in product(range(ranks), range(files)):
            axes.text(left + file + 0.5, rank + 0.5, round(rows[rank][file].value), ha="center", va="center", size=6)
    axes.set(xlim=(0, left + files), ylim=(ranks, -1), title=label(f"{maps.piece}, {maps.phase}, in centipawns"))
    axes.set_axis_off()

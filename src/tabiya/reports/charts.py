"""Matplotlib figures as inline SVG, whose labels stay text and follow the page's colour."""

import io
import logging
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from markupsafe import Markup

from tabiya.support.text import printable

INK = "#010203"
"""Stands for the page's text colour."""
COLOURS = ["#2f7ed8", "#e0762d", "#2e9e6b", "#c8508c", "#8468d0", "#b39a1c", "#2aa5b8", "#d04a42", "#858d99", "#8f6a48"]
_MOST_POINTS, _LONGEST_LABEL = 600, 60
_WIDEST_ON_A_PAGE = 4.8
"""In inches. Its labels can then be read on a phone, where a figure for a paper would be shrunk too far."""
_LEGEND_LINE = 0.19
_STYLE: Any = {
    "svg.fonttype": "none",
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.titlesize": 9,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "grid.alpha": 0.1,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    **dict.fromkeys(
        ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"), INK
    ),
}


class Drawing(NamedTuple):
    draw: Callable[[Any], None]
    """Gets the axes."""
    size: tuple[float, float]


class Chart(Markup):
    """Inline SVG for the page, which remembers how to draw it again as a figure."""

    __slots__ = ("description", "drawing")
    description: str
    drawing: Drawing


@contextmanager
def styled(description: str = "") -> Iterator[None]:
    """Figures are made and saved in this. The same data then gives the same bytes."""
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    import matplotlib.style

    with matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": ascii(description)}]):
        yield


def chart(description: str, draw: Callable[[Any], None], size: tuple[float, float] = (7.2, 3.0)) -> Markup:
    """``draw`` gets the axes."""
    text, (width, height) = io.StringIO(), size
    width = min(width, _WIDEST_ON_A_PAGE)
    # Matplotlib warns of glyphs that its own font lacks, but the browser draws the text.
    with styled(description), warnings.catch_warnings(action="ignore"):
        from matplotlib.figure import Figure

        figure = Figure(figsize=(width, height), layout="constrained")
        draw(figure.add_subplot())
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    body = text.getvalue().partition("<svg")[2].partition(">")[2].replace(INK, "currentColor")
    body = re.sub(r'<g id="\w+">', "<g>", body)
    start = Markup('<svg class="chart" role="img" aria-label="{}" viewBox="0 0 {:g} {:g}">')
    made = Chart(start.format(printable(description), *72 * figure.get_size_inches()) + Markup(body))
    made.description, made.drawing = description, Drawing(draw, size)
    return made


def label(text: object) -> str:
    line = " ".join(printable(text).encode(errors="replace").decode().split())
    return line if len(line) <= _LONGEST_LABEL else f"…{line[1 - _LONGEST_LABEL :]}"


def legend(axes: Any, handles: Sequence[Any], names: Sequence[str], least: int = 2) -> None:
    """Only where each line has a colour of its own. The figure grows to hold it."""
    if least <= len(handles) <= len(COLOURS):
        axes.figure.set_figheight(axes.figure.get_figheight() + _LEGEND_LINE * len(handles))
        axes.figure.legend(handles, list(map(label, names)), loc="outside lower center")


def thinned(values: Sequence[float]) -> tuple[list[int], list[float]]:
    """Indices and values, few enough to draw, with the first and the last."""
    indices = sorted({*range(0, len(values), len(values) // _MOST_POINTS + 1), len(values) - 1})
    return indices, [values[index] for index in indices]

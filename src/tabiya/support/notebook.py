"""Tables with bars, as HTML: how results draw themselves in Jupyter, and the report's intervals."""

import math
from collections.abc import Iterable, Sequence
from html import escape
from typing import NamedTuple

from tabiya.support.text import printable

_GAIN, _LOSS, _UNSURE = "#2e9e6b", "#d04a42", "#858d99"
_HALF_WIDTH = 60


class Bar(NamedTuple):
    """A value and its interval, beside a line at 0. An end that is infinite, or unknown, is drawn open."""

    value: float | None
    low: float | None = None
    high: float | None = None

    @classmethod
    def from_zero(cls, value: float) -> "Bar":
        return cls(value, min(value, 0), max(value, 0))

    def svg(self, reach: float, sign: int | None = None) -> str:
        """Its colour shows a gain or a loss: by ``sign``, or else where no part of it is across the line."""
        shapes = f'<path d="M0-8v16" stroke="{_UNSURE}" opacity="0.5"/>'
        if self.value is not None:
            low, high = -math.inf if self.low is None else self.low, math.inf if self.high is None else self.high
            if sign is None:
                sign = (low >= 0) - (high <= 0)
            colour = {1: _GAIN, 0: _UNSURE, -1: _LOSS}[sign]
            shapes += _shapes(self.value, low, high, reach, colour)
        return f'<svg class="interval" width="104" height="13" viewBox="-72 -8 144 16">{shapes}</svg>'


def _shapes(value: float, low: float, high: float, reach: float, colour: str) -> str:
    middle, start, end = (round(_HALF_WIDTH * max(-1.15, min(each / reach, 1.15)), 1) for each in (value, low, high))
    dashes = ' stroke-dasharray="5 4"' if math.isinf(high - low) else ""
    shapes = f'<path d="M{start} 0H{end}" stroke="{colour}" stroke-width="2"{dashes}/>'
    for place, way, true_end in ((start, 1, low), (end, -1, high)):
        if math.isinf(true_end):
            shapes += f'<path class="open" d="M{place} 0l{7 * way}-4v8z" fill="{colour}"/>'
    return shapes + (f'<circle cx="{middle}" r="3" fill="{colour}"/>' if math.isfinite(value) else "")


def reach_of(bars: Iterable[Bar]) -> float:
    """How far from 0 they go, which is the scale that they share."""
    return max((abs(each) for bar in bars for each in bar if each and math.isfinite(each)), default=1)


def html_table(
    caption: str, headings: Sequence[str], rows: Sequence[Sequence[object]], notes: Iterable[str] = ()
) -> str:
    reach = reach_of(cell for row in rows for cell in row if isinstance(cell, Bar))

    def line(tag: str, cells: Iterable[object]) -> str:
        contents = (cell.svg(reach) if isinstance(cell, Bar) else _text(cell) for cell in cells)
        return f"<tr>{''.join(f'<{tag}>{each}</{tag}>' for each in contents)}</tr>"

    body = "".join(line("td", row) for row in rows)
    table = (
        f"<table style='white-space: nowrap'><thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
        if rows
        else ""
    )
    after = "".join(f"<p>{_text(note)}</p>" for note in notes)
    # The classes stop Jupyter from reading a name such as $x$ as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{_text(caption)}</b></p>{table}{after}</div>'


def _text(value: object) -> str:
    return escape(printable(value)).encode(errors="backslashreplace").decode()

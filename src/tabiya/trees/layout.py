"""Where a picture's boxes go: a column for each ply, each packed from the top."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from tabiya.trees.boxes import Box

_COLUMN_GAP, _ROW_GAP = 48, 6
_LONGEST_DROP = 100


@dataclass
class BoxPlace:
    ply: int
    width: float
    height: float
    x: float = 0
    y: float = 0

    @property
    def middle(self) -> float:
        return self.y + self.height / 2


def lay_out(root: Box, size: Callable[[Box], tuple[float, float]]) -> dict[Box, BoxPlace]:
    """A box is midway along its children, but near the first of many, so that a tall picture begins with its root."""
    places: dict[Box, BoxPlace] = {}
    floors: dict[int, float] = defaultdict(float)

    def lower(box: Box, distance: float) -> None:
        own = places[box]
        own.y += distance
        floors[own.ply] = max(floors[own.ply], own.y + own.height + _ROW_GAP)
        for child in box.children:
            lower(child, distance)

    def place(box: Box, ply: int) -> None:
        own = places[box] = BoxPlace(ply, *size(box))
        for child in box.children:
            place(child, ply + 1)
        if box.children:
            _close_up(box.children, places)
            first, last = places[box.children[0]].middle, places[box.children[-1]].middle
            own.y = min((first + last) / 2, first + _LONGEST_DROP) - own.height / 2
        lower(box, max(floors[ply] - own.y, 0))

    place(root, 0)
    widths: dict[int, float] = {}
    for own in places.values():
        widths[own.ply] = max(widths.get(own.ply, 0), own.width)
    for own in places.values():
        own.x, own.width = sum(widths[ply] + _COLUMN_GAP for ply in range(own.ply)), widths[own.ply]
    return places


def _close_up(siblings: list[Box], places: dict[Box, BoxPlace]) -> None:
    """Moves the leaves that come before the first open sibling down to it."""
    first_open = next((index for index, box in enumerate(siblings) if box.children), 0)
    for index in reversed(range(first_open)):
        own = places[siblings[index]]
        own.y = places[siblings[index + 1]].y - own.height - _ROW_GAP

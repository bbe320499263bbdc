"""Records what a search does, and rebuilds the events into the nodes that it visited."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabiya.engine.core import Core
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.games import Board
from tabiya.kernel.model import MATE, NO_MOVE
from tabiya.kernel.search.control import MAXIMUM_PLY, TraceEvent
from tabiya.kernel.toolchain.records import structure

_LEAST_CAPACITY = 1 << 20
_EVENTS_PER_NODE = 10
"""More events than any node records, so the buffer overflows only if there are more nodes than can be shown."""
_BONUSES_PER_NODE = 128
"""The same for each custom rule that orders moves."""


@dataclass(frozen=True, slots=True)
class TechniqueNote:
    technique: str
    effect: str
    """The kind of event: "end", "skip", "depth", "again" or "order"."""
    plies: int = 0


@dataclass(slots=True)
class TracedNode:
    """The window and score are the kernel's, for the side to move in the node."""

    move: int | None
    """None for another search of the parent's own position."""
    kind: str
    """The name of the event that entered it, or "skipped"."""
    depth: int | None = None
    window: tuple[int, int] | None = None
    score: int | None = None
    notes: list[TechniqueNote] = field(default_factory=list)
    children: list["TracedNode"] = field(default_factory=list)


@dataclass(frozen=True)
class Trace:
    result: SearchResult
    visits: list[TracedNode]
    """The root's children in the last iteration, through all of its searches."""
    plies: int | None
    """Nodes beyond this ply were left out; None if there were none."""
    is_cut_short: bool
    """Whether even the first ply had too many nodes."""
    _core: Core

    def read_score(self, score: int) -> tuple[float, int | None] | None:
        """A visit's score or bound as centipawns and moves to mate; None for the open end of a window."""
        return None if abs(score) > MATE else self._core.read_score(score)


def trace_search(engine: Engine, board: Board, limits: Limits, maximum_nodes: int, plies: int | None = None) -> Trace:
    """Keeps as many whole plies as ``maximum_nodes`` allows, searching again where they overflow the record."""
    control, plies, declared = engine.core.control, plies or MAXIMUM_PLY, engine.core.events
    per_node = _EVENTS_PER_NODE + _BONUSES_PER_NODE * sum(kind == "order" for _, kind in declared)
    events = np.empty(max(_LEAST_CAPACITY, per_node * maximum_nodes), np.dtype(structure(TraceEvent)))
    control.trace, control.trace_capacity = events.ctypes.data, len(events)
    try:
        while True:
            control.trace_plies, control.trace_length = plies, 0
            engine.new_game()
            result = engine.search(board, limits)
            written = events[: control.trace_length]
            fitting = min(plies, _plies_that_fit(written, declared, maximum_nodes))
            if control.trace_length <= len(events) or fitting == plies:
                break
            plies = fitting
    finally:
        control.trace = 0
    builder = _TraceBuilder(declared, maximum_nodes, fitting)
    is_whole = all(builder.take(*event) for event in written[written["ply"] <= fitting].tolist())
    last_ply = fitting if fitting < result.selective_depth else None
    return Trace(result, builder.root.children, last_ply, not is_whole, engine.core)


def _plies_that_fit(events: NDArray[Any], declared: list[Sequence[str]], maximum_nodes: int) -> int:
    kinds = np.array([kind for _, kind in declared])
    entered, skipped = ((kinds == kind)[events["event"]] for kind in ("enter", "skip"))
    plies = events["ply"].astype(np.intp)
    by_ply = np.bincount(np.concatenate([plies[entered], plies[skipped] + 1]), minlength=MAXIMUM_PLY + 1)
    by_ply[0] = 0
    return max(int(np.searchsorted(np.cumsum(by_ply), maximum_nodes, side="right")) - 1, 1)


class _TraceBuilder:
    def __init__(self, declared: list[Sequence[str]], room: int, last_ply: int) -> None:
        self._declared = declared
        self.root, self._room, self._last_ply = TracedNode(None, "node"), room, last_ply
        self._open: list[tuple[int, TracedNode]] = []
        self._coming: list[TechniqueNote] = []
        """Notes on the node that is entered next."""
        self._bonuses: dict[int, list[tuple[int, TechniqueNote]]] = {}
        """By ply, the moves of the open node that a custom rule has reordered."""

    def take(self, event: int, ply: int, move: int, amount: int, alpha: int, beta: int) -> bool:
        """False once there is no room."""
        name, kind = self._declared[event]
        if ply == self._last_ply and move != NO_MOVE and kind in ("skip", "depth", "again"):
            return True
        if kind == "order":
            self._bonuses.setdefault(ply, []).append((move, TechniqueNote(name, kind)))
            return True
        if kind == "enter":
            return self._enter(ply, TracedNode(move, name, amount, (alpha, beta)))
        if kind == "skip":
            return self._adopt(TracedNode(move, "skipped", notes=[TechniqueNote(name, kind)]))
        if kind == "leave":
            self._bonuses[ply] = []
            self._open.pop()[1].score = amount if abs(amount) <= MATE else None
            self._coming = []
        elif kind == "again" or (kind == "depth" and move != NO_MOVE):
            self._coming.append(TechniqueNote(name, kind, amount))
        else:
            self._open[-1][1].notes.append(TechniqueNote(name, kind, amount if kind == "depth" else 0))
        return True

    def _enter(self, ply: int, visit: TracedNode) -> bool:
        if not self._open:
            self._open.append((ply, self.root))
            return True
        if ply == self._open[-1][0]:
            visit.move = None
        ordered = [note for move, note in self._bonuses.get(ply - 1, ()) if move == visit.move]
        visit.notes, self._coming = ordered + self._coming, []
        has_room = self._adopt(visit)
        self._open.append((ply, visit))
        return has_room

    def _adopt(self, visit: TracedNode) -> bool:
        self._room -= 1
        if self._room >= 0:
            self._open[-1][1].children.append(visit)
        return self._room >= 0

"""The moves that a search left untried, and the nodes that this saved."""

from collections.abc import Iterator
from dataclasses import dataclass

from tabiya.engine.move_scores import MovePath, MoveScorer
from tabiya.engine.search_trace import Trace, TracedNode
from tabiya.support.errors import InputError, argument
from tabiya.trees.outline import MOST_HELD_NODES

FINISHED = ("gameOver", "repetition")
"""The notes of a node that the rules end, so that it has no move to spare."""

_MOST_NODES_IN_A_PLY = 5_000_000
"""Once one ply of the saved nodes has more, the deeper ones would take too long to count."""


@dataclass(slots=True)
class Untried:
    move: int
    depth: int
    """What would have been left after the move."""
    reason: str
    saved: int = 1
    """The nodes that plain minimax would visit: the move, and every legal line after it to ``depth``."""
    is_exact: bool = True
    """False if ``saved`` lacks the deepest plies."""


def find_untried(trace: Trace, scorer: MoveScorer) -> dict[int, list[Untried]]:
    """The legal moves that each visit lacks, by the visit's ``id``."""
    by_visit: dict[int, list[Untried]] = {}
    lines: list[tuple[MovePath, Untried]] = []
    for path, visit in _whole_nodes(trace.visits, (), trace.plies):
        if reason := _reason(visit):
            seen, depth = {child.move for child in visit.children}, max((visit.depth or 0) - 1, 0)
            by_visit[id(visit)] = [Untried(move, depth, reason) for move in scorer.scores(path)[0] if move not in seen]
            lines += [(path, untried) for untried in by_visit[id(visit)]]
        if len(lines) > MOST_HELD_NODES:
            raise InputError(
                f"a tree holds at most {MOST_HELD_NODES:,} untried moves; "
                f"lower {argument('maximum_nodes')} or {argument('plies')}"
            )
    _count_saved(lines, scorer)
    return by_visit


def _whole_nodes(
    visits: list[TracedNode], path: MovePath, last_ply: int | None
) -> Iterator[tuple[MovePath, TracedNode]]:
    """The visits that were to try every move, and whose children are in the trace."""
    for visit in visits:
        below = path if visit.move is None else (*path, visit.move)
        if len(below) != last_ply:
            if visit.kind == "node" and visit.move is not None:
                yield below, visit
            yield from _whole_nodes(visit.children, below, last_ply)


def _reason(visit: TracedNode) -> str | None:
    """What ended the node, or else what skipped a move last: late move pruning drops the rest without a note."""
    endings = [note.technique for note in visit.notes if note.effect == "end"]
    skips = [note.technique for child in visit.children for note in child.notes if note.effect == "skip"]
    reasons = skips + endings
    return reasons[-1] if reasons and reasons[-1] not in FINISHED else None


def _count_saved(lines: list[tuple[MovePath, Untried]], scorer: MoveScorer) -> None:
    """One ply at a time, as far as is affordable."""
    plies = nodes = 0
    while (lines := [line for line in lines if line[1].depth > plies]) and nodes <= _MOST_NODES_IN_A_PLY:
        plies, nodes = plies + 1, 0
        for path, untried in lines:
            paths = scorer.perft((*path, untried.move), plies)
            untried.saved += paths
            nodes += paths
    for _, untried in lines:
        untried.is_exact = False


def saved_text(moves: list[Untried]) -> str:
    saved = sum(move.saved for move in moves)
    bound = "" if all(move.is_exact for move in moves) else "at least "
    return f"{bound}{saved:,} node{'s' * (saved != 1)} saved"

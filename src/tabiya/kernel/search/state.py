"""One thread's whole memory, and the bookkeeping that every part of the search shares."""

from typing import Annotated

from tabiya.kernel.model import MATE, MAXIMUM_MOVES, PIECE_CODES, MoveList
from tabiya.kernel.rules import HAS_TABLEBASES, SQUARES, Dangers, Position, Tables
from tabiya.kernel.search.control import MAXIMUM_PLY, Control, Moves, TraceEvent
from tabiya.kernel.search.events import LEAVE
from tabiya.kernel.search.settings import Settings
from tabiya.kernel.toolchain.jit import compiled, forward, inlined
from tabiya.kernel.toolchain.primitives import address_of, copy, load_shared, step, viewer
from tabiya.kernel.toolchain.records import I16, I32, Cells, Record

INFINITE = MATE + 1
UNKNOWN = -MATE - 2
"""In place of a score: there is none, or a step has not settled the node."""
TABLEBASE_WIN = MATE - 2 * MAXIMUM_PLY - 1
"""Scores beyond this are mates. A win in the tablebases scores this, less its ply."""
DECIDED = MATE - (4 if HAS_TABLEBASES else 2) * MAXIMUM_PLY
"""Scores beyond this are mates, or wins in the tablebases, which the search treats alike."""
UPPER, LOWER, EXACT = 1, 2, 3
"""Whether a stored score is an upper bound, a lower bound or exact."""

GAME_POSITIONS = 1200
"""More than the longest run of reversible moves that `drawRules` allows."""
_EXCHANGE_POSITIONS = 40
ANCESTORS = 4
"""Empty nodes before the root, so that any node can read its ancestors this far up without a test."""
PIECE_SQUARES = PIECE_CODES * SQUARES
HISTORY_PAGES = VICTIMS = 8
CORRECTIONS = 1 << 13
PAWN_STRUCTURES = 1 << 9
REMEMBERED_MOVES = 32


class Visit(Record):
    """What the steps of searching one position share."""

    position: int
    ply: int
    depth: int
    alpha: int
    beta: int
    is_principal: bool
    """Whether this is a PV node."""
    was_principal: bool
    """Whether it is one now, or was when the transposition table's entry was stored."""
    expects_cutoff: bool
    """Whether this is an expected cut node."""
    improving: bool
    """Whether the static evaluation is better than at this side's last turn."""
    on_refutation: bool
    """Whether the line to here follows the refutation table's."""
    skips_quiets: bool
    extended: int
    """The plies of extension on the line to here."""
    reduced: int
    """The plies by which the move that led here was reduced."""
    excluded: int
    """The move that a singular test leaves out."""
    piece_to: int
    """The piece and square of the move that led here, as an index; 0 after a pass."""

    raw_evaluation: int
    evaluation: int
    """``raw_evaluation`` adjusted by the correction history."""
    estimate: int
    """``evaluation``, or the transposition table's score where its bound shows that to be nearer the truth."""
    table_move: int
    table_score: int
    table_depth: int
    table_bound: int

    singularity: int
    """The singular extension of the transposition table's move, in plies."""
    best_score: int
    best_move: int
    move_count: int


class Node(Visit):
    """One ply of the line being searched. A node's child is the next in memory."""

    suspended: Visit
    """A copy of the fields above, kept by `suspend`."""
    history: int
    """The history score of the move being tried."""
    dangers: Dangers
    cutoffs: int
    """How many beta cutoffs this ply has had since the node two plies up was entered."""
    killers: Annotated[Cells[I16], 2]
    failure_count: int
    failures: Annotated[Cells[I16], REMEMBERED_MOVES]
    """The moves that did not raise alpha. Their histories are lowered if a later move cuts off."""

    stage: int
    suggestion: int
    """The refutation table's move, or 0."""
    first: int
    """Where the moves of this stage start in the list."""
    postponed: int
    """How many captures wait in ``losing``."""
    pv: Moves
    list: MoveList
    keys: Annotated[Cells[int], MAXIMUM_MOVES]
    losing: Annotated[Cells[I16], MAXIMUM_MOVES]


class Killer(Record):
    cutoffs: I32
    last_ply: I32


class Correction(Record):
    by_side: Annotated[Cells[I32], 2]


class Histories(Record):
    """Killers, move histories and correction history: all that one game teaches, but for the transpositions."""

    butterfly: Annotated[Cells[I16], HISTORY_PAGES, SQUARES, SQUARES]
    """By page, origin and target. The page is the side and, with ``threatOrdering``, which of the two are attacked."""
    continuations: Annotated[Cells[I16], PIECE_SQUARES, PIECE_SQUARES]
    by_pawns: Annotated[Cells[I16], PAWN_STRUCTURES, PIECE_SQUARES]
    captures: Annotated[Cells[I16], PIECE_SQUARES, VICTIMS]
    corrections: Annotated[Cells[Correction], 4, CORRECTIONS]
    killers: Annotated[Cells[Killer], PIECE_SQUARES, SQUARES]


class Search(Control):
    settings: Settings
    root: int
    """The index in ``positions`` of the position to be searched."""
    root_depth: int
    line_index: int
    root_index: int
    """The place in ``root_moves`` of the move being searched."""
    root_moves: MoveList
    root_move_nodes: Annotated[Cells[int], MAXIMUM_MOVES]
    spare: MoveList
    tables: Tables
    stack: Annotated[Cells[Node], ANCESTORS + MAXIMUM_PLY + 2]
    histories: Histories
    refutations: Annotated[Cells[Moves], MAXIMUM_MOVES]
    positions: Annotated[Cells[Position], GAME_POSITIONS + MAXIMUM_PLY + _EXCHANGE_POSITIONS]


_position_at = viewer(Position)
_trace_event_at = viewer(TraceEvent)


@forward
def search_node(search: Search, node: Node, alpha: int, beta: int, depth: int) -> int:
    raise NotImplementedError


@inlined
def position_of(node: Node) -> Position:
    return _position_at(node.position)


@inlined
def root_position(search: Search) -> Position:
    return search.positions[search.root]


@inlined
def root_node(search: Search) -> Node:
    return search.stack[ANCESTORS]


@inlined
def mated_at(ply: int) -> int:
    return ply - MATE


@inlined
def is_mate_score(score: int) -> bool:
    return abs(score) >= DECIDED


@inlined
def bounds(bound: int, score: int, threshold: int) -> bool:
    """Whether a stored score proves which side of the threshold the true one is on."""
    return bound & (LOWER if score >= threshold else UPPER) != 0


@inlined
def last_move_gain(node: Node) -> int:
    """What the move that led here added to its maker's static evaluation, or `UNKNOWN`."""
    before = step(node, -1).evaluation
    return UNKNOWN if before == UNKNOWN or node.evaluation == UNKNOWN else -node.evaluation - before


@inlined
def count_node(search: Search, node: Node) -> bool:
    """False if the search must stop instead."""
    node.pv.length = 0
    if search.nodes >= search.node_limit or load_shared(search.stop_flag):
        search.stopped = True
        return False
    search.nodes += 1
    search.selective_depth = max(search.selective_depth, node.ply)
    return True


@inlined
def open_child(node: Node, position: Position, piece_to: int) -> Node:
    assert node.ply < MAXIMUM_PLY, "the line is longer than the stack of nodes"
    child = step(node, 1)
    child.position = address_of(position)
    child.piece_to = piece_to
    child.extended, child.reduced = node.extended, 0
    child.is_principal = child.on_refutation = False
    child.expects_cutoff = not node.expects_cutoff
    return child


@inlined
def _copy_visit(destination: Visit, source: Visit) -> None:
    copy(destination, source)


@inlined
def suspend(node: Node) -> None:
    """Saves the node's state, so that a verification or singular search can reuse the node. These cannot nest."""
    _copy_visit(node.suspended, node)


@inlined
def resume(node: Node) -> None:
    _copy_visit(node, node.suspended)
    node.pv.length = 0


@compiled
def extend_line(node: Node, move: int) -> None:
    """Sets the node's PV to this move followed by its child's PV."""
    rest = step(node, 1).pv
    node.pv.moves[0] = move
    for index in range(rest.length):
        node.pv.moves[index + 1] = rest.moves[index]
    node.pv.length = rest.length + 1


@compiled
def write_trace(search: Search, node: Node, event: int, move: int, amount: int, alpha: int, beta: int) -> None:
    if node.ply > search.trace_plies:
        return
    if search.trace_length < search.trace_capacity:
        entry = step(_trace_event_at(search.trace), search.trace_length)
        entry.event, entry.ply, entry.move = event, node.ply, move
        entry.amount, entry.alpha, entry.beta = amount, alpha, beta
    search.trace_length += 1


@inlined
def note(search: Search, node: Node, event: int, move: int, amount: int) -> None:
    search.counters[event] += 1
    if search.trace:
        write_trace(search, node, event, move, amount, node.alpha, node.beta)


@inlined
def settle(search: Search, node: Node, event: int, score: int) -> int:
    """Counts and traces the event that ends the node, and returns the score."""
    note(search, node, event, 0, score)
    return score


@inlined
def enter(search: Search, node: Node, event: int, alpha: int, beta: int, depth: int) -> None:
    node.alpha, node.beta, node.depth = alpha, beta, depth
    if search.trace:
        write_trace(search, node, event, position_of(node).move, depth, alpha, beta)


@inlined
def leave(search: Search, node: Node, score: int) -> int:
    if search.trace:
        write_trace(search, node, LEAVE, 0, UNKNOWN if search.stopped else score, node.alpha, node.beta)
    return score

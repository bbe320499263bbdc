"""The part of a search's memory that Python sets and reads. It is the same for every game."""

from typing import Annotated

from tabiya.kernel.model import MAXIMUM_MOVES, MAXIMUM_SQUARES, PIECE_CODES, MoveList
from tabiya.kernel.search.events import MAXIMUM_EVENTS
from tabiya.kernel.search.rule_records import HOOKS, MAXIMUM_RULES, Question, Rule
from tabiya.kernel.syzygy.records import NO_ANSWER, WON
from tabiya.kernel.toolchain.records import I8, I16, I32, Cells, Record

MAXIMUM_PLY = 128
MAXIMUM_LINES = 256
BUCKET_BYTES, TAG_BYTES = 64, 4
"""Of the transposition table, for each four entries."""
TABLE_SIZE = 64
"""Of the tables that are indexed by a depth or by a move's number."""

ONGOING, CHECKMATE, STALEMATE, DEAD_POSITION, MOVE_COUNT, REPETITION_DRAWN, REPETITION_WON, REPETITION_LOST = range(8)
"""How the game stands, for the side to move."""
TABLEBASE_UNKNOWN, TABLEBASE_LOST, TABLEBASE_DRAWN, TABLEBASE_WON = range(4)
"""What the tablebases say of a position, for the side to move."""


class Moves(Record):
    length: I16
    moves: Annotated[Cells[I16], MAXIMUM_PLY + 1]


class RootLine(Record):
    score: int
    pv: Moves


class TraceEvent(Record):
    event: I8
    ply: I8
    move: I16
    amount: I32
    """The depth on entering, the score on leaving, and plies for an extension or a reduction."""
    alpha: I32
    beta: I32


class TablebaseProbe(Record):
    most_men: int
    """0 switches probing off."""
    minimum_depth: int
    function: int
    """The address of ``probe_result`` in ``syzygy/probing.py``, which only chess has."""
    prober: int
    """The address of its first argument."""
    answers: Annotated[Cells[I8], WON - NO_ANSWER + 1]
    """What each thing that it returns means under the game's `drawRules`, from `NO_ANSWER` on."""
    hits: int


class Control(Record):
    reductions: Annotated[Cells[I16], TABLE_SIZE, TABLE_SIZE]
    """Hundredths of a ply, by depth and move number."""
    frequencies: Annotated[Cells[I16], PIECE_CODES, MAXIMUM_SQUARES, MAXIMUM_SQUARES]
    """Below 4,096, and in the order of the books' counts."""
    sort_values: Annotated[Cells[int], 8]
    """Rank values by type, in millionths, so that sums which tie on paper tie here."""
    sort_ranks: Annotated[Cells[int], 8]
    """How many types are worth less than each."""
    victim_values: Annotated[Cells[int], 8]
    """What taking each type is worth beside the capture history; index 0 is for a promotion."""
    rules: Annotated[Cells[Rule], HOOKS, MAXIMUM_RULES]
    """Users' rules, by hook."""
    question: Question
    rule_counts: Annotated[Cells[I8], HOOKS]
    buckets: int
    tags: int
    bucket_count: int
    stop_flag: int
    """The address of a word that stops the search when it is not 0."""

    node_limit: int
    game_ply: int
    line_count: int
    allowed: Annotated[Cells[I16], MAXIMUM_MOVES]
    allowed_count: int
    """0 allows every root move."""
    trace: int
    """The address of an array of `TraceEvent`, or 0."""
    trace_capacity: int
    trace_plies: int
    trace_length: int
    """This goes on counting once the array is full."""

    nodes: int
    stopped: bool
    completed_depth: int
    selective_depth: int
    best_move_nodes: int
    lines: Annotated[Cells[RootLine], MAXIMUM_LINES]
    current_line: Moves
    counters: Annotated[Cells[int], MAXIMUM_EVENTS]
    nodes_by_depth: Annotated[Cells[int], MAXIMUM_PLY]
    """The nodes searched when each iteration ended."""
    listed: MoveList
    tablebase: TablebaseProbe

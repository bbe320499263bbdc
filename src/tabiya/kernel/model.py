"""The records that every game's rules share with Python and with the search."""

from typing import Annotated

from tabiya.kernel.toolchain.records import I8, I16, Cells, Record

FIRST, SECOND = 0, 1
"""The sides: White or Red, and Black. A piece's code is ``side << 3 | type``, where type 0 is no piece."""
PIECE_CODES = 16
MAXIMUM_SQUARES = 96
MAXIMUM_MOVES = 320
MAXIMUM_TERMS = 2048
MAXIMUM_CUSTOM_CRITERIA = 8
MAXIMUM_CUSTOM_CELLS = 96
CUSTOM_VALUE_LIMIT = 1000
"""The most that the sizes of a custom criterion's counts add up to, over both sides."""
TEXT_LENGTH = 160
NO_MOVE = 0
LARGEST_CLOCK = 30000
"""``Header.clock`` stops here, so that it fits its 16 bits."""
PHASES = 696
"""The phase of the opening position; 0 is the end game. It is 29 times 24, so both measures of phase are exact."""
FULL_SCALE = 1024

MATE = 1 << 29
SCORE_LIMIT = 1 << 28
"""No evaluation is beyond this."""

NOISY, QUIET = 1, 2
"""Kinds of move, to be joined by ``|``. Captures and promotions to a queen are noisy."""


class Header(Record):
    """The start of every game's ``Position``."""

    key: int
    """The Zobrist key of the whole position."""
    structure_key: int
    """The key of the men that seldom move: chess's pawns, or xiangqi's pawns, advisors and elephants."""
    piece_keys: Annotated[Cells[int], 2]
    """The key of each side's other men."""
    placement: int
    """The running sum of ``Model.placement`` over the men on the board."""
    clock: I16
    """Plies towards the move-count draw."""
    reversible: I16
    """How many earlier positions this one might repeat. They are the ones before it in memory."""
    move: I16
    """The move that led here; `NO_MOVE` after a pass or at the start."""
    captured: I8
    """The type of piece that it took."""
    side: I8


class CustomTerms(Record):
    """A user's criterion, which counts ``size`` terms from ``start``."""

    function: int
    """The address of a C function of the addresses of a position and of the `CustomCounts` that it fills."""
    start: int
    size: int


class CustomCounts(Record):
    leads: Annotated[Cells[int], MAXIMUM_CUSTOM_CELLS]
    """The first side's counts, less the second's."""
    counts: Annotated[Cells[int], MAXIMUM_CUSTOM_CELLS]
    """Room for the criterion to count one side in."""


class Model(Record):
    """The start of every game's ``Tables``: the configuration as numbers, and the trace of an evaluation."""

    criteria: int
    """A bit for each criterion with a weight."""
    incremental: bool
    phase_by_men: bool
    scaling_on: bool
    is_chess960: bool
    """Whether FENs are loaded as positions of Chess960."""
    scaling: Annotated[Cells[I16], 13]
    """The fields of ``endGameScaling``, in their order, as parts of `FULL_SCALE`."""
    piece_values: Annotated[Cells[int], 8]
    """Middle-game piece values by type, in the units of scores."""
    custom_count: int
    network: int
    """The address of this thread's `NetworkState`, or 0."""
    side_key: int
    state_keys: Annotated[Cells[int], 16]
    """Zobrist keys for castling, en passant and the like."""
    square_keys: Annotated[Cells[int], PIECE_CODES, MAXIMUM_SQUARES]
    placement: Annotated[Cells[int], PIECE_CODES, MAXIMUM_SQUARES]
    """A man's material and piece-square value, as a packed score for the first side."""
    weights: Annotated[Cells[int], MAXIMUM_TERMS]
    """Each term's score, packed as ``(middle << 32) + end``."""
    counts: Annotated[Cells[I16], MAXIMUM_TERMS]
    """The trace: how often each term applies to the first side, less the second."""
    traced_phase: int
    traced_scale: int
    custom_terms: Annotated[Cells[CustomTerms], MAXIMUM_CUSTOM_CRITERIA]
    tally: CustomCounts
    text: Annotated[Cells[I8], TEXT_LENGTH]
    """A FEN to be loaded, ending in a zero."""


class MoveList(Record):
    count: int
    moves: Annotated[Cells[int], MAXIMUM_MOVES]

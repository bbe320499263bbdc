"""FEN in its xiangqi dialects, and what makes a position illegal."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tabiya.games.xiangqi.geometry import (
    EMPTY,
    FILES,
    PIECE_NAMES,
    RANKS,
    SIDE_NAMES,
    SQUARE_NAMES,
    can_stand,
    letter,
)
from tabiya.games.xiangqi.moves import Cells, is_exposed
from tabiya.support.errors import InputError

START_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"
_LONGEST_FEN = 200
_OTHER_LETTERS = str.maketrans("heHE", "nbNB")
_TURNS = {"w": True, "r": True, "b": False}
_FULL_SET = {"p": 5, "a": 2, "b": 2, "n": 2, "c": 2, "r": 2, "k": 1}


class FenFields(NamedTuple):
    cells: Cells
    turn: bool
    halfmove_clock: int
    fullmove_number: int


def read_fen(fen: str) -> FenFields:
    """Takes n or h for the horse, b or e for the elephant, w or r for Red, with or without dashes and counters."""
    if len(fen.strip()) > _LONGEST_FEN:
        raise InputError(f"a xiangqi FEN has at most {_LONGEST_FEN} characters, and this one has {len(fen)}")
    try:
        setup = _read_fields(fen.split())
    except InputError as error:
        raise InputError(f"{fen!r} is not a xiangqi FEN: {error}") from None
    if faults := list(_misplaced_pieces(setup.cells)) or list(_king_faults(setup)):
        raise InputError(f"{fen!r} is not a legal position: {'; '.join(faults)}")
    return setup


def write_fen(setup: FenFields) -> str:
    rows = ("".join(setup.cells[rank * FILES : (rank + 1) * FILES]) for rank in reversed(range(RANKS)))
    placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(rows))
    return f"{placement} {'w' if setup.turn else 'b'} - - {setup.halfmove_clock} {setup.fullmove_number}"


def _read_fields(fields: list[str]) -> FenFields:
    if not fields:
        raise InputError("it is empty")
    cells = _read_placement(fields[0])
    turn, *rest = fields[1:] or ["w"]
    if turn.lower() not in _TURNS:
        raise InputError(f"the side to move is w, r or b, not {turn!r}")
    counters = rest[2:] if rest[:2] == ["-", "-"] else rest
    if len(counters) > 2 or not all(re.fullmatch(r"[0-9]{1,6}", counter) for counter in counters):
        raise InputError(f"after the side to move come '- -' and two counters, not {' '.join(rest)!r}")
    clock, number = [*map(int, counters), 0, 0][:2]
    return FenFields(cells, _TURNS[turn.lower()], clock, max(number, 1))


def _read_placement(placement: str) -> Cells:
    rows = placement.translate(_OTHER_LETTERS).split("/")
    if len(rows) != RANKS:
        raise InputError(f"it has {len(rows)} ranks, not {RANKS}")
    cells: Cells = []
    for rank, row in enumerate(reversed(rows)):
        if stray := re.search(r"[^1-9pabncrkPABNCRK]", row):
            raise InputError(f"{stray[0]!r} on rank {rank} is not a piece")
        points = re.sub(r"[1-9]", lambda gap: EMPTY * int(gap[0]), row)
        if len(points) != FILES:
            raise InputError(f"rank {rank} has {len(points)} points, not {FILES}")
        cells += points
    return cells


def _misplaced_pieces(cells: Cells) -> Iterator[str]:
    for side, name in SIDE_NAMES.items():
        if letter("k", side) not in cells:
            yield f"{name} has no king"
        for kind, most in _FULL_SET.items():
            if (count := cells.count(letter(kind, side))) > most:
                yield f"{name} has {count} {PIECE_NAMES[kind]}s"
    for square, piece in enumerate(cells):
        if piece != EMPTY and not can_stand(piece.lower(), square, piece.isupper()):
            yield f"{SIDE_NAMES[piece.isupper()]}'s {PIECE_NAMES[piece.lower()]} cannot reach {SQUARE_NAMES[square]}"


def _king_faults(setup: FenFields) -> Iterator[str]:
    red, black = setup.cells.index("K"), setup.cells.index("k")
    if red % FILES == black % FILES and set(setup.cells[red + FILES : black : FILES]) == {EMPTY}:
        yield "the kings face each other"
    elif is_exposed(setup.cells, not setup.turn):
        yield f"{SIDE_NAMES[not setup.turn]} is in check, but it is {SIDE_NAMES[setup.turn]}'s move"

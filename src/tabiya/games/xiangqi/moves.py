"""How the pieces move, over a list of 90 FEN letters."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tabiya.games.xiangqi.geometry import EMPTY, ORIGINS, RAYS, SQUARE_BY_NAME, SQUARE_NAMES, STEPS
from tabiya.support.errors import InputError

Cells = list[str]
PIECES_OF = ("pabncrk", "PABNCRK")
"""Each side's FEN letters, indexed by ``turn``."""


class Move(NamedTuple):
    from_square: int
    to_square: int

    @classmethod
    def from_uci(cls, text: str) -> "Move":
        if not re.fullmatch(r"([a-i][0-9]){2}", text):
            raise InputError(f"{text!r} is not a xiangqi move such as h2e2 (files a-i, ranks 0-9)")
        return cls(SQUARE_BY_NAME[text[:2]], SQUARE_BY_NAME[text[2:]])

    @property
    def promotion(self) -> None:
        return None

    def uci(self) -> str:
        return SQUARE_NAMES[self.from_square] + SQUARE_NAMES[self.to_square]

    def __str__(self) -> str:
        return self.uci()

    def __repr__(self) -> str:
        return f"Move.from_uci({self.uci()!r})"


def targets(cells: Cells, square: int) -> Iterator[int]:
    """Where the piece on ``square`` may go, without regard to its king."""
    piece = cells[square]
    own = PIECES_OF[piece.isupper()]
    if piece in STEPS:
        for target, block in STEPS[piece][square]:
            if cells[target] not in own and (block is None or cells[block] == EMPTY):
                yield target
        return
    for ray in RAYS[square]:
        screens_needed = int(piece in "cC")
        screens = 0
        for target in ray:
            if cells[target] == EMPTY:
                if not screens:
                    yield target
            elif screens < screens_needed:
                screens += 1
            else:
                if cells[target] not in own:
                    yield target
                break


def is_exposed(cells: Cells, side: bool) -> bool:
    """Whether the king of ``side`` is attacked, or faces the other king."""
    king = cells.index(PIECES_OF[side][-1])
    pawn, _, _, horse, cannon, rook, other_king = tuple(PIECES_OF[not side])
    for ray in RAYS[king]:
        screened = False
        for square in ray:
            if (piece := cells[square]) == EMPTY:
                continue
            if screened:
                if piece == cannon:
                    return True
                break
            if piece in (rook, other_king):
                return True
            screened = True
    for piece in (horse, pawn):
        for square, leg in ORIGINS[piece][king]:
            if cells[square] == piece and (leg is None or cells[leg] == EMPTY):
                return True
    return False


def after(cells: Cells, origin: int, target: int) -> Cells:
    moved = cells.copy()
    moved[origin], moved[target] = EMPTY, cells[origin]
    return moved


def legal_targets(cells: Cells, square: int) -> Iterator[int]:
    side = cells[square].isupper()
    return (target for target in targets(cells, square) if not is_exposed(after(cells, square, target), side))


def can_go(cells: Cells, origin: int, target: int) -> bool:
    """Whether the piece on ``origin`` could legally go to ``target``, were it its side's turn."""
    return target in targets(cells, origin) and not is_exposed(after(cells, origin, target), cells[origin].isupper())


def squares_of(cells: Cells, side: bool) -> Iterator[int]:
    own = PIECES_OF[side]
    return (square for square, piece in enumerate(cells) if piece in own)


def attackers(cells: Cells, side: bool, square: int) -> list[int]:
    """The pieces of ``side`` that could capture on ``square``, whatever stands there. Pins are ignored."""
    baited = cells.copy()
    baited[square] = PIECES_OF[not side][0]
    return [origin for origin in squares_of(baited, side) if square in targets(baited, origin)]

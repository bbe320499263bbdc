"""A xiangqi position with its history, shaped like ``chess.Board``."""

import copy
import hashlib
import struct
from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple, Self

from tabiya.games.xiangqi.fen import START_FEN, FenFields, read_fen, write_fen
from tabiya.games.xiangqi.geometry import EMPTY, FILES, RANKS, SQUARES
from tabiya.games.xiangqi.moves import PIECES_OF, Move, can_go, is_exposed, legal_targets, squares_of


def _keys(label: str) -> tuple[int, ...]:
    # Files store these keys, so they come from a fixed hash rather than from a random generator.
    return struct.unpack(f"<{len(SQUARES)}Q", hashlib.shake_128(f"xiangqi {label}".encode()).digest(8 * len(SQUARES)))


_PIECE_KEYS = {piece: _keys(piece) for piece in "".join(PIECES_OF)} | {EMPTY: (0,) * len(SQUARES)}
_BLACK_KEY = _keys("turn")[0]


class _Undo(NamedTuple):
    captured: str
    halfmove_clock: int
    key: int


class Board:
    """``cells`` holds a FEN letter or a dot for each square, from a0. ``halfmove_clock`` counts from a capture."""

    def __init__(self, fen: str = START_FEN) -> None:
        self.cells, self.turn, self.halfmove_clock, self.fullmove_number = read_fen(fen)
        self.move_stack: list[Move] = []
        self._undo: list[_Undo] = []
        self._pieces_key = reduce(xor, (_PIECE_KEYS[piece][square] for square, piece in enumerate(self.cells)))

    @property
    def key(self) -> int:
        return self._pieces_key if self.turn else self._pieces_key ^ _BLACK_KEY

    @property
    def legal_moves(self) -> list[Move]:
        return list(self.generate_legal_moves())

    def generate_legal_moves(self) -> Iterator[Move]:
        for origin in squares_of(self.cells, self.turn):
            for target in legal_targets(self.cells, origin):
                yield Move(origin, target)

    def is_legal(self, move: Move) -> bool:
        origin, target = move
        return origin in SQUARES and self.cells[origin] in PIECES_OF[self.turn] and can_go(self.cells, origin, target)

    def is_capture(self, move: Move) -> bool:
        return self.cells[move.to_square] != EMPTY

    def is_check(self) -> bool:
        return is_exposed(self.cells, self.turn)

    def push(self, move: Move) -> None:
        """Play a move, without checking that it is legal."""
        origin, target = move
        piece, captured = self.cells[origin], self.cells[target]
        self.move_stack.append(move)
        self._undo.append(_Undo(captured, self.halfmove_clock, self._pieces_key))
        self.cells[origin], self.cells[target] = EMPTY, piece
        self._pieces_key ^= _PIECE_KEYS[piece][origin] ^ _PIECE_KEYS[piece][target] ^ _PIECE_KEYS[captured][target]
        self.halfmove_clock = self.halfmove_clock + 1 if captured == EMPTY else 0
        self.fullmove_number += not self.turn
        self.turn = not self.turn

    def pop(self) -> Move:
        origin, target = move = self.move_stack.pop()
        captured, self.halfmove_clock, self._pieces_key = self._undo.pop()
        self.cells[origin], self.cells[target] = self.cells[target], captured
        self.turn = not self.turn
        self.fullmove_number -= not self.turn
        return move

    def peek(self) -> Move:
        return self.move_stack[-1]

    def earlier_occurrences(self) -> list[int]:
        """How many plies ago this position stood, nearest first."""
        reach = min(self.halfmove_clock, len(self._undo))
        return [plies for plies in range(4, reach + 1, 2) if self._undo[-plies].key == self._pieces_key]

    def copy(self, *, stack: bool | int = True) -> Self:
        """``stack`` keeps all of the history, none, or that many of the last moves."""
        first = 0 if stack is True else max(len(self._undo) - stack, 0)
        board = copy.copy(self)
        board.cells, board.move_stack, board._undo = self.cells.copy(), self.move_stack[first:], self._undo[first:]
        return board

    def root(self) -> Self:
        board = self.copy()
        while board.move_stack:
            board.pop()
        return board

    def ply(self) -> int:
        return 2 * (self.fullmove_number - 1) + (not self.turn)

    def fen(self) -> str:
        return write_fen(FenFields(self.cells, self.turn, self.halfmove_clock, self.fullmove_number))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.fen() == other.fen()

    def __repr__(self) -> str:
        return f"Board({self.fen()!r})"

    def __str__(self) -> str:
        return "\n".join(" ".join(self.cells[rank * FILES : (rank + 1) * FILES]) for rank in reversed(range(RANKS)))

"""What the rest of Tabiya may ask of a game. Above this folder, no code asks which game it is playing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol, Self

from tabiya.config.rules import DrawRules
from tabiya.config.ui import MoveNotation


class Move(Protocol):
    """The part of ``chess.Move`` that every game's moves have. Squares count ``rank * files + file`` from zero."""

    @property
    def from_square(self) -> int: ...
    @property
    def to_square(self) -> int: ...
    @property
    def promotion(self) -> int | None: ...
    def uci(self) -> str: ...


class Board(Protocol):
    """The part of ``chess.Board`` that every game's boards have. ``turn`` is true for White, or Red."""

    turn: bool
    halfmove_clock: int
    fullmove_number: int
    move_stack: list[Any]

    @property
    def legal_moves(self) -> Iterable[Move]: ...
    def push(self, move: Any) -> None: ...
    def pop(self) -> Move: ...
    def is_legal(self, move: Any) -> bool: ...
    def is_capture(self, move: Any) -> bool: ...
    def is_check(self) -> bool: ...
    def copy(self, *, stack: bool | int = True) -> Self: ...
    def root(self) -> Self: ...
    def ply(self) -> int: ...
    def fen(self) -> str: ...


@dataclass(frozen=True)
class Outcome:
    """How a game ended. ``winner`` is a ``turn`` value, or None for a draw."""

    winner: bool | None
    reason: str

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner else "0-1"


class Game(ABC):
    """One game's rules and notations. Whatever reads users' text raises ``InputError`` with the cause."""

    name: ClassVar[str]
    files: ClassVar[int]
    ranks: ClassVar[int]
    start_fen: ClassVar[str]
    side_names: ClassVar[Mapping[bool, str]]
    """``turn`` to "White" or "Red", and "Black"; also the names of the players' PGN tags."""
    piece_names: ClassVar[Mapping[str, str]]
    """A lower-case FEN letter to the name that configurations use."""
    figurines: ClassVar[Mapping[str, str]]
    """A FEN letter, in either case, to the character that draws the piece."""
    notations: ClassVar[tuple[MoveNotation, ...]]
    pgn_notation: ClassVar[MoveNotation]

    @abstractmethod
    def board(self, fen: str | None = None) -> Board:
        """The start, or a FEN with or without counters. An illegal position is refused with the reasons."""

    @abstractmethod
    def square_name(self, square: int) -> str: ...

    @abstractmethod
    def pieces(self, board: Board) -> dict[int, str]:
        """Each occupied square's FEN letter."""

    @abstractmethod
    def move_from_uci(self, text: str) -> Move:
        """A move that Tabiya itself stored; legality is not checked."""

    @abstractmethod
    def parse_move(self, board: Board, text: str) -> Move:
        """A legal move in any of the game's notations; UCI where two collide."""

    @abstractmethod
    def format_move(self, board: Board, move: Move, notation: MoveNotation) -> str: ...

    @abstractmethod
    def outcome(self, board: Board, rules: DrawRules) -> Outcome | None:
        """The referee's verdict on the position as it stands, or None while the game goes on."""

    @abstractmethod
    def can_win(self, board: Board, side: bool) -> bool:
        """Whether ``side`` has the material to win when the other runs out of time."""

    @abstractmethod
    def position_key(self, board: Board) -> int:
        """A 64-bit key of the position without its counters. It is stored in files, so it never changes."""

    @abstractmethod
    def flipped(self, board: Board) -> Board:
        """The colour-flipped position, without history."""

    @abstractmethod
    def flipped_move(self, move: Move) -> Move: ...

    @abstractmethod
    def encode_move(self, move: Move) -> int:
        """The kernel's 16-bit form of a move."""

    @abstractmethod
    def decode_move(self, code: int) -> Move: ...

    def format_line(self, board: Board, moves: Iterable[Move], notation: MoveNotation) -> list[str]:
        board = board.copy(stack=False)
        texts = []
        for move in moves:
            texts.append(self.format_move(board, move, notation))
            board.push(move)
        return texts

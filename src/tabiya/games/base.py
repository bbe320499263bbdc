"""What the rest of Tabiya may ask of a game. Above this folder, no code asks which game it is playing."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Protocol, Self

from tabiya.config.models.engine import FenDialect
from tabiya.config.models.rules import DrawRules
from tabiya.config.models.ui import MoveNotation
from tabiya.support.errors import InputError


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


@dataclass
class Replay:
    """A line as a book stores it. ``keys`` and ``footprints`` have one more entry, for the position that it ends in."""

    codes: list[int] = field(default_factory=list)
    """Each move's ``encode_move``; 0 for a null move."""
    letters: list[str] = field(default_factory=list)
    """The FEN letter of each moving piece."""
    keys: list[int] = field(default_factory=list)
    footprints: list[int] = field(default_factory=list)
    """Of the side to move."""
    fault: str | None = None
    """Why the token after the last of ``codes`` cannot be played."""


class Game(ABC):
    """One game's rules and notations. Whatever reads users' text raises ``InputError`` with the cause."""

    name: ClassVar[str]
    """A configuration's ``game``. Variants share it, and with it a kernel and networks."""
    is_chess960: ClassVar[bool] = False
    back_ranks: ClassVar[int] = 1
    """How many ways there are to set up one side."""
    files: ClassVar[int]
    ranks: ClassVar[int]
    river: ClassVar[int | None] = None
    """How many ranks lie below the river, if the board has one."""
    palaces: ClassVar[tuple[tuple[int, int], ...]] = ()
    """Each palace's lower left and upper right squares."""
    start_fen: ClassVar[str]
    side_names: ClassVar[Mapping[bool, str]]
    """``turn`` to "White" or "Red", and "Black"; also the names of the players' PGN tags."""
    piece_names: ClassVar[Mapping[str, str]]
    """A lower-case FEN letter to the name that configurations use."""
    piece_values: ClassVar[Mapping[str, float]]
    """A lower-case FEN letter to the pawns that players count it as."""
    figurines: ClassVar[Mapping[str, str]]
    """A FEN letter, in either case, to the character that draws the piece."""
    notations: ClassVar[tuple[MoveNotation, ...]]
    pgn_notation: ClassVar[MoveNotation]
    pgn_tags: ClassVar[Mapping[str, str]] = {}
    """The tags that open every game written, to say which game and notation it is."""
    pgn_variants: ClassVar[frozenset[str]] = frozenset()
    """The values of a Variant or Game tag that mean this game, in lower case and without spaces."""
    protocol_variant: ClassVar[str | None] = None
    """The variant that selects this game under xboard and UCI_Variant; None for the game that they play by default."""
    legacy_encodings: ClassVar[tuple[str, ...]] = ("cp1252",)
    """What a file that is not Unicode may be."""

    @property
    def title(self) -> str:
        """The name that tells variants apart too, as `game_named` takes it."""
        return self.name

    @abstractmethod
    def board(self, fen: str | None = None) -> Board:
        """The start, or a FEN with or without counters. An illegal position is refused with the reasons.

        A field that the board contradicts is dropped with a warning.
        """

    @abstractmethod
    def square_name(self, square: int) -> str: ...

    @abstractmethod
    def pieces(self, board: Board) -> dict[int, str]:
        """Each occupied square's FEN letter."""

    @abstractmethod
    def attackers(self, board: Board, side: bool, square: int) -> list[int]:
        """The squares of ``side``'s men that could capture on ``square``, whoever's turn it is. Pins are ignored."""

    @abstractmethod
    def between(self, origin: int, target: int) -> list[int]:
        """The squares that a move passes: the line between its ends, a horse's leg or an elephant's eye."""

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

    def start_with(self, first: int, second: int) -> str:
        """The FEN in which each side has the back rank of this number."""
        return self.start_fen

    def can_castle(self, fen: str) -> bool:
        """Whether a FEN, legal or not, has castling rights, each with its king and rook at home."""
        return False

    def check_board(self, board: Board) -> None:  # noqa: B027
        """Refuse a caller's own board if it follows another variant's rules."""

    def variant_hint(self, other: str) -> str:
        """For the end of a refusal: how to play ``other``, a title or a PGN variant, if a key is all it takes."""
        return ""

    def setup_tags(self, fen: str) -> dict[str, str]:
        """The PGN tags that a game from this position needs."""
        return {} if fen == self.start_fen else {"SetUp": "1", "FEN": fen}

    def xboard_move(self, board: Board, move: Move) -> str:
        return move.uci()

    def format_line(self, board: Board, moves: Iterable[Move], notation: MoveNotation) -> list[str]:
        board = board.copy(stack=False)
        texts = []
        for move in moves:
            texts.append(self.format_move(board, move, notation))
            board.push(move)
        return texts

    def parse_pgn_move(self, board: Board, token: str) -> Move:
        """A move from a file, where nothing is assumed that a person at the keyboard may leave out."""
        return self.parse_move(board, token)

    def fen_in_dialect(self, fen: str, dialect: FenDialect) -> str:
        """As another program wants it, where the game's programs disagree."""
        return fen

    def shift_ranks(self, move: str, shift: int) -> str:
        """A move in coordinates with ``shift`` added to its ranks, where programs disagree on the first's number."""
        return move

    def first_rank(self, fen: str | None, moves: Sequence[str], usual: int = 0) -> int:
        """What a recorded game has added to its ranks, for `shift_ranks` to take off; ``usual`` if either fits."""
        return 0

    def material(self, board: Board) -> float:
        """Both sides' men together, by `piece_values`."""
        return sum(self.piece_values[letter.lower()] for letter in self.pieces(board).values())

    @cached_property
    def starting_material(self) -> float:
        return self.material(self.board())

    def footprint(self, board: Board, side: bool) -> int:
        """One bit for each square on which ``side`` has a man."""
        return sum(1 << square for square, letter in self.pieces(board).items() if letter.isupper() == side)

    def replay(self, fen: str | None, tokens: Sequence[str]) -> Replay:
        """Play a line of PGN moves as far as it is legal. A game may override this with a quicker way."""
        board = self.board(fen)
        line = Replay(keys=[self.position_key(board)], footprints=[self.footprint(board, board.turn)])
        for token in tokens:
            try:
                move = self.parse_pgn_move(board, token)
            except InputError as error:
                line.fault = str(error)
                break
            line.codes.append(self.encode_move(move))
            line.letters.append(self.pieces(board).get(move.from_square, " "))
            board.push(move)
            line.keys.append(self.position_key(board))
            line.footprints.append(self.footprint(board, board.turn))
        return line

    def polyglot_key(self, board: Board) -> int:
        raise InputError(f"a Polyglot book cannot hold {self.name} moves")

    def polyglot_move(self, board: Board, word: int) -> Move | None:
        """The move that a Polyglot entry means here, or None if that is illegal."""
        raise InputError(f"a Polyglot book cannot hold {self.name} moves")

"""What the protocols share: what can be asked of a running program, and what it answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tabiya.config.models.engine import FenDialect, OutsideEngine
from tabiya.engine.clocks import Clock
from tabiya.engine.results import MATE_CENTIPAWNS, RULED_WIN_CENTIPAWNS
from tabiya.formats.faults import excerpt
from tabiya.games import Board, Game, Move, Outcome
from tabiya.players.identity import Identity, identify
from tabiya.players.outside.options import DeclaredOption, find_option
from tabiya.players.outside.process import Process
from tabiya.players.seat import Forfeit
from tabiya.sessions.records import Termination
from tabiya.support.errors import InputError

_LONGEST_MATE = 500


class Request(NamedTuple):
    """The limits of one search. With none, it goes on until it is hurried."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None
    clocks: tuple[Clock, Clock] | None = None
    """The mover's and the opponent's, where the program shares out its own time."""
    root_moves: tuple[Move, ...] | None = None
    multipv: int = 1


class ReportedLine(NamedTuple):
    centipawns: float
    mate: int | None
    pv: Sequence[str]
    is_bound: bool = False

    @classmethod
    def scored(cls, centipawns: float, pv: Sequence[str], is_bound: bool = False) -> "ReportedLine":
        return cls(max(-RULED_WIN_CENTIPAWNS, min(centipawns, RULED_WIN_CENTIPAWNS)), None, pv, is_bound)

    @classmethod
    def mating(cls, moves: int, pv: Sequence[str], is_bound: bool = False) -> "ReportedLine":
        moves = max(-_LONGEST_MATE, min(moves, _LONGEST_MATE))
        centipawns = MATE_CENTIPAWNS - 2 * moves + 1 if moves > 0 else -MATE_CENTIPAWNS - 2 * moves
        return cls(centipawns, moves, pv, is_bound)


@dataclass
class Reply:
    """The last that a program reported of its search, with the moves as it wrote them."""

    depth: int = 0
    selective_depth: int = 0
    nodes: int = 0
    variations: dict[int, ReportedLine] = field(default_factory=dict)
    """By rank, from 1."""

    def report(self, rank: int, variation: ReportedLine, depth: int) -> bool:
        """Whether it is kept. A bound from a failed aspiration window does not replace a true score."""
        if variation.is_bound and rank in self.variations and not self.variations[rank].is_bound:
            return False
        self.variations[rank] = variation
        if rank == 1:
            self.depth = depth
        return True


Listener = Callable[[Reply], None]


class Client(ABC):
    """Our side of a protocol, for one run of a program. Any call that waits may raise ``Silent`` or ``Exited``."""

    def __init__(self, process: Process, program: OutsideEngine, game: Game) -> None:
        self.process, self._program, self._game = process, program, game
        self.name = ""
        self.declared: dict[str, DeclaredOption] = {}
        self.is_reusable = not program.restart
        self._sent: dict[str, str] = {}
        self._first_rank = program.first_rank or 0
        self._fen_dialect = program.fen_dialect or FenDialect.STANDARD
        self._root_fen: str | None = None

    def open(self) -> None:
        """Agree the protocol and set the options. Raises ``Unfit``."""
        self._greet()
        for name, value in self._program.options.items():
            option = find_option(name, self.declared.values())
            text = self._sent[option.name] = option.spell(value)
            if option.kind != "button" or text == "true":
                self._set_option(option.name, None if option.kind == "button" else text)
        self.process.send(*self._program.start_lines)

    def identify(self) -> Identity:
        defaults = [name for name, text in self._sent.items() if text == self.declared[name].default]
        arguments, directory = self._program.words[1:], self._program.directory
        return identify(self.name, self.process.path, arguments, self._sent, defaults, directory)

    def new_game(self, board: Board) -> None:
        """From this board's root. It returns only when the program is ready."""
        fen = board.root().fen()
        # A program that plays Chess960 may shuffle a start of its own, unless it is given one.
        self._root_fen = None if fen == self._game.start_fen and not self._game.is_chess960 else fen
        self._begin_game()

    @abstractmethod
    def _greet(self) -> None:
        """Learn its name and its options."""

    @abstractmethod
    def _set_option(self, name: str, value: str | None) -> None: ...

    @abstractmethod
    def _begin_game(self) -> None: ...

    @abstractmethod
    def prepare(self, board: Board, request: Request) -> None:
        """All that need not be on the program's clock. The board must continue the game so far. Raises ``Unfit``."""

    @abstractmethod
    def go(self, board: Board, request: Request) -> None: ...

    @abstractmethod
    def listen(self, board: Board, seconds: float, on_report: Listener | None = None) -> tuple[Move, Reply]:
        """Wait for its move. Raises ``Forfeit``."""

    @abstractmethod
    def hurry(self) -> None:
        """Ask for its move at once. Any thread may."""

    @abstractmethod
    def ponder(self, board: Board, request: Request) -> None:
        """Let it think on, after its own move."""

    @abstractmethod
    def end_game(self, outcome: Outcome | None) -> None: ...

    def _sign(self, board: Board) -> int:
        """What turns its scores into the mover's."""
        return -1 if self._program.white_pov and not board.turn else 1

    def parse_move(self, board: Board, text: str) -> Move | None:
        try:
            return self._game.parse_move(board, self._game.shift_ranks(text, -self._first_rank)) or None
        except InputError:
            return None

    def _played(self, board: Board, text: str) -> Move:
        if (move := self.parse_move(board, text)) is None:
            raise Forfeit(Termination.RULES_INFRACTION, "illegal move", f"it played {excerpt(text)}")
        return move

    def _spell(self, move: Move) -> str:
        return self._game.shift_ranks(move.uci(), self._first_rank)

    def _spell_fen(self, fen: str) -> str:
        return self._game.fen_in_dialect(fen, self._fen_dialect)

"""What a game's ``rules`` module gives to the game-independent code.

Positions lie in one array, each after the one that it came from, so making a move writes the next slot and taking it
back costs nothing. A move is a positive 15-bit number. Scores are for the side to move.
"""

from tabiya.kernel.model import Header, Model, MoveList
from tabiya.kernel.toolchain.records import Record

FILES: int
RANKS: int
SQUARES: int
PIECE_LETTERS: str
"""The lower-case FEN letter of each type, from type 1."""
KING: int
STALEMATE_LOSES: bool
HAS_TABLEBASES: bool
STATE_KEYS: int
"""How many of ``Model.state_keys`` the game uses."""

class Position(Header): ...
class Tables(Model): ...
class Dangers(Record): ...

def prepare(tables: Tables) -> None:
    """Derive the game's own tables and empty its caches, after Python has filled the `Model`."""

def load(tables: Tables, position: Position) -> bool:
    """Read ``tables.text``. False where it is no FEN, or a position that kernel code is not safe in."""

def origin(move: int) -> int: ...
def target(move: int) -> int: ...
def piece_at(position: Position, square: int) -> int: ...
def victim(position: Position, move: int) -> int:
    """The type of piece that the move takes, or 0."""

def is_noisy(position: Position, move: int) -> bool: ...
def generate(position: Position, kinds: int, moves: MoveList) -> None:
    """Append the candidates of these kinds. They may include moves that `is_legal` refuses."""

def is_candidate(position: Position, move: int) -> bool:
    """Whether `generate` would give this move, which may be any 15-bit number."""

def is_legal(position: Position, move: int) -> bool:
    """Whether a candidate is legal."""

def count_moves(position: Position) -> int: ...
def has_move(position: Position) -> bool: ...
def in_check(position: Position) -> bool: ...
def gives_check(position: Position, move: int) -> bool: ...
def key_after(tables: Tables, position: Position, move: int) -> int:
    """The next position's key, or nearly always so: it serves only to prefetch."""

def play(tables: Tables, position: Position, move: int) -> Position:
    """Make a legal move in the next slot, and return that."""

def pass_turn(tables: Tables, position: Position) -> Position:
    """The same for a pass, which is never made in check."""

def can_pass(position: Position) -> bool:
    """Whether zugzwang is unlikely."""

def is_dead(position: Position) -> bool:
    """Whether the material left draws the game."""

def tablebase_men(position: Position) -> int:
    """How many men there are; or `SQUARES`, where no table can hold the position, as with a castling right."""

def repetition_verdict(tables: Tables, position: Position, plies: int) -> int:
    """1, 0 or -1 as the side to move wins, draws or loses, the position having stood ``plies`` ago too."""

def evaluate(tables: Tables, position: Position) -> int: ...
def trace_evaluation(tables: Tables, position: Position) -> int:
    """`evaluate`, adding to ``tables.counts`` as it goes."""

def game_phase(tables: Tables, position: Position) -> int:
    """From `PHASES` in the opening to 0 in the end game."""

def material_gain(tables: Tables, position: Position, move: int) -> int:
    """What the move wins at once, by capture, promotion or the like."""

def wins_exchange(tables: Tables, position: Position, move: int, threshold: int) -> bool:
    """Whether the static exchange that the move starts gains at least ``threshold``."""

def is_threatened(tables: Tables, position: Position, square: int) -> bool:
    """Whether a piece worth saving stands there, and the enemy could take it with profit."""

def find_dangers(tables: Tables, position: Position, dangers: Dangers) -> None:
    """Note what the enemy of the side to move attacks. The two questions below answer 1 or 0 from it."""

def is_attacked(dangers: Dangers, square: int) -> int: ...
def is_attacked_by_lesser(dangers: Dangers, kind: int, square: int) -> int: ...

"""What a session holds, as plain values."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from tabiya.games import Board, Game, Outcome

if TYPE_CHECKING:
    from tabiya.config.models.root import Config


class Opening(NamedTuple):
    """Where the players take over: a position (None for the usual start) and moves in UCI form."""

    fen: str | None = None
    moves: tuple[str, ...] = ()
    name: str = ""

    @property
    def turn(self) -> bool:
        """Whose move it is afterwards, without the cost of a board."""
        return ((self.fen or "").split()[1:2] == ["b"]) == len(self.moves) % 2

    def board(self, game: Game) -> Board:
        board = game.board(self.fen)
        for move in self.moves:
            push_stored_move(game, board, move)
        return board


def push_stored_move(game: Game, board: Board, text: str) -> None:
    if not board.is_legal(move := game.move_from_uci(text)):
        raise ValueError(f"the move {text} is illegal")
    board.push(move)


class PlayedMove(NamedTuple):
    """A player's move in UCI form, with its score for the mover. Stored as a list, so new fields go last."""

    move: str
    centipawns: float | None = None
    mate: int | None = None
    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0
    book: str = ""
    """How a book move matched; empty for a searched move."""
    names: tuple[str, ...] = ()

    @classmethod
    def from_list(cls, fields: Sequence[Any]) -> "PlayedMove":
        move, centipawns, mate, depth, nodes, seconds, book, names = fields[:8]
        score = (None if centipawns is None else float(centipawns)), (None if mate is None else int(mate))
        return cls(str(move), *score, int(depth), int(nodes), float(seconds), str(book), tuple(map(str, names)))


class Termination(StrEnum):
    """Values of PGN's Termination tag. Only a person's game is ever unterminated."""

    NORMAL = "normal"
    ADJUDICATION = "adjudication"
    TIME_FORFEIT = "time forfeit"
    RULES_INFRACTION = "rules infraction"
    ABANDONED = "abandoned"
    UNTERMINATED = "unterminated"


PLAYED_OUT = (Termination.NORMAL, Termination.ADJUDICATION)
"""The result of any other game says nothing of its positions."""


class Effort(NamedTuple):
    """Totals over one side's searched moves."""

    moves: int = 0
    depth: int = 0
    nodes: int = 0
    seconds: float = 0.0


@dataclass(frozen=True)
class GameRecord:
    opening: Opening
    moves: tuple[PlayedMove, ...]
    """The moves after the opening."""
    outcome: Outcome
    termination: Termination = Termination.NORMAL
    detail: str = ""
    """What exactly went wrong, in a forfeited game."""
    white_effort: Effort = field(default_factory=Effort)
    black_effort: Effort = field(default_factory=Effort)

    @property
    def uci_moves(self) -> list[str]:
        """Every move from ``opening.fen``, the opening's included."""
        return [*self.opening.moves, *(played.move for played in self.moves)]

    @property
    def all_moves(self) -> tuple[PlayedMove, ...]:
        """The same with their scores. The opening's have "opening" for their book."""
        return *(PlayedMove(move, book="opening") for move in self.opening.moves), *self.moves

    @property
    def result(self) -> str:
        return "*" if self.termination is Termination.UNTERMINATED else self.outcome.result

    @property
    def white_points(self) -> float:
        return 0.5 if self.outcome.winner is None else float(self.outcome.winner)

    def digest(self) -> int:
        """Equal for identical games."""
        text = " ".join([self.opening.fen or "", *self.uci_moves, self.outcome.result])
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


class GameKey(NamedTuple):
    """A game's place in its batch, both counted from zero."""

    pairing: int
    number: int


class GameResult(NamedTuple):
    """A finished game without its moves: all that scores need."""

    key: GameKey
    half_points: int
    """White's."""
    reason: str
    termination: str
    digest: int
    white_effort: Effort
    black_effort: Effort


@dataclass(frozen=True)
class Bundle:
    """Copies of the files that games need, known by a digest of their contents."""

    digest: str
    blobs: Mapping[str, bytes] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def of(cls, blobs: Mapping[str, bytes]) -> "Bundle":
        digest = hashlib.sha256()
        for name, data in sorted(blobs.items()):
            digest.update(f"{name}\0{len(data)}\0".encode())
            digest.update(data)
        return cls(digest.hexdigest(), blobs)


@dataclass(frozen=True)
class Player:
    name: str
    settings: str
    """Its resolved configuration, as JSON. An outside engine takes only the limits from it."""
    files: Bundle
    program: str | None = None
    """An outside engine's entry, as JSON."""
    pinned: tuple[tuple[str, str], ...] = ()
    """In a job: the checksums that its program or its tables must have. See ``players/pinning.py``."""

    def config(self) -> "Config":
        from tabiya.config.loading.loader import config_from_data

        return config_from_data(json.loads(self.settings), f"the player {self.name}")

    @property
    def tablebases(self) -> str | list[str] | None:
        """The folders that it needs on the machine where it plays, or None. They are not among its files."""
        return (json.loads(self.settings).get("searchOptions", {}).get("syzygy") or {}).get("folders")


def labelled(name: str, label: str) -> str:
    """Under other conditions it is another player, so it has another name."""
    return f"{name} [{label}]" if label else name


@dataclass(frozen=True)
class Pairing:
    first: str
    second: str
    varied: Mapping[str, object] = field(default_factory=dict)
    """In a sweep or an ablation, the keys in which ``first`` differs from the base."""
    counted: int | None = None
    """Under a sequential test, how many games it has consumed. Later ones count nowhere."""
    verdict: str | None = None
    conditions: Mapping[str, object] = field(default_factory=dict)
    """The values of ``batch.conditions`` that both players have."""
    label: str = ""
    """The conditions in short, as in ``searchDepth=2``. The players' names end with it: see `labelled`."""

    def plain(self, name: str) -> str:
        """A player's name without the conditions."""
        return name.removesuffix(labelled("", self.label))

    @property
    def is_self_play(self) -> bool:
        return self.first == self.second

    def opening_number(self, number: int) -> int:
        """Two players swap colours on each opening; for one alone that would only repeat the game."""
        return number if self.is_self_play else number // 2

    def first_is_white(self, number: int) -> bool:
        return self.is_self_play or number % 2 == 0

    def colours(self, number: int) -> tuple[str, str]:
        """The names of White and Black."""
        return (self.first, self.second) if self.first_is_white(number) else (self.second, self.first)

"""One game as ``play`` keeps it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from tabiya.games import Board, Game, Outcome
from tabiya.sessions.records import PlayedMove
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError

KIND = "play"
GAME_PREFIX = "play/game/"
OPPONENT_PREFIX = "play/opponent/"
STATE = "play/state"


@dataclass(frozen=True)
class PlayState:
    current: int
    """The number of the game that is open."""
    configured: list[dict[str, Any]]
    """The sides and limits that the configuration last gave."""

    def __post_init__(self) -> None:
        if not all(isinstance(each.get("limits"), dict) for each in self.configured):
            raise ValueError("the limits are missing")


class PlayedGame(BaseModel):
    """Stored as JSON, so a field that is added later needs a default."""

    model_config = ConfigDict(
        alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True, allow_inf_nan=False
    )

    game: str
    """Its `Game.title`."""
    fen: str | None = None
    moves: list[PlayedMove] = Field(default_factory=list)
    ending: Outcome | None = None
    """An end that the position does not show, such as a resignation."""
    humans: set[bool] = Field(default_factory=set)
    names: dict[bool, str] = Field(default_factory=dict)
    opponent: str = ""
    """The key of the engine's record in the session. Earlier releases kept none."""
    date: str = Field(default_factory=lambda: datetime.date.today().strftime("%Y.%m.%d"))
    origin: str = ""
    """Where its first moves came from, in words."""
    tags: dict[str, str] | None = None
    """Not None in a game from another file, which is only ever branched from."""
    annotations: dict[int, list[str]] = Field(default_factory=dict)
    """An opened game's comments, glyphs and variations, as words of PGN, by the number of plies that they follow."""
    limits: dict[str, Any] = Field(default_factory=dict)
    """The keys of ``searchOptions`` that end a search."""
    clocks_from: int = Field(0, ge=0)
    """The ply at which the clocks were last started afresh."""
    handicaps: dict[bool, float] = Field(default_factory=dict)
    running: float = 0.0
    """Seconds used so far on the move in progress."""

    @classmethod
    def of(cls, game: Game, board: Board) -> Self:
        """The game that led to a position."""
        fen = board.root().fen()
        moves = [PlayedMove(move.uci()) for move in board.move_stack]
        return cls(game=game.title, fen=None if fen == game.start_fen else fen, moves=moves)

    @property
    def is_blank(self) -> bool:
        return not (self.moves or self.fen or self.ending)

    @property
    def opponent_name(self) -> str | None:
        """None if no engine has taken part."""
        sides = {True, False} - self.humans if self.moves and self.tags is None else ()
        return next((self.names.get(side) for side in sides), None)

    def require(self, game: Game, subject: str) -> None:
        if self.game != game.title:
            hint = game.variant_hint(self.game)
            raise InputError(f"{subject} is {self.game}, and this configuration plays {game.title}{hint}")

    def board(self, game: Game) -> Board:
        """The final position. Every move is checked, since the engine trusts what it is given."""
        board = game.board(self.fen)
        for ply, played in enumerate(self.moves, 1):
            move = game.move_from_uci(played.move)
            if not board.is_legal(move):
                raise InputError(f"ply {ply} of the game, {played.move}, is not a legal move")
            board.push(move)
        return board

    def pgn_tags(self, game: Game, names: Mapping[bool, str]) -> dict[str, str]:
        tags = {"Event": "Tabiya game", "Date": self.date or "????.??.??"}
        tags |= {game.side_names[side]: name for side, name in names.items()}
        if self.ending and self.ending.reason == "time":
            tags["Termination"] = "time forfeit"
        return tags | (self.tags or {})

    def branch(self, plies: int, origin: str) -> "PlayedGame":
        """A new game that shares the first moves."""
        return PlayedGame(
            game=self.game,
            fen=self.fen,
            moves=self.moves[:plies],
            annotations={ply: words for ply, words in self.annotations.items() if ply <= plies},
            humans=set(self.humans),
            origin=origin,
            limits=self.limits,
            clocks_from=min(self.clocks_from, plies),
            handicaps=dict(self.handicaps),
        )


def stored_records(session: Session) -> list[PlayedGame]:
    return list(session.records(GAME_PREFIX, PlayedGame).values())


def stored_opponents(session: Session) -> dict[str, tuple[dict[str, Any], list[str]]]:
    """By key, each engine's configuration and checksums."""
    records = session.records(OPPONENT_PREFIX, tuple[dict[str, Any], list[str]])
    return {name.removeprefix(OPPONENT_PREFIX): record for name, record in records.items()}


def stored_state(session: Session) -> PlayState | None:
    state: PlayState | None = session.get(STATE, kind=PlayState | None)
    return state

"""Generated training games inside a session. ``generate`` keeps one series of them; the tuner keeps several."""

import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from tabiya.formats.training.games import LARGEST_SCORE, NO_MOVE, NO_SCORE, ScoredGame, ScoredGames, grouped
from tabiya.games import Game, Outcome
from tabiya.sessions.records import Bundle, GameKey, GameRecord, Opening, PlayedMove, Player, Termination
from tabiya.sessions.series import WINNERS, Series, StoredGame
from tabiya.sessions.store import Session
from tabiya.sessions.values import expand
from tabiya.support.errors import InputError

GENERATE = "generate"
"""The kind of session that holds nothing else."""
RESCORED = "scored again"
"""The reason of a game that was played elsewhere, and only given new scores here."""
_PREFIX = "generation/"
_COUNTS = ("games", "positions", "nodes", "checked", "whiteWins", "draws")
_RANDOM_MOVE = 1 << 15
_ROWS_AT_ONCE = 20
_QUICK_COMPRESSION = 1
"""Higher levels cost time, and moves and scores hardly compress."""
_LONGEST_MATE = 500


class GeneratedGame(NamedTuple):
    scored: ScoredGame
    reason: str
    is_adjudicated: bool
    nodes: int
    is_checked: bool
    """Whether the referee has replayed it."""

    @property
    def positions(self) -> int:
        return int(np.count_nonzero(np.asarray(self.scored.scores) != NO_SCORE))

    def record(self, game: Game) -> GameRecord:
        termination = Termination.ADJUDICATION if self.is_adjudicated else Termination.NORMAL
        outcome = Outcome(WINNERS[round(self.scored.half_points)], self.reason)
        return GameRecord(*_as_played(game, self.scored), outcome, termination)


class Totals(NamedTuple):
    games: int = 0
    positions: int = 0
    nodes: int = 0
    checked: int = 0
    white_wins: int = 0
    draws: int = 0


@dataclass(frozen=True)
class _GenerationRecord:
    order: int
    config: dict[str, Any]
    positions: int
    seconds: float
    player: tuple[str, str, str]
    """Its name, its settings and the digest of its files."""
    openings: str
    engineVersion: str
    program: str | None = None


def generation_names(session: Session) -> list[str]:
    """In the order in which they began."""
    records = session.records(_PREFIX, _GenerationRecord)
    return [name.removeprefix(_PREFIX) for name in sorted(records, key=lambda name: records[name].order)]


class StoredGeneration(Series):
    """Its games are numbered from zero, without gaps."""

    engine_signature = ""

    def __init__(self, session: Session, name: str | None = None) -> None:
        """The series of that name, or the session's latest."""
        names = generation_names(session)
        if not names or (name is not None and name not in names):
            raise InputError(f"{session.path}: there are no generated games{f' called {name!r}' if name else ''} here")
        self.session, self.name = session, name or names[-1]
        record: _GenerationRecord = session.get(_PREFIX + self.name, kind=_GenerationRecord)
        self._record, self.config_data = record, record.config
        self.wanted_positions, self.seconds = record.positions, record.seconds
        self.engine_signature, self.openings_digest = record.engineVersion, record.openings

    @classmethod
    def create(
        cls, session: Session, name: str, config_data: Mapping[str, Any], player: Player, openings: Bundle, version: str
    ) -> Self:
        record = _GenerationRecord(
            order=len(generation_names(session)),
            config=dict(config_data),
            positions=config_data["generation"]["positions"],
            seconds=0,
            player=(player.name, player.settings, session.put_files(player.files.blobs).digest),
            openings=session.put_files(openings.blobs).digest,
            engineVersion=version,
            program=player.program,
        )
        session.put(_PREFIX + name, vars(record))
        session.commit()
        return cls(session, name)

    def save(self) -> None:
        """Commit the games added, and the attributes that may change."""
        changing = {"positions": self.wanted_positions, "seconds": self.seconds, "engineVersion": self.engine_signature}
        self.session.put(_PREFIX + self.name, vars(self._record) | changing)
        self.session.commit()

    @property
    def opening_files(self) -> Bundle:
        return self.session.files(self.openings_digest)

    def finished_games(self) -> int:
        return self.totals().games

    @cached_property
    def players(self) -> dict[str, Player]:
        """There is one."""
        name, settings, digest = self._record.player
        return {name: Player(name, settings, Bundle(digest), self._record.program)}

    def totals(self) -> Totals:
        sums = ", ".join(f"coalesce(sum({column}), 0)" for column in _COUNTS)
        return Totals(*self.session.query(f"SELECT {sums} FROM generated WHERE series = ?", (self.name,))[0])

    def add(self, first: int, games: Sequence[GeneratedGame]) -> Totals:
        """Returns what these games add to the totals."""
        joined = ScoredGames.of([game.scored for game in games])
        nodes, checked = sum(game.nodes for game in games), sum(game.is_checked for game in games)
        results = [int(np.count_nonzero(joined.half_points == points)) for points in range(3)]
        totals = Totals(len(games), int((joined.scores != NO_SCORE).sum()), nodes, checked, results[2], results[1])
        points = [int(each) if each % 1 == 0 else each for each in joined.half_points.tolist()]
        header = [
            [game.scored.fen, len(game.scored.moves), half_points, game.reason, game.is_adjudicated]
            for game, half_points in zip(games, points, strict=True)
        ]
        moves = (joined.moves | joined.is_random * _RANDOM_MOVE).astype("<u2")
        data = b"%b\n%b%b" % (json.dumps(header).encode(), moves.tobytes(), joined.scores.astype("<i2").tobytes())
        row = (self.name, first, *totals, zlib.compress(data, _QUICK_COMPRESSION))
        self.session.query(f"INSERT INTO generated VALUES ({', '.join('?' * len(row))})", row)
        return totals

    def _rows(self) -> Iterator[tuple[int, list[Any], ScoredGames]]:
        """A few at a time, so that the writer never waits long."""
        number = 0
        sql = f"SELECT first, data FROM generated WHERE series = ? AND first >= ? ORDER BY first LIMIT {_ROWS_AT_ONCE}"
        while rows := self.session.query(sql, (self.name, number)):
            for first, data in rows:
                if first != number:
                    raise self.session.damaged(f"generated game {number + 1:,} is missing")
                header, games = self.session.decode(self._decode, first, data)
                yield first, header, games
                number += len(header)

    def _decode(self, first: int, data: bytes) -> tuple[list[Any], ScoredGames]:
        text, _, body = expand(data).partition(b"\n")
        header = json.loads(text)
        fens, lengths, half_points, *_ = zip(*header, strict=True)
        if min(lengths) < 0 or not 0 <= min(half_points) <= max(half_points) <= 2:
            raise ValueError("a game has no such length or result")
        moves, scores = np.frombuffer(body, "<u2").reshape(2, sum(lengths))
        places = [f"{self.session.path}, game {first + index + 1:,}" for index in range(len(header))]
        by_game = list(map(str, fens)), places, np.array(half_points), np.array(lengths, np.int32)
        return header, ScoredGames(*by_game, moves & _RANDOM_MOVE - 1, scores.view("<i2"), moves >= _RANDOM_MOVE)

    def scored_games(self) -> Iterator[ScoredGames]:
        """Grouped afresh, since the rows are cut as the workers happened to deliver them."""
        return grouped(game for _, _, games in self._rows() for game in games)

    def generated_games(self) -> Iterator[GeneratedGame]:
        """Nodes and checks are kept only as totals."""
        for _, header, games in self._rows():
            for scored, (*_, reason, is_adjudicated) in zip(games, header, strict=True):
                yield GeneratedGame(scored, str(reason), bool(is_adjudicated), 0, False)

    def games(self) -> Iterator[StoredGame]:
        """As a batch gives them, which is much slower. Depths and nodes are not kept by move."""
        [name], game = self.players, self.game
        for number, generated in enumerate(self.generated_games()):
            yield StoredGame(GameKey(0, number), name, name, generated.record(game))


def _as_played(game: Game, scored: ScoredGame) -> tuple[Opening, tuple[PlayedMove, ...]]:
    texts = [game.decode_move(int(code)).uci() for code in scored.moves if code != NO_MOVE]
    scores, sign = list(map(int, scored.scores)), 1 if game.board(scored.fen).turn else -1
    opening = next((ply for ply, score in enumerate(scores) if score != NO_SCORE), len(scores))
    played = []
    for ply in range(opening, len(texts)):
        score = scores[ply] * sign * (-1) ** ply
        plies = LARGEST_SCORE - abs(score)
        mate = (plies + 1) // 2 * (1 if score > 0 else -1) if 0 <= plies <= _LONGEST_MATE else None
        played.append(PlayedMove(texts[ply], None if scores[ply] == NO_SCORE else float(score), mate))
    return Opening(None if scored.fen == game.start_fen else scored.fen, tuple(texts[:opening])), tuple(played)

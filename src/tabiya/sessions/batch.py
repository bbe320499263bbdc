"""One batch of games inside a session. ``run`` keeps one; the tuner keeps several."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

from tabiya.config.models.rules import Variant
from tabiya.games import DEFAULT_GAME, Game, Outcome, get_game
from tabiya.sessions.records import (
    Bundle,
    Effort,
    GameKey,
    GameRecord,
    GameResult,
    Opening,
    Pairing,
    PlayedMove,
    Player,
    Termination,
)
from tabiya.sessions.store import Session, expand
from tabiya.support.errors import InputError

MAIN = "main"
WINNERS = {0: False, 1: None, 2: True}
_EFFORTS = "whiteMoves, whiteDepth, whiteNodes, whiteSeconds, blackMoves, blackDepth, blackNodes, blackSeconds"
_COUNTED = "(counted IS NULL OR number < counted)"


class StoredGame(NamedTuple):
    key: GameKey
    white: str
    black: str
    record: GameRecord


def batch_names(session: Session) -> list[str]:
    return [name for (name,) in session.query("SELECT name FROM batches ORDER BY batch")]


def game_of(session: Session, config_data: Mapping[str, Any]) -> Game:
    from tabiya.config.models.root import GAMES

    if (name := config_data.get("game")) not in GAMES:
        raise session.damaged(f"there is no game called {name!r}")
    if (variant := config_data.get("variant", Variant.STANDARD)) not in list(Variant):
        raise session.damaged(f"there is no variant called {variant!r}")
    if variant != Variant.STANDARD and name != DEFAULT_GAME:
        raise session.damaged(f"{name} has no variant {variant}")
    return get_game(name, Variant(variant))


class StoredBatch:
    def __init__(self, session: Session, name: str | None = None) -> None:
        """The batch of that name, or the session's latest."""
        names = batch_names(session)
        if session.kind == "play":
            raise InputError(f"{session.path}: these games are from `tabiya play`, whose :games and :export show them")
        if session.kind == "generate":
            raise InputError(f"{session.path}: these are training games, which `tabiya status` and `export` show")
        if not names:
            why = ": SPSA stores only those of its matches" if session.records("tuning/iteration/") else ""
            raise InputError(f"{session.path}: this session holds no games yet{why}")
        if name is not None and name not in names:
            raise InputError(f"{session.path}: there is no batch {name!r} here, only {', '.join(names)}")
        self.session = session
        self.name = name or names[-1]
        [(self._id, config, games)] = session.query(
            "SELECT batch, config, games FROM batches WHERE name = ?", (self.name,)
        )
        with session.decoding():
            self.config_data: dict[str, Any] = dict(json.loads(config))
            self.games_per_pairing = int(games)

    @classmethod
    def create(
        cls,
        session: Session,
        name: str,
        config_data: Mapping[str, Any],
        players: Iterable[Player],
        pairings: Iterable[Pairing],
    ) -> Self:
        [(batch,)] = session.query("SELECT count(*) FROM batches")
        row = (batch, name, json.dumps(config_data), config_data["batch"]["games"])
        session.query("INSERT INTO batches VALUES (?, ?, ?, ?)", row)
        for player in players:
            session.put_files(player.files.blobs)
            session.query(
                "INSERT INTO players VALUES (?, ?, ?, ?, ?)",
                (batch, player.name, player.settings, player.files.digest, player.program),
            )
        for index, pairing in enumerate(pairings):
            session.query(
                "INSERT INTO pairings VALUES (?, ?, ?, ?, ?, ?, NULL)",
                (batch, index, pairing.first, pairing.second, json.dumps(pairing.varied), pairing.counted),
            )
        return cls(session, name)

    def get(self, name: str, default: Any = None) -> Any:
        """A record of this batch's own."""
        return self.session.get(f"batch/{self._id}/{name}", default)

    def put(self, name: str, value: object) -> None:
        self.session.put(f"batch/{self._id}/{name}", value)

    @cached_property
    def game(self) -> Game:
        return game_of(self.session, self.config_data)

    @property
    def engine_version(self) -> str:
        return str(self.get("engineVersion", ""))

    def is_finished(self) -> bool:
        sql = "SELECT pairing, count(*) FROM results WHERE batch = ? GROUP BY pairing"
        played = dict(self.session.query(sql, (self._id,)))
        return all(
            pairing.verdict or played.get(index, 0) >= self.games_per_pairing
            for index, pairing in enumerate(self.pairings())
        )

    def set_games_per_pairing(self, games: int) -> None:
        self.session.query("UPDATE batches SET games = ? WHERE batch = ?", (games, self._id))
        self.games_per_pairing = games

    @cached_property
    def players(self) -> dict[str, Player]:
        """Their bundles are empty; ``session.files`` has the contents."""
        sql = "SELECT name, settings, bundle, program FROM players WHERE batch = ? ORDER BY rowid"
        rows = self.session.query(sql, (self._id,))
        return {name: Player(name, settings, Bundle(digest), program) for name, settings, digest, program in rows}

    def pairings(self) -> list[Pairing]:
        sql = "SELECT first, second, varied, counted, verdict FROM pairings WHERE batch = ? ORDER BY pairing"
        with self.session.decoding():
            return [
                Pairing(self.players[first].name, self.players[second].name, dict(json.loads(varied)), *test)
                for first, second, varied, *test in self.session.query(sql, (self._id,))
            ]

    def record_test(self, pairing: int, counted: int, verdict: str | None) -> None:
        sql = "UPDATE pairings SET counted = ?, verdict = ? WHERE batch = ? AND pairing = ?"
        self.session.query(sql, (counted, verdict, self._id, pairing))

    def add_opening(self, number: int, opening: Opening, position: int, draws: int) -> None:
        """``position`` is its signed key, and ``draws`` how many candidates have been drawn so far."""
        row = (self._id, number, opening.fen, " ".join(opening.moves), opening.name, position, draws)
        self.session.query("INSERT INTO openings VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def opening(self, number: int) -> Opening:
        sql = "SELECT fen, moves, name FROM openings WHERE batch = ? AND opening = ?"
        with self.session.decoding():
            [(fen, moves, name)] = self.session.query(sql, (self._id, number))
            return Opening(fen, tuple(moves.split()), name)

    def opening_draws(self) -> list[tuple[int, int]]:
        """Each opening's ``position`` and ``draws``, in order."""
        return self.session.query("SELECT position, draws FROM openings WHERE batch = ? ORDER BY opening", (self._id,))

    def add_moves(self, key: GameKey, ply: int, moves: Sequence[PlayedMove]) -> None:
        """Moves of an unfinished game, from ``ply`` plies after its opening. They replace any from there on."""
        row = (self._id, key.number, key.pairing, ply, json.dumps(moves))
        self._forget_moves(key, ply)
        self.session.query("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?)", row)

    def _forget_moves(self, key: GameKey, ply: int) -> None:
        sql = "DELETE FROM unfinished WHERE batch = ? AND number = ? AND pairing = ? AND ply >= ?"
        self.session.query(sql, (self._id, key.number, key.pairing, ply))

    def forget_unfinished(self) -> None:
        self.session.query("DELETE FROM unfinished WHERE batch = ?", (self._id,))

    def finished_games(self) -> int:
        """Counted or not."""
        return int(self.session.query("SELECT count(*) FROM results WHERE batch = ?", (self._id,))[0][0])

    def finishing_order(self) -> dict[GameKey, int]:
        """For each game, how many finished before it."""
        rows = self.session.query("SELECT pairing, number FROM results WHERE batch = ? ORDER BY game", (self._id,))
        return {GameKey(*row): place for place, row in enumerate(rows)}

    def unfinished(self) -> dict[GameKey, tuple[PlayedMove, ...]]:
        sql = "SELECT pairing, number, ply, moves FROM unfinished WHERE batch = ? ORDER BY number, pairing, ply"
        games: dict[GameKey, tuple[PlayedMove, ...]] = {}
        with self.session.decoding():
            for pairing, number, ply, text in self.session.query(sql, (self._id,)):
                key = GameKey(pairing, number)
                games[key] = games.get(key, ())[:ply] + _decode_moves(text)
        return games

    def finish(self, key: GameKey, game: GameRecord) -> GameResult:
        half_points, digest = round(2 * game.white_points), game.digest()
        reason, efforts = game.outcome.reason, (game.white_effort, game.black_effort)
        moves = zlib.compress(json.dumps(game.moves, separators=(",", ":")).encode(), 1)
        self.session.query("INSERT INTO games VALUES (NULL, ?)", (moves,))
        self.session.query(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, last_insert_rowid(), ?, ?, ?, ?, ?, ?, ?, ?)",
            (self._id, key.number, key.pairing, half_points, reason, game.termination.value, game.detail, digest)
            + efforts[0]
            + efforts[1],
        )
        self._forget_moves(key, 0)
        return GameResult(key, half_points, reason, game.termination.value, digest, *efforts)

    def _pages(self, columns: str, condition: str, size: int) -> Iterator[Any]:
        """Rows in schedule order, read a page at a time so that the writer never waits long."""
        after = (-1, -1)
        sql = (
            f"SELECT number, pairing, {columns} WHERE batch = ? AND (number, pairing) > (?, ?) AND {condition} "
            "ORDER BY number, pairing LIMIT ?"
        )
        while rows := self.session.query(sql, (self._id, *after, size)):
            yield from rows
            after = rows[-1][:2]

    def results(self) -> Iterator[GameResult]:
        """Every finished game, counted or not."""
        for row in self._pages(f"halfPoints, reason, termination, digest, {_EFFORTS} FROM results", "1", 5000):
            yield GameResult(GameKey(row[1], row[0]), *row[2:6], Effort(*row[6:10]), Effort(*row[10:]))  # type: ignore[call-arg]

    def digest_of(self, key: GameKey) -> int:
        """The one that was stored when the game finished."""
        sql = "SELECT digest FROM results WHERE batch = ? AND number = ? AND pairing = ?"
        return int(self.session.query(sql, (self._id, key.number, key.pairing))[0][0])

    def games(self, only: Iterable[GameKey] | None = None, *, uncounted: bool = False) -> Iterator[StoredGame]:
        """The finished games that count, or the ``uncounted`` too, in schedule order: by number, then by pairing."""
        pairings, condition = self.pairings(), "1" if uncounted else _COUNTED
        if only is not None:
            places = ",".join(f"{key.number * len(pairings) + key.pairing:d}" for key in only)
            condition += f" AND number * {len(pairings)} + pairing IN ({places})"
        columns = (
            f"halfPoints, reason, termination, detail, moves, {_EFFORTS} "
            "FROM results CROSS JOIN pairings USING (batch, pairing) CROSS JOIN games USING (game)"
        )
        for number, index, half_points, reason, termination, detail, moves, *efforts in self._pages(
            columns, condition, 100
        ):
            with self.session.decoding():
                pairing = pairings[index]
                record = GameRecord(
                    self.opening(pairing.opening_number(number)),
                    _decode_moves(expand(moves)),
                    Outcome(WINNERS[half_points], reason),
                    Termination(termination),
                    detail,
                    Effort(*efforts[:4]),
                    Effort(*efforts[4:]),
                )
            white, black = pairing.colours(number)
            yield StoredGame(GameKey(index, number), white, black, record)


def _decode_moves(text: str | bytes) -> tuple[PlayedMove, ...]:
    return tuple(map(PlayedMove.from_list, json.loads(text)))

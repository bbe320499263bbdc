"""One batch of games inside a session. ``run`` keeps one; the tuner keeps several."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from tabiya.games import Outcome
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
from tabiya.sessions.series import WINNERS, Series, StoredGame
from tabiya.sessions.store import Session
from tabiya.sessions.values import expand, from_json
from tabiya.support.errors import InputError

MAIN = "main"
REDESIGNS = "redesigns"
"""A batch's record of how often its design was changed."""
_EFFORTS = "whiteMoves, whiteDepth, whiteNodes, whiteSeconds, blackMoves, blackDepth, blackNodes, blackSeconds"
_COUNTED = "(counted IS NULL OR number < counted)"


def batch_names(session: Session) -> list[str]:
    return [name for (name,) in session.query("SELECT name FROM batches ORDER BY batch")]


class StoredBatch(Series):
    def __init__(self, session: Session, name: str | None = None) -> None:
        """The batch of that name, or the session's latest."""
        names = batch_names(session)
        if session.kind == "play":
            raise InputError(
                f"{session.path}: these games are from `tabiya play`, which `tabiya status` and `export` show"
            )
        if session.kind == "generate":
            raise InputError(f"{session.path}: these are training games, which `tabiya status` and `export` show")
        if not names:
            raise InputError(f"{session.path}: this session holds no games yet")
        if name is not None and name not in names:
            raise InputError(f"{session.path}: there is no batch {name!r} here, only {', '.join(names)}")
        self.session = session
        self.name = name or names[-1]
        [(self._id, config, games)] = session.query(
            "SELECT batch, config, games FROM batches WHERE name = ?", (self.name,)
        )
        self.config_data = session.decode(from_json, config, dict[str, Any])
        self.games_per_pairing: int = games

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
        created = cls(session, name)
        created._add_field(players, pairings)
        return created

    def _add_field(self, players: Iterable[Player], pairings: Iterable[Pairing]) -> None:
        stored: set[str] = set()
        for player in players:
            if player.files.blobs and player.files.digest not in stored:
                stored.add(self.session.put_files(player.files.blobs).digest)
            row = (self._id, player.name, player.settings, player.files.digest, player.program)
            self.session.query("INSERT INTO players VALUES (?, ?, ?, ?, ?)", row)
        for index, each in enumerate(pairings):
            meeting = each.first, each.second, json.dumps(each.varied), each.counted, each.verdict
            values = (self._id, index, *meeting, json.dumps(each.conditions), each.label)
            self.session.query("INSERT INTO pairings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values)

    def redesigned(
        self,
        config_data: Mapping[str, Any],
        players: Iterable[Player],
        pairings: Iterable[Pairing],
        places: Sequence[int],
    ) -> Self:
        """With these players and pairings, among which each of the old pairings has its ``places``, with its games."""
        query = self.session.query
        query("UPDATE batches SET config = ? WHERE batch = ?", (json.dumps(config_data), self._id))
        query("DELETE FROM players WHERE batch = ?", (self._id,))
        query("DELETE FROM pairings WHERE batch = ?", (self._id,))
        self._add_field(players, pairings)
        query("CREATE TEMP TABLE places (old INTEGER PRIMARY KEY, new INTEGER)")
        for row in enumerate(places):
            query("INSERT INTO places VALUES (?, ?)", row)
        # By way of negative numbers, so that no two games ever have one key.
        for table in ("results", "unfinished"):
            for number in ("-1 - (SELECT new FROM places WHERE old = pairing)", "-1 - pairing"):
                query(f"UPDATE {table} SET pairing = {number} WHERE batch = ?", (self._id,))
        query("DROP TABLE places")
        self.put(REDESIGNS, self.get(REDESIGNS, 0) + 1)
        return type(self)(self.session, self.name)

    def get(self, name: str, default: Any = None) -> Any:
        """A record of this batch's own."""
        return self.session.get(f"batch/{self._id}/{name}", default)

    def put(self, name: str, value: object) -> None:
        self.session.put(f"batch/{self._id}/{name}", value)

    @property
    def engine_signature(self) -> str:
        return str(self.get("engineVersion", ""))

    @property
    def opening_files(self) -> Bundle:
        return self.session.files(self.get("openings"))

    @property
    def table_files(self) -> Bundle:
        return self.session.files(self.get("tables"))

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
        sql = "SELECT name, settings, bundle, program FROM players WHERE batch = ? ORDER BY rowid"
        rows = self.session.query(sql, (self._id,))
        return {name: Player(name, settings, Bundle(digest), program) for name, settings, digest, program in rows}

    def pairings(self) -> list[Pairing]:
        columns = "first, second, varied, counted, verdict, conditions, label"
        rows = self.session.query(f"SELECT {columns} FROM pairings WHERE batch = ? ORDER BY pairing", (self._id,))

        def decode(first: str, second: str, varied: str, counted: int, verdict: str, both: str, label: str) -> Pairing:
            names = self.players[first].name, self.players[second].name
            return Pairing(*names, dict(json.loads(varied)), counted, verdict, dict(json.loads(both)), label)

        return [self.session.decode(decode, *row) for row in rows]

    def record_test(self, pairing: int, counted: int, verdict: str | None) -> None:
        sql = "UPDATE pairings SET counted = ?, verdict = ? WHERE batch = ? AND pairing = ?"
        self.session.query(sql, (counted, verdict, self._id, pairing))

    def add_opening(self, number: int, opening: Opening, position: int, draws: int) -> None:
        """``position`` is its signed key, and ``draws`` how many candidates have been drawn so far."""
        row = (self._id, number, opening.fen, " ".join(opening.moves), opening.name, position, draws)
        self.session.query("INSERT INTO openings VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def opening(self, number: int) -> Opening:
        sql = "SELECT fen, moves, name FROM openings WHERE batch = ? AND opening = ?"
        return self.session.decode(_decode_opening, self.session.query(sql, (self._id, number)))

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
        for pairing, number, ply, text in self.session.query(sql, (self._id,)):
            key = GameKey(pairing, number)
            games[key] = games.get(key, ())[:ply] + self.session.decode(_decode_moves, text)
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
        [(pairings,)] = self.session.query("SELECT count(*) FROM pairings WHERE batch = ?", (self._id,))
        for row in self._pages(f"halfPoints, reason, termination, digest, {_EFFORTS} FROM results", "1", 5000):
            if not 0 <= row[1] < pairings or row[2] not in WINNERS:
                raise self.session.damaged("a game has no such pairing or result")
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

        def decode(number: int, index: int, half_points: int, reason: str, *rest: Any) -> StoredGame:
            pairing, (termination, detail, moves, *efforts) = pairings[index], rest
            record = GameRecord(
                self.opening(pairing.opening_number(number)),
                _decode_moves(expand(moves)),
                Outcome(WINNERS[half_points], reason),
                Termination(termination),
                detail,
                Effort(*efforts[:4]),
                Effort(*efforts[4:]),
            )
            return StoredGame(GameKey(index, number), *pairing.colours(number), record)

        for row in self._pages(columns, condition, 100):
            yield self.session.decode(decode, *row)


def _decode_opening(rows: list[Any]) -> Opening:
    [(fen, moves, name)] = rows
    return Opening(fen, tuple(moves.split()), name)


def _decode_moves(text: str | bytes) -> tuple[PlayedMove, ...]:
    return tuple(map(PlayedMove.from_list, json.loads(text)))

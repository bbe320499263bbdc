"""A batch's finished games as PGN, CSV or EPD. Games limited by depth or nodes export to the same bytes every time."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from tabiya.config.models.time_control import TimeControl
from tabiya.config.models.ui import MoveNotation
from tabiya.experiments.credits import Credits
from tabiya.exports.evaluations import score_after
from tabiya.formats.epd import format_epd
from tabiya.formats.pgn_writer import format_game
from tabiya.formats.training.games import whole_score
from tabiya.games import Game
from tabiya.sessions.played_game import PlayedGame
from tabiya.sessions.played_series import PlayedSeries
from tabiya.sessions.records import PLAYED_OUT, GameRecord, PlayedMove, push_stored_move
from tabiya.sessions.series import Series, StoredGame
from tabiya.support.errors import InputError, argument

_COLUMNS = "game pairing round white black result termination reason plies whiteNodes blackNodes opening fen moves"
_EPD_MATE = 32767
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def notation_named(game: Game, name: str | None) -> MoveNotation | None:
    try:
        notation = None if name is None else MoveNotation(name)
    except ValueError:
        raise InputError(f"{argument('notation')} is one of {', '.join(MoveNotation)}, not {name!r}") from None
    if notation and notation not in game.notations:
        raise InputError(f"{argument('notation')}: {game.name} has {', '.join(game.notations)}, but not {notation}")
    return notation


def as_pgn(
    batch: Series, notation: MoveNotation | None, traditional: bool, provenance: bool, paths: bool
) -> Iterator[str]:
    """``notation`` and ``traditional`` are those of `format_game`."""
    return map(PgnWriter(batch, notation, traditional, provenance, paths).text, batch.games())


class PgnWriter:
    """Once made, it needs the session no more."""

    def __init__(
        self,
        batch: Series,
        notation: MoveNotation | None = None,
        traditional: bool = False,
        provenance: bool = False,
        paths: bool = False,
    ) -> None:
        self._batch, self._notation, self._traditional, self._provenance = batch, notation, traditional, provenance
        self._controls = {name: _time_control_tag(json.loads(each.settings)) for name, each in batch.players.items()}
        self._credits = Credits(batch, paths)

    def text(self, stored: StoredGame) -> str:
        with self._batch.session.interpreting():
            if isinstance(self._batch, PlayedSeries):
                return self._persons_text(self._batch.records[stored.key.number], stored)
            return self._engines_text(stored)

    def _engines_text(self, stored: StoredGame) -> str:
        game, record, names = self._batch.game, stored.record, {True: stored.white, False: stored.black}
        board = record.opening.board(game)
        comments: list[str] = ["book"] * len(board.move_stack)
        for played in record.moves:
            comments.append(_comment(played, board.turn, self._controls[names[board.turn]] != "-"))
            push_stored_move(game, board, played.move)
        if comments:
            comments[-1] += f" {_ending(record)}"
        tags = {**_tags(self._batch, stored, self._controls), "PlyCount": len(comments)}
        tags |= self._credits.pgn_tags(stored, self._provenance)
        if self._provenance:
            tags["RandomSeed"] = self._batch.config_data["randomSeed"]
        return format_game(
            game, board, tags, record.result, comments, notation=self._notation, traditional=self._traditional
        )

    def _persons_text(self, played: PlayedGame, stored: StoredGame) -> str:
        """As `play` itself exports it, with its date and any annotations."""
        game = self._batch.game
        tags = {"Round": stored.key.number + 1, **played.pgn_tags(game, played.names)}
        return format_game(
            game,
            played.board(game),
            tags,
            stored.record.result,
            annotations=played.annotations,
            notation=self._notation,
            traditional=self._traditional,
        )


def _time_control_tag(settings: dict[str, Any]) -> str:
    control = settings["searchOptions"]["timeControl"]
    # A clock of nodes is no time control that another program could compare with its own.
    return "-" if control is None or control.get("nodesPerSecond") else TimeControl.model_validate(control).pgn_tag()


def _tags(batch: Series, stored: StoredGame, controls: dict[str, str]) -> dict[str, object]:
    sides, record = batch.game.side_names, stored.record
    tags: dict[str, object] = {"Event": batch.config_data.get("name") or "Tabiya batch", "Round": stored.key.number + 1}
    tags |= {sides[True]: stored.white, sides[False]: stored.black}
    if record.opening.name:
        tags["Opening"] = record.opening.name
    white, black = controls[stored.white], controls[stored.black]
    if white == black:
        tags["TimeControl"] = white
    else:
        tags |= {f"{sides[True]}TimeControl": white, f"{sides[False]}TimeControl": black}
    return tags | {"Termination": record.termination.value, "TerminationDetails": _ending(record)}


def _ending(record: GameRecord) -> str:
    return f"{record.outcome.reason} ({record.detail})" if record.detail else record.outcome.reason


def _comment(played: PlayedMove, is_white: bool, is_timed: bool) -> str:
    """The commands that python-chess and Lichess read. A score is White's, after the move."""
    if played.book:
        return f"book: {'; '.join(played.names)}" if played.names else "book"
    score = score_after(played.centipawns, played.mate, is_white)
    words = [score.command(played.depth)] if score else []
    if is_timed:
        minutes, milliseconds = divmod(round(played.seconds * 1000), 60_000)
        words.append(f"[%emt {minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}]")
    return " ".join(filter(None, words))


def game_row(game: Game, number: int, stored: StoredGame) -> dict[str, Any]:
    (key, white, black, record), moves = stored, stored.record.uci_moves
    cells = (
        *(number, key.pairing + 1, key.number + 1, white, black),
        *(record.result, record.termination.value, record.outcome.reason, len(moves)),
        *(record.white_effort.nodes, record.black_effort.nodes),
        *(record.opening.name, record.opening.fen or game.start_fen, " ".join(moves)),
    )
    return dict(zip(_COLUMNS.split(), cells, strict=True))


def as_csv(batch: Series) -> Iterator[str]:
    yield _csv_row(*_COLUMNS.split())
    game, credits = batch.game, Credits(batch)
    for number, stored in batch.numbered():
        white, black = credits.names(stored)
        yield _csv_row(*game_row(game, number, stored._replace(white=white, black=black)).values())


def _csv_row(*cells: object) -> str:
    """A spreadsheet would run a cell that starts like a formula, unless an apostrophe marks it as text."""
    row = io.StringIO()
    safe = (f"'{cell}" if str(cell).lstrip(" ").startswith(_FORMULA_STARTS) else cell for cell in cells)
    csv.writer(row).writerow(safe)
    return row.getvalue().removesuffix("\r\n") + "\n"


def as_epd(batch: Series) -> Iterator[str]:
    """Each position in which a player moved, labelled with the game's result, as tuners read them.

    A forfeit's result says nothing of its positions, so they are left out.
    """
    game = batch.game
    for number, stored in batch.numbered():
        if stored.record.termination not in PLAYED_OUT:
            continue
        board, lines = stored.record.opening.board(game), []
        for played in stored.record.moves:
            position = board.copy(stack=False)
            push_stored_move(game, board, played.move)
            operations: dict[str, object] = {"c9": stored.record.result}
            if played.centipawns is not None:
                operations |= {"ce": _centipawn_evaluation(played.centipawns, played.mate), "acd": played.depth}
            operations["sm"] = game.format_move(position, board.move_stack[-1], game.pgn_notation)
            operations["id"] = f"game {number} ply {len(board.move_stack)}"
            lines.append(format_epd(position, operations) + "\n")
        yield "".join(lines)


def _centipawn_evaluation(centipawns: float, mate: int | None) -> int:
    """The standard gives a mate as 32,767 less its plies, and keeps all other scores within 32,000."""
    if mate is None:
        return whole_score(centipawns)
    return _EPD_MATE - (2 * mate - 1) if mate > 0 else -_EPD_MATE - 2 * mate

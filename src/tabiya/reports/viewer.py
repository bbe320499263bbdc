"""The games that go on the page's board, as the data that ``viewer.js`` reads."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from tabiya.exports.evaluations import score_after
from tabiya.games import Game
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import PLAYED_OUT, GameKey, GameResult, push_stored_move
from tabiya.sessions.series import StoredGame
from tabiya.web.assets import board_data


def viewer_data(batch: StoredBatch, most: int) -> dict[str, Any]:
    counted = _counted(batch)
    numbers = {result.key: number for number, result in enumerate(counted, 1)}
    return games_data(batch.game, ((numbers[each.key], each) for each in batch.games(only=_choose(counted, most))))


def games_data(game: Game, numbered: Iterable[tuple[int, StoredGame]]) -> dict[str, Any]:
    return {"board": board_data(game), "games": [_game_data(game, *each) for each in numbered]}


def _counted(batch: StoredBatch) -> list[GameResult]:
    """In the order of ``export``, which gives each game its number."""
    limits = [math.inf if pairing.counted is None else pairing.counted for pairing in batch.pairings()]
    return [result for result in batch.results() if result.key.number < limits[result.key.pairing]]


def _choose(counted: Sequence[GameResult], most: int) -> set[GameKey]:
    """Forfeits take up to a quarter of the places. The rest are spread evenly over the pairings and their games."""
    chosen = set(_spread([result.key for result in counted if result.termination not in PLAYED_OUT], most // 4))
    rest = sorted(result.key for result in counted if result.key not in chosen)
    if len(rest) > most - len(chosen):
        # Both games of an opening, so that neither colour is favoured.
        pairs = _spread(range(0, len(rest) - 1, 2), (most - len(chosen) + 1) // 2)
        rest = [rest[index + half] for index in pairs for half in (0, 1)][: most - len(chosen)]
    return chosen | set(rest)


def _spread(items: Sequence[Any], most: int) -> list[Any]:
    return list(items) if len(items) <= most else [items[index * len(items) // most] for index in range(most)]


def _game_data(game: Game, number: int, stored: StoredGame) -> dict[str, Any]:
    record = stored.record
    board = game.board(record.opening.fen)
    data = {
        "number": number,
        "players": [stored.white, stored.black],
        "result": record.result,
        "ending": f"{record.outcome.reason} ({record.detail})" if record.detail else record.outcome.reason,
        "opening": record.opening.name,
        "fen": board.fen(),
        "firstPly": board.ply(),
    }
    plies = []
    for played in record.all_moves:
        score, mate = score_after(played.centipawns, played.mate, board.turn) or (None, None)
        push_stored_move(game, board, played.move)
        move = board.pop()
        text = game.format_move(board, move, game.pgn_notation)
        board.push(move)
        plies.append([played.move, text, board.fen(), score, mate, played.depth, played.nodes, played.book])
    return data | {"plies": plies}

"""The text format: ``FEN | score | result``, both for White, or Red."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tabiya.formats.training.games import NO_MOVE, ScoredGames
from tabiya.games import Game


def write_text(game: Game, games: ScoredGames, chosen: NDArray[np.bool_]) -> Iterator[bytes]:
    """A game at a time."""
    for each, span in zip(games, games.spans(), strict=True):
        board, lines = game.board(each.fen), []
        plies = games.moves[span].tolist(), games.scores[span].tolist(), chosen[span].tolist()
        for code, score, is_chosen in zip(*plies, strict=True):
            if is_chosen:
                lines.append(f"{board.fen()} | {score} | {round(each.half_points / 2, 4)}\n")
            if code != NO_MOVE:
                board.push(game.decode_move(code))
        yield "".join(lines).encode()

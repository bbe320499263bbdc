"""The chances of a win, a draw and a loss, by score and material. ``benchmarks.strength.wdl`` fits and checks them."""

import math
from typing import NamedTuple

from tabiya.engine.results import RULED_WIN_CENTIPAWNS, Line
from tabiya.games import Board, Game

Quadratic = tuple[float, float, float]
"""Its values with no material, half of the starting material, and all of it."""


def _at(values: Quadratic, share: float) -> float:
    """The curve is drawn through their logarithms, so that it stays above zero."""
    weights = (2 * share - 1) * (share - 1), 4 * share * (1 - share), share * (2 * share - 1)
    return math.exp(sum(weight * math.log(value) for weight, value in zip(weights, values, strict=True)))


def _logistic(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


class WdlModel(NamedTuple):
    even_chance: Quadratic
    """The lead at which half of the games are won."""
    spread: Quadratic
    """The change of lead for which the odds of a win grow e times."""
    power: float
    """The lead is the score in pawns to this power, since each further pawn adds less."""

    def chances(self, centipawns: float, share: float) -> tuple[float, float, float]:
        """``share`` is how much of the starting material is on the board."""
        even_chance, spread = (_at(values, min(share, 1)) for values in (self.even_chance, self.spread))
        lead = math.copysign(abs(centipawns / 100) ** self.power, centipawns)
        win, loss = (_logistic((each - even_chance) / spread) for each in (lead, -lead))
        return win, 1 - win - loss, loss

    def expected_result(self, centipawns: float, share: float) -> float:
        win, draw, _ = self.chances(centipawns, share)
        return win + draw / 2


MODELS = {
    "chess": WdlModel((1.54, 1.23, 0.93), (0.27, 0.53, 0.83), 0.76),
    "xiangqi": WdlModel((4.6, 1.1, 1.13), (0.55, 0.57, 1.05), 0.79),
}
"""From the games of each game's strongest preset against itself."""


def material_share(game: Game, board: Board) -> float:
    return game.material(board) / game.starting_material


def wdl(game: Game, board: Board, line: Line) -> tuple[int, int, int]:
    """Thousandths for the side to move, which add up to 1,000."""
    if line.mate is not None or abs(line.centipawns) >= RULED_WIN_CENTIPAWNS:
        return (1000, 0, 0) if line.centipawns > 0 else (0, 0, 1000)
    win, _, loss = MODELS[game.name].chances(line.centipawns, material_share(game, board))
    wins, losses = round(1000 * win), round(1000 * loss)
    return wins, 1000 - wins - losses, losses

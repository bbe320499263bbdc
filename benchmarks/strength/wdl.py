"""Fits the model of engine/wdl.py to a preset's games against itself, and checks its calibration on other games.

    python -m benchmarks.strength.wdl [--config neural] [--nodes 2000] [--positions 50000] [--workers 1] [--folder DIR]

It prints the entry for MODELS, and the table of docs/reference/protocols.md. The check has half as many positions.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

import tabiya
from tabiya.annotation.verdicts import lichess_curve
from tabiya.engine.wdl import MODELS, WdlModel, material_share
from tabiya.formats.training.games import MATE_SCORES
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session
from tabiya.statistics.elo import Z_95

SCORE_BANDS = (0, 50, 100, 200, 400, 800, MATE_SCORES)
MATERIAL_BANDS = (0, 0.35, 0.7, 2)
PLIES_APART = 5
"""Neighbouring positions say nearly the same, so the fit takes only some."""


class Sample(NamedTuple):
    """For the side that is ahead, since the model is symmetric."""

    game: int
    centipawns: float
    share: float
    outcome: int
    """0, 1 and 2 for a win, a draw and a loss."""


def play(options: argparse.Namespace, seed: int, positions: int, folder: Path) -> Iterator[Sample]:
    keys = {"randomSeed": seed, "maximumPlies": 400, "searchOptions.softNodes": options.nodes}
    keys["generation"] = {"positions": positions, "adjudication": {"resign": {"centipawns": 2000}}}
    path = folder / f"wdl-{Path(options.config).stem}-{seed}.tabiya"
    tabiya.generate(tabiya.load_config(options.config, keys), path, workers=options.workers)
    with Session.read(path) as session:
        stored = StoredGeneration(session)
        game = stored.game
        for number, played in enumerate(each for games in stored.scored_games() for each in games):
            board = game.board(played.fen)
            for code, score in zip(played.moves.tolist(), played.scores.tolist(), strict=True):
                if abs(score) < MATE_SCORES:
                    is_first_ahead = score > 0 or (score == 0 and board.turn)
                    outcome = 2 - played.half_points if is_first_ahead else played.half_points
                    yield Sample(number, abs(score), material_share(game, board), round(outcome))
                board.push(game.decode_move(code))


def predictions(model: WdlModel, samples: list[Sample]) -> np.ndarray:
    return np.array([model.chances(each.centipawns, each.share) for each in samples])


def log_loss(model: WdlModel, samples: list[Sample]) -> float:
    chances = predictions(model, samples)[np.arange(len(samples)), [each.outcome for each in samples]]
    return -np.log(np.maximum(chances, 1e-4)).mean()


def fit(samples: list[Sample]) -> WdlModel:
    def model(values: np.ndarray) -> WdlModel:
        return WdlModel(tuple(values[:3].tolist()), tuple(values[3:6].tolist()), values[6].item())

    start = np.zeros(7)
    found = minimize(lambda logs: log_loss(model(np.exp(logs)), samples), start, method="SLSQP", bounds=[(-3, 4)] * 7)
    return model(np.exp(found.x).round(2))


def row(title: str, model: WdlModel, samples: list[Sample]) -> str:
    """The positions of a game share its result, so the intervals count games."""
    predicted, observed = predictions(model, samples), np.eye(3)[[each.outcome for each in samples]]
    games = np.array([each.game for each in samples])
    misses = observed - predicted - (observed - predicted).mean(axis=0)
    errors = [Z_95 * np.linalg.norm(np.bincount(games, column)) / len(samples) for column in misses.T]
    cells = (
        f"{100 * said:.0f}, {100 * seen:.0f} ± {100 * error:.0f}"
        for said, seen, error in zip(predicted.mean(axis=0), observed.mean(axis=0), errors, strict=True)
    )
    return f"| {title} | {' | '.join(cells)} |"


def print_calibration(model: WdlModel, samples: list[Sample]) -> None:
    print("| Positions | Win: said, seen | Draw | Loss |\n|---|--:|--:|--:|")
    for field, bands in (("centipawns", SCORE_BANDS), ("share", MATERIAL_BANDS)):
        for low, high in pairwise(bands):
            if within := [each for each in samples if low <= getattr(each, field) < high]:
                print(row(f"{field} {low} to {high}", model, within))
    points = np.array([1 - each.outcome / 2 for each in samples])
    own = predictions(model, samples) @ [1, 0.5, 0]
    lichess = np.array([lichess_curve(each.centipawns) for each in samples])
    print(f"Squared error of the expected result: {np.mean((own - points) ** 2):.4f}", end="; ")
    print(f"by Lichess's curve, {np.mean((lichess - points) ** 2):.4f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--config", default="neural")
    parser.add_argument("--nodes", type=int, default=2000, help="the soft limit of a move")
    parser.add_argument("--positions", type=int, default=50_000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--folder", type=Path, help="keeps the games, and goes on with those that it has")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.folder or Path(temporary)
        fitted = list(play(options, 1, options.positions, folder))
        others = list(play(options, 2, options.positions // 2, folder))
    game, model = tabiya.load_config(options.config).game, fit(fitted[::PLIES_APART])
    print(f'"{game}": WdlModel({model.even_chance}, {model.spread}, {model.power}),')
    print(f"Fitted to {fitted[-1].game + 1} games, and checked on {others[-1].game + 1} others.")
    print_calibration(model, others)
    print(f"Log loss {log_loss(model, others):.4f}; of the shipped model, {log_loss(MODELS[game], others):.4f}.")
    print(f"{sum(os.times()[:4]):.0f} seconds of CPU.")


if __name__ == "__main__":
    main()

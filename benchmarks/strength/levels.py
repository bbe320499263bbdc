"""Rates the levels, and prints the table of docs/guides/levels.md and the RATINGS of engine/ratings.py.

    python -m benchmarks.strength.levels [--config neural] [--scale 1] [--workers 1] [--session FILE]

Each level plays the one below it. In chess some also play Stockfish 15.1 at a UCI_Elo, and all the ratings are then
shifted and stretched to fit those numbers. Xiangqi has no outside scale, so its level 1 is put at 0.
"""

import argparse
import math
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import tabiya
from tabiya.engine.levels import LEVELS
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.store import Session

ANCHORS = {1350: (4, 6), 1500: (6, 8), 1700: (8, 10), 1900: (12, 14), 2100: (14, 16)}
"""Each UCI_Elo, and the levels of about its strength that it meets."""
STEP_CHANGE = 50
"""The prior: one step of the ladder differs from the next by this many Elo, as a standard deviation."""
ELO_PER_LOGIT = 400 / math.log(10)


class Pairing(NamedTuple):
    first: str
    second: str
    games: int
    points: float


def own(level: int) -> dict[str, object]:
    return {f"level {level}": {"searchOptions": {"level": level}}}


def stockfish(elo: int) -> dict[str, object]:
    """It draws its move at a depth that UCI_Elo sets, and ignores what it finds later. So it stops there."""
    depth = 1 + int(((elo - 1346.6) / 143.4) ** (1 / 0.806))
    options = {"Hash": 2, "UCI_LimitStrength": True, "UCI_Elo": elo}
    return {f"Stockfish {elo}": {"command": "stockfish", "options": options, "searchOptions": {"searchDepth": depth}}}


def matches(config: tabiya.Config) -> Iterator[tuple[dict[str, object], int, int]]:
    """The players, the level, and the pairs of games, which are fewer where they cost more."""
    for level in list(LEVELS)[1:]:
        yield own(level) | own(level - 1), level, 16 if level < 12 else 10 if level < 17 else 6
    for elo, levels in ANCHORS.items() if config.game == "chess" else ():
        for level in levels:
            yield own(level) | stockfish(elo), level, 10 if elo < 1900 else 7


def play(config: tabiya.Config, options: argparse.Namespace, path: Path) -> Iterator[Pairing]:
    with Session.write(path, "run") as session, open_pool(config.game, options.workers, None) as pool:
        for seed, (players, level, pairs) in enumerate(matches(config)):
            # Weak players throw away won games, so theirs are played out.
            adjudication = {"resign": {"centipawns": 1000}, "draw": True} if level >= 12 else {}
            games = 2 * max(round(options.scale * pairs), 1)
            batch = {"games": games, "players": players, "adjudication": adjudication}
            match = tabiya.with_overrides(config, {"randomSeed": seed, "batch": batch})
            name = " - ".join(players)
            is_begun = name in batch_names(session)
            stored = StoredBatch(session, name) if is_begun else Plan.of(match, pool).store(session, name)
            [found] = Runner(stored, pool).play().pairings
            print(f"{name}: {found.wins}-{found.draws}-{found.losses}", flush=True)
            yield Pairing(*players, found.wins + found.draws + found.losses, found.wins + found.draws / 2)


def fit(names: list[str], pairings: list[Pairing]) -> np.ndarray:
    """Draws from the posterior of Bradley and Terry's ratings, one in each row.

    The levels come first in ``names``. Their numbers change smoothly, so a prior keeps each step near the next.
    A drawn game counts as half a win and half a loss, which makes the intervals a little too wide.
    """
    design = np.array([[(name == each.first) - (name == each.second) for name in names] for each in pairings])
    games, points = np.array([(each.games, each.points) for each in pairings]).T
    bends = np.diff(np.eye(len(LEVELS), len(names)), 2, axis=0) * ELO_PER_LOGIT / STEP_CHANGE
    prior, logits = bends.T @ bends, np.zeros(len(names))
    for _ in range(100):
        expected = 1 / (1 + np.exp(-design @ logits))
        covariance = np.linalg.pinv(design.T * (games * expected * (1 - expected)) @ design + prior, 1e-10)
        logits += covariance @ (design.T @ (points - games * expected) - prior @ logits) / 2
    if expected.min() < 1e-3 or expected.max() > 1 - 1e-3:
        raise SystemExit("A player won or lost every game. Raise --scale, or give it other opponents in ANCHORS.")
    return ELO_PER_LOGIT * np.random.default_rng(1).multivariate_normal(logits, covariance, 10_000)


def on_stockfish_scale(draws: np.ndarray) -> np.ndarray:
    """By the straight line that best gives Stockfish's ratings from their UCI_Elo."""
    slopes, offsets = np.polyfit(list(ANCHORS), draws[:, len(LEVELS) :].T, 1)
    print(f"100 points of UCI_Elo are {interval(100 * slopes, 1)} Elo in these games.")
    return (draws - offsets[:, None]) / slopes[:, None]


def rounded(value: float, unit: int = 10) -> int:
    return unit * round(value / unit)


def interval(values: np.ndarray, unit: int = 10) -> str:
    middle, low, high = (rounded(each, unit) for each in np.percentile(values, [50, 2.5, 97.5]))
    return f"{middle} ({low} to {high})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--config", default="neural")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--session", type=Path, help="keeps the games, and goes on with those that it has")
    options = parser.parse_args()
    keys = {"searchOptions.transpositions.megabytes": 2, "maximumPlies": 300, "ioOptions.pgnOptions": None}
    keys["searchOptions.nodes"] = 100_000  # Never reached; a search that is known to be short needs no thread.
    config = tabiya.load_config(options.config, keys)
    with tempfile.TemporaryDirectory() as folder:
        pairings = list(play(config, options, options.session or Path(folder, "levels.tabiya")))
    is_anchored = config.game == "chess"
    names = [f"level {level}" for level in LEVELS] + [f"Stockfish {elo}" for elo in ANCHORS if is_anchored]
    draws = fit(names, pairings)
    ratings = on_stockfish_scale(draws) if is_anchored else draws - draws[:, :1]
    print(f"{sum(each.games for each in pairings)} games.\n| Player | Rating (95%) |\n|---|--:|")
    for name, values in zip(names, ratings.T, strict=True):
        print(f"| {name} | {interval(values)} |")
    if is_anchored:
        print(f"RATINGS = {tuple(map(rounded, np.median(ratings, axis=0)[: len(LEVELS)]))}")
    print(f"{sum(os.times()[:4]):.0f} seconds of CPU.")


if __name__ == "__main__":
    main()

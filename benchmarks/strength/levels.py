"""Plays each level against the one below, and prints the ladder of docs/guides/levels.md.

    python -m benchmarks.strength.levels [--config strong] [--scale 1] [--workers 1] [--session FILE] [LEVEL ...]

Dear levels play fewer games. Level 20 has no limit of its own, and is given only the nodes of level 19. Level 1 meets
a player that looks two plies ahead and counts only material.
"""

import argparse
import math
import os
import tempfile
from pathlib import Path

import tabiya
from tabiya.engine.levels import LEVELS
from tabiya.experiments.runner import play_batch
from tabiya.experiments.summary import PairingSummary
from tabiya.play.pools import open_pool
from tabiya.sessions.store import Session
from tabiya.statistics.elo import Z_95, elo_of

TOP_NODES = LEVELS[19].soft_nodes


def player(level: int, config: tabiya.Config, folder: Path) -> dict[str, object]:
    if level:
        return {"searchOptions": {"level": level}}
    path = folder / "material.yaml"
    path.write_text(f"game: {config.game}\nevaluationOptions: {{criteriaWeights: {{material: 1}}}}\n", encoding="utf-8")
    return {"extends": str(path), "searchOptions": {"searchDepth": 2}}


def match(level: int, config: tabiya.Config, scale: float, folder: Path) -> tabiya.Config:
    pairs = max(round(scale * (20 if level < 10 else 15 if level < 16 else 10)), 1)
    players = {f"level {each}": player(each, config, folder) for each in (level, level - 1)}
    adjudication = {"resign": {"centipawns": 1000}, "draw": True} if level >= 10 else {}
    batch = {"games": 2 * pairs, "players": players, "adjudication": adjudication}
    return tabiya.with_overrides(config, {"randomSeed": level, "batch": batch})


def wilson_interval(score: float, games: int) -> str:
    """For a match too one-sided for the usual interval. It counts games, not pairs, and overrates draws' variance."""
    weight = Z_95**2 / games
    spread = math.sqrt(weight * score * (1 - score) + weight**2 / 4)
    low, high = ((score + weight / 2 + sign * spread) / (1 + weight) for sign in (-1, 1))
    if score in (0, 1):
        return f"above {elo_of(low):+.0f}*" if score else f"below {elo_of(high):+.0f}*"
    return f"{elo_of(score):+.0f} ({elo_of(low):+.0f} to {elo_of(high):+.0f})*"


def row(level: int, pairing: PairingSummary) -> str:
    each = pairing.estimate
    if each.elo_low is None:
        elo = wilson_interval(each.score, each.games)
    else:
        elo = f"{each.elo:+.0f} ({each.elo_low:+.0f} to {each.elo_high:+.0f})"
    return f"| {level} | {pairing.wins}-{pairing.draws}-{pairing.losses} | {elo} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("levels", nargs="*", type=int, default=range(1, 21))
    parser.add_argument("--config", default="strong")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--session", type=Path, help="keeps the games, and goes on with those that it has")
    options = parser.parse_args()
    limits = {"searchOptions.softNodes": TOP_NODES, "searchOptions.transpositions.megabytes": 2, "maximumPlies": 300}
    limits["searchOptions.nodes"] = 100_000  # Never reached; a search that is known to be short needs no thread.
    config = tabiya.load_config(options.config, limits)
    print("| Level | W-D-L | Elo above the level below (95%) |\n|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as folder,
        Session.write(options.session or Path(folder, "levels.tabiya"), "run") as session,
        open_pool(config.game, options.workers, None) as pool,
    ):
        for level in options.levels:
            summary = play_batch(session, f"level {level}", match(level, config, options.scale, Path(folder)), pool)
            print(row(level, summary.pairings[0]), flush=True)
    print(f"{sum(os.times()[:4]):.0f} seconds of CPU.")


if __name__ == "__main__":
    main()

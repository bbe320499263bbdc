"""Networks: what `tune-neural` gains and costs, and the speed of play and of training.

    python benchmarks/neural.py [tune] [speed] [training] [memory] [--keep FOLDER]

`tune` and `memory` take minutes. Run all but `memory` on a quiet machine.
"""

import argparse
import resource
import statistics
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
from runner import measure
from tabiya.tuning.data.scored import read_scored

import tabiya
from tabiya.engine.network.files import Network
from tabiya.engine.resources import Resources
from tabiya.formats.training.games import ScoredGames
from tabiya.games import get_game
from tabiya.tuning.neural.samples import Samples, gather_samples
from tabiya.tuning.neural.training import Training

WIDTH = 128
CHESS = get_game("chess")


def tune(folder: Path) -> None:
    output, session = folder / "tuned.yaml", folder / "tune-neural.tabiya"
    usage = measure("tune", "tune-neural", "--output", output, "--session", session)
    print(f"tune-neural: {usage.seconds:.0f} s, {usage.cpu_seconds:.0f} CPU s; {output.read_text().splitlines()[1]}")
    players = {"network": {"extends": str(output)}, "strong": {}}
    batch = {"games": 600, "players": players, "adjudication": {"resign": True, "draw": True}}
    keys = {"randomSeed": 1, "maximumPlies": 400, "searchOptions.nodes": 2000, "batch": batch}
    [score] = tabiya.run(tabiya.load_config("strong", keys), folder / "at-2000-nodes.tabiya").pairings
    print(f"at 2,000 nodes: +{score.wins} ={score.draws} -{score.losses}, {score.estimate.describe()}")


def _samples(folder: Path, positions: int, **neural: object) -> tuple[tabiya.Config, Samples]:
    """The same 200,000 positions over and over, since playing so many would take hours."""
    config = tabiya.load_config("generate-strong", {"tuning.neural": {"width": WIDTH} | neural})
    tabiya.generate(config, session := folder / "games.tabiya", positions=200_000)
    groups, kept = list(read_scored(session, CHESS, config.tuning.labels)), [0]

    def repeated() -> Iterator[ScoredGames]:
        for group in cycle(groups):
            if kept[-1] >= positions:
                return
            yield group

    return config, gather_samples(config, Resources(), repeated(), True, 1, lambda progress: kept.append(progress.done))


def _train(config: tabiya.Config, samples: Samples) -> tuple[Network, float]:
    training, began = Training(CHESS, samples, config.tuning.neural, 1, None), time.perf_counter()
    training.run(0, None, lambda _: None, lambda _: None)
    return training.learner.quantised(), time.perf_counter() - began


def training(folder: Path) -> None:
    config, samples = _samples(folder, 3_000_000, epochs=3)
    print(f"training at {WIDTH} wide: {3 * len(samples.training) / _train(config, samples)[1]:,.0f} positions a second")


def memory(folder: Path) -> None:
    config, samples = _samples(folder, 100_000_000, epochs=1)
    _train(config, samples)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"reading {len(samples.packed):,} quiet positions and training on them: peak {peak:.2f} GB")


def speed(folder: Path) -> None:
    """Trained networks, since random weights would grow another kind of tree."""
    strong = tabiya.load_config("strong")
    weights = dict.fromkeys(strong.evaluation_options.criteria_weights.model_dump(), 0)
    config, added = _samples(folder, 100_000, epochs=30)
    alone = replace(added, packed=added.packed.copy())
    alone.packed["base"] = 0
    players = {}
    for name, samples, others in (("alone", alone, weights), ("added", added, {})):
        keys = {"criteriaWeights": others | {"network": 1}, "network": {"filePath": str(folder / name)}}
        players[name] = tabiya.with_overrides(
            strong, {"evaluationOptions": keys | ({"endGameScaling": None} if others else {})}
        )
        network = replace(_train(config, samples)[0], base=players[name].evaluation_options.network_base)
        (folder / name).write_bytes(network.to_bytes())
    runs = [[tabiya.bench(each) for each in (strong, *players.values())] for _ in range(7)]
    rates = np.array([[run.nodes / run.seconds for run in row] for row in runs])
    for name, ratios in zip(players, (rates[:, 1:] / rates[:, :1]).T, strict=True):
        print(f"{WIDTH} wide, {name}: {statistics.median(ratios):.2f}x strong ({min(ratios):.2f} to {max(ratios):.2f})")


def main() -> None:
    parts = {part.__name__: part for part in (tune, speed, training, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="keep the sessions here, and go on with them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            parts[name](options.keep or Path(folder))


if __name__ == "__main__":
    main()

"""Networks: the speed of play and of training, and the memory of training.

    python -m benchmarks.speed.neural [speed] [training] [memory] [--release PYTHON] [--keep FOLDER]

`speed` and `training` run beside another release, whose interpreter is PYTHON. Run those on a quiet machine.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import tabiya

ROOT = Path(__file__).parents[2]
ROUNDS = 3
MEMORY_POSITIONS = 300_000_000


def _games(folder: Path) -> Path:
    config = tabiya.load_config("generate-strong", {"searchOptions.softNodes": 1})
    tabiya.generate(config, session := folder / "games.tabiya", positions=2_400_000)
    tabiya.export(session, data := folder / "games.vf", format="viriformat")
    return data


def playing_rate(network: str) -> float:
    names = tabiya.dump_config(tabiya.load_config("neural"))["evaluationOptions"]["criteriaWeights"]
    keys = {"criteriaWeights": dict.fromkeys(names, 0) | {"network": 1}, "network": {"filePath": network}}
    result = tabiya.bench(tabiya.load_config("neural", {"evaluationOptions": keys}))
    return result.nodes / result.seconds


def training_rate(data: str) -> float:
    """From the first report of progress to the last."""
    neural = {"positions": 0, "width": 256, "buckets": 4, "batchSize": 8192, "epochs": 5}
    tuning = {"method": "neural", "data": [data], "neural": neural, "loop": {"gateGames": 2}, "confirm": None}
    reports = []

    def note(progress: Any) -> None:
        if progress.stage == "Training":
            reports.append((time.perf_counter(), progress.done))

    config = tabiya.load_config("generate-strong", {"tuning": tuning, "maximumPlies": 20})
    with tempfile.TemporaryDirectory() as folder:
        tabiya.tune(config, session=Path(folder, "training.tabiya"), watcher=note)
    (began, first), *_, (ended, last) = reports
    return (last - first) / (ended - began)


def _compare(title: str, function: str, argument: Path, release: str) -> None:
    code = f"from benchmarks.speed import neural; import sys; print(neural.{function}(sys.argv[1]))"

    def rate(python: str) -> float:
        return float(subprocess.check_output([python, "-c", code, argument.absolute()], cwd=ROOT))

    runs = [(rate(sys.executable), rate(release or sys.exit("give --release"))) for _ in range(ROUNDS)]
    ratios, ours = [ours / theirs for ours, theirs in runs], statistics.median(ours for ours, _ in runs)
    spread = f"{statistics.median(ratios):.2f} times the other release ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"{title}: {ours / 1e6:.2f} million a second, {spread}", flush=True)


def speed(_: Path, release: str) -> None:
    _compare("nodes at 1,024 wide", "playing_rate", ROOT / "networks" / "wide.network", release)


def training(folder: Path, release: str) -> None:
    _compare("training positions at 256 wide", "training_rate", _games(folder), release)


def memory(folder: Path, _: str) -> None:
    """The same positions are stored over and over, since playing so many would take hours."""
    from tabiya.tuning.neural.stores import SampleStore

    add = SampleStore.add

    def add_many_times(store: SampleStore, samples: object) -> None:
        for _ in range(MEMORY_POSITIONS // 1_300_000):
            add(store, samples)

    SampleStore.add = add_many_times
    tuning = {"data": [str(_games(folder))], "loop.gateGames": 2, "confirm": None}
    tuning |= {"method": "neural", "neural": {"positions": 0, "width": 16, "epochs": 1}}
    result = tabiya.tune(tabiya.load_config("generate-strong", {"tuning": tuning}), session=folder / "memory.tabiya")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"training on {result.steps[0].notes['positions']:,} quiet positions: peak {peak:.2f} GB")


def main() -> None:
    parts = {part.__name__: part for part in (speed, training, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--release", metavar="PYTHON")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="keep the sessions here, and go on with them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            parts[name](options.keep or Path(folder), options.release)


if __name__ == "__main__":
    main()

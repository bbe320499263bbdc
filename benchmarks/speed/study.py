"""How long a study takes to start, and to take in one more value, as its pairings double.

    python -m benchmarks.speed.study [--pairings 125 250 500 1000]

The time is this process's CPU, from reading the file to the first report of progress. No game is played.
"""

import argparse
import json
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import tabiya

DEPTHS = [1, 2, 3, 4, 5]


class Started(Exception):
    pass


def stop(tally) -> None:
    tally.summary()
    raise Started


def seconds_to_start(file: Path, values: list[float]) -> float:
    sweep = {"evaluationOptions.criteriaWeights.mobility": values}
    batch = {"games": 2, "sweep": sweep, "conditions": {"searchOptions.searchDepth": DEPTHS}}
    file.write_text(json.dumps({"extends": "classic", "randomSeed": 1, "batch": batch}))
    began = time.process_time()
    with suppress(Started):
        tabiya.run(file, file.with_suffix(".tabiya"), workers=1, watcher=stop)
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairings", type=int, nargs="+", default=[125, 250, 500, 1000])
    print("| Pairings | Start, s | For each, ms | Add a value, s | For each, ms |\n|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        seconds_to_start(Path(folder, "imports.yaml"), [0.5])
        for pairings in parser.parse_args().pairings:
            file, values = Path(folder, f"{pairings}.yaml"), [0.25 + step / 1000 for step in range(pairings // 5)]
            times = seconds_to_start(file, values), seconds_to_start(file, [0.2, *values])
            cells = (f"{seconds:.2f} | {1000 * seconds / pairings:.1f}" for seconds in times)
            print(f"| {pairings:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

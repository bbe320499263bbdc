"""What `tune-neural` gains and costs. Run it on a quiet machine."""

import argparse
import tempfile
from pathlib import Path

import tabiya
from benchmarks.usage import measure


def tune(folder: Path) -> None:
    output, session = folder / "tuned.yaml", folder / "tune-neural.tabiya"
    usage = measure("tune", "tune-neural", "--output", output, "--session", session)
    print(f"tune-neural: {usage.seconds:.0f} s, {usage.cpu_seconds:.0f} CPU s; {output.read_text().splitlines()[1]}")
    players = {"network": {"extends": str(output)}, "strong": {}}
    batch = {"games": 1000, "players": players, "adjudication": {"resign": True, "draw": True}}
    keys = {"randomSeed": 1, "maximumPlies": 400, "searchOptions.nodes": 2000, "batch": batch}
    [score] = tabiya.run(tabiya.load_config("strong", keys), folder / "at-2000-nodes.tabiya").pairings
    print(f"at 2,000 nodes: +{score.wins} ={score.draws} -{score.losses}, {score.estimate.describe()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="keep the sessions here, and go on with them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tune(options.keep or Path(folder))


if __name__ == "__main__":
    main()

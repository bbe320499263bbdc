"""Measures `tabiya tune`: the Elo that it gains, and whether that holds under a deeper search.

classic  tune-classic, which is the default tuning, then 2,000 games against its start at 5,000 nodes from --openings
abyss    the same parameters of abyss, for one short round
texel    tune-texel, then the order of its pieces, and the result against strong
spsa     tune-spsa, and the margins that it recovers

The Elo figures repeat by seed on one machine. The matches here have openings of their own, and no adjudication.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from operator import add
from pathlib import Path

import tabiya
from tabiya import Config, dump_config, load_config, with_overrides
from tabiya.engine.engine import load_kernel
from tabiya.statistics.elo import estimate

ABYSS = """extends: abyss
maximumPlies: 240
searchOptions: {nodes: 1000, transpositions: {megabytes: 1}}
batch: {adjudication: {resign: true, draw: true}}
tuning:
  parameters: [evaluationOptions.rankValues, evaluationOptions.pieceSquareTables, evaluationOptions.criteriaWeights]
  newCriteria: false
  loop: {rounds: 1}
  texel: {games: 300}
"""
GAINS = {
    "classic": ("tune-classic", "classic", {"at 5,000 nodes": ({"nodes": 5000}, 2000)}),
    "abyss": ("tune-abyss.yaml", "abyss", {}),
    "texel": ("tune-texel", "strong", {"at 1,000 nodes": ({}, 600)}),
    "spsa": ("tune-spsa", "", {}),
}
"""What is tuned, the rival, and each match's search and games."""
OPENINGS = Path(__file__).parents[3] / "shared/data/openings/8moves_v3.pgn.zip"
QUICK = ["--set=tuning.loop.games=20", "--set=tuning.spsa.iterations=2", "--set=tuning.confirm.games=2"]


def tune(folder: Path, *arguments: str, name: str = "tuned") -> tuple[dict, float, float, float]:
    """The command's JSON, its seconds on the clock and on the processor (workers included), and its peak megabytes."""
    files = ["--output", f"{name}.yaml", "--session", f"{name}.tabiya", "--fresh", "--replace"]
    command = [sys.executable, "-m", "tabiya", "tune", *arguments, *files, "--json", "--verbosity", "Silent"]
    began = time.monotonic()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("tabiya tune failed")
    (folder / f"{name}.json").write_bytes(printed)
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return json.loads(printed), time.monotonic() - began, usage.ru_utime + usage.ru_stime, megabytes


def play(
    session: Path, rival: Config, tuned: Config, search: dict, games: int, arguments: argparse.Namespace
) -> tuple[int, ...]:
    """The pentanomial counts of the tuned evaluation against the rival's, both with the recipe's search."""
    players = {
        name: {"evaluationOptions": dump_config(config)["evaluationOptions"]}
        for name, config in (("tuned", tuned), ("rival", rival))
    }
    batch = {"batch.games": games, "batch.players": players, "batch.adjudication": {"resign": None, "draw": None}}
    batch |= {"batch.openings.file": str(arguments.openings)} if arguments.openings else {}
    config = with_overrides(tuned, {"searchOptions": search, **batch})
    return tabiya.run(config, session, workers=arguments.workers, fresh=True).pairings[0].pairs


def measure_gain(folder: Path, part: str, arguments: argparse.Namespace) -> None:
    source, rival, checks = GAINS[part]
    (folder / "tune-abyss.yaml").write_text(ABYSS)
    totals = {label: [0] * 5 for label in checks}
    for seed in arguments.seeds:
        name, options = f"{part}-{seed}", ["--seed", str(seed), "--workers", str(arguments.workers)]
        options += [f"--set={each}" for each in arguments.set]
        options += QUICK if arguments.quick else []
        found, seconds, processor, megabytes = tune(folder, source, *options, name=name)
        print(
            f"{part}, seed {seed}: {seconds:.0f} s, {processor:.0f} s of CPU, {megabytes:,.0f} MB.",
            found["verdict"],
            flush=True,
        )
        if found["worths"]:
            print("  " + ", ".join(f"{each['piece']} {each['after']:.0f}" for each in found["worths"]))
            print(f"  {' '.join(found['oddities']) or 'The pieces are in a sane order.'}")
        else:
            print(f"  {found['changes']} {found['ending']}")
        # The written file lacks the recipe's limits, under which the checks are played.
        recipe = load_config(folder / source if source.endswith(".yaml") else source, {"randomSeed": 1000 + seed})
        values = load_config(folder / f"{name}.yaml").evaluation_options
        tuned = recipe.model_copy(update={"evaluation_options": values})
        for number, (label, (search, games)) in enumerate(checks.items()):
            session = folder / f"{name}-check-{number}.tabiya"
            games = 2 if arguments.quick else arguments.games or games
            pairs = play(session, load_config(rival), tuned, search, games, arguments)
            totals[label] = list(map(add, totals[label], pairs))
            print(f"  against {rival} {label}, {games} games: {estimate(pairs).describe()}", flush=True)
    for label, pairs in totals.items():
        print(f"{part}, all seeds, {label}: {estimate(pairs).describe()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", nargs="?", choices=GAINS, help="by default, all")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as for tabiya tune")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--games", type=int, help="in each match after a tuning")
    usual = OPENINGS if OPENINGS.exists() else None
    parser.add_argument(
        "--openings", type=Path, default=usual, help="a book for those matches; without one, random plies"
    )
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the sessions")
    parser.add_argument("--quick", action="store_true", help="only show that it runs")
    arguments = parser.parse_args()
    if arguments.quick:
        arguments.seeds = arguments.seeds[:1]
    print(f"The matches begin from {arguments.openings.name if arguments.openings else 'random plies'}.")
    load_kernel("chess")
    with tempfile.TemporaryDirectory() as name:
        folder = arguments.keep or Path(name)
        folder.mkdir(parents=True, exist_ok=True)
        for part in [arguments.part] if arguments.part else GAINS:
            measure_gain(folder, part, arguments)


if __name__ == "__main__":
    main()

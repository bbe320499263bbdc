"""Runs the examples that test BishBosh's claims, and prints their tables for docs/guides/bishbosh.md.

python -m benchmarks.strength.claims [--scale 10] [--sessions FOLDER] [claim-killers ...]
"""

import argparse
import math
import tempfile
from collections import defaultdict
from pathlib import Path

import tabiya
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Effort
from tabiya.sessions.store import Session
from tabiya.statistics.elo import Z_95
from tabiya.support.files import shipped_folder

Pair = tuple[list[Effort], list[Effort]]
"""The variant's efforts in a pair of games, and the base's."""


def efforts_by_pairing(path: Path) -> dict[int, dict[int, Pair]]:
    efforts: dict[int, dict[int, Pair]] = defaultdict(lambda: defaultdict(lambda: ([], [])))
    with Session.read(path) as session:
        for result in StoredBatch(session).results():
            pair, is_second_game = divmod(result.key.number, 2)
            sides = efforts[result.key.pairing][pair]
            sides[is_second_game].append(result.white_effort)
            sides[not is_second_game].append(result.black_effort)
    return efforts


def cost_ratio(pairs: list[Pair], measure: str) -> str:
    """The variant's total over the base's, with a 95% interval by the delta method. Both make as many moves."""
    totals = [[sum(getattr(effort, measure) for effort in side) for side in pair] for pair in pairs]
    base_total, count = sum(base for _, base in totals), len(totals)
    ratio = sum(variant for variant, _ in totals) / base_total
    if count < 2:
        return f"{ratio:.2f}"
    squares = sum((variant - ratio * base) ** 2 for variant, base in totals)
    return f"{ratio:.2f} ± {Z_95 * math.sqrt(squares * count / (count - 1)) / base_total:.2f}"


def print_table(name: str, scale: float, folder: Path, workers: int | None) -> None:
    config = tabiya.load_config(name)
    games = 2 * max(1, round(config.batch.games * scale / 2))
    path = folder / f"{name}-{games}.tabiya"
    summary = tabiya.run(tabiya.with_overrides(config, {"batch.games": games}), path, workers=workers)
    efforts, search = efforts_by_pairing(path), config.search_options
    limit = search.time_control or f"depth {search.search_depth}"
    claim = (
        (shipped_folder("config") / "claims" / f"{name}.yaml")
        .read_text(encoding="utf-8")
        .splitlines()[0]
        .partition(": ")[2]
    )
    print(f"### {claim[0].upper()}{claim[1:-1]}\n\n`tabiya run {name} --set batch.games={games}`, at {limit}.\n")
    print("| Variant | Games | W-D-L | Elo against the base | Nodes, times the base's | Time, times the base's |")
    print("|---|--:|--:|--:|--:|--:|")
    for index, pairing in enumerate(summary.pairings):
        pairs = list(efforts[index].values())
        score = f"{pairing.wins}-{pairing.draws}-{pairing.losses}"
        elo = (
            pairing.estimate.describe()
            if pairing.elo_error is None
            else f"{pairing.elo:+.0f} ({pairing.estimate.elo_low:+.0f} to {pairing.estimate.elo_high:+.0f})"
        )
        cells = (
            f"`{pairing.first}`",
            pairing.games,
            score,
            elo,
            cost_ratio(pairs, "nodes"),
            cost_ratio(pairs, "seconds"),
        )
        print(f"| {' | '.join(map(str, cells))} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="the examples to run; by default all")
    parser.add_argument("--scale", type=float, default=1, help="multiply each example's games by this")
    parser.add_argument("--quick", action="store_const", const=0, dest="scale", help="two games for each variant")
    parser.add_argument("--sessions", type=Path, help="keep the sessions in this folder, so that a rerun goes on")
    parser.add_argument("--workers", type=int)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.sessions or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        for name in options.names or sorted(path.stem for path in shipped_folder("config").glob("claims/claim-*.yaml")):
            print_table(name, options.scale, folder, options.workers)


if __name__ == "__main__":
    main()

"""Fast games through the real protocols against another program: crashes, illegal moves and losses on time.

    python -m benchmarks.strength.bullet [--quick] [--games 200] [--clock 1+0.01] [--protocol uci] [--opponent NAME]

The referee allows no margin beyond the clock. The exit status is 1 if Tabiya forfeits a game.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import tabiya


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="two games")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--clock", default="1+0.01")
    parser.add_argument("--protocol", choices=["uci", "xboard"], default="uci", help="the one that Tabiya speaks")
    parser.add_argument("--opponent", default="stockfish", help="a UCI program")
    parser.add_argument("--workers", type=int, default=1)
    arguments = parser.parse_args()
    players = {
        "tabiya": {"command": [sys.executable, "-m", "tabiya", arguments.protocol], "protocol": arguments.protocol},
        "opponent": {"command": arguments.opponent, "options": {"Threads": 1}},
    }
    batch = {"games": 2 if arguments.quick else arguments.games, "players": players, "adjudication": {"timeMargin": 0}}
    config = tabiya.load_config(
        "strong", {"randomSeed": 1, "searchOptions.timeControl": arguments.clock, "batch": batch}
    )
    tabiya.Engine(config)  # Compiles the kernel, if need be, before any program is waited for.
    with tempfile.TemporaryDirectory() as folder:
        summary = tabiya.run(config, Path(folder) / "bullet.tabiya", workers=arguments.workers, trust=True)
    pairing = summary.pairings[0]
    print(f"{summary.games} games at {arguments.clock} over {arguments.protocol} against {arguments.opponent}")
    print(f"+{pairing.wins} ={pairing.draws} -{pairing.losses}, {pairing.estimate.describe()}")
    if pairing.first_cost and pairing.second_cost:
        print(f"time a move: {pairing.first_cost.seconds / pairing.second_cost.seconds:.2f} times the opponent's")
    for name in players:
        print(f"{name} forfeited: {dict(summary.forfeits.get(name, {})) or 'none'}")
    return 1 if summary.forfeits.get("tabiya") else 0


if __name__ == "__main__":
    sys.exit(main())

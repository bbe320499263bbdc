"""The speed of techniques rewritten as users' rules, beside the built-in ones, and of no rule beside another Tabiya."""

import argparse
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import tabiya
from tabiya.analysis.bench import bench_positions

RULES = Path(__file__).parents[1] / "config" / "examples" / "rules.py"
REWRITES = (("reverseFutility", "reverse_futility", "endNode"), ("lateMovePruning", "late_move_pruning", "skipMove"))
TIMED_SEARCHES = """
import sys, time, tabiya
engine = tabiya.Engine(tabiya.load_config(sys.argv[1]))
for fen in sys.stdin:
    engine.new_game()
    board, started = engine.game.board(fen.strip()), time.process_time()
    print(engine.search(board, tabiya.Limits(int(sys.argv[2]))).nodes, time.process_time() - started, flush=True)
"""


def compare_with_rule(preset: str, technique: str, function: str, hook: str, depth: int, rounds: int) -> None:
    config = tabiya.load_config(preset)
    values = {
        name: int(value)
        for name, value in getattr(config.search_options, function).model_dump(exclude_none=True).items()
    }
    rule = {"filePath": str(RULES), "hook": hook, "parameters": values}
    rewritten = tabiya.with_overrides(config, {"searchOptions": {technique: None, "customRules": {function: rule}}})
    engines, nodes, seconds = [tabiya.Engine(config), tabiya.Engine(rewritten)], [0, 0], [0.0, 0.0]
    for fen in bench_positions(config.game) * rounds:
        for index, engine in enumerate(engines):
            engine.new_game()
            started = time.process_time()
            nodes[index] += engine.search(engine.game.board(fen), tabiya.Limits(depth)).nodes
            seconds[index] += time.process_time() - started
    if nodes[0] != nodes[1]:
        raise SystemExit(f"{preset}: {technique} searched {nodes[0]:,} nodes, and its rule {nodes[1]:,}")
    print(f"{preset}, {technique} as a rule: the same {nodes[0] // rounds:,} nodes, {seconds[0] / seconds[1]:.2f}x")


def compare_with_peer(preset: str, peer: str, depth: int, rounds: int) -> None:
    """The two take turns at each position, since a shared machine's speed drifts from second to second."""
    nodes, seconds = [0, 0], [0.0, 0.0]
    start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    arguments = "-P", "-c", TIMED_SEARCHES, preset, str(depth)
    with start([sys.executable, *arguments]) as own, start([peer, *arguments]) as other:
        for fen in bench_positions(tabiya.load_config(preset).game) * rounds:
            for index, child in enumerate((own, other)):
                print(fen, file=child.stdin, flush=True)
                searched, spent = child.stdout.readline().split()
                nodes[index] += int(searched)
                seconds[index] += float(spent)
    print(f"{preset}, no rule: {nodes[0] / seconds[0] / (nodes[1] / seconds[1]):.2f}x the peer")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["strong", "xiangqi"], help="each must use both techniques")
    parser.add_argument("--depth", type=int, default=11)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--peer", metavar="PYTHON", help="the interpreter of another installation of Tabiya")
    arguments = parser.parse_args()
    for preset in arguments.presets:
        for rewrite in REWRITES:
            compare_with_rule(preset, *rewrite, arguments.depth, arguments.rounds)
        if arguments.peer:
            compare_with_peer(preset, arguments.peer, arguments.depth, arguments.rounds)


if __name__ == "__main__":
    main()

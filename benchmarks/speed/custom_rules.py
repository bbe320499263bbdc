"""The speed of techniques rewritten as users' rules, beside the built-in ones."""

import argparse
import time
from pathlib import Path

import tabiya
from tabiya.analysis.bench import bench_positions

RULES = Path(__file__).parents[2] / "config" / "examples" / "rules.py"
REWRITES = (("reverseFutility", "reverse_futility", "endNode"), ("lateMovePruning", "late_move_pruning", "skipMove"))


def compare_with_rule(preset: str, technique: str, function: str, hook: str, depth: int, rounds: int) -> None:
    config = tabiya.load_config(
        preset, {"searchOptions.reverseFutility": {"opponentWorsening": False, "correctionShare": 0}}
    )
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presets", nargs="+", default=["strong", "xiangqi"], help="each must use both techniques")
    parser.add_argument("--depth", type=int, default=11)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    for preset in arguments.presets:
        for rewrite in REWRITES:
            compare_with_rule(preset, *rewrite, arguments.depth, arguments.rounds)


if __name__ == "__main__":
    main()

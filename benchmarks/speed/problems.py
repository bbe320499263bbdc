"""Solving a table of problems, by stipulation, beside the times that the table records for Popeye.

The table's columns are fen, stipulation, keys, helpmate_solutions and popeye_cpu_s. Popeye is not run here: its times
come from another run, perhaps on another machine, so the ratios are only a guide. Every answer is checked.
"""

import argparse
import csv
import sys
import time
from collections import defaultdict
from pathlib import Path

import tabiya
from tabiya.problems.stipulation import Stipulation

QUICK_PLIES = 4


def is_right(answer: tabiya.Answer, row: dict[str, str]) -> bool:
    count = int(row["helpmate_solutions"] or len(answer.keys))
    has_the_keys = {move.uci() for move in answer.keys} == set(row["keys"].split())
    return answer.is_complete and has_the_keys and answer.solution_count == count


def print_row(name: str, times: list[tuple[float, float]]) -> None:
    ours, theirs = map(sum, zip(*times, strict=True))
    print(f"{name:<12}{len(times):>9}{ours:>10.2f}{max(times)[0]:>10.2f}{theirs:>10.2f}{theirs / ours:>9.1f}x")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--quick", action="store_true", help="only the problems in two moves")
    parser.add_argument("--seconds", type=float, default=60, help="the limit for each problem")
    arguments = parser.parse_args()
    with arguments.table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    if arguments.quick:
        rows = [row for row in rows if Stipulation.parse(row["stipulation"]).plies <= QUICK_PLIES]
    tabiya.solve("chess", rows[0]["fen"], "#1")
    times, wrong = defaultdict(list), 0
    for row in rows:
        started = time.process_time()
        answer = tabiya.solve("chess", row["fen"], row["stipulation"], seconds=arguments.seconds)
        times[row["stipulation"]].append((time.process_time() - started, float(row["popeye_cpu_s"])))
        if not is_right(answer, row):
            wrong += 1
            print(f"not as recorded ({answer.status}): {row['fen']} {row['stipulation']}")
    print(f"{'Stipulation':<12}{'Problems':>9}{'CPU s':>10}{'Slowest':>10}{'Popeye s':>10}{'Ratio':>10}")
    for stipulation, pairs in sorted(times.items()):
        print_row(stipulation, pairs)
    print_row("All", [pair for pairs in times.values() for pair in pairs])
    print(f"{len(rows) - wrong} of {len(rows)} as recorded. Popeye's times come from another run.")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())

"""Two engines start at once with an empty cache, and play each other through python-chess with its usual time-outs.

    python -m benchmarks.speed.first_start [--seconds 10] [--increment 0.1]

After the game their process groups are killed. The compile must go on, so that a second game needs no stand-in.
POSIX only.
"""

import argparse
import os
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import monotonic, sleep

import chess
from chess.engine import INFO_ALL, Limit, SimpleEngine

OPTIONS = {"Move Overhead": 100, "Hash": 512, "UCI_ShowWDL": True}
MOST_PLIES = 80
PATIENCE = 600


def start(cache: str) -> tuple[SimpleEngine, float, float]:
    """With the seconds until ``uciok``, and from then until ``readyok``."""
    began, environment = monotonic(), os.environ | {"TABIYA_CACHE": cache}
    engine = SimpleEngine.popen_uci([sys.executable, "-m", "tabiya", "uci"], setpgrp=True, env=environment)
    greeted = monotonic()
    engine.configure(OPTIONS)
    engine.ping()
    return engine, greeted - began, monotonic() - greeted


def play(engines: list[SimpleEngine], seconds: float, increment: float) -> tuple[int, int, float]:
    """The plies, how many were the stand-in's, and the least time that a clock showed."""
    board, clocks, early, least = chess.Board(), [seconds, seconds], 0, seconds
    while not board.is_game_over(claim_draw=True) and board.ply() < MOST_PLIES:
        side, began = board.ply() % 2, monotonic()
        limit = Limit(white_clock=clocks[0], black_clock=clocks[1], white_inc=increment, black_inc=increment)
        played = engines[side].play(board, limit, info=INFO_ALL)
        clocks[side] -= monotonic() - began
        least = min(least, clocks[side])
        clocks[side] += increment
        early += "stand-in" in played.info.get("string", "")
        board.push(played.move)
    return board.ply(), early, least


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--increment", type=float, default=0.1)
    options = parser.parse_args()
    print("| Began at | uciok | readyok | Plies | By the stand-in | Lowest clock |\n|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as cache, ThreadPoolExecutor() as threads:
        began = monotonic()
        for _ in range(2):
            at = monotonic() - began
            engines, greetings, waits = zip(*threads.map(start, [cache] * 2), strict=True)
            try:
                plies, early, least = play(list(engines), options.seconds, options.increment)
            finally:
                for engine in engines:
                    os.killpg(engine.transport.get_pid(), signal.SIGKILL)
            times = f"{at:.0f} s | {max(greetings):.1f} s | {max(waits):.1f} s"
            print(f"| {times} | {plies} | {early} | {least:.2f} s |", flush=True)
            while not any(Path(cache).glob("kernel/*.kernel")):
                if monotonic() - began > PATIENCE:
                    sys.exit("The compile was lost.")
                sleep(0.2)


if __name__ == "__main__":
    main()

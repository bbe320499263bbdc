"""Reading a large session from Python, and starting a large sweep.

    python -m benchmarks.speed.results [--quick]

Each figure is that of a new process, start-up included, with the kernel already compiled. It needs Linux.
"""

import argparse
import contextlib
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import tabiya
from benchmarks.speed.runner import inflate, run

KEY = "evaluationOptions.criteriaWeights.pieceMobility"


def stream_moves(session: str) -> int:
    return sum(1 for _ in tabiya.table(session, "moves"))


def start_sweep(config: str) -> int:
    """Until the first game has been stored."""

    def stop(progress: tabiya.Progress) -> None:
        if progress.done:
            raise InterruptedError

    with contextlib.suppress(InterruptedError):
        tabiya.run(config, Path(config).with_suffix(".tabiya"), workers=1, watcher=stop)
    return 1


def measure(task: str, argument: Path) -> tuple[int, float, float]:
    """What the task returns, its CPU seconds with those of its workers, and its own peak megabytes."""
    printed = subprocess.check_output([sys.executable, "-m", __spec__.name, "--child", task, argument])
    return json.loads(printed)


def child(task: str, argument: str) -> None:
    count = {"moves": stream_moves, "sweep": start_sweep}[task](argument)
    own, workers = resource.getrusage(resource.RUSAGE_SELF), resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = sum(each.ru_utime + each.ru_stime for each in (own, workers))
    # ru_maxrss would include the memory that the parent had when it started this process.
    status = Path("/proc/self/status").read_text()
    print(json.dumps([count, seconds, int(status.partition("VmHWM:")[2].split()[0]) / 1024]))


def moves(session: Path, sizes: tuple[int, int]) -> None:
    run(session, 10, 300, 1)
    peaks = []
    for games in sizes:
        inflate(session, games)
        rows, seconds, peak = measure("moves", session)
        peaks.append(peak)
        size = session.stat().st_size / 2**20
        print(f"{games:,} games ({size:.0f} MB): {rows:,} rows in {seconds:.1f} CPU s, peak memory {peak:.0f} MB")
    print(f"  peak memory: {peaks[1] / peaks[0]:.2f}x for {sizes[1] // sizes[0]}x the games")


def sweeps(folder: Path, sizes: tuple[int, int]) -> None:
    times = []
    for size in sizes:
        batch = {"games": 2, "sweep": {KEY: [(value + 1) / 1000 for value in range(size)]}}
        keys = {"extends": "strong", "randomSeed": 1, "searchOptions": {"nodes": 100}, "batch": batch}
        (config := folder / f"sweep-{size}.yaml").write_text(json.dumps(keys))
        times.append(measure("sweep", config)[1])
        print(f"a sweep of {size} values: {times[-1]:.1f} CPU s until its first game is stored")
    print(f"  {times[1] / times[0]:.1f}x for {sizes[1] // sizes[0]}x the values")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--quick", action="store_true", help="a smoke test")
    parser.add_argument("--child", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        return child(*options.child)
    with tempfile.TemporaryDirectory() as folder:
        moves(Path(folder, "large.tabiya"), (20, 200) if options.quick else (1000, 100_000))
        sweeps(Path(folder), (2, 10) if options.quick else (50, 500))


if __name__ == "__main__":
    main()

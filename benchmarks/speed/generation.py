"""Games inside the kernel: `generate` beside `bench`, and its memory.

    python -m benchmarks.speed.generation [speed] [memory] [--scale 1]

Times are those of the whole command, start-up included, with the kernel already compiled.
"""

import argparse
import tempfile
from pathlib import Path

import tabiya
from benchmarks.usage import measure

ROUNDS = 3


def speed(session: Path, options: argparse.Namespace) -> None:
    config = tabiya.load_config("generate-strong", {"searchOptions.softNodes": 100})
    for _ in range(ROUNDS):
        before = tabiya.bench(config)
        flags = (
            "--session",
            session,
            "--fresh",
            "--workers",
            1,
            "--verbosity",
            "Silent",
            "--set=searchOptions.softNodes=100",
        )
        usage = measure("generate", "generate-strong", "--positions", round(250_000 * options.scale), *flags)
        made, after = tabiya.status(session), tabiya.bench(config)
        own, bench = made.nodes / usage.seconds, (before.nodes + after.nodes) / (before.seconds + after.seconds)
        print(
            f"generate {own / 1e6:.2f} M nodes/s, bench {bench / 1e6:.2f} M: {own / bench:.0%}; "
            f"{3600 * made.positions / usage.seconds / 1e6:.1f} M positions an hour",
            flush=True,
        )


def memory(session: Path, options: argparse.Namespace) -> None:
    """At depth 1, so that ten million positions take minutes. The runner and the store do the same work for each."""
    peaks = []
    for positions in (round(1e6 * options.scale), round(1e7 * options.scale)):
        flags = "--session", session, "--fresh", "--seed", 1, "--verbosity", "Silent", "--positions", positions
        peaks.append(measure("generate", "classic", "--set", "searchOptions.searchDepth=1", *flags).peak_megabytes)
        size = session.stat().st_size / positions
        print(
            f"{positions:,} positions: peak {peaks[-1]:.0f} MB; the session has {size:.2f} bytes for each", flush=True
        )
    print(f"ratio {peaks[1] / peaks[0]:.2f}")


def main() -> None:
    parts = {part.__name__: part for part in (speed, memory)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--scale", type=float, default=1, help="multiply the amounts of work by this")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            parts[name](Path(folder, f"{name}.tabiya"), options)


if __name__ == "__main__":
    main()

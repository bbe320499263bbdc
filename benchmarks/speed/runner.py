"""The batch runner: how it scales with workers, its memory, its overhead, and how it copes with a large session.

    python -m benchmarks.speed.runner [--quick] [workers] [memory] [overhead] [large]

Every figure is that of the whole `tabiya` command, start-up included, with the kernel already compiled.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import tabiya
from benchmarks.usage import Usage, measure
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameKey, GameRecord
from tabiya.sessions.store import Session


def run(session: Path, games: int, nodes: int, workers: int) -> Usage:
    settings = "--set", f"batch.games={games}", "--set", f"searchOptions.nodes={nodes}", "--seed", 1
    flags = "--session", session, "--fresh", "--workers", workers, "--verbosity", "Silent"
    return measure("run", "strong", *settings, *flags)


def workers(session: Path, scale: float) -> None:
    games = round(160 * scale)
    one, two = (run(session, games, 5000, count).seconds for count in (1, 2))
    print(f"{games} games at 5,000 nodes: one worker {one:.1f} s, two {two:.1f} s: {one / two:.2f}x")


def memory(session: Path, scale: float) -> None:
    sizes = round(100 * scale), round(1000 * scale)
    few, many = (run(session, games, 300, 2).peak_megabytes for games in sizes)
    print(f"peak memory: {sizes[0]:,} games {few:.0f} MB, {sizes[1]:,} games {many:.0f} MB: {many / few:.2f}x")


def cpu_seconds_per_node(records: list[GameRecord]) -> float:
    """Repeats the games' searches with no runner, since the times in a session are by the wall clock."""
    engine = tabiya.Engine(tabiya.load_config("strong", {"searchOptions.nodes": 5000}))
    seconds, nodes = 0.0, 0
    for record in records:
        engine.new_game()
        board = record.opening.board(engine.game)
        for ply, played in enumerate(record.moves):
            if ply % 2 == 0 and not played.book:
                began = time.process_time()
                nodes += engine.search(board).nodes
                seconds += time.process_time() - began
            board.push(engine.game.move_from_uci(played.move))
    return seconds / nodes


def overhead(session: Path, scale: float) -> None:
    games = round(160 * scale)
    cpu = run(session, games, 5000, 1).cpu_seconds
    with Session.read(session) as store:
        records = [game.record for game in StoredBatch(store).games()]
    nodes = sum(record.white_effort.nodes + record.black_effort.nodes for record in records)
    searching, moves = nodes * cpu_seconds_per_node(records[::2]), sum(len(record.moves) for record in records)
    print(
        f"{games} games at 5,000 nodes: Engine.search takes {searching:.1f} of {cpu:.1f} CPU s: {searching / cpu:.0%}; "
        f"the rest is {1e6 * (cpu - searching) / moves:.0f} microseconds a move"
    )


def inflate(session: Path, games: int) -> None:
    """Fills the session with relabelled copies of its games, since playing so many would take hours."""
    with Session.write(session, "run") as store:
        batch = StoredBatch(store)
        models = [game.record for game in islice(batch.games(), 10)]
        for number in range(batch.games_per_pairing, games):
            model = models[number % len(models)]
            batch.add_opening(number, model.opening, number, number + 1)
            batch.finish(GameKey(0, number), replace(model, opening=model.opening._replace(fen=str(number))))
        batch.set_games_per_pairing(games)


def large(session: Path, scale: float) -> None:
    games = round(100_000 * scale)
    run(session, 10, 300, 1)
    small = measure("status", session).seconds, measure("resume", session, "--games", 12, "--workers", 1).seconds
    inflate(session, games)
    big = measure("status", session).seconds, measure("resume", session, "--games", games + 2, "--workers", 1).seconds
    assert tabiya.status(session).games == games + 2
    print(f"a session of {games:,} games ({session.stat().st_size / 2**20:.0f} MB), against one of 10:")
    for name, few, many in zip(("status", "resume, with two more games"), small, big, strict=True):
        print(f"  {name}: {many:.1f} s against {few:.1f} s: {many / few:.1f}x")


def main() -> None:
    parts = {part.__name__: part for part in (workers, memory, overhead, large)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)}; by default all")
    parser.add_argument("--scale", type=float, default=1, help="multiply the numbers of games by this")
    parser.add_argument("--quick", action="store_const", const=0.025, dest="scale", help="a smoke test")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    tabiya.Engine(tabiya.load_config("strong"))  # Compiles, if need be, outside the timings.
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts or parts:
            parts[name](Path(folder, "benchmark.tabiya"), options.scale)


if __name__ == "__main__":
    main()

"""Runs ye-marsland, and prints each extension's mates solved and Elo, as in docs/guides/xiangqi.md.

The test positions come from the experiment's own games, so nothing has to be downloaded.
"""

import argparse
import random
import tempfile
from pathlib import Path

import tabiya
from tabiya import Engine, Limits
from tabiya.config.loading.players import resolve_player
from tabiya.experiments.summary import PairingSummary
from tabiya.games import Board, get_game
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameRecord
from tabiya.sessions.store import Session

GAME = get_game("xiangqi")
PLIES_BEFORE_MATE, SHORTEST_MATE, PROOF_NODES = 9, 4, 60_000


def position_at(record: GameRecord, ply: int) -> Board:
    board = GAME.board(record.opening.fen)
    for move in record.uci_moves[:ply]:
        board.push(GAME.move_from_uci(move))
    return board.copy(stack=False)


def search_afresh(engine: Engine, board: Board, limits: Limits) -> tabiya.SearchResult:
    engine.new_game()
    return engine.search(board, limits)


def mate_problems(records: list[GameRecord], wanted: int) -> list[Board]:
    """Positions shortly before a game's mate, in which a longer search by another preset finds a forced one."""
    judge = Engine(tabiya.load_config("xiangqi", {"searchOptions.transpositions.megabytes": 2}))
    problems: dict[str, Board] = {}
    for record in records:
        if record.outcome.reason == "checkmate" and len(problems) < wanted:
            board = position_at(record, -PLIES_BEFORE_MATE)
            if (search_afresh(judge, board, Limits(nodes=PROOF_NODES)).mate or 0) >= SHORTEST_MATE:
                problems[board.fen()] = board
    return list(problems.values())


def match_cells(match: PairingSummary | None) -> str:
    """From the extension's side; the pairing is scored from that of the player without any."""
    if match is None:
        return " | "
    elo, low, high = match.elo, match.estimate.elo_low, match.estimate.elo_high
    elo = "no estimate" if low is None else f"{-elo:+.0f} ({-high:+.0f} to {-low:+.0f})"
    return f"{match.losses}-{match.draws}-{match.wins} | {elo}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="for each extension")
    parser.add_argument("--nodes", type=int, help="for each move of a game")
    parser.add_argument("--problems", type=int, default=100)
    parser.add_argument("--problem-nodes", type=int, default=10_000)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--session", type=Path, help="keeps the games, so that a rerun goes on from them")
    options = parser.parse_args()
    overrides = {"batch.games": options.games, "searchOptions.nodes": options.nodes}
    config = tabiya.load_config("ye-marsland", {key: value for key, value in overrides.items() if value})
    with tempfile.TemporaryDirectory() as scratch:
        path = options.session or Path(scratch, "ye-marsland.tabiya")
        matches = {match.second: match for match in tabiya.run(config, path, workers=options.workers).pairings}
        with Session.read(path) as session:
            records = [game.record for game in StoredBatch(session).games()]
    random.Random(1).shuffle(records)
    problems = mate_problems(records, options.problems)

    print(f"| Extension | Solved of {len(problems)} | W-D-L | Elo |\n|---|--:|--:|--:|")
    for name in config.batch.players:
        engine = Engine(resolve_player(config, name))
        mates = (search_afresh(engine, board, Limits(nodes=options.problem_nodes)).mate for board in problems)
        print(f"| {name} | {sum((mate or 0) > 0 for mate in mates)} | {match_cells(matches.get(name))} |")


if __name__ == "__main__":
    main()

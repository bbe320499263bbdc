"""Fixed searches, whose total of nodes changes with any change to the search or the evaluation."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.formats.json_data import json_of
from tabiya.games import Board

ENOUGH_NODES = 100_000
"""Without a depth, each position is deepened until an iteration ends beyond this. No one depth suits every search."""

_POSITIONS = Path(__file__).with_name("bench_positions")


@dataclass(frozen=True)
class Bench:
    results: dict[str, SearchResult]
    """By FEN."""

    @property
    def nodes(self) -> int:
        return sum(result.nodes for result in self.results.values())

    @property
    def seconds(self) -> float:
        return sum(result.seconds for result in self.results.values())

    def to_json(self) -> dict[str, object]:
        positions = [{"fen": fen} | json_of(result, "move", "depth", "nodes") for fen, result in self.results.items()]
        return json_of(self, "nodes", "seconds", nodes_per_second=round(self.nodes / self.seconds), positions=positions)


def bench_positions(game: str) -> list[str]:
    return (_POSITIONS / f"{game}.fen").read_text(encoding="ascii").splitlines()


def bench(
    config: Config, depth: int | None = None, *, on_result: Callable[[Board, SearchResult], None] | None = None
) -> Bench:
    """``depth`` defaults to the configuration's ``searchDepth``; its other limits are not used."""
    flags, engine, results = LimitFlags(depth), Engine(config), {}
    for fen in bench_positions(config.game):
        board = engine.game.board(fen)
        engine.new_game()
        fixed = flags.limits(engine, board).depth if depth or config.search_options.search_depth else None
        results[fen] = engine.search(board, Limits(fixed) if fixed else Limits(soft_nodes=ENOUGH_NODES))
        if on_result:
            on_result(board, results[fen])
    return Bench(results)

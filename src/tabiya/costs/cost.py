"""Searches the same positions with every player of a file."""

import logging
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import count, product
from pathlib import Path

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import MOST_WORKERS, SearcherPool, default_workers
from tabiya.config.models.root import Config
from tabiya.costs.players import Lineup, line_up
from tabiya.costs.result import Costs, PlayerCost, Searches
from tabiya.costs.samples import DEFAULT_TURNS, MOST_SAMPLES, MOST_TURNS, TurnSample, read_samples
from tabiya.engine.limits import Limits
from tabiya.engine.results import SearchResult
from tabiya.outputs import Output, kinds
from tabiya.reports import PICTURES
from tabiya.support.background import work_through
from tabiya.support.errors import InputError, argument, check_range
from tabiya.support.progress import Progress, Watcher, ignore, shows_progress

_LOG = logging.getLogger(__name__)
_RIVALS_AT_ONCE = 7
"""Players take turns on each sample, so that a change in the machine's load falls on all alike. Each has tables on
every worker, so a long list is taken in groups, each with the reference."""


@shows_progress
def cost(
    config: Config,
    positions: str | os.PathLike[str] | None = None,
    *,
    depth: int | None = None,
    samples: int | None = None,
    turns: int | None = None,
    workers: int | None = None,
    output: str | os.PathLike[str] | None = None,
    watcher: Watcher | None = None,
) -> Costs:
    """``positions`` is EPD, PGN or a session, and by default the shipped games. ``output`` gets the chart."""
    LimitFlags(depth)
    check_range("samples", samples, 1, MOST_SAMPLES)
    check_range("turns", turns, 1, MOST_TURNS)
    check_range("workers", workers, 1, MOST_WORKERS)
    chart = None if output is None else Output(output, kinds.BY_FORMAT[_picture_format(output)], [config, positions])
    lineups = line_up(config, depth)
    chosen = read_samples(config, None if positions is None else Path(positions), samples, turns or DEFAULT_TURNS)
    players = [player for lineup in lineups for player in lineup.players.values()]
    # A program is told of a new game whenever the game leaves its own choice, so it cannot keep its tables.
    keeps_tables = not any(player.engine for player in players) and any(sample.turns > 1 for sample in chosen)
    groups = [(lineup, names) for lineup in lineups for names in _groups(lineup)]
    for player in players[len(groups[0][1]) :]:
        SearcherPool(player).close()  # One that cannot start says so now, not hours later.
    done, total = count(1), len(chosen) * sum(len(names) for _, names in groups)
    workers = workers or min(default_workers(player, LimitFlags(depth=1)) for player in players)

    def advance() -> None:
        (watcher or ignore)(Progress("Searching", next(done), total))

    rows: dict[str, PlayerCost] = {}
    for lineup, names in groups:
        found = _measure({name: lineup.players[name] for name in names}, chosen, depth, keeps_tables, workers, advance)
        for name in names:
            title = lineup.title(name)
            rows.setdefault(title, PlayerCost.of(name, lineup.conditions, title, found[name], found[names[0]]))
    searched = sum(sample.turns for sample in chosen)
    costs = Costs(tuple(rows.values()), groups[0][1][0], depth, searched, len(chosen), keeps_tables)
    if chart:
        from tabiya.reports.figures import save_drawings

        with chart.writing() as file:
            save_drawings([costs.drawing()], _picture_format(chart.path), file)
    return costs


def _picture_format(path: str | os.PathLike[str]) -> str:
    if (form := Path(path).suffix.lower().removeprefix(".")) not in PICTURES:
        raise InputError(f"{path}: {argument('output')} is the chart, so it must end in .{', .'.join(PICTURES)}")
    return form


def _groups(lineup: Lineup) -> list[list[str]]:
    reference, *rivals = lineup.players
    starts = range(0, max(len(rivals), 1), _RIVALS_AT_ONCE)
    return [[reference, *rivals[start : start + _RIVALS_AT_ONCE]] for start in starts]


def _measure(
    players: Mapping[str, Config],
    samples: Sequence[TurnSample],
    depth: int | None,
    keeps_tables: bool,
    workers: int,
    advance: Callable[[], None],
) -> dict[str, list[Searches]]:
    found: dict[str, list[Searches]] = {name: [] for name in players}

    def search(task: tuple[TurnSample, str], cancel: threading.Event) -> Searches:
        sample, name = task
        results: list[SearchResult] = []
        with pools[name].borrowed() as searcher:
            for board in sample.boards(searcher.game):
                if cancel.is_set():
                    break
                if not (keeps_tables and results):
                    searcher.new_game()
                limits = Limits(depth or players[name].search_options.depth_for(board.turn))
                results.append(searcher.start(board, limits).finish(cancel))
        nodes, moves = [each.nodes for each in results], tuple(each.move for each in results)
        return Searches(sum(nodes), sum(each.seconds for each in results), moves, nodes.count(0))

    def keep(task: tuple[TurnSample, str], searches: Searches) -> None:
        found[task[1]].append(searches)
        advance()

    with ExitStack() as stack:
        pools = {name: stack.enter_context(closing(SearcherPool(player))) for name, player in players.items()}
        work_through(product(samples, players), search, workers, keep, in_order=True)
    for name, searches in found.items():
        if players[name].engine and (unsearched := sum(each.unsearched for each in searches)):
            _LOG.warning(
                "%s reported no nodes in %d positions; a book of its own would lower its cost", name, unsearched
            )
    return found

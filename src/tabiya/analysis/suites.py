"""Searches every position of a suite, each from cleared tables, and scores the answers."""

import re
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import MOST_WORKERS, SearcherPool, default_workers
from tabiya.analysis.suite_tasks import SuitePosition, read_tasks
from tabiya.config.models.root import Config
from tabiya.engine.results import SearchResult
from tabiya.formats.faults import Fault
from tabiya.formats.json_data import json_of
from tabiya.games import game_for
from tabiya.players.searchers import Searcher, choose_player
from tabiya.support.background import work_through
from tabiya.support.errors import InputError, argument, check_range
from tabiya.support.progress import Progress, Watcher, shows_progress

_SERIAL_NUMBER = re.compile(r"(?<=\D)\.\d+\Z")


@dataclass(frozen=True, slots=True)
class Attempt:
    """The engine's answer to one position of a suite."""

    task: SuitePosition
    result: SearchResult
    found: SearchResult | None
    """The iteration from which the answer was right and stayed so; None if it is wrong."""

    @property
    def group(self) -> str:
        """The theme in an id such as "Undermine.001"."""
        return _SERIAL_NUMBER.sub("", self.task.name)

    def to_json(self) -> dict[str, object]:
        task, result, found = self.task, self.result, self.found
        position = {"id": task.name} | json_of(task, "line", "fen", solved=found is not None)
        answer = json_of(result, "move", "centipawns", "mate", "depth", "nodes", "seconds")
        points = task.points_for(result) if task.points else None
        return position | answer | {"points": points, "found": found and json_of(found, "depth", "nodes", "seconds")}


@dataclass(frozen=True)
class SuiteScore:
    answers: tuple[Attempt, ...]
    skipped: tuple[Fault, ...] = ()
    seconds: float = 0.0

    @property
    def total(self) -> int:
        return len(self.answers)

    @property
    def solved(self) -> int:
        return sum(answer.found is not None for answer in self.answers)

    @property
    def points(self) -> int:
        return sum(answer.task.points_for(answer.result) for answer in self.answers)

    @property
    def maximum_points(self) -> int:
        return sum(max(answer.task.points.values(), default=0) for answer in self.answers)

    @property
    def nodes(self) -> int:
        return sum(answer.result.nodes for answer in self.answers)

    def groups(self) -> dict[str, "SuiteScore"]:
        """Empty unless the ids divide the suite into themes."""
        groups: dict[str, list[Attempt]] = {}
        for answer in self.answers:
            groups.setdefault(answer.group, []).append(answer)
        has_themes = 1 < len(groups) <= self.total / 2
        return {name: SuiteScore(tuple(answers)) for name, answers in groups.items()} if has_themes else {}

    def _totals(self) -> dict[str, object]:
        return json_of(self, "solved", "total", "points", "maximum_points")

    def to_json(self) -> dict[str, object]:
        groups = [{"name": name} | group._totals() for name, group in self.groups().items()]
        skipped = [json_of(fault, "line", "reason") for fault in self.skipped]
        return self._totals() | json_of(
            self, "nodes", "seconds", groups=groups, skipped=skipped, positions=self.answers
        )


def _attempt(pool: SearcherPool, flags: LimitFlags, task: SuitePosition, cancel: threading.Event) -> Attempt:
    with pool.borrowed() as engine:
        return _search(engine, flags, task, cancel)


def _search(engine: Searcher, flags: LimitFlags, task: SuitePosition, cancel: threading.Event) -> Attempt:
    iterations: list[SearchResult] = []
    board = engine.game.board(task.fen)
    limits = flags.limits(engine, board)
    if limits.is_endless:
        depth, nodes, seconds = map(argument, ("depth", "nodes", "seconds"))
        raise InputError(f"the time control is infinite, so a suite needs {depth}, {nodes} or {seconds}")
    if task.mate and task.mate > 0 and not (task.best or task.avoided):
        limits = replace(limits, mate=task.mate)
    engine.new_game()
    result = engine.start(board, limits, on_iteration=iterations.append).finish(cancel)
    found = None
    for iteration in (result, *reversed(iterations)):
        if not task.is_solved_by(iteration):
            break
        found = iteration
    return Attempt(task, result, found)


@shows_progress
def suite(
    config: Config,
    path: Path | str,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    workers: int | None = None,
    player: str | None = None,
    on_answer: Callable[[Attempt, int], None] | None = None,
    watcher: Watcher | None = None,
) -> SuiteScore:
    """``on_answer`` gets each answer, in the file's order, and the number of positions.

    ``player`` names one of ``batch.players``, to be scored in place of the file's own.
    """
    config = choose_player(config, player)
    flags = LimitFlags(depth, nodes, seconds)
    check_range("workers", workers, 1, MOST_WORKERS)
    tasks, skipped = read_tasks(path, game_for(config))
    answers, solved = list[Attempt](), 0

    def keep(_: SuitePosition, attempt: Attempt) -> None:
        nonlocal solved
        answers.append(attempt)
        solved += attempt.found is not None
        if watcher:
            watcher(Progress("Positions", len(answers), len(tasks), f"{solved} solved"))
        if on_answer:
            on_answer(attempt, len(tasks))

    # This loads the kernel and compiles custom criteria, before the clock starts and on the thread that gets Ctrl-C.
    with closing(SearcherPool(config)) as pool:
        started = time.perf_counter()
        workers = workers or default_workers(config, flags)
        work_through(tasks, partial(_attempt, pool, flags), workers, keep, in_order=True)
        return SuiteScore(tuple(answers), tuple(skipped), time.perf_counter() - started)

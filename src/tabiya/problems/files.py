"""Solving a whole file of problems."""

import os
import time
from bisect import insort
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from tabiya.formats.faults import Fault
from tabiya.formats.json_data import json_of
from tabiya.games import game_named
from tabiya.problems.answer import Answer, Status
from tabiya.problems.collection import Problem, read_problems
from tabiya.problems.solver import check_options, solve
from tabiya.problems.stipulation import Stipulation
from tabiya.support.background import work_through
from tabiya.support.errors import check_range
from tabiya.support.processors import processor_count
from tabiya.support.progress import Progress, Watcher, ignore, shows_progress

_MOST_WORKERS = 1024


@dataclass
class SolvedFile:
    skipped: list[Fault]
    answers: list[tuple[Problem, Answer]] = field(default_factory=list)
    """In the file's order."""
    seconds: float = 0.0

    @property
    def counts(self) -> dict[str, int]:
        statuses = Counter(answer.status for _, answer in self.answers)
        names = {"solved": Status.SOLVED, "noSolution": Status.NO_SOLUTION, "unknown": Status.UNKNOWN}
        return {name: statuses[status] for name, status in names.items()}

    def to_json(self) -> dict[str, Any]:
        problems = [{"line": each.line, "id": each.label} | answer.to_json() for each, answer in self.answers]
        skipped = [json_of(fault, "line", "reason") for fault in self.skipped]
        return json_of(self, "seconds", problems=problems, skipped=skipped) | self.counts


@shows_progress
def solve_file(
    file: str | os.PathLike[str],
    game: str = "chess",
    stipulation: str | None = None,
    *,
    first: bool = False,
    seconds: float | None = 60.0,
    variations: int = 0,
    lines: int = 1000,
    megabytes: int = 128,
    workers: int | None = None,
    on_answer: Callable[[SolvedFile], None] = ignore,
    watcher: Watcher | None = None,
) -> SolvedFile:
    """Solve each problem of an EPD, TSV or CSV file, as `solve` does. ``stipulation`` serves lines that have none.

    ``on_answer`` is given the result so far, so that an interrupt need not lose it.
    """
    check_range("workers", workers, 1, _MOST_WORKERS)
    check_options(seconds, variations, lines, megabytes)
    rules, watch = game_named(game), watcher or ignore
    problems, skipped = read_problems(
        Path(file), rules, None if stipulation is None else Stipulation.parse(stipulation)
    )
    solved, started = SolvedFile(skipped), time.perf_counter()
    options: dict[str, Any] = {"first": first, "seconds": seconds, "variations": variations, "lines": lines}

    def attempt(problem: Problem, cancel: Event) -> Answer:
        return solve(rules, problem.board, problem.stipulation, megabytes=megabytes, stop=cancel, **options)

    def keep(problem: Problem, answer: Answer) -> None:
        insort(solved.answers, (problem, answer), key=lambda pair: pair[0].line)
        solved.seconds = time.perf_counter() - started
        on_answer(solved)
        watch(Progress("Solving", len(solved.answers), len(problems)))

    watch(Progress("Solving", 0, len(problems)))
    work_through(problems, attempt, workers or processor_count(), keep)
    return solved

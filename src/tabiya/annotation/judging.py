"""Shares a game's moves among threads, and gathers their verdicts."""

from collections.abc import Callable, Iterator
from threading import Event
from typing import NamedTuple

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import default_workers
from tabiya.annotation.reviewer import Reviewer
from tabiya.annotation.sources import SourceGame
from tabiya.annotation.verdicts import Verdict
from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.config.models.rules import Variant
from tabiya.config.models.time_control import TimeMode
from tabiya.games import Board, Move
from tabiya.support.background import work_through
from tabiya.support.errors import InputError, argument
from tabiya.version import __version__

DEFAULT_NODES = 200_000
DEFAULT_PROGRAM_SECONDS = 0.3
"""Not every outside program can count nodes."""
_LONGEST_HISTORY = 300


class _Task(NamedTuple):
    ply: int
    board: Board
    move: Move


class Judge:
    """Judges each game under its own variant, and at full strength whatever the level."""

    def __init__(self, config: Config, flags: LimitFlags, workers: int | None) -> None:
        self._config, self._flags = config, _effective_limits(config, flags)
        # A program may have been given all of the machine's threads and memory, so a second must be asked for.
        self._workers = workers or (1 if config.engine else default_workers(config, self._flags))
        self._reviewers: dict[Variant, Reviewer] = {}

    def close(self) -> None:
        while self._reviewers:
            self._reviewers.popitem()[1].close()

    @property
    def name(self) -> str:
        """Who searches, and how far. An outside program's name is known once it has judged a game."""
        config, flags = self._config, self._flags
        program = next((each.program_name for each in self._reviewers.values()), None)
        who = program or f"Tabiya {__version__} {config.name or ''}".strip()
        options, depth, nodes = config.search_options, flags.depth, flags.nodes
        time = f"{flags.seconds:g} s" if flags.seconds else ""
        if flags == LimitFlags():
            depth, nodes, time = options.depth_for(True), options.node_budget, str(options.time_control or "")
        limits = f"depth {depth}" if depth else "", f"{nodes} nodes" if nodes else "", time
        return ", ".join(filter(None, (who, *limits)))

    def verdicts(self, source: SourceGame, on_move: Callable[[], None]) -> tuple[Verdict | None, ...]:
        """One for each ply. What a later search finds is carried back, so they are settled from the last move."""
        reviewer, tasks = self._reviewer(source), list(_tasks(source))
        found: dict[int, Verdict | None] = {}

        def judge(task: _Task, cancel: Event) -> Verdict | None:
            return reviewer.judge(task.board, task.move, cancel)

        def keep(task: _Task, verdict: Verdict | None) -> None:
            found[task.ply] = verdict
            on_move()

        work_through(tasks, judge, self._workers, keep)
        for ply, board, move in reversed(tasks):
            if verdict := found[ply]:
                found[ply] = reviewer.settle(board, move, verdict, found.get(ply + 1))
        return tuple(map(found.get, range(len(source.board.move_stack))))

    def _reviewer(self, source: SourceGame) -> Reviewer:
        variant = Variant.CHESS960 if source.raw.game.is_chess960 else Variant.STANDARD
        if variant not in self._reviewers:
            changes = {"variant": variant.value, "searchOptions.level": None}
            if self._config.engine:
                self.close()
                changes["name"] = None  # It may be that of a preset which the file extends.
            self._reviewers[variant] = Reviewer(with_overrides(self._config, changes), self._flags)
        return self._reviewers[variant]


def _effective_limits(config: Config, flags: LimitFlags) -> LimitFlags:
    """The flags, or else the configuration's limits, or else the default."""
    options = config.search_options
    if flags != LimitFlags() or options.search_depth or options.node_budget:
        return flags
    if options.time_control is None:
        return LimitFlags(seconds=DEFAULT_PROGRAM_SECONDS) if config.engine else LimitFlags(nodes=DEFAULT_NODES)
    if options.time_control.mode is TimeMode.INFINITE:
        depth, nodes, seconds = map(argument, ("depth", "nodes", "seconds"))
        raise InputError(f"the time control is infinite, so annotating needs {depth}, {nodes} or {seconds}")
    return flags


def _tasks(source: SourceGame) -> Iterator[_Task]:
    """Each board has the history that repetitions need. That stops at a null move, which no engine can be sent."""
    board, chosen, history = source.board.root(), source.chosen_plies, 0
    for ply, move in enumerate(source.board.move_stack):
        if ply in chosen:
            yield _Task(ply, board.copy(stack=min(history, _LONGEST_HISTORY)), move)
        board.push(move)
        history = history + 1 if move else 0

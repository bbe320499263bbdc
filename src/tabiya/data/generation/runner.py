"""Plays the games that a stored generation lacks."""

import logging
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from operator import add
from time import monotonic
from typing import Self

from tabiya.config.loading.loader import dump_config, with_overrides
from tabiya.config.models.root import Config
from tabiya.config.models.search import DepthByColour
from tabiya.data.generation.summary import GenerationSummary
from tabiya.engine.engine import engine_version
from tabiya.experiments.admission import admit_to_series
from tabiya.experiments.programs import warn_of_changed_files
from tabiya.play import openings
from tabiya.play.jobs import GenerationJob, Rules, make_player
from tabiya.play.pools import Pool
from tabiya.sessions.generation import GENERATE, GeneratedGame, StoredGeneration, Totals, generation_names
from tabiya.sessions.records import Bundle, Player
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress, Watcher

_NODES_IN_A_JOB = 2_000_000
"""About a second's work, which is all that a kill can lose on each worker."""
_MOST_GAMES_IN_A_JOB = 200
_NODES_FOR_A_MEGABYTE = 1000
"""For each move. A megabyte then holds the last few dozen searches."""
_MOST_EMPTY_GAMES = 1000
_SAVE_SECONDS = 1.0
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class GenerationPlan:
    """Everything that a generation needs, read and checked before its session is touched."""

    config: Config
    player: Player
    openings: Bundle

    @classmethod
    def of(cls, config: Config, files: Bundle | None = None) -> Self:
        """The configuration must have a seed. ``files`` are the player's, and are read from disk unless given."""
        search = config.search_options
        if search.time_control is not None or search.threads > 1:
            key = "threads" if search.threads > 1 else "timeControl"
            raise InputError(
                f"searchOptions.{key}: generated games must repeat, so they need one thread and a limit of softNodes, "
                "nodes or searchDepth"
            )
        if search.is_weakened:
            raise InputError(
                "searchOptions.level: generated games are labelled by the best move, so they need full strength; "
                "for weaker or more varied play, lower softNodes or set generation.randomMoves"
            )
        if isinstance(depth := search.search_depth, DepthByColour) and None in (depth.white, depth.black):
            raise InputError("searchOptions.searchDepth leaves a colour to a person; give both colours a depth")
        starts = openings.gather(config, config.generation.openings)
        name = config.name or config.program_name or "tabiya"
        return cls(config, make_player(name, _with_table_for_a_game(config), files), starts)

    def store(self, session: Session, name: str) -> StoredGeneration:
        data, version = dump_config(self.config), engine_version(self.config.game)
        return StoredGeneration.create(session, name, data, self.player, self.openings, version)


def _with_table_for_a_game(config: Config) -> Config:
    """The table is cleared for every game, so it is no larger than a game's searches can use."""
    search = config.search_options
    if config.engine or search.transpositions is None or search.node_budget is None:
        return config
    megabytes = min(search.transpositions.megabytes, 1 + search.node_budget // _NODES_FOR_A_MEGABYTE)
    return with_overrides(config, {"searchOptions.transpositions.megabytes": megabytes})


def play_generation(
    session: Session, name: str, config: Config, pool: Pool, watcher: Watcher | None = None, files: Bundle | None = None
) -> StoredGeneration:
    """Begin the series of that name, or go on with it. The caller vouches for ``config`` and the player."""
    if name in generation_names(session):
        stored = StoredGeneration(session, name)
    else:
        stored = GenerationPlan.of(config, files).store(session, name)
    GenerationRunner(stored, pool, accept_changes=True).play(watcher)
    return stored


class GenerationRunner:
    """Games are stored in order, up to the one that completes the positions, however the jobs were cut or finished."""

    def __init__(self, stored: StoredGeneration, pool: Pool, accept_changes: bool = False) -> None:
        self._stored, self._session, self._pool = stored, stored.session, pool
        self._accepts_changes = accept_changes
        self._totals = stored.totals()
        self._next_number = self._totals.games
        self._empty_games = 0
        self._book_size: int | None = None
        """Where only a file varies the games."""

    def play(self, watcher: Watcher | None = None) -> GenerationSummary:
        if self._missing > 0:
            self._play_all(watcher or (lambda _: None))
        else:
            warn_of_changed_files(self._stored)
        return GenerationSummary.of(self._stored)

    @property
    def _missing(self) -> int:
        return self._stored.wanted_positions - self._totals.positions

    def _play_all(self, watcher: Watcher) -> None:
        stored, (template, source) = self._stored, self._prepare()
        stage = "Generating" if self._session.kind == GENERATE else f"Generating {stored.name}"
        saved_at = monotonic()
        with closing(self._pool.in_order(self._jobs(template, source), _SAVE_SECONDS)) as results:
            for games in results:
                if isinstance(games, list):
                    self._store(games)
                if (now := monotonic()) - saved_at >= _SAVE_SECONDS or self._missing <= 0:
                    stored.seconds, saved_at = stored.seconds + now - saved_at, now
                    stored.save()
                if self._missing <= 0:
                    return
                totals = self._totals
                watcher(Progress(stage, totals.positions, stored.wanted_positions, f"{totals.games:,} games"))

    def _jobs(self, template: GenerationJob, source: openings.OpeningSource) -> Iterator[GenerationJob | None]:
        while True:
            numbers = range(self._next_number, self._next_number + self._games_to_ask_for())
            self._next_number, starts = numbers.stop, tuple(map(source.next_usable, numbers))
            yield replace(template, first=numbers.start, openings=starts) if numbers else None

    def _prepare(self) -> tuple[GenerationJob, openings.OpeningSource]:
        stored, config = self._stored, self._stored.config
        admit_to_series(stored, config, self._pool, self._accepts_changes)
        [player] = stored.with_files(stored.players.values()).values()
        options, seed = config.generation, config.random_seed or 0
        source = openings.OpeningSource(config, seed, stored.opening_files, options.openings)
        self._book_size = None if options.random_plies or options.random_moves else source.count
        return GenerationJob(None, player, Rules.of(config), options, seed, 0, ()), source

    def _games_to_ask_for(self) -> int:
        """0 once the games in hand should be enough. Until some are in, nothing says how long they take."""
        totals, asked = self._totals, self._next_number - self._totals.games
        if not totals.positions:
            return 1
        needed = self._missing * totals.games // totals.positions + self._pool.size - asked
        fair_share = -(-needed // self._pool.size)
        # Another program's nodes are no measure of its time.
        most = 1 if self._stored.config_data.get("engine") else _MOST_GAMES_IN_A_JOB
        return max(0, min(fair_share, most, _NODES_IN_A_JOB * totals.games // (totals.nodes + 1) + 1))

    def _store(self, games: list[GeneratedGame]) -> None:
        kept, missing, first = [], self._missing, self._totals.games
        for game in games:
            if missing > 0:
                kept.append(game)
                missing -= game.positions
                self._empty_games = 0 if game.positions else self._empty_games + 1
        if self._empty_games >= _MOST_EMPTY_GAMES:
            raise InputError(
                f"{_MOST_EMPTY_GAMES:,} games in a row were over before any search; look at maximumPlies, "
                "generation.randomPlies and generation.openings"
            )
        self._totals = Totals._make(map(add, self._totals, self._stored.add(first, kept)))
        if self._book_size and first <= self._book_size < self._totals.games:
            _LOG.warning("every opening has been used, so games now repeat; give generation.randomPlies")

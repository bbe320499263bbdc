"""Searches the positions of old games again, with a newer engine. Their moves and results stay."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from tabiya.config.models.root import Config
from tabiya.data.generation.runner import GenerationPlan
from tabiya.formats.training.games import ScoredGame, ScoredGames, grouped
from tabiya.play.jobs import GenerationJob, Rules
from tabiya.play.pools import Pool
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.records import Bundle
from tabiya.sessions.store import Session
from tabiya.support.progress import Progress, Watcher

_PLIES_IN_A_JOB = 2000
"""A job's games share a transposition table, so this is part of what a seed means."""


def rescore(
    session: Session, name: str, config: Config, files: Bundle, old: Iterable[ScoredGames], pool: Pool, watcher: Watcher
) -> StoredGeneration:
    """Store the games with new scores under that name, or go on with that. ``old`` must be the same each time."""
    plan = GenerationPlan.of(config, files)
    stored = StoredGeneration(session, name) if name in generation_names(session) else plan.store(session, name)
    games, positions, *_ = stored.totals()
    template = GenerationJob(None, plan.player, Rules.of(config), config.generation, 0, 0, ())
    jobs = _jobs(template, islice((game for group in old for game in group), games, None), games)
    with closing(pool.in_order(jobs)) as results:
        for scored in results:
            if isinstance(scored, list):
                added = stored.add(games, scored)
                games, positions = games + added.games, positions + added.positions
                session.commit()
            watcher(Progress(f"Scoring {name}", positions))
    stored.wanted_positions = positions
    stored.save()
    return stored


def _jobs(template: GenerationJob, games: Iterable[ScoredGame], first: int) -> Iterator[GenerationJob]:
    for group in grouped(games, _PLIES_IN_A_JOB):
        yield replace(template, first=first, old_games=group)
        first += len(group.fens)

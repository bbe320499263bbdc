"""Small batches, played in the test's own process."""

import json
import sys
import time
from pathlib import Path

import pytest

import tabiya
from tabiya.config.loading.loader import config_from_data
from tabiya.data.generation import commands
from tabiya.experiments import batches
from tabiya.experiments.verification import verify
from tabiya.play.jobs import Finished
from tabiya.play.pools.local import LocalPool
from tabiya.play.pools.work import perform
from tabiya.players.seating import Seating
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session

TWO_PLAYERS = {"deep": {"searchOptions": {"searchDepth": 2}}, "shallow": {}}


class InlinePool(LocalPool):
    """Plays each game when an event is asked for: the oldest job first, or with ``rng`` any of those in hand."""

    def __init__(self, workers=1, rng=None, stop_after=None):
        super().__init__("chess", workers)
        self.rng, self.stop_after = rng, stop_after
        self.jobs, self.played, self.seating = [], [], Seating()

    def _start(self, job):
        self.jobs.append(job)

    def _stop(self, ticket):
        self.jobs = [job for job in self.jobs if job.key != ticket]

    def next_event(self, timeout):
        if self._events.empty():
            job = self.jobs.pop(self.rng.randrange(len(self.jobs)) if self.rng else 0)
            self.played.append((self._keys[job.key], job))
            self._events.put(Finished(job.key, perform(job, self.seating, self._events.put, 0)))
        if self.stop_after is not None:
            if self.stop_after == 0:
                raise KeyboardInterrupt
            self.stop_after -= 1
        return super().next_event(timeout)

    def close(self):
        self.seating.close_programs()


def use_pool(monkeypatch, **options):
    pool = InlinePool(**options)
    monkeypatch.setattr(batches, "open_pool", lambda *_: pool)
    return pool


@pytest.fixture(autouse=True)
def inline(monkeypatch, tmp_path):
    """Import this to have a module's batches played inline, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    for module in (batches, commands, verify):
        monkeypatch.setattr(module, "open_pool", lambda *_: InlinePool())


def small(batch, **keys):
    """Depth 1 and short games, unless ``keys`` say otherwise."""
    return {"randomSeed": 5, "maximumPlies": 20, "searchOptions": {"searchDepth": 1}, **keys, "batch": batch}


def small_config(batch, **keys):
    return config_from_data(small(batch, **keys))


def write_config(path, batch, **keys):
    Path(path).write_text(json.dumps(small(batch, **keys)), encoding="utf-8")
    return str(path)


def stored_games(path):
    with Session.read(path) as session:
        return list(StoredBatch(session).games())


def without_times(path):
    return [
        (*game[:3], game.record.opening, [move._replace(seconds=0) for move in game.record.moves], game.record.outcome)
        for game in stored_games(path)
    ]


def scripted(moves, protocol="uci", *, log=None, features="", quirks=None, **entry):
    """A player's entry for an outside engine that plays these moves: see ``scripted_engine.py``."""
    script = Path(__file__).parents[1] / "players" / "scripted_engine.py"
    command = [sys.executable, "-IS", str(script), moves, str(log or "-"), features or "-", json.dumps(quirks or {})]
    return {"command": command, "protocol": protocol, **entry}


def wait_until(condition):
    deadline = time.monotonic() + 600  # Long enough to compile the kernel on a busy machine.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def games_so_far(path):
    try:
        return tabiya.status(path).games
    except tabiya.InputError:
        return 0

"""Goes through a session's games, and has the workers play the chosen ones again."""

import os
import random
from collections import deque
from collections.abc import Container, Iterator, Sequence
from copy import copy
from functools import cache

from tabiya.config.models.batch import MOST_GAMES
from tabiya.engine.engine import engine_version
from tabiya.experiments.consent import Consent, require_consent
from tabiya.experiments.programs import Programs
from tabiya.experiments.verification.findings import Discrepancy, Finding, Verification
from tabiya.experiments.verification.series import Case, Check, GameToRepeat, check_for
from tabiya.play.jobs import AnyJob
from tabiya.play.pools import Pool, open_pool
from tabiya.play.syzygy import gather_tables
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.listing import all_series
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import has_unstored_games
from tabiya.support.errors import check_range
from tabiya.support.progress import Progress, Watcher, ignore, shows_progress

_MOST_NAMES = 3


@shows_progress
def verify(
    session: str | os.PathLike[str],
    games: int | None = None,
    *,
    seed: int = 0,
    batch: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    trust: Consent = False,
    watcher: Watcher | None = None,
) -> Verification:
    """Play all of a session's games again, or ``games`` of them that ``seed`` chooses. The session is only read.

    Games that cannot repeat are checked against the rules instead.
    """
    check_range("games", games, 1, MOST_GAMES)
    with Session.read(session) as store:
        checks = [store.decode(check_for, series) for series in all_series(store, batch)]
        _require_consent(checks, trust)
        places = range(sum(check.games for check in checks))
        chosen = places if games is None or games >= len(places) else set(random.Random(seed).sample(places, games))
        with open_pool(checks[0].config.game, workers, scheduler) as pool:
            verifier = _Verifier(pool, chosen, len(chosen), watcher or ignore)
            for check in checks:
                _require_adjudication_tables(check)
                verifier.go_through(check)
        notes = _notes(checks) + ["The games that chose the values are not all stored."] * has_unstored_games(store)
        notes += _other_builds(checks) if verifier.differences else []
        counts = len(places), verifier.checked, verifier.replayed, verifier.identical
        return Verification(*counts, tuple(verifier.differences), tuple(notes))


def _require_consent(checks: Sequence[Check], trust: Consent) -> None:
    """Only for the players that will play, and once for the same ones in several batches."""
    answer = cache(trust) if callable(trust) else None
    for check in checks:
        playing = copy(check.series)
        playing.players = {name: each for name, each in check.series.players.items() if name not in check.obstacles}
        require_consent(playing, (lambda lines: answer(tuple(lines))) if answer else trust)


def _require_adjudication_tables(check: Check) -> None:
    """Here, since a failure while a stored game is followed would be taken for damage."""
    folders, series = check.config.batch.adjudication.syzygy, check.series
    if folders and isinstance(series, StoredBatch) and not series.session.has_files(series.get("tables", "")):
        gather_tables(folders, series.game)


def _other_builds(checks: Sequence[Check]) -> list[str]:
    now = engine_version(checks[0].config.game)
    builds = (build for check in checks for build in Programs.of(check.series).builds if build.signature != now)
    return [f"Another build played some or all of these games: {each}." for each in dict.fromkeys(map(str, builds))]


def _notes(checks: Sequence[Check]) -> list[str]:
    obstacles = list(dict.fromkeys(f"{name} {why}" for check in checks for name, why in check.obstacles.items()))
    more = ["and so on"] * (len(obstacles) > _MOST_NAMES)
    return [f"Games cannot repeat where {'; '.join(obstacles[:_MOST_NAMES] + more)}."] if obstacles else []


def _decoded_cases(check: Check) -> Iterator[Case]:
    with check.series.session.interpreting():
        yield from check.cases()


class _Verifier:
    def __init__(self, pool: Pool, chosen: Container[int], total: int, watcher: Watcher) -> None:
        """``chosen`` holds places among all of the session's games."""
        self._pool, self._chosen, self._total, self._watcher = pool, chosen, total, watcher
        self._place = self.checked = self.replayed = self.identical = 0
        self._findings: dict[int, Finding] = {}
        self.differences: list[Discrepancy] = []

    def go_through(self, check: Check) -> None:
        session, playing = check.series.session, deque[tuple[int, GameToRepeat, Finding | None]]()

        def jobs() -> Iterator[AnyJob]:
            for number, (_, quick_finding, follow) in enumerate(_decoded_cases(check), 1):
                # A game outside the sample is followed too if it is plainly wrong, to find where.
                if self._place in self._chosen or quick_finding:
                    outcome = session.decode(follow)
                    if isinstance(outcome, GameToRepeat):
                        playing.append((number, outcome, quick_finding))
                        yield outcome.job
                    else:
                        self._conclude(number, outcome or quick_finding)
                self._place += 1

        for result in self._pool.in_order(jobs()):
            if result is not None:
                number, replay, quick_finding = playing.popleft()
                self._conclude_replay(number, replay.compare(result) or quick_finding)
        statistics = session.decode(lambda: list(check.statistics()))
        for game, (what, stored, expected, ply) in (
            *sorted(self._findings.items()),
            *((None, finding) for finding in statistics),
        ):
            self.differences.append(Discrepancy(check.series.name, game, ply, what, stored, expected))
        self._findings.clear()

    def _conclude_replay(self, number: int, finding: Finding | None) -> None:
        self.replayed += 1
        self.identical += finding is None
        self._conclude(number, finding)

    def _conclude(self, number: int, finding: Finding | None) -> None:
        self.checked += 1
        if finding:
            self._findings[number] = finding
        found = len(self.differences) + len(self._findings)
        note = f"{found:,} differ" if found else ""
        self._watcher(Progress("Verifying", self.checked, max(self._total, self.checked), note))

"""Whether this build of Tabiya plays a series' games as the one that stored them did."""

import logging
from itertools import islice

from tabiya.experiments.credits import Credits
from tabiya.experiments.programs import Programs
from tabiya.experiments.verification.series import GameToRepeat, check_for
from tabiya.play.pools import Pool
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.series import Series

_SAMPLE_GAMES = 8
"""Every search of each must match in its score, depth and nodes, so these compare hundreds of searches."""
_LOG = logging.getLogger(__name__)


def why_not_repeated(series: Series, pool: Pool) -> str | None:
    """None if a sample of the latest player's games, with one of every pairing, comes out the same."""
    with series.session.interpreting():
        check, credits = check_for(series), Credits(series)
        if check.obstacles:
            name, why = next(iter(check.obstacles.items()))
            return f"its games cannot be compared, since {name} {why}"
        latest = sum(bool(each.changes) for each in Programs.of(series).builds)
        cases = (case for case in check.cases() if credits.generation(case.key) == latest)
        size = max(_SAMPLE_GAMES, len(series.pairings()) if isinstance(series, StoredBatch) else 0)
        outcomes = [case.follow() for case in islice(cases, size)]
    replays = [each for each in outcomes if isinstance(each, GameToRepeat)]
    if not replays or len(replays) < len(outcomes):
        return "it draws other openings" if any(outcomes) else "there is no game to compare it by"
    _LOG.info("Another release played the earlier games; playing %d of them again, to compare.", len(replays))
    results = pool.perform(each.job for each in replays)
    if any(replay.compare(result) for replay, result in zip(replays, results, strict=True)):
        return "it plays the earlier games differently"
    return None

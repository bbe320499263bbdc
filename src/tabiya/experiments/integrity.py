"""Whether all that a session holds can be read, and agrees with its own checksums and totals."""

from tabiya.experiments.programs import Programs
from tabiya.experiments.verification.checks import check_totals
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.played_game import stored_records
from tabiya.sessions.series import Series
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import TuningHistory


def require_whole(session: Session) -> None:
    """Before it is extended or copied. This reads every game, but plays none."""
    session.check_thoroughly()
    session.records("")
    stored_records(session)
    TuningHistory.read(session)
    for (digest,) in session.query("SELECT DISTINCT bundle FROM files"):
        session.files(digest)
    batches = [StoredBatch(session, name) for name in batch_names(session)]
    generations = [StoredGeneration(session, name) for name in generation_names(session)]
    for series in list[Series]((*batches, *generations)):
        session.config_from(series.config_data)
        Programs.of(series)
        for player in series.players.values():
            series.settings_of(player)
    games = sum(session.decode(_check_batch, batch) for batch in batches)
    if session.query("SELECT count(*) FROM games UNION SELECT count(*) FROM results") != [(games,)]:
        raise session.damaged("its results and its games do not pair up")
    for generation in generations:
        _check_generation(generation)


def _check_batch(batch: StoredBatch) -> int:
    """Returns how many games it has."""
    digests, count = {result.key: result.digest for result in batch.results()}, 0
    for count, stored in enumerate(batch.games(uncounted=True), 1):
        if finding := check_totals(stored.record, digests[stored.key]):
            raise batch.session.damaged(f"game {count:,} of {batch.name} has {finding.stored}")
    batch.unfinished()
    return count


def _check_generation(generation: StoredGeneration) -> None:
    games, positions, half_points = 0, 0, 0.0
    for each in generation.generated_games():
        games, positions, half_points = games + 1, positions + each.positions, half_points + each.scored.half_points
    totals = generation.totals()
    if (games, positions, half_points) != (totals.games, totals.positions, 2 * totals.white_wins + totals.draws):
        raise generation.session.damaged(f"the totals of {generation.name} do not agree with its games")

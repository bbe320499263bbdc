"""A tuning's players are all made from its start, so that one stands for them when the tuning goes on."""

from tabiya.config.models.root import Config
from tabiya.experiments.admission import Participants, admit
from tabiya.experiments.consent import Consent, require_consent
from tabiya.experiments.programs import Programs
from tabiya.experiments.verification.repeating import why_not_repeated
from tabiya.play.jobs import make_player
from tabiya.play.pools import Pool
from tabiya.sessions import tuning as stored
from tabiya.sessions.listing import all_series, engine_signature, series_names
from tabiya.sessions.store import Session
from tabiya.tuning.matches import GameFiles

_SERIES = "tuning"


class Admission:
    """Make one before the tuning does any work, and call ``check`` before its first game."""

    def __init__(self, store: Session, start: Config, files: GameFiles, trust: Consent, accept_changes: bool) -> None:
        self._store, self._start, self._files = store, start, files
        self._trust, self._accepts_changes = trust, accept_changes
        self._series = all_series(store) if series_names(store) else []
        self._has_begun = any(each.finished_games() for each in self._series) or stored.has_unstored_games(store)
        self._before = Programs.read(store, _SERIES).begun_by(store.release, engine_signature(store))

    def check(self, pool: Pool) -> Pool:
        players = {stored.ENGINE: make_player(stored.ENGINE, self._start, self._files.player)}
        lineup = Participants.of(self._start, players, not self._files.tables.blobs)
        # Only the latest players are compared and kept here, since each series has its own record of its games.
        before, games = _latest(self._before), int(self._has_begun)
        now = admit(self._store, before, games, lineup, pool, self._accepts_changes, lambda: self._why_not_alike(pool))
        _latest(now).store(self._store, _SERIES)
        return pool

    def _why_not_alike(self, pool: Pool) -> str | None:
        if not (played := [each for each in self._series if each.finished_games()]):
            return "there is no game to compare it by"
        require_consent(played[-1], self._trust, self._start)
        return why_not_repeated(played[-1], pool)


def _latest(programs: Programs) -> Programs:
    versions = {name: [each[-1]._replace(games_before=0)] for name, each in programs.versions.items()}
    return Programs(versions, [], [programs.builds[-1]._replace(games_before=0, changes=())])

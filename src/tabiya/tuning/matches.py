"""The games that a tuning plays, on the batch runner's pool and in its own session."""

import logging
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from tabiya.config.loading.loader import config_from_data, dump_config
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.experiments.consent import Consent, require_consent
from tabiya.experiments.design import draw_up
from tabiya.experiments.plan import Plan
from tabiya.experiments.runner import Runner
from tabiya.experiments.summary import PairingSummary
from tabiya.experiments.tally import Tally
from tabiya.games import game_for
from tabiya.play import openings
from tabiya.play.failure_logs import FailureLogs
from tabiya.play.jobs import NO_FILES, Job, Rules, make_player
from tabiya.play.pools import Pool
from tabiya.play.syzygy import gather_tables
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.records import Bundle, GameRecord
from tabiya.sessions.store import Session
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.verdicts import standard_score

TUNED, START = "tuned", "start"
CONFIRMATION = "confirmation"
_LOG = logging.getLogger(__name__)


def _as_batch(config: Config, games: int, players: dict[str, Any], **keys: object) -> Config:
    """Of the user's ``batch``, a tuning takes only the openings, the adjudication and the affinity."""
    data = dump_config(config)
    batch = {key: data["batch"][key] for key in ("openings", "adjudication", "affinity")} | {
        "games": games,
        "players": players,
    }
    return config_from_data(data | {"batch": batch} | keys)


@dataclass(frozen=True)
class GameFiles:
    """Read before the session is touched, so that a mistake in them costs nothing."""

    player: Bundle
    openings: Bundle
    tables: Bundle

    @classmethod
    def gather(cls, config: Config) -> Self:
        draw_up(_as_batch(config, 2, {}))
        syzygy = config.batch.adjudication.syzygy
        tables = NO_FILES if syzygy is None else gather_tables(syzygy, game_for(config))
        return cls(make_player(START, config).files, openings.gather(config), tables)


@dataclass(frozen=True)
class Candidate:
    config: Config
    label: str = ""
    """What sets it apart from the round's other candidates, such as "half the step"."""
    files: Bundle = NO_FILES
    """Blobs that are not on disk, such as a network. They are added to the start's, or replace those of their name."""


class Contest(NamedTuple):
    first: Config
    second: Config
    pairs: range
    """The numbers of their openings."""


@dataclass
class Matches:
    start: Config
    seed: int
    session: Session
    files: GameFiles
    pool: Callable[[], Pool]
    """Called only when there is a game to play."""
    trust: Consent
    watcher: Watcher
    workers: int | None = None
    _latest_batch: Config | None = None

    def seed_of(self, name: str) -> int:
        """Each batch has its own, so that no match is played from the openings of the games that it tests."""
        return random.Random(f"{self.seed}/{name}").randrange(10**9)

    def files_of(self, candidate: Candidate) -> Bundle:
        """Everything that its player needs."""
        added = dict(candidate.files.blobs)
        criteria = [each.evaluation_options.active_custom_criteria.keys() for each in (candidate.config, self.start)]
        if criteria[0] != criteria[1]:
            added = {**Resources.gather_criteria(candidate.config).blobs, **added}
        return Bundle.of({**self.files.player.blobs, **added}) if added else self.files.player

    def self_play(self, name: str, config: Config, games: int) -> StoredBatch:
        self._play(name, config, games, {})
        return StoredBatch(self.session, name)

    def match(self, name: str, challenger: Candidate, holder: Candidate, games: int) -> PairingSummary:
        names = (TUNED, START) if name.startswith(CONFIRMATION) else ("candidate", "champion")
        return self._play(name, self.start, games, dict(zip(names, (challenger, holder), strict=True)))

    def until_clear(
        self, name: str, challenger: Candidate, holder: Candidate, looks: Sequence[int], low: float, high: float
    ) -> PairingSummary:
        """A match that stops at the first of these lengths at which its standard score is outside the bounds."""
        begun = StoredBatch(self.session, name).games_per_pairing if name in batch_names(self.session) else 0
        for games in [each for each in looks if each >= begun] or [begun]:
            match = self.match(name, challenger, holder, games)
            if not low < standard_score(match.pairs) < high:
                break
        return match

    def _play(self, name: str, config: Config, games: int, rivals: Mapping[str, Candidate]) -> PairingSummary:
        if self._latest_batch and self._latest_batch.name == name:  # Validating its players again would be slow.
            longer = self._latest_batch.batch.model_copy(update={"games": games})
            config = self._latest_batch.model_copy(update={"batch": longer})
        else:
            players = {each: _changed_sections(rival.config, config) for each, rival in rivals.items()}
            config = self._latest_batch = _as_batch(config, games, players, name=name, randomSeed=self.seed_of(name))
        if name in batch_names(self.session):
            batch = StoredBatch(self.session, name)
            batch.set_games_per_pairing(max(games, batch.games_per_pairing))
            if batch.is_finished():
                return Tally(batch).summary().pairings[0]
            require_consent(batch, self.trust, config)
        else:
            batch = self._plan(config, rivals).store(self.session, name)

        def watch(tally: Tally) -> None:
            note = tally.summary().pairings[0].estimate.describe() if rivals else ""
            self.watcher(Progress(f"Playing {name}", tally.games, tally.planned_games, note))

        # The tuning as a whole is admitted when its pool is opened.
        return Runner(batch, self.pool(), config, accept_changes=True).play(watch).pairings[0]

    def _plan(self, config: Config, rivals: Mapping[str, Candidate]) -> Plan:
        field = draw_up(config)
        players = [
            make_player(name, player, self.files_of(rivals.get(name) or Candidate(player)))
            for name, player in field.players.items()
        ]
        self.pool().try_players([each for each in players if Resources(each.files.blobs).has_code])
        return Plan(config, players, field.pairings, self.files.openings, self.files.tables)

    def outcomes(self, series: str, contests: Sequence[Contest]) -> list[list[int]]:
        """For each contest, its first player's half points in each game. The games themselves are not stored."""
        records = iter(self.pool().play(job for contest in contests for job in self.jobs(series, contest)))
        return [
            [self.half_points(series, 2 * pair + game, next(records)) for pair in contest.pairs for game in (0, 1)]
            for contest in contests
        ]

    def half_points(self, series: str, number: int, record: GameRecord) -> int:
        """The first player's, who has White in even games. A forfeit counts like any result, so it is warned of."""
        if record.detail:
            text = f"{series} game {number + 1}: {record.outcome.result}, {record.outcome.reason}"
            _LOG.warning("%s (%s)%s", text, record.detail, self._logs.keep(f"{series}-game-{number + 1}", text, record))
        return round(2 * (1 - record.white_points if number % 2 else record.white_points))

    @cached_property
    def _logs(self) -> FailureLogs:
        return FailureLogs(self.session.path)

    def jobs(self, series: str, contest: Contest) -> Iterator[Job]:
        """The first player has White in every other game, beginning with the first."""
        rules, sides = Rules.of(self.start, self.files.tables), {"plus": contest.first, "minus": contest.second}
        first, second = (make_player(name, each, self.files_of(Candidate(each))) for name, each in sides.items())
        if series not in self._sources:
            self._sources[series] = openings.OpeningSource(self.start, f"{self.seed}/{series}", self.files.openings)
        for pair in contest.pairs:
            opening = self._sources[series].next_usable(pair)
            for game, (white, black) in enumerate(((first, second), (second, first))):
                yield Job(None, white, black, opening, f"{self.seed}/{series}/{pair}/{game}", rules)

    @cached_property
    def _sources(self) -> dict[str, openings.OpeningSource]:
        return {}


def _changed_sections(config: Config, base: Config) -> dict[str, Any]:
    data = dump_config(config)
    sections = ("engine",) if config.engine else ("evaluationOptions", "searchOptions")
    return {} if config == base else {key: data[key] for key in sections}

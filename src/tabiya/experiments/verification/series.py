"""What there is to check in a batch, and in a series of generated games."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple

from tabiya.experiments.tally import Tally
from tabiya.experiments.verification import checks
from tabiya.experiments.verification.findings import Finding
from tabiya.play.jobs import AnyJob, GenerationJob, Job, Rules
from tabiya.play.openings import OpeningSource
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import RESCORED, GeneratedGame, StoredGeneration
from tabiya.sessions.records import GameKey, Opening, Player
from tabiya.sessions.series import Series, StoredGame
from tabiya.support.errors import InputError


class GameToRepeat(NamedTuple):
    job: AnyJob
    compare: Callable[[Any], Finding | None]
    """Takes the job's result."""


class Case(NamedTuple):
    """One game."""

    key: GameKey
    quick_finding: Finding | None
    follow: Callable[[], GameToRepeat | Finding | None]
    """Checks it move by move, or says how to play it again."""


class SeriesCheck:
    def __init__(self, series: Series) -> None:
        self.series, self.config = series, series.config
        self.seed = self.config.random_seed or 0
        self.obstacles = {name: why for name, player in series.players.items() if (why := _obstacle(player))}
        """Why a player's games cannot repeat."""

    @cached_property
    def repeatable(self) -> dict[str, Player]:
        """The other players, with their files."""
        return self.series.with_files(each for name, each in self.series.players.items() if name not in self.obstacles)


def _obstacle(player: Player) -> str | None:
    if player.program is not None:
        return "is an outside program"
    search = player.config().search_options
    return "plays on a clock" if search.runs_in_real_time else "has several threads" if search.threads > 1 else None


class BatchCheck(SeriesCheck):
    series: StoredBatch

    def __init__(self, batch: StoredBatch) -> None:
        super().__init__(batch)
        tally = Tally(batch)
        self._summary, self._pairings = tally.summary(), [each.pairing for each in tally.pairings]
        self.games, self._seen = tally.games, 0

    def cases(self) -> Iterator[Case]:
        for stored in islice(self.series.games(), self.games):
            self._seen += 1
            finding = checks.check_totals(stored.record, self.series.digest_of(stored.key))
            yield Case(stored.key, finding, partial(self._follow, stored))

    def _follow(self, stored: StoredGame) -> GameToRepeat | Finding | None:
        key, white, black, record = stored
        drawn = self._drawn_opening(self._pairings[key.pairing].opening_number(key.number))
        if finding := checks.compare_openings(record.opening, drawn):
            return finding
        if white in self.obstacles or black in self.obstacles:
            return checks.check_rules(self._rules, record)
        players, seed = self.repeatable, f"{self.seed}/game/{key.number}"
        job = Job(key, players[white], players[black], record.opening, seed, self._rules)
        return GameToRepeat(job, partial(checks.compare_games, record))

    @cached_property
    def _rules(self) -> Rules:
        return Rules.of(self.config, self.series.table_files)

    @cached_property
    def _drawn_opening(self) -> Callable[[int], Opening | None]:
        source = OpeningSource(self.config, self.seed, self.series.openings_to_draw())
        rows = self.series.opening_draws()
        # A repeated opening was drawn where it first stands, and a batch of one game draws none.
        first_draws = dict(reversed(rows))
        return lambda number: source.draw(draws - 1) if (draws := first_draws[rows[number][0]]) else source.start(0)

    def statistics(self) -> Iterator[Finding]:
        """After `cases`. Scores are worked out from the games whenever they are shown; only a test's end is stored."""
        if self._seen < self.games:
            yield Finding("statistics", f"the moves of {self._seen:,} games", f"those of {self.games:,}")
        for stored, pairing in zip(self._pairings, self._summary.pairings, strict=True):
            if pairing.test is None:
                continue
            test, state = pairing.test.replay(list(pairing.bins)), "{} after {:,} games"
            games = pairing.games if test.pairs == len(pairing.bins) else 2 * test.pairs
            if (stored.verdict, stored.counted) != (test.verdict, games):
                old = state.format(stored.verdict or "no verdict", stored.counted or 0)
                yield Finding("statistics", f"{old} of {pairing.title}", state.format(test.verdict or "none", games))


class GenerationCheck(SeriesCheck):
    series: StoredGeneration

    def __init__(self, generation: StoredGeneration) -> None:
        super().__init__(generation)
        self._totals, self._counts = generation.totals(), Counter[str]()
        self.games = self._totals.games

    def cases(self) -> Iterator[Case]:
        for number, game in enumerate(islice(self.series.generated_games(), self.games)):
            points = game.scored.half_points
            self._counts.update(games=1, positions=game.positions, white_wins=int(points == 2), draws=int(points == 1))
            yield Case(GameKey(0, number), None, partial(self._follow, number, game))

    def _follow(self, number: int, stored: GeneratedGame) -> GameToRepeat | Finding | None:
        game = self.series.game
        if stored.reason == RESCORED:
            self.obstacles[self.series.name] = "holds older games with new scores"
        if self.obstacles:
            return checks.check_ending(game, self.config.draw_rules, stored.record(game))
        [player], openings = self.repeatable.values(), (self._openings.next_usable(number),)
        job = GenerationJob(number, player, Rules.of(self.config), self.config.generation, self.seed, number, openings)
        return GameToRepeat(job, lambda again: checks.compare_generated(game, stored, again[0]))

    @cached_property
    def _openings(self) -> OpeningSource:
        files = self.series.session.files(self.series.openings_digest)
        return OpeningSource(self.config, self.seed, files, self.config.generation.openings)

    def statistics(self) -> Iterator[Finding]:
        """After `cases`."""
        for name in ("games", "positions", "white_wins", "draws"):
            if (stored := getattr(self._totals, name)) != self._counts[name]:
                yield Finding("statistics", f"{stored:,} {name.replace('_', ' ')}", f"{self._counts[name]:,}")


Check = BatchCheck | GenerationCheck


def check_for(series: Series) -> Check:
    if isinstance(series, StoredBatch):
        return BatchCheck(series)
    if isinstance(series, StoredGeneration):
        return GenerationCheck(series)
    raise InputError(f"{series.session.path}: these games are from `tabiya play`, and cannot be played again")

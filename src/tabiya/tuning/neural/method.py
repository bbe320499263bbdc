"""``method: neural``: generate games with the best player so far, train on the recent ones, and let the gate decide."""

import logging
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.network import NetworkOptions
from tabiya.config.models.root import Config
from tabiya.data.generation.rescoring import rescore
from tabiya.data.generation.runner import GenerationPlan, play_generation
from tabiya.data.sources import DataReader, LabelledGames
from tabiya.engine.network.files import Network, read_network
from tabiya.engine.resources import NETWORK_BLOB, Resources
from tabiya.experiments.consent import require_consent
from tabiya.games import game_for
from tabiya.sessions.generation import StoredGeneration, generation_names
from tabiya.sessions.networks import NetworkRound
from tabiya.sessions.records import Bundle
from tabiya.support.errors import InputError
from tabiya.tuning.loop import ClosedLoop, Proposal, Situation
from tabiya.tuning.matches import Candidate, Matches
from tabiya.tuning.neural.learning import RoundOfLearning
from tabiya.tuning.neural.samples import SampleSet
from tabiya.tuning.neural.schedule import Schedule
from tabiya.tuning.neural.settings import positions_learnt
from tabiya.tuning.result import TuningResult

_USUAL_ROUNDS, _USUAL_GATE_GAMES, _NO_LIMIT = 3, 600, 10**12
_POSITIONS_IN_A_GAME = 100
"""Roughly. The loop's own budget counts games, and a round is sized in positions."""
_FILE, _WEIGHTS = "evaluationOptions.network", "evaluationOptions.criteriaWeights"
_LOG = logging.getLogger(__name__)


class NeuralMethod(ClosedLoop):
    """Each round's training goes on from the last round's network, whether or not the gate accepted that."""

    def __init__(self, start: Config, path: Path) -> None:
        """``path`` is where the network is to be written."""
        self._options, self._schedule, self._path = start.tuning.neural, Schedule(start), path.absolute()
        positions = self._schedule.first_positions
        usual_games = _USUAL_ROUNDS * (positions // _POSITIONS_IN_A_GAME + _USUAL_GATE_GAMES)
        super().__init__(start, _NO_LIMIT if self._options.budget else usual_games)
        self.gate_games = start.tuning.loop.gate_games or min(_USUAL_GATE_GAMES, self.budget // 8 * 2)
        if not positions and not start.tuning.data:
            raise InputError("tuning.neural.positions is 0, so tuning.data must be given")
        loaded = Resources.gather_criteria(start).network(start)
        self._player = self._pointing_at_file(start, self._weights())
        # Corrections to other criteria are no start for a network that stands alone, nor the other way round.
        is_alike = loaded and bool(loaded.network.base) == bool(self._player.evaluation_options.network_base)
        self._first_network = loaded.network if loaded and is_alike else None
        if positions or self._options.rescore:  # Refuses at once a configuration that could not generate games.
            GenerationPlan.of(with_overrides(self._player, self._schedule.limits(1)), Bundle.of({}))
        self._samples: SampleSet | None = None

    def _weights(self) -> dict[str, int]:
        """A network that stands alone still has `mating`, since games that end by resignation do not teach it."""
        evaluation = self.start.evaluation_options
        others = [f"{_WEIGHTS}.{name}" for name in evaluation.criteria_weights.model_dump() if name != "mating"]
        others += [f"evaluationOptions.customCriteria.{name}.weight" for name in evaluation.active_custom_criteria]
        return dict.fromkeys(others if self._options.stand_alone else (), 0) | {f"{_WEIGHTS}.network": 1}

    def _pointing_at_file(self, config: Config, keys: dict[str, int] | None = None) -> Config:
        file = NetworkOptions(file_path=self._path).model_dump(mode="json")
        return with_overrides(config, {_FILE: file} | (keys or {}))

    @property
    def _limit(self) -> tuple[str, str]:
        if self._options.budget and not self.start.tuning.loop.games:
            return f"{self._options.budget:,} positions", "tuning.neural.budget"
        return super()._limit

    def run(self, matches: Matches) -> TuningResult:
        try:
            return super().run(matches)
        finally:
            self._forget_samples()

    def _forget_samples(self) -> None:
        if self._samples is not None:
            self._samples.close()
        self._samples = None

    def propose(self, situation: Situation, matches: Matches) -> Proposal | None:
        number, steps = situation.number, situation.steps
        generated = sum(matches.session.decode(NetworkRound.from_json, step.notes).generated for step in steps)
        positions = self._schedule.positions(number, generated)
        is_anything_new = positions or (self._options.rescore and steps and steps[-1].accepted)
        if steps and (not is_anything_new or situation.games_left * _POSITIONS_IN_A_GAME < positions / 2):
            return None
        if self._options.rescore:
            self._forget_samples()
        if self._samples is None:
            self._gather_old_samples(situation, matches)
        assert self._samples is not None

        start = self._last_network(situation, matches)
        lost = max(0, positions_learnt(start) - (len(self._samples) if steps else 0)) if start else 0
        learning = RoundOfLearning(self._player, number, self._samples, start, lost, matches)
        parts, games, generated = self._schedule.parts(number, positions), 0, 0
        for update, (name, wanted) in enumerate(parts.items(), 1):
            player = self._candidate(learning.network) if learning.has_learnt else situation.champion
            config = self._generating(player, name, number, wanted, matches)
            files = matches.files_of(player)
            series = play_generation(matches.session, name, config, matches.pool(), matches.watcher, files)
            self._samples.add_games(self._reader.series(series), matches.watcher)
            played = series.totals()
            games, generated = games + played.games, generated + played.positions
            if update < len(parts):
                learning.update(update, played.positions)
        summary = replace(learning.finish(len(parts) or 1), generated=generated)
        _LOG.info("Round %d: %s", number, summary.describe())
        candidates = [self._candidate(learning.network)]
        if self._player.evaluation_options.network_base:
            half = with_overrides(self._player, {f"{_WEIGHTS}.network": 0.5})
            candidates.append(Candidate(half, "half of it", candidates[0].files))
        return Proposal("training", candidates, games, summary.to_json())

    def _candidate(self, network: Network | None) -> Candidate:
        assert network is not None
        return Candidate(self._player, "the network", Bundle.of({NETWORK_BLOB: network.to_bytes()}))

    def _last_network(self, situation: Situation, matches: Matches) -> Network | None:
        if not situation.steps:
            return self._first_network
        candidates = situation.steps[-1].candidates
        if not (data := candidates and matches.session.files(candidates[0].files).blobs.get(NETWORK_BLOB)):
            raise matches.session.damaged("a round lacks its network")
        return read_network(data, NetworkOptions(file_path=matches.session.path), game_for(self.start))

    def _generating(self, player: Candidate, name: str, number: int, positions: int, matches: Matches) -> Config:
        keys = {"randomSeed": matches.seed_of(name), "generation.positions": positions}
        # A network that learnt scaled scores would be scaled again in play, and more so in each round.
        keys |= {"searchOptions.materialScaling": False}
        if name in generation_names(matches.session):
            require_consent(StoredGeneration(matches.session, name), matches.trust, self.start)
        return with_overrides(player.config, keys | self._schedule.limits(number))

    def _gather_old_samples(self, situation: Situation, matches: Matches) -> None:
        """From the given data and the earlier rounds' games."""
        number, resources = situation.number, Resources(matches.files.player.blobs)
        self._reader = DataReader(self.start)
        self._samples = SampleSet(self._player, resources, matches.seed, matches.session.path.absolute().parent)
        groups = self._old_games(number, matches)
        if self._options.rescore and (self.start.tuning.data or number > 1):
            name, champion = f"rescored-{number}", situation.champion
            config, old = self._generating(champion, name, number, 1, matches), (each.games for each in groups)
            new = rescore(
                matches.session, name, config, matches.files_of(champion), old, matches.pool(), matches.watcher
            )
            groups = DataReader(self.start).series(new)
        self._samples.add_games(groups, matches.watcher)

    def _old_games(self, number: int, matches: Matches) -> Iterator[LabelledGames]:
        for path in self.start.tuning.data:
            yield from self._reader.file(path)
        earlier = {f"round-{each}" for each in range(1, number)}
        for name in generation_names(matches.session):
            if name.partition(".")[0] in earlier:
                yield from self._reader.series(StoredGeneration(matches.session, name))

    def describe(self, result: TuningResult, matches: Matches) -> TuningResult:
        has_network = NETWORK_BLOB in result.files.blobs
        return replace(result, config=self._pointing_at_file(result.config)) if has_network else result

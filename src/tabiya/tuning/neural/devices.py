"""Where a network's games are played, and where it is trained."""

from pathlib import Path
from typing import Protocol

from tabiya.config.models.root import Config
from tabiya.data.generation.runner import GenerationPlan, play_generation
from tabiya.data.sources import DataReader
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.cpu_learner import CpuLearner
from tabiya.engine.network.learner import Learner, Optimiser
from tabiya.sessions.generation import Totals
from tabiya.sessions.records import Bundle
from tabiya.tuning.matches import Matches
from tabiya.tuning.neural.samples import SampleSet
from tabiya.tuning.neural.stores import DiskStore, SampleStore


class TrainingDevice(Protocol):
    def learner(self, architecture: Architecture, optimiser: Optimiser, workers: int | None) -> Learner: ...

    def stores(self, session: Path) -> tuple[SampleStore, SampleStore]:
        """For the samples that are learnt from, and for those held out."""


class GameSource(Protocol):
    def play(
        self, name: str, config: Config, files: Bundle, samples: SampleSet, reader: DataReader, matches: Matches
    ) -> Totals:
        """Play the series of that name, or go on with it, and add all its positions to ``samples``."""


class Processors:
    def learner(self, architecture: Architecture, optimiser: Optimiser, workers: int | None) -> Learner:
        return CpuLearner(architecture, optimiser, workers)

    def stores(self, session: Path) -> tuple[SampleStore, SampleStore]:
        folder = session.absolute().parent
        return DiskStore(folder), DiskStore(folder)

    def play(
        self, name: str, config: Config, files: Bundle, samples: SampleSet, reader: DataReader, matches: Matches
    ) -> Totals:
        stored = play_generation(matches.session, name, config, matches.pool(), matches.watcher, files)
        samples.add_games(reader.series(stored), matches.watcher)
        return stored.totals()


def training_device(config: Config) -> TrainingDevice:
    return Processors()


def game_source(config: Config, plays: bool) -> GameSource:
    """Raises ``InputError`` if the configuration could not generate games, where it ``plays`` or scores any."""
    if plays or config.tuning.neural.rescore:
        GenerationPlan.of(config, Bundle.of({}))
    return Processors()

"""From labelled games to the quiet positions that a network learns from."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.data.sources import LabelledGames
from tabiya.data.targets import white_targets
from tabiya.engine.engine import Engine
from tabiya.engine.network.samples import pack_samples
from tabiya.engine.replaying import replay
from tabiya.engine.resources import Resources
from tabiya.support.progress import Progress, Watcher
from tabiya.tuning.neural.stores import SampleStore


class SampleSet:
    """All that a tuning has to learn from. Whole games are held out, and each keeps its lot as more are added."""

    def __init__(self, player: Config, resources: Resources, seed: int, folder: Path) -> None:
        """``player`` has the criteria that the network is added to."""
        evaluation = player.evaluation_options
        others = [weight for name, weight in evaluation.criteria_weights if name != "network"]
        self._has_base = any(others) or bool(evaluation.active_custom_criteria)
        weights = {"network": 0} | ({} if self._has_base else {"material": 1})
        self._engine = Engine(with_overrides(player, {"evaluationOptions.criteriaWeights": weights}), resources)
        self._options, self._rng = player.tuning.neural, np.random.default_rng(seed)
        self.training, self.held_out, self.games = SampleStore(folder), SampleStore(folder), 0

    def __len__(self) -> int:
        return len(self.training) + len(self.held_out)

    def add_games(self, groups: Iterable[LabelledGames], watcher: Watcher) -> None:
        for group in groups:
            boards = replay(self._engine, group.games, evaluate=self._has_base)
            kept = boards.is_quiet & group.is_labelled
            if not kept.any():
                continue
            is_black, targets = boards.black_to_move[kept], white_targets(group.games, *self._options.target)[kept]
            movers = np.where(is_black, 1 - targets, targets)
            samples = pack_samples(boards.cells[kept], is_black, movers, boards.evaluations[kept])
            numbers = group.numbers[kept]
            lots = self._rng.random(numbers[-1] + 1) < self._options.validation_share
            lots[numbers[0]] |= not self.games
            self.training.add(samples[~lots[numbers]])
            self.held_out.add(samples[lots[numbers]])
            self.games += len(np.unique(numbers))
            watcher(Progress("Reading positions", len(self)))

    def close(self) -> None:
        self.training.close()
        self.held_out.close()

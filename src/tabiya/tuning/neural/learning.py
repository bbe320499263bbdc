"""One round's learning: brief updates between the parts of its games, and then the training that closes it."""

from dataclasses import replace

import numpy as np

from tabiya.config.models.root import Config
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.cpu_learner import CpuLearner
from tabiya.engine.network.files import Network
from tabiya.engine.network.learner import Learner, LearnerState
from tabiya.engine.network.weights import Weights
from tabiya.sessions.networks import Checkpoint, NetworkRound
from tabiya.support.errors import InputError
from tabiya.tuning.matches import Matches
from tabiya.tuning.neural.samples import SampleSet
from tabiya.tuning.neural.settings import TrainingSettings
from tabiya.tuning.neural.training import Training, TrainingProgress, loss_without_network, train_briefly

_MOST_HELD_OUT = 1_000_000
"""The latest of the held-out samples measure the loss."""
_USES_IN_AN_UPDATE = 3
"""An update learns from this many samples for each new position, quiet or not."""
_RECENT_IN_AN_UPDATE, _RATE_IN_AN_UPDATE = 0.5, 0.3
"""As shares of the closing training's."""
_STEPS_FROM_NOTHING = 500


class RoundOfLearning:
    """It takes up the session's checkpoint of this round, and does not repeat what that has done."""

    def __init__(
        self,
        player: Config,
        number: int,
        samples: SampleSet,
        start: Network | None,
        lost: int,
        matches: Matches,
    ) -> None:
        """``lost`` is the positions that ``start`` learnt from and that ``samples`` lacks."""
        self._player, self._number, self._samples = player, number, samples
        self._options, self._start, self._lost, self._matches = player.tuning.neural, start, lost, matches
        self._saved = Checkpoint.read(matches.session, number)
        self._record: dict[str, object] = {}

    @property
    def has_learnt(self) -> bool:
        return self._saved is not None

    @property
    def network(self) -> Network | None:
        """The latest."""
        if self._saved is None:
            return self._start
        architecture, state = self._unpack(self._saved)
        network = Weights(architecture, state.arrays[0]).quantised()
        return replace(network, base=self._player.evaluation_options.network_base, training=self._record)

    def update(self, update: int, new_positions: int) -> None:
        """After that many parts of the round's games. The shape stays, so that play does not slow down."""
        if (self._saved and self._saved.update >= update) or not len(self._samples.training):
            return
        first, latest = self._first_sample(self._options.recent * _RECENT_IN_AN_UPDATE), self.network
        expected = len(self._samples.training) * (1 if latest else self._options.updates)
        settings = self._settings(expected)
        if latest and not self._options.width and latest.architecture.width % 16 == 0:
            settings = replace(settings, architecture=replace(settings.architecture, width=latest.architecture.width))
        learner = self._learner(settings)
        count = max(
            _USES_IN_AN_UPDATE * new_positions, 0 if latest else _STEPS_FROM_NOTHING * learner.optimiser.batch_size
        )
        rate = settings.learning_rate * (_RATE_IN_AN_UPDATE if latest else 1)
        train_briefly(learner, self._samples.training, first, count, rate, self._seed(update))
        self._save(learner, update, TrainingProgress())

    def finish(self, update: int) -> NetworkRound:
        samples, first = self._samples, self._first_sample(self._options.recent)
        if not len(samples.training) or not len(samples.held_out):
            raise InputError(
                "a network needs quiet positions from at least two games: give more data or more positions"
            )
        settings, saved = self._settings(len(samples.training) - first), self._saved
        learner, held_out = self._learner(settings), samples.held_out.latest(_MOST_HELD_OUT)
        place = TrainingProgress(saved.losses, saved.chunks, saved.squares) if saved else TrainingProgress()
        training = Training(
            learner, samples.training, first, settings.epochs, settings.learning_rate, self._seed(update)
        )
        losses = training.run(held_out, place, lambda at: self._save(learner, update, at), self._matches.watcher)
        self._record = {
            "games": samples.games,
            "positions": len(samples),
            "positionsInAll": len(samples) + self._lost,
            "data": [path.name for path in self._player.tuning.data],
            "round": self._number,
            "seed": self._matches.seed,
            "settings": self._options.model_dump(mode="json") | settings.to_json(),
            "validationLoss": losses[-1].validation,
        }
        sizes = samples.games, len(samples), settings.architecture.width, settings.optimiser.weight_decay
        return NetworkRound(*sizes, loss_without_network(learner, held_out), losses)

    def _first_sample(self, share: float) -> int:
        return int(len(self._samples.training) * (1 - share))

    def _seed(self, update: int) -> int:
        return self._matches.seed_of(f"training-{self._number}.{update}")

    def _settings(self, positions: int) -> TrainingSettings:
        return TrainingSettings.choose(self._player.game, self._options, positions, self.network, self._lost)

    def _learner(self, settings: TrainingSettings) -> Learner:
        """With the optimiser's state too, unless the shape has changed."""
        architecture = settings.architecture
        learner = CpuLearner(architecture, settings.optimiser, self._matches.workers)
        if self._saved and self._saved.architecture == architecture.to_json():
            learner.restore(self._unpack(self._saved)[1])
        else:
            rng = np.random.default_rng(self._seed(0))
            learner.restore(LearnerState.of(Weights.initial(architecture, rng, self.network)))
        return learner

    def _unpack(self, saved: Checkpoint) -> tuple[Architecture, LearnerState]:
        session = self._matches.session
        architecture = session.decode(Architecture.from_json, saved.architecture)
        if len(saved.arrays) != 3 * Weights(architecture).parameters.nbytes:
            raise session.damaged("the optimiser's state does not fit its network")
        return architecture, LearnerState(np.frombuffer(saved.arrays, "<f4").reshape(3, -1), saved.steps)

    def _save(self, learner: Learner, update: int, place: TrainingProgress) -> None:
        arrays, steps = learner.state()
        learnt = learner.architecture.to_json(), steps, arrays.astype("<f4").tobytes()
        self._saved = Checkpoint(self._number, update, *learnt, *place)
        self._saved.put(self._matches.session)

"""The shape and the optimiser's settings for one training: those given, and for the rest what suits the data."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar

from tabiya.config.models.neural import NeuralOptions
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.files import Network
from tabiya.engine.network.learner import Optimiser
from tabiya.formats.json_data import json_of
from tabiya.tuning.selection import significant

_SIZES = (
    # From so many quiet positions: width, buckets, epochs and batch size.
    (0, 32, 1, 12, 4096),
    (1_500_000, 64, 1, 10, 4096),
    (5_000_000, 128, 1, 8, 8192),
    (30_000_000, 256, 4, 6, 16384),
    (100_000_000, 512, 8, 5, 32768),
    (400_000_000, 1024, 8, 5, 32768),
)
_WIDTH_STEP = 16
_SMOOTHNESS_AT_A_MILLION, _MOST_SMOOTHNESS, _DECAY_PER_SMOOTHNESS = 10.0, 12.0, 0.01
_USUAL_RATE, _LEAST_RATE = 0.003, 0.00003
_T = TypeVar("_T")


@dataclass(frozen=True)
class TrainingSettings:
    architecture: Architecture
    optimiser: Optimiser
    epochs: int
    learning_rate: float

    @classmethod
    def choose(cls, game: str, options: NeuralOptions, positions: int, start: Network | None, lost: int = 0) -> Self:
        """``lost`` is the positions that ``start`` learnt from and that are not here to learn from again."""
        width, buckets, epochs, batch_size = next(row[1:] for row in reversed(_SIZES) if positions >= row[0])
        known = start.architecture if start else Architecture(game, width, buckets, mirrored=True)
        architecture = Architecture(
            game,
            options.width or max(width, -(-known.width // _WIDTH_STEP) * _WIDTH_STEP),
            options.buckets or max(buckets, known.buckets),
            _given(options.mirrored, known.mirrored),
            options.king_buckets or known.king_buckets,
        )
        # A pull or a rate that suits these positions alone would erase what the lost ones taught.
        smoothness = significant(_SMOOTHNESS_AT_A_MILLION * (1e6 / (positions + lost)) ** 0.85, 2)
        smoothness = min(smoothness, _MOST_SMOOTHNESS)
        decay = significant(smoothness * _DECAY_PER_SMOOTHNESS, 2)
        pulls = _given(options.weight_decay, decay), _given(options.smoothness, smoothness)
        share = positions / (positions + lost)
        return cls(
            architecture,
            Optimiser(options.batch_size or batch_size, options.scale, *pulls),
            options.epochs or max(1, min(epochs, round(2 * epochs * share))),
            options.learning_rate or max(_LEAST_RATE, significant(_USUAL_RATE * share, 2)),
        )

    def to_json(self) -> dict[str, Any]:
        return json_of(self, "epochs", "learning_rate") | json_of(self.optimiser)


def positions_learnt(network: Network) -> int:
    """The quiet positions behind a network, by its file's record; failing that, what its width would call for."""
    counts = (network.training.get(key) for key in ("positionsInAll", "positions"))
    by_width = max(row[0] for row in _SIZES if row[1] <= max(network.architecture.width, _SIZES[0][1]))
    return next((count for count in counts if isinstance(count, int) and count > 0), by_width)


def _given(value: _T | None, otherwise: _T) -> _T:
    return otherwise if value is None else value

"""How `tabiya tune` trains a network."""

from typing import NamedTuple

from pydantic import Field

from tabiya.config.models.base import Section
from tabiya.config.models.network import MAXIMUM_BUCKETS, MAXIMUM_KING_BUCKETS, MAXIMUM_WIDTH, MINIMUM_WIDTH


class Target(NamedTuple):
    scale: float
    horizon: float
    score_weight: float


class NeuralOptions(Section):
    budget: int | None = Field(
        None,
        ge=1,
        le=10**12,
        description="Positions to generate in all. Each round after the first then generates as many as all before it. "
        "If absent, the rounds are of one size, and `tuning.loop` ends them.",
    )
    positions: int | None = Field(
        None,
        ge=0,
        le=2_000_000_000,
        description="Positions to generate in a round. If absent, `generation.positions`, but none in the first "
        "round when `data` is given.",
    )
    soft_nodes: int | None = Field(
        None,
        ge=1,
        le=10**9,
        description="The limit of each move in the first round's training games, in place of the player's own limits, "
        "which the matches keep.",
    )
    soft_nodes_growth: float = Field(1, ge=1, le=10, description="What multiplies `softNodes` from round to round.")
    updates: int = Field(
        1,
        ge=1,
        le=1000,
        description="The parts in which a round's games are played. Between them the network that plays is trained "
        "briefly on the latest games, without a match.",
    )
    recent: float = Field(
        1, ge=0.01, le=1, description="The share of all positions so far, the latest, that each round learns from."
    )
    rescore: bool = Field(
        False, description="In each round, search the given and earlier positions again with the best player so far."
    )
    stand_alone: bool = Field(
        False, description="Train a network to replace the other criteria. Otherwise it learns what they lack."
    )
    width: int | None = Field(
        None,
        ge=MINIMUM_WIDTH,
        le=MAXIMUM_WIDTH,
        multiple_of=16,
        description="Neurons in each side's view, a multiple of 16. If absent, it grows with the data, from the "
        "starting network's.",
    )
    buckets: int | None = Field(
        None,
        ge=1,
        le=MAXIMUM_BUCKETS,
        description="Outputs, of which the number of men chooses one. If absent, they grow with the data, from the "
        "starting network's.",
    )
    mirrored: bool | None = Field(
        None,
        description="Each side sees the board with its own king on the left half. If absent, as in the starting "
        "network, or else true.",
    )
    king_buckets: int | None = Field(
        None,
        ge=1,
        le=MAXIMUM_KING_BUCKETS,
        description="Sets of input weights, of which the rank of each side's own king chooses one. If absent, as in "
        "the starting network, or else 1.",
    )
    epochs: int | None = Field(
        None, ge=1, le=10_000, description="Passes over the positions in each round. If absent, fewer as they grow."
    )
    batch_size: int | None = Field(
        None,
        ge=16,
        le=1 << 20,
        description="Positions for each step of the optimiser, AdamW. If absent, it grows with the data.",
    )
    learning_rate: float | None = Field(
        None,
        gt=0,
        le=1,
        description="The first step's rate, which falls evenly to 0. If absent, 0.003, or less where the starting "
        "network has learnt from far more than these positions.",
    )
    weight_decay: float | None = Field(
        None, ge=0, le=100, description="AdamW's pull toward 0. If absent, it shrinks as the data grows."
    )
    smoothness: float | None = Field(
        None,
        ge=0,
        le=100,
        description="The pull of a man's weights toward those of the squares beside him, in the units of "
        "`weightDecay`. If absent, it shrinks as the data grows.",
    )
    scale: float = Field(
        200,
        ge=10,
        le=10_000,
        description="The centipawns that multiply the odds of winning by e, in scores and targets.",
    )
    score_horizon: float | None = Field(
        None,
        ge=0,
        le=1000,
        description="Average each search score with those of about this many later plies, and at last the result. If "
        "absent, 7.",
    )
    score_weight: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The share of that average in a position's target; the rest is the game's result. If absent, 0.9.",
    )
    validation_share: float = Field(
        0.02, ge=0.001, le=0.5, description="The share of games that is held out to measure the validation loss."
    )

    @property
    def target(self) -> Target:
        horizon, weight = self.score_horizon, self.score_weight
        return Target(self.scale, 7 if horizon is None else horizon, 0.9 if weight is None else weight)

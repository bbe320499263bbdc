"""What a tuning session keeps of each network's training."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pydantic.alias_generators import to_camel, to_snake

from tabiya.formats.json_data import json_of
from tabiya.sessions.store import Session
from tabiya.sessions.values import as_kind

_CHECKPOINT = "tuning/checkpoint"


class EpochLoss(NamedTuple):
    """Mean squared errors of the expected result."""

    training: float
    validation: float


@dataclass(frozen=True)
class NetworkRound:
    """One training. It is stored as its round's `Step.notes`."""

    games: int
    positions: int
    width: int
    weight_decay: float
    loss_without_network: float
    """On the held-out games."""
    losses: Sequence[EpochLoss]
    generated: int = 0
    """The positions that this round played, quiet or not."""

    def describe(self) -> str:
        return (
            f"{self.positions:,} quiet positions from {self.games:,} games trained a network {self.width} wide, with "
            f"weight decay {self.weight_decay:g}; the loss on held-out games is {self.losses[-1].validation:.6f} with "
            f"it and {self.loss_without_network:.6f} without."
        )

    def to_json(self) -> dict[str, Any]:
        loss = {"before": self.loss_without_network, "after": self.losses[-1].validation}
        sizes = json_of(self, "games", "positions", "generated", "width")
        return sizes | json_of(self, "weight_decay", validation_loss=loss, epochs=self.losses)

    @classmethod
    def from_json(cls, notes: Mapping[str, Any]) -> Self:
        sizes = int(notes["games"]), int(notes["positions"]), int(notes["width"]), float(notes["weightDecay"])
        losses = [EpochLoss(float(each["training"]), float(each["validation"])) for each in notes["epochs"]]
        return cls(*sizes, float(notes["validationLoss"]["before"]), losses, int(notes.get("generated", 0)))


@dataclass(frozen=True)
class Checkpoint:
    """How far the learner had come in a round. Only the latest is kept."""

    round_number: int
    update: int
    """The parts of the round's games that it has learnt from. With all of them, the closing training has begun."""
    architecture: Mapping[str, Any]
    steps: int
    arrays: bytes
    losses: Sequence[EpochLoss] = ()
    """Of the closing training's finished epochs."""
    chunks: int = 0
    """Of the next epoch."""
    squares: float = 0
    """The sum of the squared errors in those chunks."""

    def put(self, session: Session) -> None:
        if last := session.get(_CHECKPOINT):
            session.query("DELETE FROM files WHERE bundle = ?", (last["state"],))
        record = {to_camel(name): value for name, value in vars(self).items() if name != "arrays"}
        session.put(_CHECKPOINT, record | {"state": session.put_files({"optimiser": self.arrays}).digest})
        session.commit()

    @classmethod
    def read(cls, session: Session, round_number: int) -> Self | None:
        last = session.get(_CHECKPOINT, {}, dict[str, Any])
        return session.decode(cls._decode, session, last) if last.get("roundNumber") == round_number else None

    @classmethod
    def _decode(cls, session: Session, record: Mapping[str, Any]) -> Self:
        fields = {to_snake(name): value for name, value in record.items()}
        checkpoint: Self = as_kind(fields | {"arrays": session.files(record["state"]).blobs["optimiser"]}, cls)
        return checkpoint

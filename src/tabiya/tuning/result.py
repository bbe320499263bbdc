"""What a tuning found, and whether its games prove a gain."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tabiya.config.loading.loader import config_from_data
from tabiya.config.loading.writer import to_yaml
from tabiya.config.models.root import Config
from tabiya.experiments.summary import PairingSummary
from tabiya.formats.json_data import json_of
from tabiya.play.jobs import NO_FILES
from tabiya.sessions.records import Bundle
from tabiya.sessions.tuning import Round, Step, Worth
from tabiya.tuning.listing import oddities
from tabiya.tuning.notebook import result_html
from tabiya.tuning.player import player_data
from tabiya.tuning.screening.effects import Effect
from tabiya.tuning.verdicts import proven_sign, verdict


@dataclass(frozen=True)
class TuningResult:
    start: Config
    config: Config
    """The starting configuration with the new values; a guarded tuning that found no gain leaves it as it was."""
    method: str
    seed: int
    length: int
    """How many rounds or iterations it made."""
    changes: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """Each tuned key path's value before and after. Texel's method gives all but weights in centipawns."""
    rounds: Sequence[Round] = ()
    """Each fit by Texel's method."""
    steps: Sequence[Step] = ()
    """Each round of a closed loop."""
    chosen: Sequence[str] = ()
    """The key paths that ``tuning.parameters`` named."""
    worths: Sequence[Worth] = ()
    effects: Sequence[Effect] = ()
    """What each value of a screening is worth."""
    teacher: str | None = None
    """The name of the player that taught it, if any did."""
    ending: str = ""
    """Why it stopped, or whether it has settled."""
    files: Bundle = NO_FILES
    """What ``config`` needs that is not on disk."""
    is_guarded: bool = False
    """Whether it keeps the starting values unless the closing match favours the new ones."""
    confirmation: PairingSummary | None = None
    release: str = ""
    engine_signature: str = ""

    @property
    def is_changed(self) -> bool:
        return self.config != self.start or self.files != NO_FILES

    @property
    def found_nothing(self) -> bool:
        return self.is_guarded and not self.is_changed and self.confirmation is None

    @property
    def flagged(self) -> Mapping[str, str]:
        """The key paths that the data could not determine, with the reason."""
        return self.rounds[-1].flagged if self.rounds else {}

    @property
    def proven(self) -> bool:
        """Whether the closing match shows that the tuned values are stronger."""
        return self.confirmation is not None and proven_sign(self.confirmation.pairs) > 0

    @property
    def verdict(self) -> str:
        return verdict(self.confirmation, self.is_guarded, self.found_nothing)

    @property
    def oddities(self) -> list[str]:
        """A warning for each two pieces whose worths are in an implausible order."""
        return oddities(self.config.game, self.worths)

    def undone(self) -> Self:
        """With the starting values again."""
        changes = {path: (before, before) for path, (before, _) in self.changes.items()}
        worths = [each._replace(after=each.before) for each in self.worths]
        return replace(self, config=self.start, files=NO_FILES, changes=changes, worths=worths)

    @property
    def player(self) -> Config:
        """``config`` without the limits and other settings that only served the tuning."""
        return config_from_data(player_data(self.start, self.config, self.chosen))

    def to_yaml(self) -> str:
        """Of the ``player``."""
        heading = f"Written by `tabiya tune`: method {self.method}, seed {self.seed}."
        comment = "\n".join([heading, self.verdict, *self.oddities])
        return to_yaml(player_data(self.start, self.config, self.chosen), comment)

    def _repr_html_(self) -> str:
        return result_html(self.verdict, self.steps, self.effects, self.changes, [self.ending, *self.oddities])

    def to_json(self) -> dict[str, Any]:
        rounds = [
            json_of(each, "games", "positions", "scale", "regularisation")
            | {"validationLoss": {"before": each.loss_before, "after": each.loss_after}}
            for each in self.rounds
        ]
        rounds += [step.notes for step in self.steps if self.method == "neural"]
        loss = rounds[-1]["validationLoss"] if rounds else {"before": None, "after": None}
        changes = {path: {"before": before, "after": after} for path, (before, after) in self.changes.items()}
        return (
            json_of(self, "method", "seed", "release", "engine_signature", validation_loss=loss, rounds=rounds)
            | json_of(self, "steps", "effects", "worths", "teacher", "oddities", "ending", changes=changes)
            | json_of(self, "flagged", "confirmation", "proven", "verdict")
        )

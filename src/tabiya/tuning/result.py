"""What a tuning found, and whether its games prove a gain."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabiya.config.loader import dump_config
from tabiya.config.root import Config
from tabiya.config.writer import to_yaml
from tabiya.experiments.statistics import estimate
from tabiya.experiments.summary import PairingSummary
from tabiya.sessions.tuning import Round

_PAIRS_TO_TRUST_THE_INTERVAL = 30


def proven_sign(pairs: Sequence[int]) -> int:
    """1 or -1 where these pentanomial counts show a gain or a loss at the 95% level, and otherwise 0."""
    found = estimate(pairs)
    if found.elo is not None and found.elo_error is not None and sum(pairs) >= _PAIRS_TO_TRUST_THE_INTERVAL:
        return (found.elo > found.elo_error) - (found.elo < -found.elo_error)
    # The sign test is exact, however few or one-sided the pairs are.
    lost, won = sum(pairs[:2]), sum(pairs[3:])
    chance = sum(math.comb(won + lost, count) for count in range(min(won, lost) + 1)) / 2 ** (won + lost)
    return 0 if chance > 0.025 else 1 if won > lost else -1


@dataclass(frozen=True)
class TuningResult:
    config: Config
    """The starting configuration with the tuned values."""
    method: str
    seed: int
    changes: Mapping[str, Sequence[float]]
    """Each tuned key path's value before and after. Texel's method gives all but weights in centipawns."""
    rounds: Sequence[Round] = ()
    confirmation: PairingSummary | None = None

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
        match = self.confirmation
        if match is None:
            return "The gain is unproven: no match against the starting values has been played."
        score = f"+{match.wins} ={match.draws} -{match.losses} against the starting values, {match.estimate.describe()}"
        return {
            1: f"The gain is proven: {score}.",
            0: f"The gain is unproven: {score}. A larger tuning.confirm.games may settle it.",
            -1: f"The tuned values are weaker, so keep the starting ones: {score}.",
        }[proven_sign(match.pairs)]

    def to_yaml(self) -> str:
        data = dump_config(self.config)
        # The session that the start named is the tuning's own.
        data["ioOptions"]["persistence"]["filePath"] = None
        return to_yaml(data, f"Written by `tabiya tune`: method {self.method}, seed {self.seed}.\n{self.verdict}")

    def to_json(self) -> dict[str, Any]:
        rounds = [
            {
                "games": each.games,
                "positions": each.positions,
                "scale": each.scale,
                "regularisation": each.regularisation,
                "validationLoss": {"before": each.loss_before, "after": each.loss_after},
            }
            for each in self.rounds
        ]
        return {
            "method": self.method,
            "seed": self.seed,
            "validationLoss": rounds[-1]["validationLoss"] if rounds else {"before": None, "after": None},
            "rounds": rounds,
            "changes": {path: {"before": before, "after": after} for path, (before, after) in self.changes.items()},
            "flagged": dict(self.flagged),
            "confirmation": self.confirmation and self.confirmation.to_json(),
            "proven": self.proven,
            "verdict": self.verdict,
        }

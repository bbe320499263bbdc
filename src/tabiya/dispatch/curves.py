"""The curves of a match or a tuning so far, each as one line of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple, Self

from tabiya.experiments.summary import PairingSummary, Summary
from tabiya.formats.json_data import json_of
from tabiya.sessions.store import Session
from tabiya.sessions.tuning import Step, TuningHistory
from tabiya.statistics.elo import estimate
from tabiya.statistics.samples import PAIR_BINS
from tabiya.support.notebook import html_table
from tabiya.tuning.screening.effects import Effect, measure, table_lines

_BLOCKS = "▁▂▃▄▅▆▇█"
_WIDTH, _MOST_CURVES = 24, 12


class Curve(NamedTuple):
    name: str
    values: Sequence[float]
    note: str = ""
    """By default, its first value and its last."""

    def describe(self) -> str:
        shown = [self.values[index] for index in _spread(len(self.values))]
        low, high = min(shown, default=0), max(shown, default=0)
        blocks = "".join(_BLOCKS[round(7 * (each - low) / (high - low)) if high > low else 3] for each in shown)
        return f"{blocks:{_WIDTH}}  {self.name}: {self.note or f'{shown[0]:.4g} to {shown[-1]:.4g}'}"


def _spread(length: int) -> Sequence[int]:
    """Indices that fit the width, with the first and the last."""
    return range(length) if length <= _WIDTH else [step * (length - 1) // (_WIDTH - 1) for step in range(_WIDTH)]


def describe_curves(curves: Sequence[Curve]) -> list[str]:
    more = len(curves) - _MOST_CURVES
    return [each.describe() for each in curves[:_MOST_CURVES]] + [f"and {more:,} more"] * (more > 0)


def batch_curves(summary: Summary) -> list[Curve]:
    """Each pairing's Elo, as its games came in."""
    return [Curve(each.title, _running_elo(each), _score(each)) for each in summary.pairings]


def _running_elo(pairing: PairingSummary) -> list[float]:
    counts = ([pairing.bins.count(bin_, 0, end + 1) for bin_ in range(PAIR_BINS)] for end in _spread(len(pairing.bins)))
    return [elo for each in counts if (elo := estimate(each).elo) is not None]


def _score(pairing: PairingSummary) -> str:
    test = "" if pairing.llr is None else f", LLR {pairing.llr:+.2f}"
    return f"+{pairing.wins} ={pairing.draws} -{pairing.losses}, {pairing.estimate.describe()}{test}"


@dataclass(frozen=True)
class TuningStatus:
    name: str
    method: str
    steps: int
    """The rounds or iterations so far."""
    last_step: str
    curves: tuple[Curve, ...]
    effects: Sequence[Effect]

    @classmethod
    def read(cls, session: Session) -> Self | None:
        """None if this is not a tuning session."""
        if (history := TuningHistory.read(session)) is None:
            return None
        rounds = history.steps or history.rounds
        curves = tuple(curve for curve in _tuning_curves(history) if len(curve.values) > 1)
        name, screening = str(history.config_data.get("name") or session.path.stem), history.screening
        steps = len(history.iterations or rounds) or len(history.screened) // screening.pairs
        effects = measure(screening.values, history.screened)
        return cls(name, history.method, steps, rounds[-1].describe() if rounds else "", curves, effects)

    def describe(self) -> str:
        unit = "iteration" if self.method in ("spsa", "screening") else "round"
        lines = [f"{self.name}: {self.method} tuning, {self.steps:,} {unit}{'s' * (self.steps != 1)} so far"]
        lines += describe_curves(self.curves) + table_lines(self.effects)
        return "\n".join(lines + [f"Round {self.steps}, {self.last_step}"] * bool(self.last_step))

    def _repr_html_(self) -> str:
        heading, *notes = self.describe().splitlines()
        return html_table(heading, (), (), notes)

    def to_json(self) -> dict[str, Any]:
        return json_of(
            self, "name", "method", "steps", "effects", curves={each.name: each.values for each in self.curves}
        )


def _tuning_curves(history: TuningHistory) -> Iterator[Curve]:
    gains = (_gain(step) for step in history.steps if step.is_finished)
    yield Curve("Elo by the gates, which overestimate it", list(accumulate(gains, initial=0.0)))
    losses = [(each.loss_before, each.loss_after) for each in history.rounds]
    losses += [(loss["before"], loss["after"]) for step in history.steps if (loss := step.notes.get("validationLoss"))]
    yield Curve("Loss on held-out games", [*(before for before, _ in losses[:1]), *(after for _, after in losses)])
    if history.iterations:
        yield from (Curve(key, values) for key, values in history.paths.items())


def _gain(step: Step) -> float:
    return sum(estimate(trial.pairs).elo or 0 for trial in step.trials if trial.is_accepted)

"""What a tuning session keeps besides its games, and the reader from which a report draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple, Self

from tabiya.config.models.tuning import ScreeningOptions
from tabiya.formats.json_data import json_of
from tabiya.sessions.store import Session
from tabiya.sessions.values import as_kind

START = "tuning/start"
PLAYER_SOURCE, OPENINGS_SOURCE = "a book or a custom criterion", "batch.openings.file"
"""The keys of the start's ``sources`` that name bundles. A session may lack the bundle itself."""
RESULT = "tuning/result"
SPSA = "spsa"
"""The name of the series that SPSA's iterations play."""
ENGINE = "engine"
"""The name under which the starting player is recorded there."""
_ROUNDS = "tuning/round/"
_ITERATIONS = "tuning/iteration/"
_STEPS = "tuning/step/"
_PROBES = "tuning/probes/"
_SCREENED = "tuning/screened/"
_TEACHER = "tuning/teacher"
NEVER_SEEN = "it never matters in the data"


@dataclass(frozen=True)
class TuningStart:
    config: dict[str, Any]
    """Resolved, and with its seed."""
    sources: dict[str, str]
    """The digest of each input."""
    values: dict[str, float]
    """By tuned key path."""
    tables: str = ""
    """The digest of the referee's Syzygy tables."""

    def __post_init__(self) -> None:
        if not isinstance(self.config.get("randomSeed"), int):
            raise ValueError("the seed is missing")


class LossPoint(NamedTuple):
    """Mean squared errors after one step of the optimiser."""

    regularisation: float
    training: float
    validation: float


class HeatMap(NamedTuple):
    """A piece-square table in centipawns around its mean, as whole rows from the first side's back rank."""

    piece: str
    phase: str
    before: list[list[float]]
    after: list[list[float]]


class Worth(NamedTuple):
    """A piece's centipawns in one phase, its table included."""

    piece: str
    phase: str
    before: float
    after: float
    error: float
    """Half of the fit's 95% interval; 0 where nothing that bears on it was fitted."""


@dataclass(frozen=True)
class Round:
    """One fit by Texel's method."""

    games: int
    positions: int
    scale: float
    """Centipawns for each unit of log-odds."""
    regularisation: float
    loss_before: float
    """On the held-out games, with the values that the tuning started from."""
    loss_after: float
    curve: list[LossPoint]
    changes: dict[str, list[float]]
    """Each fitted key path's value before the tuning and after this round: weights as such, the rest in centipawns."""
    flagged: dict[str, str]
    """Key paths that were left alone or held at a limit, with the reason."""
    evaluation: dict[str, Any]
    """The ``evaluationOptions`` that resulted."""
    worths: list[Worth] = field(default_factory=list)
    number: int | None = None
    """Its round in a closed loop, where not every round fits."""

    def describe(self) -> str:
        return (
            f"{self.positions:,} positions from {self.games:,} games, with regularisation {self.regularisation:g}; "
            f"the loss on held-out games went from {self.loss_before:.6f} to {self.loss_after:.6f}."
        )


class Iteration(NamedTuple):
    """One step of SPSA."""

    net_wins: int
    """Of the side that was perturbed upward."""
    values: list[float]
    """Unrounded, in the order of the tuned keys."""
    half_points: Sequence[int] = ()
    """That side's, in each game. Empty where they were not kept."""


class ScreenedPair(NamedTuple):
    """Two games of a screening. A player is its level of each key, in the order of the keys' names."""

    first: list[int]
    second: list[int]
    score: float
    """The first player's, from 0 to 1."""


class StoredCandidate(NamedTuple):
    label: str
    evaluation: dict[str, Any]
    """Its ``evaluationOptions``."""
    files: str
    """The digest of the files that it alone has."""


class StoredTeacher(NamedTuple):
    name: str
    config: dict[str, Any]
    files: str
    """The digest of the bundle that holds its network."""


class FitNotes(NamedTuple):
    """What Texel's loop notes of a candidate."""

    change: list[float]
    """From the starting values, in the order of the fit's unknowns."""
    changes: dict[str, list[float]]
    """As in `Round`."""
    worths: list[Worth]


class Trial(NamedTuple):
    """One candidate's match against the champion."""

    candidate: int
    batch: str
    games: int
    pairs: list[int]
    """Pentanomial counts."""
    is_accepted: bool

    @property
    def score(self) -> float:
        return sum(bin_ * count for bin_, count in enumerate(self.pairs)) / (4 * max(sum(self.pairs), 1))


@dataclass(frozen=True)
class Step:
    """One round of a closed loop."""

    source: str
    proposal_games: int
    candidates: list[StoredCandidate]
    notes: dict[str, Any]
    """The method's own."""
    trials: list[Trial] = field(default_factory=list)
    is_finished: bool = False

    def __post_init__(self) -> None:
        if not all(0 <= trial.candidate < len(self.candidates) for trial in self.trials):
            raise ValueError("a trial has no such candidate")
        if self.fits and len(self.fits) != len(self.candidates):
            raise ValueError("a candidate lacks its notes")

    @cached_property
    def fits(self) -> list[FitNotes]:
        """One for each candidate, where the method notes them."""
        return list(as_kind(self.notes.get("candidates", []), list[FitNotes]))

    @property
    def games(self) -> int:
        return self.proposal_games + sum(trial.games for trial in self.trials)

    @property
    def accepted(self) -> StoredCandidate | None:
        return next((self.candidates[trial.candidate] for trial in self.trials if trial.is_accepted), None)

    @property
    def accepted_fit(self) -> FitNotes | None:
        return next((self.fits[trial.candidate] for trial in self.trials if trial.is_accepted and self.fits), None)

    def describe(self) -> str:
        outcomes = [
            f"{self.candidates[each.candidate].label or 'it'} scored {each.score:.1%} in {each.games:,} games"
            for each in self.trials
        ]
        decision = "accepted" if self.accepted else "rejected" if self.is_finished else "being tested"
        return f"{self.source}: {decision}; {', and '.join(outcomes) or 'no match was played'}."

    def to_json(self) -> dict[str, Any]:
        trials = [
            {"label": self.candidates[each.candidate].label}
            | json_of(each, "batch", "games", "pairs", accepted=each.is_accepted)
            for each in self.trials
        ]
        return json_of(self, "source", "games", accepted=self.accepted is not None, trials=trials)


def has_progress(session: Session) -> bool:
    return any(name not in (START, RESULT) for name in session.records("tuning/"))


def has_unstored_games(session: Session) -> bool:
    """Those of SPSA, a screening and a search by play, of which it keeps the results alone."""
    return any(map(session.records, (_ITERATIONS, _SCREENED, _PROBES)))


def put_step(session: Session, number: int, step: Step) -> None:
    session.put(f"{_STEPS}{number:07}", {each.name: getattr(step, each.name) for each in fields(step)})
    session.commit()


def read_steps(session: Session) -> list[Step]:
    return list(session.records(_STEPS, Step).values())


def put_teacher(session: Session, teacher: StoredTeacher) -> None:
    session.put(_TEACHER, teacher)
    session.commit()


def read_teacher(session: Session) -> StoredTeacher | None:
    teacher: StoredTeacher | None = session.get(_TEACHER, kind=StoredTeacher)
    return teacher


def add_round(session: Session, number: int, fitted: Round) -> None:
    session.put(f"{_ROUNDS}{number:07}", asdict(fitted))
    session.commit()


def read_rounds(session: Session) -> list[Round]:
    return list(session.records(_ROUNDS, Round).values())


def put_probes(session: Session, name: str, update: int, half_points: list[list[int]]) -> None:
    """The results of one update of a search by play: for each contest, its first player's in each game."""
    session.put(f"{_PROBES}{name}/{update}", half_points)
    session.commit()


def read_probes(session: Session, name: str, update: int, contests: int, games: int) -> list[list[int]] | None:
    """None unless results of this shape are stored; a changed budget may have changed the shape."""
    found: list[list[int]] = session.get(f"{_PROBES}{name}/{update}", [], list[list[int]])
    return found if list(map(len, found)) == [games] * contests else None


def add_iteration(session: Session, number: int, iteration: Iteration) -> None:
    session.put(f"{_ITERATIONS}{number:07}", iteration)
    session.commit()


def read_iterations(session: Session) -> list[Iteration]:
    return list(session.records(_ITERATIONS, Iteration).values())


def add_screened_pairs(session: Session, iteration: int, pairs: list[ScreenedPair]) -> None:
    session.put(f"{_SCREENED}{iteration:07}", pairs)
    session.commit()


def read_screened_pairs(session: Session) -> list[ScreenedPair]:
    pairs = [pair for each in session.records(_SCREENED, list[ScreenedPair]).values() for pair in each]
    if pairs:
        session.decode(_check_screened_pairs, pairs, read_start(session))
    return pairs


def _check_screened_pairs(pairs: Sequence[ScreenedPair], start: TuningStart) -> None:
    counts = [len(values) for _, values in sorted(start.config["tuning"]["screening"]["values"].items())]
    for first, second, score in pairs:
        levels = zip(first, second, counts, strict=True)
        if not 0 <= score <= 1 or not all(0 <= one <= most and 0 <= other <= most for one, other, most in levels):
            raise ValueError("a screened pair has an impossible level or score")


def read_start(session: Session) -> TuningStart | None:
    """None if this is not a tuning session."""
    start: TuningStart | None = session.get(START, kind=TuningStart)
    return start


@dataclass(frozen=True)
class TuningHistory:
    """A tuning so far. It can be read while the tuner runs, and runs nothing that the session holds."""

    method: str
    config_data: Mapping[str, Any]
    """The resolved configuration that it started from."""
    rounds: list[Round]
    """Texel's method: each has its loss curve."""
    iterations: list[Iteration]
    paths: dict[str, list[float]]
    """Each tuned key path's value at the start, and after each round or iteration."""
    tables: list[HeatMap] = field(default_factory=list)
    """The piece-square tables that changed, once there is a result."""
    confirmation: str | None = None
    """The name of the closing match's batch, once it has begun."""
    steps: list[Step] = field(default_factory=list)
    ending: str = ""
    is_guarded: bool = False
    """Whether it keeps the starting values unless the closing match favours the new ones."""
    found_nothing: bool = False
    worths: list[Worth] = field(default_factory=list)
    screened: list[ScreenedPair] = field(default_factory=list)

    @property
    def screening(self) -> ScreeningOptions:
        return ScreeningOptions.model_validate(self.config_data["tuning"].get("screening", {}))

    @classmethod
    def read(cls, session: Session) -> Self | None:
        """None if this is not a tuning session."""
        start = read_start(session)
        return session.decode(cls._decode, session, start) if start else None

    @classmethod
    def _decode(cls, session: Session, start: TuningStart) -> Self:
        rounds, iterations, steps = read_rounds(session), read_iterations(session), read_steps(session)
        if any(len(each.values) != len(start.values) or len(each.half_points) % 2 for each in iterations):
            raise ValueError("an iteration has the wrong number of values or games")
        paths = {
            key: [value, *(each.values[index] for each in iterations)]
            for index, (key, value) in enumerate(start.values.items())
        }
        fits = _champions_changes(steps) if steps else [each.changes for each in rounds]
        for key, (first, _) in (fits[-1] if fits else {}).items():
            paths[key] = [first, *(each.get(key, [first, first])[1] for each in fits)]
        result, method = session.get(RESULT, {}), str(start.config["tuning"]["method"])
        tables = as_kind(result.get("tables", []), list[HeatMap])
        worths = as_kind(result.get("worths", []), list[Worth])
        outcome = result.get("confirmation"), steps, str(result.get("ending", ""))
        guard = bool(result.get("guarded")), bool(result.get("foundNothing"))
        screened = read_screened_pairs(session)
        return cls(method, start.config, rounds, iterations, paths, tables, *outcome, *guard, worths, screened)


def _champions_changes(steps: Sequence[Step]) -> list[dict[str, list[float]]]:
    """After each step, where the method notes them."""
    changes: list[dict[str, list[float]]] = [{}]
    for step in steps:
        changes.append(step.accepted_fit.changes if step.accepted_fit else changes[-1])
    return changes[1:]

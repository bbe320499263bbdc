"""What a tuning session keeps besides its games, and the reader from which a report draws it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

from tabiya.sessions.store import Session

START = "tuning/start"
RESULT = "tuning/result"
_ROUNDS = "tuning/round/"
_ITERATIONS = "tuning/iteration/"


class LossPoint(NamedTuple):
    """Mean squared errors after one step of the optimiser."""

    regularisation: float
    training: float
    validation: float


class Table(NamedTuple):
    """A piece-square table in centipawns around its mean, as whole rows from the first side's back rank."""

    piece: str
    phase: str
    before: list[list[float]]
    after: list[list[float]]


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


def add_round(session: Session, number: int, fitted: Round) -> None:
    session.put(f"{_ROUNDS}{number:07}", asdict(fitted))
    session.commit()


def read_rounds(session: Session) -> list[Round]:
    with session.decoding():
        stored = session.records(_ROUNDS).values()
        return [Round(**each | {"curve": [LossPoint(*point) for point in each["curve"]]}) for each in stored]


def add_iteration(session: Session, number: int, iteration: Iteration) -> None:
    session.put(f"{_ITERATIONS}{number:07}", iteration)
    session.commit()


def read_iterations(session: Session) -> list[Iteration]:
    with session.decoding():
        return [Iteration(*each) for each in session.records(_ITERATIONS).values()]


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
    tables: list[Table] = field(default_factory=list)
    """The piece-square tables that changed, once there is a result."""
    confirmation: str | None = None
    """The name of the closing match's batch, once it has begun."""

    @classmethod
    def read(cls, session: Session) -> Self | None:
        """None if this is not a tuning session."""
        start = session.get(START)
        if start is None:
            return None
        rounds, iterations, result = read_rounds(session), read_iterations(session), session.get(RESULT, {})
        with session.decoding():
            paths = {
                key: [float(value), *(float(each.values[index]) for each in iterations)]
                for index, (key, value) in enumerate(start["values"].items())
            }
            for key, (first, _) in (rounds[-1].changes if rounds else {}).items():
                paths[key] = [first, *(each.changes.get(key, [first, first])[1] for each in rounds)]
            tables = [Table(*table) for table in result.get("tables", ())]
            method = str(start["config"]["tuning"]["method"])
            return cls(method, start["config"], rounds, iterations, paths, tables, result.get("confirmation"))

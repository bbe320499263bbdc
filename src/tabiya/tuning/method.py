"""What `tune` asks of a method."""

from abc import ABC, abstractmethod

from tabiya.config.models.root import Config
from tabiya.support.errors import InputError
from tabiya.tuning.matches import Matches
from tabiya.tuning.result import TuningResult


class Method(ABC):
    """Making one checks the configuration, and touches no session."""

    def __init__(self, start: Config) -> None:
        self.start = start
        self.start_values: dict[str, float] = {}
        """Of the keys whose values the session keeps for every iteration."""

    @abstractmethod
    def run(self, matches: Matches) -> TuningResult:
        """Store every finished step, and go on from the last one stored."""


def refuse_fewer(matches: Matches, done: int, wanted: int, key: str) -> None:
    if done > wanted:
        raise InputError(f"{matches.session.path}: this session is at {done}, so tuning.{key} cannot be less")

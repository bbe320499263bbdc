"""What the kernel's generator and an outside program's have in common."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable

from tabiya.games import game_for
from tabiya.play.jobs import GenerationJob
from tabiya.sessions.generation import GeneratedGame
from tabiya.sessions.records import Opening


class Generator(ABC):
    def __init__(self, job: GenerationJob) -> None:
        self._job, self._options, self._game = job, job.options, game_for(job.rules)

    def play(self, is_cancelled: Callable[[], bool] = lambda: False) -> list[GeneratedGame] | None:
        """The job's games, or None if it was cancelled."""
        games = []
        for number, opening in enumerate(self._job.openings, self._job.first):
            rng = random.Random(f"{self._job.seed}/generation/{number}")
            if (game := self._play_one(number, opening, rng, is_cancelled)) is None:
                return None
            games.append(game)
        return games

    @abstractmethod
    def _play_one(
        self, number: int, opening: Opening, rng: random.Random, is_cancelled: Callable[[], bool]
    ) -> GeneratedGame | None: ...

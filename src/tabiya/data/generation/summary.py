"""How far a generation has come."""

from dataclasses import dataclass, field
from typing import Any, Self

from tabiya.experiments.programs import Programs
from tabiya.formats.json_data import json_of
from tabiya.sessions.generation import StoredGeneration
from tabiya.support.notebook import html_table


@dataclass(frozen=True)
class GenerationSummary:
    name: str
    game: str
    seed: int
    planned_positions: int
    seconds: float
    """By the wall clock, over all of the runs that made it."""
    games: int
    positions: int
    """Those that a search scored, which leaves out the openings."""
    nodes: int
    checked_games: int
    """How many the referee has replayed."""
    white_wins: int
    draws: int
    release: str = ""
    engine_signature: str = ""
    programs: Programs = field(default_factory=Programs)

    @classmethod
    def of(cls, stored: StoredGeneration) -> Self:
        title = stored.title, stored.config.game, stored.config.random_seed or 0
        origin = stored.session.release, stored.engine_signature
        return cls(*title, stored.wanted_positions, stored.seconds, *stored.totals(), *origin, Programs.of(stored))

    @property
    def finished(self) -> bool:
        return self.positions >= self.planned_positions

    @property
    def black_wins(self) -> int:
        return self.games - self.white_wins - self.draws

    def describe(self, paths: bool = False) -> str:
        state = "finished" if self.finished else f"of {self.planned_positions:,}"
        lines = [f"{self.name}: {self.positions:,} positions {state}, in {self.games:,} games, seed {self.seed}"]
        if self.positions and self.seconds:
            lines += [
                f"The first side won {self.white_wins:,}, drew {self.draws:,} and lost {self.black_wins:,}. "
                f"The referee replayed {self.checked_games:,} and agreed.",
                f"{self.nodes / self.positions:,.0f} nodes a position, and {self.positions / self.seconds:,.0f} "
                f"positions a second over {self.seconds:,.1f} s.",
            ]
        programs = self.programs.lines_with_paths if paths else self.programs.lines
        return "\n".join([*lines, *programs, *self.programs.warnings])

    def _repr_html_(self) -> str:
        heading, *notes = self.describe().splitlines()
        return html_table(heading, (), (), notes)

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        return {
            **json_of(self, "name", "game", "seed"),
            **self.programs.to_json(paths),
            **json_of(self, "release", "engine_signature", "finished", "games", "positions", "planned_positions"),
            **json_of(self, "nodes", "seconds", "checked_games", "white_wins", "draws", "black_wins"),
        }

"""A batch's scores at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tabiya.experiments.programs import Programs
from tabiya.formats.json_data import json_of
from tabiya.sessions.records import labelled
from tabiya.statistics.elo import Estimate, elo_text
from tabiya.statistics.intervals import Interval
from tabiya.statistics.ratings import Rating
from tabiya.statistics.sequential import SequentialTest
from tabiya.support.notebook import Bar, html_table
from tabiya.support.sharing import shareable

_ELO = ("elo", "elo_error", "elo_low", "elo_high")


@dataclass(frozen=True)
class MoveCost:
    """One player's means over its searched moves. Node limits hide a slow criterion; the seconds show it."""

    depth: float
    nodes: float
    seconds: float

    def to_json(self) -> dict[str, float]:
        return {"depthPerMove": self.depth, "nodesPerMove": self.nodes, "secondsPerMove": self.seconds}


@dataclass(frozen=True)
class PairingSummary:
    """Scores are those of ``first``. Where a player meets itself, they are White's."""

    first: str
    second: str
    varied: Mapping[str, Any]
    """In a sweep or an ablation, the keys in which ``first`` differs from the base."""
    finished: bool
    wins: int
    draws: int
    losses: int
    pairs: tuple[int, ...]
    """How many distinct pairs gave 0, 0.5, 1, 1.5 and 2 points."""
    repeats: int
    """Pairs (in self-play, games) left out of the statistics because they repeat an earlier one."""
    estimate: Estimate
    test: SequentialTest | None
    llr: float | None
    verdict: str | None
    """"H0" or "H1", once the sequential test has accepted one."""
    first_cost: MoveCost | None
    second_cost: MoveCost | None
    bins: bytes = field(repr=False)
    """Each distinct pair's place in ``pairs``, in order; ``test.replay(list(bins))`` gives the test's path."""
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """The values of ``batch.conditions`` that both players have."""
    label: str = ""
    """The conditions in short, as in ``searchDepth=2``."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def is_self_play(self) -> bool:
        return self.first == self.second

    @property
    def elo(self) -> float | None:
        return self.estimate.elo

    @property
    def elo_error(self) -> float | None:
        return self.estimate.elo_error

    @property
    def elo_low(self) -> float | None:
        return self.estimate.elo_low

    @property
    def elo_high(self) -> float | None:
        return self.estimate.elo_high

    @property
    def interval(self) -> Interval | None:
        return Interval.of(self.estimate, 1 if self.is_self_play else 2)

    @property
    def meeting(self) -> str:
        return f"{self.first} against {'itself' if self.is_self_play else self.second}"

    @property
    def title(self) -> str:
        return labelled(self.meeting, self.label)

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        shown = {"varied": dict(self.varied), "conditions": dict(self.conditions)}
        return {
            **json_of(self, "first", "second"),
            **{key: values if paths else shareable(values) for key, values in shown.items()},
            **json_of(self, "finished", "games", "wins", "draws", "losses", "pairs", "repeats"),
            **json_of(self.estimate, *_ELO, "normalized_elo", "normalized_elo_error", "los", "note"),
            **json_of(self, "llr", "verdict", sprt=self.test and self._test_json(self.test)),
            **json_of(self, "first_cost", "second_cost"),
        }

    def _test_json(self, test: SequentialTest) -> dict[str, Any]:
        bounds = {"lowerBound": test.lower, "upperBound": test.upper}
        return {**vars(test), **bounds, "gamesNeeded": test.games_needed(self.pairs)}


def elo_bar(row: PairingSummary | Rating) -> Bar:
    if isinstance(row, PairingSummary):
        return Bar(*row.interval) if row.interval else Bar(None)
    return Bar(0, 0, 0) if row.note == "the anchor" else Bar(row.elo, row.elo_low, row.elo_high)


def elo_cells(row: PairingSummary | Rating) -> tuple[str, Bar]:
    return elo_text(row.elo, row.elo_low, row.elo_high), elo_bar(row)


@dataclass(frozen=True)
class Summary:
    name: str
    game: str
    seed: int
    games: int
    planned_games: int
    """Fewer as sequential tests stop."""
    distinct_games: int
    pairings: tuple[PairingSummary, ...]
    ratings: tuple[Rating, ...]
    """Joint ratings, highest first, where more than two players take part. Each condition has its own."""
    endings: Mapping[str, int]
    """How many games ended for each reason, commonest first."""
    forfeits: Mapping[str, Mapping[str, int]]
    """For each player that has forfeited games, how many for each reason."""
    release: str = ""
    """The Tabiya that began the session."""
    engine_signature: str = ""
    """A hash of the source of the engine that last played in it."""
    programs: Programs = field(default_factory=Programs)

    @property
    def heading(self) -> str:
        state = "finished" if self.finished else f"of {self.planned_games:,}"
        games = f"{self.games:,} {'game' if self.games == 1 else 'games'} {state}"
        return f"{self.name}: {games}, {self.distinct_games:,} distinct, seed {self.seed}"

    @property
    def finished(self) -> bool:
        return self.games >= self.planned_games

    @property
    def by_condition(self) -> dict[str, dict[str, PairingSummary]]:
        """The pairings by who meets whom, and then by their conditions' label. Empty without conditions."""
        lines: dict[str, dict[str, PairingSummary]] = {}
        for each in self.pairings:
            if each.conditions:
                lines.setdefault(each.meeting, {})[each.label] = each
        return lines

    @property
    def warnings(self) -> list[str]:
        texts = [
            f"{name} forfeited {', '.join(f'{count:,} by {reason}' for reason, count in reasons.items())}"
            for name, reasons in self.forfeits.items()
        ]
        if copies := self.games - self.distinct_games:
            texts.append(
                f"{copies:,} of the {self.games:,} games {'is' if copies == 1 else 'are'} identical to another"
            )
            if any(pairing.repeats for pairing in self.pairings):
                texts[-1] += "; repeats are not new evidence, so the statistics leave them out. Use more openings."
        return texts + self.programs.warnings

    def _repr_html_(self) -> str:
        pairings = [
            (
                each.title,
                f"{each.wins}-{each.draws}-{each.losses}",
                *elo_cells(each),
                "" if each.estimate.los is None else f"{each.estimate.los:.1%}",
                each.test.describe(each.pairs) if each.test else each.estimate.note or "",
            )
            for each in self.pairings
        ]
        text = html_table(self.heading, ("Pairing", "W-D-L", "Elo (95%)", "", "LOS", ""), pairings, self.warnings)
        if self.ratings and not self.pairings[0].varied:
            ratings = [(each.name, *elo_cells(each), each.note or "") for each in self.ratings]
            text += html_table("Joint ratings", ("Player", "Elo (95%)", "", ""), ratings)
        return text

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        """``paths`` adds outside programs' paths and arguments."""
        return {
            **json_of(self, "name", "game", "seed", "release", "engine_signature"),
            **json_of(self, "finished", "games", "planned_games", "distinct_games"),
            "pairings": [pairing.to_json(paths) for pairing in self.pairings],
            "ratings": [json_of(rating, "name", "games", "points", *_ELO, "note") for rating in self.ratings],
            **json_of(self, "endings", "forfeits"),
            **self.programs.to_json(paths),
            "warnings": self.warnings,
        }

"""A batch's scores at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from tabiya.experiments.programs import Programs
from tabiya.statistics.elo import Estimate, elo_text
from tabiya.statistics.intervals import Interval
from tabiya.statistics.ratings import Rating
from tabiya.statistics.sequential import SequentialTest
from tabiya.support.notebook import Bar, html_table
from tabiya.support.sharing import shareable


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
    def title(self) -> str:
        return f"{self.first} against {'itself' if self.is_self_play else self.second}"

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        return {
            "first": self.first,
            "second": self.second,
            "varied": dict(self.varied) if paths else shareable(dict(self.varied)),
            "finished": self.finished,
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "pairs": list(self.pairs),
            "repeats": self.repeats,
            "elo": self.elo,
            "eloError": self.elo_error,
            "eloLow": self.elo_low,
            "eloHigh": self.elo_high,
            "normalizedElo": self.estimate.normalized_elo,
            "normalizedEloError": self.estimate.normalized_elo_error,
            "los": self.estimate.los,
            "note": self.estimate.note,
            "llr": self.llr,
            "verdict": self.verdict,
            "sprt": self.test and self._test_json(self.test),
            "firstCost": self.first_cost and self.first_cost.to_json(),
            "secondCost": self.second_cost and self.second_cost.to_json(),
        }

    def _test_json(self, test: SequentialTest) -> dict[str, Any]:
        bounds = {"lowerBound": test.lower, "upperBound": test.upper}
        return {**vars(test), **bounds, "gamesNeeded": test.games_needed(self.pairs)}


def elo_bar(row: PairingSummary | Rating) -> Bar:
    if isinstance(row, PairingSummary):
        return Bar(*row.interval) if row.interval else Bar(None)
    return Bar(0, 0, 0) if row.note == "the anchor" else Bar(row.elo, row.elo_low, row.elo_high)


def _elo_cells(row: PairingSummary | Rating) -> tuple[str, Bar]:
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
    """Joint ratings, highest first, where more than two players take part."""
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
                *_elo_cells(each),
                "" if each.estimate.los is None else f"{each.estimate.los:.1%}",
                each.test.describe(each.pairs) if each.test else each.estimate.note or "",
            )
            for each in self.pairings
        ]
        text = html_table(self.heading, ("Pairing", "W-D-L", "Elo (95%)", "", "LOS", ""), pairings, self.warnings)
        if self.ratings and not self.pairings[0].varied:
            ratings = [(each.name, *_elo_cells(each), each.note or "") for each in self.ratings]
            text += html_table("Joint ratings", ("Player", "Elo (95%)", "", ""), ratings)
        return text

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        """``paths`` adds outside programs' paths and arguments."""
        return {
            "name": self.name,
            "game": self.game,
            "seed": self.seed,
            "release": self.release,
            "engineSignature": self.engine_signature,
            "finished": self.finished,
            "games": self.games,
            "plannedGames": self.planned_games,
            "distinctGames": self.distinct_games,
            "pairings": [pairing.to_json(paths) for pairing in self.pairings],
            "ratings": [
                {
                    "name": rating.name,
                    "games": rating.games,
                    "points": rating.points,
                    "elo": rating.elo,
                    "eloError": rating.elo_error,
                    "eloLow": rating.elo_low,
                    "eloHigh": rating.elo_high,
                    "note": rating.note,
                }
                for rating in self.ratings
            ],
            "endings": dict(self.endings),
            "forfeits": {name: dict(reasons) for name, reasons in self.forfeits.items()},
            **self.programs.to_json(paths),
            "warnings": self.warnings,
        }

"""A person's games, and their scores against each opponent."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from tabiya.formats.json_data import json_of
from tabiya.sessions.played_series import PlayedSeries
from tabiya.sessions.records import Termination
from tabiya.statistics.elo import elo_text, estimate
from tabiya.support.notebook import html_table


class GameLine(NamedTuple):
    number: int
    date: str
    white: str
    black: str
    result: str
    reason: str
    plies: int


class OpponentScore(NamedTuple):
    """The person's, in finished games."""

    name: str
    wins: int
    draws: int
    losses: int
    elo: float | None
    elo_low: float | None
    elo_high: float | None


@dataclass(frozen=True)
class PlaySummary:
    name: str
    game: str
    opponents: tuple[OpponentScore, ...]
    listing: tuple[GameLine, ...]

    @classmethod
    def of(cls, series: PlayedSeries) -> Self:
        listing, half_points = [], dict[str, Counter[int]]()
        for number, (key, white, black, record) in series.numbered():
            played, ending = series.records[key.number], (record.result, record.outcome.reason)
            listing.append(GameLine(number, played.date, white, black, *ending, len(record.moves)))
            is_over = record.termination is not Termination.UNTERMINATED
            if is_over and len(played.humans) == 1 and (opponent := played.opponent_name):
                points = record.white_points if True in played.humans else 1 - record.white_points
                half_points.setdefault(opponent, Counter())[round(2 * points)] += 1
        scores = []
        for name, counts in half_points.items():
            found = estimate([counts[0], counts[1], counts[2]])
            scores.append(
                OpponentScore(name, counts[2], counts[1], counts[0], found.elo, found.elo_low, found.elo_high)
            )
        return cls(series.title, series.game.title, tuple(scores), tuple(listing))

    @property
    def games(self) -> int:
        return len(self.listing)

    @property
    def finished_games(self) -> int:
        return sum(each.result != "*" for each in self.listing)

    @property
    def heading(self) -> str:
        games = f"{self.games:,} {'game' if self.games == 1 else 'games'}"
        return f"{self.name}: {games} of {self.game}, {self.finished_games:,} finished"

    def _scores(self) -> list[str]:
        return [
            f"Against {name}: won {wins:,}, drew {draws:,}, lost {losses:,}"
            + ("" if elos[0] is None else f"; Elo {elo_text(*elos)}")
            for name, wins, draws, losses, *elos in self.opponents
        ]

    def describe(self) -> str:
        games = (
            f"{number:>4}  {date}  {white} - {black}  {plies} plies  {result} ({reason})"
            for number, date, white, black, result, reason, plies in self.listing
        )
        return "\n".join([self.heading, *games, *self._scores()])

    def _repr_html_(self) -> str:
        return html_table(self.heading, [name.capitalize() for name in GameLine._fields], self.listing, self._scores())

    def to_json(self) -> dict[str, Any]:
        return json_of(self, "name", "game", "games", "finished_games", "opponents", "listing")

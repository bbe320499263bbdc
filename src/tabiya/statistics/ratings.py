"""One rating for each of several players, from all their pairings together."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tabiya.statistics.elo import Z_95
from tabiya.statistics.samples import Moments

_ELO_PER_LOGIT = 400 / math.log(10)
_Pairing = tuple[str, str, Moments]


@dataclass(frozen=True)
class Rating:
    """Elo above the anchor, and half of that difference's 95% interval. Where either is None, ``note`` says why."""

    name: str
    games: int
    points: float
    elo: float | None = None
    elo_error: float | None = None
    note: str | None = None

    @property
    def elo_low(self) -> float | None:
        """The fit is made in Elo, so unlike a pairing's, this interval is symmetric."""
        return None if self.elo is None or self.elo_error is None else self.elo - self.elo_error

    @property
    def elo_high(self) -> float | None:
        return None if self.elo is None or self.elo_error is None else self.elo + self.elo_error


def joint_ratings(results: Iterable[tuple[str, str, Sequence[int]]]) -> list[Rating]:
    """Maximum-likelihood ratings from (first, second, counts for first), highest first.

    Only players who took points from each other, directly or through others, are a finite distance apart. The largest
    such group is rated, and the first of its players to be named is the anchor, at 0.
    """
    pairings = [(first, second, Moments.of(counts)) for first, second, counts in results]
    games = {name: 0 for first, second, _ in pairings for name in (first, second)}
    points = dict.fromkeys(games, 0.0)
    scored_against: dict[str, set[str]] = {name: set() for name in games}
    for first, second, moments in pairings:
        for name, opponent, score in ((first, second, moments.mean), (second, first, 1 - moments.mean)):
            games[name] += moments.games
            points[name] += round(2 * score * moments.games) / 2
            if score and moments.games:
                scored_against[name].add(opponent)

    reach = {name: _reachable(name, scored_against) for name in games}
    groups = ([other for other in games if other in reach[name] and name in reach[other]] for name in games)
    group = max(groups, key=len, default=[])
    within = [pairing for pairing in pairings if pairing[0] in group and pairing[1] in group and pairing[2].games]
    fitted = _fit(group, within) if within else {}

    def rate(name: str) -> tuple[float, Rating]:
        if name in fitted:
            elo, error = fitted[name]
            note = "the anchor" if name == group[0] else None if error else "its results have no spread"
            return elo, Rating(name, games[name], points[name], elo, error or None, note)
        above = bool(fitted) and group[0] in reach[name]
        order = math.inf if above else -math.inf
        return order, Rating(name, games[name], points[name], note=_why_unrated(games[name], points[name]))

    rated = sorted(map(rate, games), key=lambda item: (-item[0], -item[1].points / max(item[1].games, 1)))
    return [rating for _, rating in rated]


def _why_unrated(games: int, points: float) -> str:
    if not games:
        return "no games yet"
    if points in (0, games):
        return f"{'won' if points else 'lost'} every game"
    return "no shared points link it to the rated players"


def _reachable(start: str, edges: dict[str, set[str]]) -> set[str]:
    seen, frontier = {start}, [start]
    while frontier:
        new = edges[frontier.pop()] - seen
        seen |= new
        frontier += new
    return seen


def _fit(names: list[str], pairings: list[_Pairing]) -> dict[str, tuple[float, float]]:
    """Bradley and Terry's model by Newton's method. The errors use each pairing's own variance, so pairs count."""
    import numpy as np

    design = np.array([[(name == first) - (name == second) for name in names[1:]] for first, second, _ in pairings])
    games = np.array([moments.games for *_, moments in pairings])
    scores = np.array([moments.mean for *_, moments in pairings])
    variances = np.array([moments.games**2 * moments.variance / moments.samples for *_, moments in pairings])
    logits = np.zeros(len(names) - 1)
    for _ in range(200):
        expected = 0.5 + 0.5 * np.tanh(design @ logits / 2)
        inverse = np.linalg.pinv(design.T * (games * expected * (1 - expected)) @ design)
        step = inverse @ design.T @ (games * (scores - expected))
        longest = np.abs(step).max()
        logits += step / max(1.0, longest)
        if longest < 1e-11:
            break
    errors = Z_95 * np.sqrt((inverse @ design.T) ** 2 @ variances).round(12)
    values = zip((logits * _ELO_PER_LOGIT).tolist(), (errors * _ELO_PER_LOGIT).tolist(), strict=True)
    return dict(zip(names, [(0.0, 0.0), *values], strict=True))

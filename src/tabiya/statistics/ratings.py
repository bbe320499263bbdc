"""One rating for each of several players, from all their pairings together."""

import math
from collections.abc import Container, Iterable, Sequence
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

    conceded_to: dict[str, set[str]] = {name: set() for name in games}
    for name, opponents in scored_against.items():
        for opponent in opponents:
            conceded_to[opponent].add(name)
    members = _largest_group(scored_against, conceded_to)
    group = [name for name in games if name in members]
    within = [each for each in pairings if each[0] in members and each[1] in members and each[2].games]
    above_anchor = _reachable(group[0], conceded_to, games) if within else set()
    fitted = _fit(group, within) if within else {}

    def rate(name: str) -> tuple[float, Rating]:
        if name in fitted:
            elo, error = fitted[name]
            note = "the anchor" if name == group[0] else None if error else "its results have no spread"
            return elo, Rating(name, games[name], points[name], elo, error or None, note)
        order = math.inf if name in above_anchor else -math.inf
        return order, Rating(name, games[name], points[name], note=_why_unrated(games[name], points[name]))

    rated = sorted(map(rate, games), key=lambda item: (-item[0], -item[1].points / max(item[1].games, 1)))
    return [rating for _, rating in rated]


def _why_unrated(games: int, points: float) -> str:
    if not games:
        return "no games yet"
    if points in (0, games):
        return f"{'won' if points else 'lost'} every game"
    return "no shared points link it to the rated players"


def _largest_group(scored_against: dict[str, set[str]], conceded_to: dict[str, set[str]]) -> set[str]:
    """The largest strongly connected component, or the first of several as large."""
    ungrouped, largest = set(scored_against), set[str]()
    for name in scored_against:
        if name in ungrouped:
            group = _reachable(name, conceded_to, _reachable(name, scored_against, ungrouped))
            ungrouped -= group
            largest = max(largest, group, key=len)
    return largest


def _reachable(start: str, edges: dict[str, set[str]], among: Container[str]) -> set[str]:
    seen, frontier = {start}, [start]
    while frontier:
        new = {name for name in edges[frontier.pop()] if name in among and name not in seen}
        seen |= new
        frontier += new
    return seen


def _fit(names: list[str], pairings: list[_Pairing]) -> dict[str, tuple[float, float]]:
    """Bradley and Terry's model by Newton's method. The errors use each pairing's own variance, so pairs count."""
    if len(pairings) == len(names) - 1 and all(names[0] in each[:2] for each in pairings):
        return {names[0]: (0.0, 0.0)} | dict(_against_anchor(names[0], each) for each in pairings)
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


def _against_anchor(anchor: str, pairing: _Pairing) -> tuple[str, tuple[float, float]]:
    """Where each player meets only the anchor, as in a sweep, the fit needs no matrix."""
    first, second, moments = pairing
    name, score = (second, 1 - moments.mean) if first == anchor else (first, moments.mean)
    error = Z_95 * math.sqrt(moments.variance / moments.samples) / (score * (1 - score))
    return name, (_ELO_PER_LOGIT * math.log(score / (1 - score)), _ELO_PER_LOGIT * error)

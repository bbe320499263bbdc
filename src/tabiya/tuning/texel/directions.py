"""Search by play: a regression of game results on random moves along a few directions at once.

Every game bears on every direction, so this learns far more from a game than a match for each direction would.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg
from scipy.special import expit

from tabiya.sessions import tuning as stored
from tabiya.support.progress import Progress
from tabiya.tuning.matches import Contest, Matches
from tabiya.tuning.texel.plausible import emphases, plausible_covariance
from tabiya.tuning.texel.positions import Floats, Positions
from tabiya.tuning.texel.space import ParameterSpace

_MOST_DIRECTIONS, _MOST_DIRECTIONS_IF_TAUGHT, _GAMES_FOR_A_DIRECTION = 24, 12, 120
_UPDATES, _MOST_PAIRS_IN_A_CONTEST = 6, 8
_STILL_UNKNOWN, _STILL_UNKNOWN_IF_TAUGHT = 0.25, 0.01
"""The share of the prior's variance that is taken to be left, after the fits."""
_EMPHASIS = 0.5
"""A teacher gets a table's shape right, but a weaker player may need about this share more or less of it."""
_PLAIN_MOVE = 7.0
"""The centipawns that a typical move changes in `classic`. An error matters less where moves change more."""
_SHAKE = 5.0
"""The units by which a perturbation changes the difference between two moves, as a root mean square."""
_ELO_PER_SQUARED_UNIT = 2.0
"""About what such an error costs. A wrong figure makes the steps too short or too long, not misdirected."""
_ELO_PER_POINT, _ELO_NOISE = 347.0, 245.0
"""For a pair of games: the Elo that a net point stands for, and the standard deviation of that."""
_WITHIN_ONE_DEVIATION = 0.68
_LEVEL, _DECIDED, _DENSE_ROWS = 100.0, 250.0, 2000


def find_directions(
    space: ParameterSpace, positions: Positions, change: Floats, hunches: Sequence[Floats], is_taught: bool
) -> tuple[Floats, Floats]:
    """The directions in which a plausible error would change the most moves, and that error's variance in each.

    A unit of a direction changes the difference between two moves by a centipawn, as a root mean square, or by more
    where moves differ more. ``hunches`` are steps that fits have proposed, of which games may accept some part.
    """
    determined = space.determined(positions)
    free = determined.free
    covariance = (_STILL_UNKNOWN_IF_TAUGHT if is_taught else _STILL_UNKNOWN) * plausible_covariance(space, determined)
    for emphasis in emphases(space, free, change) if is_taught else ():
        covariance += _EMPHASIS**2 * np.outer(emphasis, emphasis)
    for hunch in hunches:
        covariance += _STILL_UNKNOWN * np.outer(hunch[free], hunch[free])
    spreads = np.sqrt(np.diag(covariance))
    root = spreads[:, None] * linalg.cholesky(covariance / np.outer(spreads, spreads) + 1e-9 * np.eye(len(spreads))).T
    variances, axes = linalg.eigh(root.T @ _move_metric(space, positions, change)[np.ix_(free, free)] @ root)
    most = _MOST_DIRECTIONS_IF_TAUGHT if is_taught else _MOST_DIRECTIONS
    order = [index for index in np.argsort(-variances)[:most] if variances[index] > 1e-6]
    directions = np.zeros((len(order), len(free)))
    directions[:, free] = (root @ axes[:, order] / np.sqrt(variances[order])).T
    # An eigenvector's sign is the library's whim, and must not decide which games are played.
    signs = np.sign(directions[np.arange(len(order)), np.abs(directions).argmax(axis=1)])
    return directions * signs[:, None], variances[order]


def _move_metric(space: ParameterSpace, positions: Positions, change: Floats) -> Floats:
    """The second moments of what a move does to the unknowns' effects, over level moves in undecided games."""
    scores = positions.scores(*space.centipawns(change))
    weights = (np.diff(positions.game) == 0) * np.exp(-((np.diff(scores) / _LEVEL) ** 2))
    weights *= expit(scores[1:] / _DECIDED) * expit(-scores[1:] / _DECIDED)
    roots = np.sqrt(weights / max(weights.sum(), 1e-9)).astype(np.float32)
    metric = np.zeros((len(change),) * 2)
    for design, span in space.design(positions):
        for first in range(0, design.shape[0] - 1, _DENSE_ROWS):
            moves = np.diff(design[first : first + _DENSE_ROWS + 1].toarray(), axis=0)
            moves *= roots[span.start + first :][: len(moves), None]
            metric += moves.T @ moves
    sizes = np.abs(np.diff(scores))
    typical = np.quantile(sizes, _WITHIN_ONE_DEVIATION, weights=weights + 1e-12, method="inverted_cdf")
    return metric / max(float(typical) / _PLAIN_MOVE, 1) ** 2


def search_by_play(
    space: ParameterSpace,
    change: Floats,
    directions: Floats,
    variances: Floats,
    games: int,
    name: str,
    matches: Matches,
) -> tuple[Floats, int]:
    """The change that it arrives at, and the games that it played. It is a Kalman filter on the best point."""
    count = min(len(directions), max(2, games // _GAMES_FOR_A_DIRECTION))
    directions, variances = directions[:count], variances[:count]
    pairs = max(1, min(_MOST_PAIRS_IN_A_CONTEST, games // (2 * _UPDATES * max(count, 1))))
    updates = min(_UPDATES, games // (2 * pairs)) if count else 0
    contests = games // (2 * pairs * max(updates, 1))
    shakes = np.minimum(_SHAKE / np.sqrt(max(count, 1)), np.sqrt(variances))
    # The Elo by which the side shaken upward leads, for each unit that the best point lies above the centre.
    leverage, precision = 4 * _ELO_PER_SQUARED_UNIT * shakes, 1 / variances
    rng = np.random.default_rng(matches.seed_of(name))
    for update in range(updates):
        matches.watcher(Progress(f"Playing {name}", update * contests * 2 * pairs, updates * contests * 2 * pairs))
        signs = rng.choice((-1.0, 1.0), (contests, count))
        if (outcomes := stored.read_probes(matches.session, name, update, contests, 2 * pairs)) is None:
            sides = [
                [space.config_at(space.clip(change + way * offset))[0] for way in (1, -1)]
                for offset in (signs * shakes) @ directions
            ]
            starts = range(update * contests * pairs, (update + 1) * contests * pairs, pairs)
            meetings = [
                Contest(plus, minus, range(at, at + pairs)) for (plus, minus), at in zip(sides, starts, strict=True)
            ]
            outcomes = matches.outcomes(name, meetings)
            stored.put_probes(matches.session, name, update, outcomes)
        leads = _ELO_PER_POINT * (np.sum(outcomes, axis=1) / 2 - pairs)
        precision = precision + contests * pairs * (leverage / _ELO_NOISE) ** 2
        step = leverage * (signs.T @ leads) / _ELO_NOISE**2 / precision
        change = space.clip(change + np.clip(step, -2 * shakes, 2 * shakes) @ directions)
    return change, updates * contests * 2 * pairs

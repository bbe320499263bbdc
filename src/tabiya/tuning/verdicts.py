"""What a match shows, and how that is said."""

import math
from collections.abc import Sequence

from tabiya.experiments.summary import PairingSummary
from tabiya.statistics.elo import estimate

_PAIRS_TO_TRUST_THE_INTERVAL = 30
_SIGNIFICANCE = 0.05


def standard_score(pairs: Sequence[int]) -> float:
    """How many standard errors these pentanomial counts are from level, if the two players were equal."""
    leads = [(bin_ - 2, count) for bin_, count in enumerate(pairs)]
    squares = sum(lead**2 * count for lead, count in leads)
    return sum(lead * count for lead, count in leads) / math.sqrt(squares) if squares else 0.0


def proven_sign(pairs: Sequence[int]) -> int:
    """1 or -1 where these pentanomial counts show a gain or a loss at the 95% level, and otherwise 0."""
    found = estimate(pairs)
    if found.elo_low is not None and found.elo_high is not None and _has_trusted_interval(pairs):
        return (found.elo_low > 0) - (found.elo_high < 0)
    lost, won, chance = _sign_test(pairs)
    return 0 if chance > _SIGNIFICANCE else 1 if won > lost else -1


def _has_trusted_interval(pairs: Sequence[int]) -> bool:
    return estimate(pairs).elo_error is not None and sum(pairs) >= _PAIRS_TO_TRUST_THE_INTERVAL


def _sign_test(pairs: Sequence[int]) -> tuple[int, int, float]:
    """The pairs lost and won, and the two-sided p-value. It is exact, however few or one-sided the pairs are."""
    lost, won = sum(pairs[:2]), sum(pairs[3:])
    tail = sum(math.comb(won + lost, count) for count in range(min(won, lost) + 1)) / 2 ** (won + lost)
    return lost, won, min(2 * tail, 1)


def is_ahead(match: PairingSummary) -> bool:
    return standard_score(match.pairs) > 0


def is_rejected(match: PairingSummary | None, is_guarded: bool) -> bool:
    """Whether the closing match sent a tuning back to its starting values."""
    return is_guarded and match is not None and match.finished and not is_ahead(match)


def how_it_was_decided(match: PairingSummary | None, is_guarded: bool) -> str:
    """Empty where the interval decided, as a reader would assume."""
    if match is None or not any(match.pairs) or _has_trusted_interval(match.pairs) or is_rejected(match, is_guarded):
        return ""
    lost, won, chance = _sign_test(match.pairs)
    return (
        f"An interval needs {_PAIRS_TO_TRUST_THE_INTERVAL} pairs with varied results to be trusted, so the sign test "
        f"decides: {won} won and {lost} lost give p = {chance:.2g}, and proof needs {_SIGNIFICANCE} or less."
    )


def verdict(match: PairingSummary | None, is_guarded: bool = False, found_nothing: bool = False) -> str:
    """A guarded tuning keeps the starting values unless its closing match favours the new ones."""
    if found_nothing:
        return "No gain was found: no change won its games, so the starting values are kept."
    if match is None:
        return "The gain is unproven: no match against the starting values has been played."
    score = f"+{match.wins} ={match.draws} -{match.losses} against the starting values, {match.estimate.describe()}"
    if is_rejected(match, is_guarded):
        return f"No gain was found, so the starting values are kept: the best candidate scored {score}."
    return {
        1: f"The gain is proven: {score}.",
        0: f"The gain is unproven: {score}. A larger tuning.confirm.games may settle it.",
        -1: f"The new values are weaker, so keep the starting ones: {score}.",
    }[proven_sign(match.pairs)]

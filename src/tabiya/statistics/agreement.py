"""Whether several matches can have come from the same two players."""

from collections.abc import Sequence

from tabiya.statistics.samples import Moments


def chance_of_such_scatter(matches: Sequence[Sequence[int]]) -> float:
    """The p-value of the chi-squared test that these counts have one mean score, with the variance of all together."""
    from scipy.special import chdtrc

    played = [Moments.of(counts) for counts in matches if any(counts)]
    if len(played) < 2 or not (whole := Moments.of([sum(each) for each in zip(*matches, strict=True)])).variance:
        return 1.0
    scatter = sum(each.samples * (each.mean - whole.mean) ** 2 for each in played) / whole.variance
    return float(chdtrc(len(played) - 1, scatter))

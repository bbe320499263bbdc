"""How strong the chess levels are. ``benchmarks.strength.levels`` measures it; the guide to levels has the scale."""

RATINGS = tuple(range(600, 2500, 100))
"""Of levels 1 to 19, with the preset ``neural``. Level 20's depends on its time."""


def level_rated(elo: int) -> int:
    """The level whose rating is nearest."""
    return 1 + min(range(len(RATINGS)), key=lambda index: abs(RATINGS[index] - elo))

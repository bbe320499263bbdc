"""How strong the chess levels are. ``benchmarks.strength.levels`` measures it; the guide to levels has the scale."""

RATINGS = (
    950,
    1030,
    1120,
    1210,
    1310,
    1390,
    1440,
    1480,
    1540,
    1610,
    1680,
    1760,
    1850,
    1940,
    2040,
    2140,
    2260,
    2380,
    2510,
)
"""Of levels 1 to 19, with the preset ``neural``. Level 20's depends on its time."""


def level_rated(elo: int) -> int:
    """The level whose rating is nearest."""
    return 1 + min(range(len(RATINGS)), key=lambda index: abs(RATINGS[index] - elo))

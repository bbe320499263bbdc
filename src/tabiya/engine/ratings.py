"""How strong the chess levels are. ``benchmarks.strength.levels`` measures it; the guide to levels has the scale."""

RATINGS = (
    850,
    960,
    1080,
    1190,
    1280,
    1370,
    1450,
    1510,
    1570,
    1640,
    1740,
    1820,
    1910,
    2000,
    2090,
    2170,
    2280,
    2380,
    2500,
)
"""Of levels 1 to 19, with the preset ``neural``. Level 20's depends on its time."""


def level_rated(elo: int) -> int:
    """The level whose rating is nearest."""
    return 1 + min(range(len(RATINGS)), key=lambda index: abs(RATINGS[index] - elo))

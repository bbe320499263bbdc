"""How strong the chess levels are. ``benchmarks.strength.levels`` measures it; the guide to levels has the scale."""

RATINGS = (
    1030,
    1110,
    1200,
    1290,
    1370,
    1430,
    1480,
    1520,
    1560,
    1630,
    1710,
    1780,
    1870,
    1950,
    2040,
    2130,
    2220,
    2320,
    2420,
)
"""Of levels 1 to 19, with the preset ``neural``. Level 20's depends on its time."""


def level_rated(elo: int) -> int:
    """The level whose rating is nearest."""
    return 1 + min(range(len(RATINGS)), key=lambda index: abs(RATINGS[index] - elo))

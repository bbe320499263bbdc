"""How strong the chess levels are. ``benchmarks.strength.levels`` measures it; the guide to levels has the scale."""

RATINGS = (
    950,
    1050,
    1150,
    1240,
    1330,
    1410,
    1480,
    1520,
    1590,
    1660,
    1740,
    1810,
    1880,
    1960,
    2050,
    2150,
    2270,
    2380,
    2490,
)
"""Of levels 1 to 19, with the preset ``neural``. Level 20's depends on its time."""


def level_rated(elo: int) -> int:
    """The level whose rating is nearest."""
    return 1 + min(range(len(RATINGS)), key=lambda index: abs(RATINGS[index] - elo))

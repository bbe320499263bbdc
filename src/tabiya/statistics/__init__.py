"""Match statistics, as pure functions of counts.

Counts run from worst to best for the player under test: three for single games (losses, draws, wins), or five for
pairs of games (0, 0.5, 1, 1.5 and 2 points). NumPy is imported only by sequential tests and joint ratings.
"""

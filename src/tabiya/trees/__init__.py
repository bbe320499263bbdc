"""Trees of moves and of searches, as text, data and pictures."""

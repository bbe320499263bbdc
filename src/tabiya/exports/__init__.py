"""A session's games and results, as files and as tables."""

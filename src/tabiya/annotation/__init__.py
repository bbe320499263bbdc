"""Games with their mistakes marked, as PGN or as a page."""

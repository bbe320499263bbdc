"""Errors, files, locks, progress and processes. Nothing here knows of chess."""

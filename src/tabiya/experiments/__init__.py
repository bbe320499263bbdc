"""Schedules, the game runner, statistics and reports."""

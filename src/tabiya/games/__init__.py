"""Rules and notations as Python sees them, one folder per game."""

from functools import cache
from importlib import import_module

from tabiya.games.base import Board, Game, Move, Outcome

__all__ = ["Board", "Game", "Move", "Outcome", "get_game"]


@cache
def get_game(name: str) -> Game:
    """The game that a configuration's ``game`` names."""
    game: Game = import_module(f"{__name__}.{name}").GAME
    return game

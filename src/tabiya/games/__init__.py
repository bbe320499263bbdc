"""Rules and notations as Python sees them, one folder per game."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from typing import Protocol

from tabiya.config.models.rules import Variant
from tabiya.games.base import Board, Game, Move, Outcome
from tabiya.support.errors import InputError

__all__ = [
    "DEFAULT_GAME", "GAME_NAMES", "GAME_TITLES", "Board", "Game", "Move", "Outcome", "game_for", "game_named",
    "get_game",
]  # fmt: skip

GAME_NAMES = tuple(module.name for module in iter_modules(__path__) if module.ispkg)
GAME_TITLES = tuple(sorted([*GAME_NAMES, Variant.CHESS960.value]))
DEFAULT_GAME = "chess"


class _NamesGame(Protocol):
    @property
    def game(self) -> str: ...
    @property
    def variant(self) -> Variant: ...


@cache
def get_game(name: str, variant: Variant = Variant.STANDARD) -> Game:
    package = import_module(f"{__name__}.{name}")
    game: Game = package.GAME if variant == Variant.STANDARD else package.CHESS960
    return game


def game_for(config: _NamesGame) -> Game:
    """The rules that a configuration's ``game`` and ``variant`` name."""
    return get_game(config.game, config.variant)


def game_named(text: str) -> Game:
    """By a title that a user has typed."""
    if (title := text.lower()) not in GAME_TITLES:
        raise InputError(f"the game {text!r} is not {', '.join(GAME_TITLES[:-1])} or {GAME_TITLES[-1]}")
    return get_game(title) if title in GAME_NAMES else get_game(DEFAULT_GAME, Variant(title))

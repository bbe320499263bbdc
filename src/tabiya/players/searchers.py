"""Whoever searches single positions for a configuration: Tabiya's engine, or the program that ``engine`` names."""

import logging
from typing import TYPE_CHECKING, TypeAlias

from tabiya.config.loading.players import resolve_player
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.support.errors import InputError, argument

if TYPE_CHECKING:
    from tabiya.players.outside.searcher import OutsideSearcher

Searcher: TypeAlias = "Engine | OutsideSearcher"
_LOG = logging.getLogger(__name__)


def open_searcher(config: Config) -> Searcher:
    if config.engine is None:
        return Engine(config)
    from tabiya.players.outside.searcher import OutsideSearcher

    return OutsideSearcher(config)


def introduce(searcher: Searcher) -> None:
    if not isinstance(searcher, Engine):
        _LOG.info("The player is %s", searcher.identity)


def close_searcher(searcher: Searcher) -> None:
    if not isinstance(searcher, Engine):
        searcher.close()


def choose_player(config: Config, name: str | None) -> Config:
    """That one of ``batch.players``, or else the file's own, unless the file seems to be about other programs."""
    names = list(config.batch.players)
    if name is None:
        if config.engine is not None or not any(resolve_player(config, each).engine for each in names):
            return config
        if len(names) > 1:
            raise InputError(
                f"batch.players has outside programs, so who is meant? Give {argument('player')} with one of "
                f"{', '.join(names)}; or for Tabiya itself, set batch.players to null."
            )
        [name] = names
    if name not in names:
        raise InputError(f"{argument('player')}: batch.players has no {name!r}, only {', '.join(names) or 'nobody'}")
    return resolve_player(config, name)

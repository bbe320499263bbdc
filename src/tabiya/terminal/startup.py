"""Choosing the session and the game that ``play`` starts with."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.writer import to_yaml
from tabiya.config.models.root import Config
from tabiya.config.models.ui import Verbosity
from tabiya.engine.engine import load_kernel
from tabiya.games import Board
from tabiya.sessions.played_game import PlayedGame
from tabiya.sessions.store import SUFFIX
from tabiya.support.errors import InputError
from tabiya.terminal import conditions
from tabiya.terminal.archive import GameArchive, belongs_to_another_command, path_beside
from tabiya.terminal.commands.games import browse
from tabiya.terminal.commands.playing import describe_sides
from tabiya.terminal.controller import Controller
from tabiya.terminal.imports import import_game
from tabiya.terminal.notes import NoteKind

_LOG = logging.getLogger(__name__)


@contextmanager
def open_controller(
    config: Config,
    session: Path,
    position: Board | None = None,
    number: int | None = None,
    *,
    named: bool = True,
    without_flags: Config | None = None,
    is_restored: bool = False,
) -> Iterator[Controller]:
    """Start from ``position``, or from the session's game ``number``, or else resume.

    A batch's session is only read. If the player ``named`` it, one of its games is opened.
    ``without_flags`` is the configuration before overrides, so that a game keeps them when resumed without them.
    One that ``is_restored`` from the session asks for no new sides or limits.
    """
    batch = session if belongs_to_another_command(session) else None
    archive = GameArchive(path_beside(batch) if batch else session)
    try:
        if archive.is_kept and config.io_options.persistence.automatic:
            archive.open()
        if config.engine is None:
            load_kernel(config.game)
        controller = Controller(_with_taught_file(config, archive), archive)
        before, archive.configured = archive.configured, [_configured(config), _configured(without_flags or config)]
        before = before + archive.configured[1:] * is_restored
        if batch and position is None and (number or (named and archive.current is None)):
            browse(controller, import_game(batch, number or 1, controller.game, Event()))
        else:
            _take_up(controller, position, number, before)
        if batch:
            controller.tell(NoteKind.NEWS, f"{batch} is only read (:open {batch} N). Your games go in {archive.path}.")
        _introduce(controller)
    except BaseException:
        archive.close()
        raise
    try:
        yield controller
    finally:
        controller.close()
    if archive.has_unsaved_games:
        _LOG.warning("the latest moves were not saved: persistence.automatic is off, so only :save saves")


def _with_taught_file(config: Config, archive: GameArchive) -> Config:
    if config.io_options.learning.file_path or not archive.is_kept:
        return config
    beside = archive.path.absolute().with_name(f"{archive.path.name.removesuffix(SUFFIX)}.taught.book")
    return with_overrides(config, {"ioOptions.learning.filePath": str(beside)})


def _configured(config: Config) -> dict[str, Any]:
    return {"humans": sorted(conditions.humans_of(config)), "limits": conditions.limits_of(config)}


def _take_up(controller: Controller, position: Board | None, number: int | None, before: list[Any]) -> None:
    archive = controller.archive
    stored = archive.get(number) if number else archive.current
    fresh = PlayedGame.of(controller.game, controller.fresh_board() if position is None else position)
    if stored and not number and controller.game.variant_hint(stored.game):
        stored = None  # One session serves both variants, and the other's game waits in it.
    if stored and position is not None and (stored.ending or _course(stored) != _course(fresh)):
        stored = None
    if stored is None:
        controller.begin(fresh)
        controller.tell(NoteKind.NEWS, f"{describe_sides(controller)} Type a move, or ? for help.")
        return
    try:
        _resume(controller, stored, before)
    except InputError as error:
        raise InputError(f"{archive.path}, game {archive.number(stored)}: {error}") from None
    opening = f"Resumed game {archive.number(controller.record)} of {archive.path}. {describe_sides(controller)}"
    controller.tell(NoteKind.NEWS, f"{opening} :new starts another.")


def _course(record: PlayedGame) -> tuple[str | None, list[str]]:
    return record.fen, [played.move for played in record.moves]


def _resume(controller: Controller, record: PlayedGame, before: list[Any]) -> None:
    """The game keeps its sides and limits, unless the configuration now asks for others than it did."""
    wanted = _configured(controller.config)
    is_new = {key: all(each.get(key) != value for each in before) for key, value in wanted.items()}
    controller.show(record)
    if controller.has_other_opponent and not controller.outcome:
        controller.tell(NoteKind.NEWS, f"That game was against another engine, {record.opponent_name}.")
        controller.branch()
        controller.paused, record = False, controller.record
    if is_new["humans"] and wanted["humans"] != [True]:
        record.humans = set(wanted["humans"])
        controller.face_player()
    if is_new["limits"] and conditions.gives_limits(wanted["limits"]):
        controller.reconfigure({"searchOptions": wanted["limits"]})
    controller.keep()


def _introduce(controller: Controller) -> None:
    if identity := controller.thinker.engine.identity:
        controller.tell(NoteKind.NEWS, f"The engine is {identity}")
    if controller.says(Verbosity.DEAFENING):
        sizes = (
            f"# Book {path}: {path.stat().st_size:,} bytes\n"
            for path in (options.database_file_path for options in controller.config.io_options.pgn_options)
        )
        controller.tell(NoteKind.DOCUMENT, "".join([to_yaml(controller.config), *sizes]).rstrip())

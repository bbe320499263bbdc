"""From a file of games to its annotations, for the command, for Python and for ``play``."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO, Self

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import MOST_WORKERS
from tabiya.annotation.documents import Document, document_for
from tabiya.annotation.games import AnnotatedGame
from tabiya.annotation.judging import Judge
from tabiya.annotation.result import Annotations, Entry, encoded
from tabiya.annotation.sources import Contents, SkippedGame, SourceGame, game_of, read_source
from tabiya.annotation.verdicts import PlayerTotals
from tabiya.config.loading.loader import load_config
from tabiya.config.loading.sources import STRONGEST_PRESETS
from tabiya.config.models.root import Config
from tabiya.config.models.ui import MoveNotation
from tabiya.exports.game_formats import notation_named
from tabiya.formats.pgn import RawGame
from tabiya.outputs import Output, kinds
from tabiya.players.searchers import choose_player
from tabiya.support.errors import InputError, argument, check_range
from tabiya.support.progress import Progress, Watcher, ignore, shows_progress

MOST_GAMES = {"pgn": None, "html": 500}

_LOG = logging.getLogger(__name__)
_Name = str | os.PathLike[str]
Destination = Output | Callable[[bytes], None]


def strongest_for(file: _Name, batch: str | None = None) -> str:
    return STRONGEST_PRESETS[game_of(Path(file), batch).name]


@shows_progress
def annotate(
    config: Config | _Name | None,
    file: _Name | None = None,
    output: _Name | BinaryIO | None = None,
    *,
    format: str | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    games: int | str | None = None,
    batch: str | None = None,
    notation: str | None = None,
    player: str | None = None,
    workers: int | None = None,
    watcher: Watcher | None = None,
) -> Annotations:
    """As in the command, the configuration may be left out: ``annotate(file)`` uses the game's strongest preset.

    ``format`` is by default ``html`` for an ``output`` with that ending, and otherwise ``pgn``.
    """
    if file is None and not isinstance(config, Config):
        config, file = None, config
    if file is None:
        raise InputError("give a PGN file or a session to annotate")
    if not isinstance(config, Config):
        config = load_config(config or strongest_for(file, batch))
    flags, form, watcher = LimitFlags(depth, nodes, seconds), format_for(output, format), watcher or ignore
    destinations = destination_for(output, form, config, file)
    task = AnnotationTask.of_file(config, flags, Path(file), form, games, batch, notation, player, workers, watcher)
    return task.run(destinations, watcher)


def format_for(output: _Name | BinaryIO | None, form: str | None = None) -> str:
    if form is None:
        is_page = isinstance(output, str | os.PathLike) and Path(output).suffix.lower() in (".html", ".htm")
        return "html" if is_page else "pgn"
    if form not in MOST_GAMES:
        raise InputError(f"{argument('format')} is {' or '.join(MOST_GAMES)}, not {form!r}")
    return form


def destination_for(output: _Name | BinaryIO | None, form: str, config: Config, file: _Name) -> dict[str, Destination]:
    if isinstance(output, str | os.PathLike):
        return {form: Output(output, kinds.BY_FORMAT[form], [config, file])}
    return {} if output is None else {form: partial(write_at_once, output)}


def write_at_once(stream: BinaryIO, data: bytes) -> None:
    stream.write(data)
    stream.flush()


@dataclass(frozen=True)
class AnnotationTask:
    config: Config
    flags: LimitFlags
    contents: Contents
    games: Iterable[SourceGame | SkippedGame]
    notation: MoveNotation | None = None
    workers: int | None = None

    @classmethod
    def of_game(cls, config: Config, title: str, game: SourceGame) -> Self:
        return cls(config, LimitFlags(), Contents(title, game.raw.game, 1, len(game.chosen_plies), {}), [game])

    @classmethod
    def of_file(
        cls,
        config: Config,
        flags: LimitFlags,
        path: Path,
        form: str,
        numbers: int | str | None,
        batch: str | None,
        notation: str | None,
        player: str | None,
        workers: int | None,
        watcher: Watcher,
    ) -> Self:
        """Whatever can be refused is refused here, before any search."""
        check_range("workers", workers, 1, MOST_WORKERS)
        config = choose_player(config, player)
        game = game_of(path, batch, expected=config.game)
        if config.game != game.name:
            raise InputError(f"{path}: its games are {game.name}, and this configuration plays {config.game}")
        written, chosen = notation_named(game, notation), None if numbers is None else str(numbers)
        return cls(config, flags, *read_source(path, game, batch, chosen, MOST_GAMES[form], watcher), written, workers)

    def run(self, destinations: Mapping[str, Destination], watcher: Watcher, keep_games: bool = True) -> Annotations:
        """Each game is written as it is finished, to the destination of each form."""
        totals, kept, unscored = dict[str, PlayerTotals](), list[Entry](), 0
        with closing(Judge(self.config, self.flags, self.workers)) as judge, ExitStack() as stack:
            writers = [stack.enter_context(_writing(*each, self.contents)) for each in destinations.items()]
            for entry in self._entries(judge, watcher):
                for writer in writers:
                    writer.add(entry, judge.name)
                if keep_games:
                    kept.append(entry)
                if isinstance(entry, AnnotatedGame):
                    unscored += sum(entry.verdicts[ply] is None for ply in entry.source.chosen_plies)
                    for player in entry.players:
                        totals[player.name] = player.plus(totals.get(player.name))
            result = Annotations(self.contents, judge.name, tuple(totals.values()), tuple(kept))
            for writer in writers:
                writer.finish(result)
        if unscored:
            _LOG.warning("the program gave no score for %d moves, which are not judged", unscored)
        return result

    def _entries(self, judge: Judge, watcher: Watcher) -> Iterator[Entry]:
        done = finished = 0

        def count_move() -> None:
            nonlocal done
            done += 1
            note = f"game {finished + 1} of {self.contents.games}" if self.contents.games > 1 else ""
            watcher(Progress("Moves", done, self.contents.moves, note))

        for source in self.games:
            if isinstance(source, SkippedGame):
                yield source
                continue
            yield AnnotatedGame(source, judge.verdicts(source, count_move), self.notation or _own_notation(source.raw))
            finished += 1


class _Writer:
    """Writes nothing before the first game is judged, so that an early failure leaves an older file as it was."""

    def __init__(self, form: str, contents: Contents, write: Callable[[bytes], None]) -> None:
        self._form, self._contents, self._write = form, contents, write
        self._document: Document | None = None
        self._waiting: list[SkippedGame] = []
        self.last_number = 0

    def add(self, entry: Entry, annotator: str) -> None:
        text = ""
        if self._document is None:
            if isinstance(entry, SkippedGame):
                self._waiting.append(entry)
                return
            self._document = document_for(self._form, self._contents, annotator)
            text = "".join([self._document.start(), *map(self._document.skipped, self._waiting)])
        text += self._document.skipped(entry) if isinstance(entry, SkippedGame) else self._document.game(entry)
        self._write(encoded(text))
        self.last_number = entry.number

    def finish(self, result: Annotations) -> None:
        if self._document:
            self._write(encoded(self._document.end(result.players)))


@contextmanager
def _writing(form: str, destination: Destination, contents: Contents) -> Iterator[_Writer]:
    if not isinstance(destination, Output):
        yield _Writer(form, contents, destination)
        return
    with destination.growing() as add:
        writer = _Writer(form, contents, add)
        try:
            yield writer
        except BaseException:
            if writer.last_number:
                _LOG.warning("stopped: the games up to number %d are in %s", writer.last_number, destination.path)
            raise


def _own_notation(raw: RawGame) -> MoveNotation:
    """The one that a xiangqi game's Format tag names, so that the tag stays true."""
    named = (raw.tag("Format") or "").lower() if "Format" in raw.game.pgn_tags else ""
    return next((each for each in raw.game.notations if each.lower() == named), raw.game.pgn_notation)

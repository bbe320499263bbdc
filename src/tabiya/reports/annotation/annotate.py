"""From a file of games to its annotations, for the command, for Python and for ``play``."""

import logging
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import BinaryIO

from tabiya.analysis.limit_flags import LimitFlags
from tabiya.analysis.searcher_pool import MOST_WORKERS
from tabiya.config.loading.loader import load_config
from tabiya.config.models.root import Config
from tabiya.config.models.ui import MoveNotation
from tabiya.errors import InputError, argument, check_range
from tabiya.formats.pgn import RawGame
from tabiya.outputs import Output, kinds
from tabiya.players.searchers import choose_player
from tabiya.progress import Watcher, ignore, shows_progress
from tabiya.reports.annotation.games import AnnotatedGame
from tabiya.reports.annotation.judging import annotator_name, judge_games, settle_limits
from tabiya.reports.annotation.result import Annotations
from tabiya.reports.annotation.sources import SourceGame, game_of, read_source
from tabiya.reports.game_formats import notation_named

STRONGEST_PRESETS = {"chess": "neural", "xiangqi": "xiangqi-neural"}
MOST_GAMES = {"pgn": 5000, "html": 500}

_LOG = logging.getLogger(__name__)
_Name = str | os.PathLike[str]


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
    path, flags, form = Path(file), LimitFlags(depth, nodes, seconds), format_for(output, format)
    check_range("workers", workers, 1, MOST_WORKERS)
    game = game_of(path, batch)
    if not isinstance(config, Config):
        config = load_config(config or STRONGEST_PRESETS[game.name])
    target = Output(output, kinds.BY_FORMAT[form], [config, path]) if isinstance(output, str | os.PathLike) else output
    config, written = choose_player(config, player), notation_named(game, notation)
    sources = read_source(path, game, batch, None if games is None else str(games), MOST_GAMES[form])
    if config.game != game.name:
        raise InputError(f"{path}: its games are {game.name}, and this configuration plays {config.game}")
    return annotate_games(config, flags, sources, path.name, target, form, written, workers, watcher or ignore)


def format_for(output: _Name | BinaryIO | None, form: str | None = None) -> str:
    if form is None:
        is_page = isinstance(output, str | os.PathLike) and Path(output).suffix.lower() in (".html", ".htm")
        return "html" if is_page else "pgn"
    if form not in MOST_GAMES:
        raise InputError(f"{argument('format')} is {' or '.join(MOST_GAMES)}, not {form!r}")
    return form


def annotate_games(
    config: Config,
    flags: LimitFlags,
    sources: Sequence[SourceGame],
    title: str,
    output: Output | BinaryIO | None = None,
    form: str = "pgn",
    notation: MoveNotation | None = None,
    workers: int | None = None,
    watcher: Watcher = ignore,
) -> Annotations:
    """The output is opened first, so that a wrong name costs no search. After Ctrl-C it gets the finished games."""
    flags, finished, interrupt = settle_limits(config, flags), list[AnnotatedGame](), None
    with _opened(output) as stream, closing(judge_games(config, flags, sources, workers, watcher)) as judged:
        try:
            for source, verdicts in judged:
                finished.append(AnnotatedGame(source, verdicts, notation or _own_notation(source.raw)))
        except KeyboardInterrupt as error:
            if not (finished and stream):
                raise
            interrupt = error
        result = Annotations(title, annotator_name(config, flags), tuple(finished))
        if stream:
            stream.write(result.encoded(form))
    if interrupt:
        _LOG.warning("stopped: the games up to number %d are written", finished[-1].number)
        raise interrupt
    if unscored := sum(map(_unscored_moves, finished)):
        _LOG.warning("the program gave no score for %d moves, which are not judged", unscored)
    return result


def _opened(output: Output | BinaryIO | None) -> AbstractContextManager[BinaryIO | None]:
    return output.writing() if isinstance(output, Output) else nullcontext(output)


def _own_notation(raw: RawGame) -> MoveNotation:
    """The one that a xiangqi game's Format tag names, so that the tag stays true."""
    named = (raw.tag("Format") or "").lower() if "Format" in raw.game.pgn_tags else ""
    return next((each for each in raw.game.notations if each.lower() == named), raw.game.pgn_notation)


def _unscored_moves(game: AnnotatedGame) -> int:
    pairs = zip(game.source.board.move_stack, game.verdicts, strict=True)
    return sum(bool(move) and verdict is None for move, verdict in list(pairs)[game.source.given :])

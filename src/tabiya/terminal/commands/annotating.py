"""The command that goes over a game for its mistakes."""

import os
import textwrap
from dataclasses import replace
from threading import Event

from tabiya.annotation.annotate import AnnotationTask, format_for
from tabiya.annotation.result import Annotations
from tabiya.annotation.sources import SourceGame
from tabiya.config.loading.loader import load_config
from tabiya.config.loading.sources import STRONGEST_PRESETS
from tabiya.config.models.ui import MoveNotation
from tabiya.formats.numbering import numbered_line
from tabiya.formats.pgn import parse_games
from tabiya.outputs import Output, kinds
from tabiya.support.errors import InputError, TabiyaError
from tabiya.support.progress import Progress
from tabiya.terminal import views
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.tasks import Background, Task
from tabiya.terminal.typed import typed_path

_COLUMNS = 77


def annotate(controller: Controller, name: str) -> None:
    """The judge is the strongest preset, since the opponent may have been chosen to be weak."""
    if not controller.record.moves:
        raise InputError("there are no moves to annotate yet")
    path = typed_path(name) if name else None
    if path and os.path.lexists(path):
        raise InputError(f"{path}: this file exists; give another name")
    output = path and Output(path, kinds.BY_FORMAT[format_for(path)], advice="give another name")
    played = next(parse_games(views.pgn_text(controller), controller.game))
    source, config = SourceGame(1, played.raw, played.board), load_config(STRONGEST_PRESETS[controller.game.name])
    title, label = " - ".join(controller.names().values()), "Annotating"

    def work(stop: Event) -> Annotations:
        def watch(progress: Progress) -> None:
            if stop.is_set():
                raise TabiyaError("the annotation was stopped")
            for task in started:
                task.label = f"{label}, {progress.done} of {progress.total}"

        return AnnotationTask.of_game(config, title, source).run({}, watch)

    def show(result: Annotations) -> None:
        controller.tell(NoteKind.DOCUMENT, _describe(result, controller.notation))
        if output:
            output.write(result.encoded(format_for(path)))
            controller.tell(NoteKind.REPLY, f"Wrote {path}.")

    started: list[Task] = []
    controller.tell(NoteKind.NEWS, f"{label} {len(controller.record.moves)} plies; :stop gives it up.")
    controller.start(lambda: Background(label, work, show))
    started.extend(filter(None, [controller.task]))


def _describe(result: Annotations, notation: MoveNotation) -> str:
    game, paragraphs = replace(result.games[0], notation=notation), [f"{result.annotator}\n{result.describe()}"]
    for ply in game.plies():
        if ply.verdict and ply.verdict.mark:
            better = numbered_line(ply.board.ply(), game.written(ply.board, ply.verdict.best.pv))
            paragraphs.append(f"{game.heading(ply)}\n{textwrap.fill(game.remark(ply), _COLUMNS)}\nBetter: {better}")
    return "\n\n".join(paragraphs)


ANNOTATE = PlayCommand("annotate", "[FILE]", "Find the mistakes; also as a .pgn or .html file.", annotate)

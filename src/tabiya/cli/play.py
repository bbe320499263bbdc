"""The command that plays in the terminal."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tabiya.cli import batch, common
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.config.models.root import Config

_FORMER_SESSION = "strong.tabiya"
"""Where a bare ``tabiya play`` of earlier releases kept its games."""


def play(
    config: Annotated[
        str | None,
        typer.Argument(
            metavar="[CONFIG]",
            help="A YAML file, a preset or a session. The default is the session's own opponent, else neural.",
        ),
    ] = None,
    fen: common.FenOption = None,
    moves: common.MovesOption = None,
    session: Annotated[
        str | None,
        typer.Option(
            "--session",
            metavar="FILE",
            help="The file of your games, or a batch to look through. "
            "The default is persistence.filePath, else CONFIG's name with .tabiya.",
        ),
    ] = None,
    number: Annotated[
        int | None, typer.Option("--open", metavar="N", min=1, help="Start with the session's game of this number.")
    ] = None,
    level: Annotated[
        int | None,
        typer.Option("--level", metavar="N", min=1, max=20, help="1 suits a beginner, and 20 is full strength."),
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="Read and write lines, as happens when input is not a terminal.")
    ] = False,
    trust: batch.TrustOption = False,
    settings: common.SetOption = None,
    seed: common.SeedOption = None,
    verbosity: common.VerbosityOption = None,
) -> None:
    """Play in the terminal. The game is saved at each move, and the next start resumes it."""
    if number and (fen or moves):
        raise InputError("--open names a stored game, so it cannot go with --fen or --moves")
    from tabiya.config.loading.sources import preset_names
    from tabiya.sessions.store import is_session

    if config and not session and config not in preset_names() and is_session(Path(config)):
        config, session = None, config
    if not (config or session or fen or moves or number) and _has_game_from_before():
        session = _FORMER_SESSION
        common.say(f"A game is waiting in {session}. For a stronger opponent: tabiya play {common.STRONGEST_CONFIG}")
    own = None
    if session and not config and is_session(Path(session)):
        from tabiya.terminal.opponents import own_opponent

        own = own_opponent(Path(session), number, batch.consent(trust))
    config, implied = (config, []) if config else _preset_for(session)
    settings = [*(settings or ()), f"searchOptions.level={level}"] if level else settings
    loaded = common.load(own or config, [*implied, *(settings or ())], seed, verbosity)
    if level:
        loaded.require_own_engine("--level")
    position = None if fen is None and moves is None else common.position(loaded, fen, moves)
    path = Path(session or loaded.io_options.persistence.file_path or f"{Path(config).stem}.tabiya")
    from tabiya.terminal.startup import open_controller

    unflagged = own or (_without_flags(config) if settings else None)
    with open_controller(
        loaded, path, position, number, named=bool(session), without_flags=unflagged, is_restored=bool(own)
    ) as controller:
        if plain or not _has_full_screen():
            from tabiya.terminal.line_mode import LineMode

            LineMode(controller).run()
            return
        from tabiya.terminal.screen.app import PlayApp

        app = PlayApp(controller)
        status = app.run() or app.return_code
    if status:
        raise typer.Exit(status)


def _has_game_from_before() -> bool:
    from tabiya.terminal.opponents import has_unfinished_game

    return not os.path.exists(f"{common.STRONGEST_CONFIG}.tabiya") and has_unfinished_game(Path(_FORMER_SESSION))


def _without_flags(config: str) -> "Config | None":
    from tabiya.config.loading.loader import load_config

    if os.path.exists(config) and not os.path.isfile(config):
        return None  # A pipe cannot be read twice.
    try:
        return load_config(config)
    except InputError:
        return None


def _preset_for(session: str | None) -> tuple[str, list[str]]:
    """The strongest preset of the game that the session holds, and the setting of its variant."""
    if session and os.path.isfile(session) and os.path.getsize(session):
        from tabiya.config.loading.sources import STRONGEST_PRESETS
        from tabiya.games import GAME_TITLES, game_named
        from tabiya.terminal.imports import game_in_session

        if (title := game_in_session(Path(session))) in GAME_TITLES:
            game = game_named(title)
            return STRONGEST_PRESETS[game.name], [f"variant={title}"] if game.is_chess960 else []
    return common.STRONGEST_CONFIG, []


def _has_full_screen() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) and os.environ.get("TERM") != "dumb"


def register(app: typer.Typer) -> None:
    app.command()(play)

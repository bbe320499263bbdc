"""A session may come from anyone, so what it would run is shown first."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from tabiya.config.models.engine import OutsideEngine
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.experiments.design import draw_up
from tabiya.sessions.records import Player
from tabiya.sessions.series import Series
from tabiya.support.command_lines import join_command
from tabiya.support.errors import InputError, argument

Consent = bool | Callable[[Sequence[str]], bool]
"""Given outright, or a function that is shown what would run and answers."""


def require_consent(batch: Series, consent: Consent, own: Config | None = None) -> None:
    """What the user's ``own`` configuration would run anyway needs no consent."""
    if consent is True:
        return
    own_players = list(draw_up(own).players.values()) if own else []
    own_code = cache(lambda: list(map(_code_on_disk, own_players)))
    lines = []
    for name, player in batch.players.items():
        if player.program is not None:
            program = batch.session.decode(OutsideEngine.model_validate_json, player.program)
            if all(each.engine != program for each in own_players):
                lines.append(f"{name} starts the program: {_spell_out(program)}")
        elif (code := _code(batch, player)) and code not in own_code():
            lines += [f"{name} runs the Python code of its {each}:\n{text}" for each, text in code.items()]
    ask_for_consent(batch.session.path, lines, consent)


def what_would_run(config: Config) -> list[str]:
    """For a player whose code is on disk."""
    if config.engine:
        return [f"the opponent starts the program: {_spell_out(config.engine)}"]
    code = Resources.gather_criteria(config).code
    return [f"the opponent runs the Python code of its {each}:\n{text}" for each, text in code.items()]


def ask_for_consent(session: Path, lines: Sequence[str], consent: Consent) -> None:
    if lines and consent is not True and not (callable(consent) and consent(lines)):
        listing = "".join(f"\n  {line}" for line in lines) if consent is False else ""
        raise InputError(
            f"{session}: going on would run what the session names, and needs your consent.{listing}\n"
            f"If you trust the session's author, add {argument('trust', switch=True)}."
        )


def _spell_out(program: OutsideEngine) -> str:
    text = join_command(program.words)
    if program.directory:
        text += f" (in {program.directory})"
    if program.options:
        text += f" with the options {json.dumps(program.options)}"
    return f"{text}, and sends it {json.dumps(program.start_lines)}" if program.start_lines else text


def _code(batch: Series, player: Player) -> dict[str, str]:
    return batch.session.decode(lambda: Resources(batch.session.files(player.files.digest).blobs).code)


def _code_on_disk(config: Config) -> dict[str, str] | None:
    try:
        return Resources.gather_criteria(config).code
    except InputError:
        return None

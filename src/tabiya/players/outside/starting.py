"""Starts a program, and says why if it will not."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from tabiya.config.models.engine import EngineProtocol, OutsideEngine
from tabiya.games import Game
from tabiya.players.outside.client import Client
from tabiya.players.outside.options import UnsupportedSetting
from tabiya.players.outside.process import Exited, Process, Silent
from tabiya.players.outside.uci import UcciClient, UciClient
from tabiya.players.outside.xboard import XboardClient
from tabiya.support.command_lines import join_command
from tabiya.support.errors import InputError

_CLIENTS: dict[EngineProtocol, type[Client]] = {
    EngineProtocol.UCI: UciClient,
    EngineProtocol.UCCI: UcciClient,
    EngineProtocol.XBOARD: XboardClient,
}


@contextmanager
def starting(name: str, program: OutsideEngine, game: Game, own_group: bool = False) -> Iterator[Client]:
    """The block finishes getting it ready. Any failure until then ends the program and is an ``InputError``."""
    heading, first = f"the player {name} cannot start ({join_command(program.words)})", program.words[0]
    try:
        process = Process(program.words, program.directory, own_group)
    except OSError as error:
        hint = f"; for the one in this folder, write ./{first}" * (not os.path.dirname(first) and os.path.isfile(first))
        raise InputError(f"{heading}: {error.filename or first}: {error.strerror}{hint}") from None
    is_ready = False
    try:
        client = _CLIENTS[program.protocol](process, program, game)
        client.open()
        yield client
        is_ready = True
    except Silent:
        cause = f"it was not ready after {program.start_seconds:g} s (startSeconds); does it speak {program.protocol}?"
        raise InputError(f"{heading}: {cause}{last_words(process)}") from None
    except Exited as error:
        raise InputError(f"{heading}: {error}.{last_words(process)}") from None
    except UnsupportedSetting as error:
        raise InputError(f"{heading}: {error}") from None
    finally:
        if not is_ready:
            process.close(politely=False)


def last_words(process: Process) -> str:
    return f" Its last words: {words!r}" if (words := process.last_words) else ""

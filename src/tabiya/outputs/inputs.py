"""Every file that a piece of work reads."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from tabiya.config.models.paths import shipped_file
from tabiya.config.models.root import Config
from tabiya.sessions.store import Session, is_session
from tabiya.support.command_lines import split_command
from tabiya.support.errors import InputError

Input = Config | str | os.PathLike[str] | None
"""A configuration or a session stands also for all the files that it names."""


def files_of(source: Input) -> Iterator[tuple[Path, str]]:
    """Each with its part in the work, for a message."""
    if isinstance(source, Config):
        yield from ((path, "the configuration is read from it") for path in source.origin.files)
        yield from _named_in(source.model_dump(mode="json"), "the configuration")
    elif source is not None:
        yield Path(source), "it is being read"
        if is_session(Path(source)):
            with Session.read(source) as session:
                for settings in session.stored_settings():
                    yield from _named_in(settings, str(source))


def _named_in(value: object, owner: str, key: str = "") -> Iterator[tuple[Path, str]]:
    """Any text may name a file, since a program's options and arguments do not say which of them do."""
    if isinstance(value, dict):
        for name, member in value.items():
            if name != "name":
                yield from _named_in(member, owner, f"{key}.{name}")
    elif isinstance(value, list):
        for member in value:
            yield from _named_in(member, owner, key)
    elif isinstance(value, str) and value.isprintable() and (os.sep in value or "." in value):
        texts = [value]
        if key.endswith(".command"):
            with suppress(ValueError, InputError):
                texts += [word.rpartition("=")[2] for word in split_command(value)]
        for text in texts:
            yield shipped_file(text) or Path(text), f"{owner} names it as {key[1:].removeprefix('config.')}"

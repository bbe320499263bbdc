"""Checks on a tuning's files, made before any work is done or any file replaced."""

import hashlib
from pathlib import Path

from tabiya.config.models.root import Config
from tabiya.errors import InputError, argument
from tabiya.files import same_file
from tabiya.formats.compression import unreadable


def check_arguments(config: Config, session: Path, workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"{argument('workers')} must be at least 1, not {workers}")
    if any(same_file(session, each) for each in config.tuning.data):
        raise InputError(f"{session}: this file is in tuning.data, so name another with {argument('session')}")


def fingerprint(path: Path) -> str:
    """Tells whether a resumed tuning still has the same data."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: tuning.data must name ordinary files")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None

"""Checks on a tuning, made before any work is done or any file replaced."""

import hashlib
from pathlib import Path

from tabiya.config.loading.parameters import canonical_path, parameters
from tabiya.config.models.root import Config
from tabiya.experiments.inert import inert_keys, why_inert
from tabiya.formats.compression import unreadable
from tabiya.support.errors import InputError, argument
from tabiya.support.files import same_file
from tabiya.tuning.selection import is_under

_PARAMETERS = "tuning.parameters"


def check_arguments(config: Config, session: Path, workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise InputError(f"{argument('workers')} must be at least 1, not {workers}")
    if any(same_file(session, each) for each in config.tuning.data):
        raise InputError(f"{session}: this file is in tuning.data, so name another with {argument('session')}")


def refuse_inert_parameters(config: Config) -> None:
    """A key is refused if no number below it can change a game, even once the tuned weights have left 0."""
    if config.engine or not config.tuning.uses_parameters:
        return
    prefixes = [canonical_path(config, written, _PARAMETERS) for written in config.tuning.parameters]
    inert = {key: why for key, why in inert_keys(config).items() if not _may_switch_on(config, prefixes, why)}
    for prefix in prefixes:
        reasons = [why_inert(each.path, inert) for each in parameters(config, prefix, _PARAMETERS)]
        if reasons and all(reasons):
            raise InputError(f"{_PARAMETERS}: {prefix} can change nothing, since {reasons[0]}")


def _may_switch_on(config: Config, prefixes: list[str], reason: str) -> bool:
    """Whether the reason is a weight of 0 that is itself tuned."""
    weight = reason.removesuffix(" is 0")
    return weight in prefixes or (config.tuning.new_criteria and is_under(weight, *prefixes))


def fingerprint(path: Path) -> str:
    """Tells whether a resumed tuning still has the same data."""
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: tuning.data must name ordinary files")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None

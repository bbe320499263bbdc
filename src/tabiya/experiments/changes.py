"""Compares configurations, key by key."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.config.models.tuning import TuningMethod
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session, how_to_start_again
from tabiya.support.errors import InputError, command
from tabiya.support.files import shipped_folder
from tabiya.support.sharing import file_name

Change = tuple[str, Any, Any]
"""A key path, its old value and its new one."""

NO_BEARING_ON_GAMES = ("name", "play", "batch.affinity", "ioOptions.uiOptions", "ioOptions.persistence")
_MOST_KEYS_SHOWN = 20


def differences(old: Any, new: Any, path: str = "") -> Iterator[Change]:
    """Wherever two dumps differ. A missing key is null."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and _holds_mappings(old):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else str(key))
    elif old != new:
        yield path, old, new


def _holds_mappings(items: list[Any]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def changed_keys(
    session: Session, stored: Mapping[str, Any], config: Config, ignored: tuple[str, ...] = ()
) -> list[Change]:
    """Where ``config`` is not what the session began with. It need not repeat a drawn seed."""
    old = dump_config(session.config_from(stored))
    new = dump_config(config)
    ignored += ("randomSeed",) * (config.random_seed is None)
    ignored += ("tuning.neural",) * (config.tuning.method is not TuningMethod.NEURAL)
    changed = changes_between(session, old, new, ignored)
    for key in ("players", "sweep", "conditions"):
        before, after = list(old["batch"][key]), list(new["batch"][key])
        if before != [name for name in after if name in before] and set(before) <= set(after):
            changed += [(f"the order of batch.{key}", before, after)] * (not is_under(f"batch.{key}", ignored))
    return changed


def changes_between(session: Session, old: Any, new: Any, ignored: tuple[str, ...] = ()) -> list[Change]:
    """Those that bear on games, from a dump that the session holds."""
    return [
        (path, before, after)
        for path, before, after in differences(old, new)
        if not is_under(path, ignored + NO_BEARING_ON_GAMES) and not _moved_along(session, before, after)
    ]


def refuse_changes(session: Session, stored: Mapping[str, Any], config: Config, ignored: tuple[str, ...] = ()) -> None:
    if changed := changed_keys(session, stored, config, ignored):
        raise refusal(session, changed)


def is_under(path: str, keys: tuple[str, ...]) -> bool:
    return any(f"{path}.".startswith(f"{key}.") for key in keys)


def _moved_along(session: Session, before: object, after: object) -> bool:
    """Whether these are one file's paths, before and after it was moved with the session, or with Tabiya."""
    if not (isinstance(before, str) and isinstance(after, str) and os.path.isabs(before) and os.path.isabs(after)):
        return False
    if Path(after).is_relative_to(shipped_folder("config")) and file_name(before) == file_name(after):
        return True
    then, now = str(session.get("folder", "/")), session.path.absolute().parent
    try:
        return os.path.relpath(before, then) == os.path.relpath(after, now)
    except ValueError:  # On Windows, the file is on another drive than the session.
        return False


def refusal(session: Session, changed: list[Change]) -> InputError:
    games = StoredBatch(session).games_per_pairing if session.kind == "run" else None
    lines = [f"{session.path}: this session began with another configuration:"]
    lines += [f"  {path}: was {brief(old)}, is now {brief(new)}" for path, old, new in changed[:_MOST_KEYS_SHOWN]]
    if len(changed) > _MOST_KEYS_SHOWN:
        lines.append(f"  and {len(changed) - _MOST_KEYS_SHOWN} more keys")
    if [path for path, *_ in changed] == ["batch.games"] and changed[0][2] > (games or 0):
        lines.append(f"To extend it, use {command('resume', session.path, games=changed[0][2])}.")
    elif session.kind != "tune":
        length = f", to its {games:,} games a pairing" if games else ""
        lines.append(f"To go on as it began{length}, use {command('resume', session.path)}.")
    lines.append(how_to_start_again(session.kind))
    return InputError("\n".join(lines))


def brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 100 else f"{text[:97]}..."

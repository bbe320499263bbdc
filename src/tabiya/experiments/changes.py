"""Compares configurations, key by key."""

import json
import os
from collections.abc import Iterator, Mapping
from typing import Any

from tabiya.config.loading.loader import config_from_data, dump_config
from tabiya.config.models.root import Config
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.store import Session, how_to_start_again
from tabiya.support.errors import InputError, command

_NO_BEARING_ON_GAMES = ("name", "play", "batch.affinity", "ioOptions.uiOptions", "ioOptions.persistence")
_MOST_KEYS_SHOWN = 20


def differences(old: Any, new: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """(key path, old value, new value) wherever two dumps differ. A missing key is null."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new) and _holds_mappings(old):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from differences(old.get(key), new.get(key), f"{path}.{key}" if path else str(key))
    elif old != new:
        yield path, old, new


def _holds_mappings(items: list[Any]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def refuse_changes(session: Session, stored: Mapping[str, Any], config: Config, ignored: tuple[str, ...] = ()) -> None:
    """Raise, naming the keys, unless ``config`` is what the session began with. It need not repeat a drawn seed."""
    with session.decoding():
        old = dump_config(config_from_data(stored))
    new = dump_config(config)
    ignored += _NO_BEARING_ON_GAMES + ("randomSeed",) * (config.random_seed is None)
    changed = [
        (path, before, after)
        for path, before, after in differences(old, new)
        if not any(f"{path}.".startswith(f"{key}.") for key in ignored) and not _moved_along(session, before, after)
    ]
    for key in ("players", "sweep"):
        before, after = list(old["batch"][key]), list(new["batch"][key])
        if before != after and sorted(before) == sorted(after):
            changed.append((f"the order of batch.{key}", before, after))
    if changed:
        raise InputError(_refusal(session, changed))


def _moved_along(session: Session, before: object, after: object) -> bool:
    """Whether these are one file's paths, before and after its folder was moved with the session in it."""
    if not (isinstance(before, str) and isinstance(after, str) and os.path.isabs(before) and os.path.isabs(after)):
        return False
    then, now = str(session.get("folder", "/")), session.path.absolute().parent
    try:
        return os.path.relpath(before, then) == os.path.relpath(after, now)
    except ValueError:  # On Windows, the file is on another drive than the session.
        return False


def _refusal(session: Session, changed: list[tuple[str, Any, Any]]) -> str:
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
    return "\n".join(lines)


def brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 100 else f"{text[:97]}..."

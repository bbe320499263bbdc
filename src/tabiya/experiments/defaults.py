"""Defaults and presets improve from release to release, but a session goes on with those that it began with.

It keeps a copy of them. Reading the user's file over that copy leaves only the changes that the user made.
"""

import json
import logging
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel

from tabiya.config.loading.loader import config_from_data, dump_config, load_config, with_defaults
from tabiya.config.loading.sources import is_shipped, shipped_configs
from tabiya.config.models.root import Config, model_for
from tabiya.experiments.changes import brief, changed_keys
from tabiya.sessions.migrations.formats import DEFAULTS, released_defaults
from tabiya.sessions.store import Session
from tabiya.sessions.values import from_json
from tabiya.support.errors import InputError, argument

_MOST_KEYS_SHOWN = 3
_LOG = logging.getLogger(__name__)


def keep_defaults(session: Session, config: Config) -> None:
    """Those that ``config`` is read over, unless the session has them."""
    kept = _kept(session)
    if added := {name: _present(name) for name in _names(config) if name not in kept}:
        added |= {name: _inner_defaults(model_for(config.game)) for name in {_inner_name(config.game)} - kept.keys()}
        session.put(DEFAULTS, session.put_files({DEFAULTS: json.dumps(kept | added).encode()}).digest)


def as_begun(session: Session, stored: Mapping[str, Any], config: Config, ignored: tuple[str, ...]) -> Config:
    """``config`` over the session's defaults and presets. ``stored`` is what the session began with."""
    if not config.origin.files or not (changed_now := changed_keys(session, stored, config, ignored)):
        return config
    kept = _kept(session)
    former = {name: dump_config(session.config_from(kept[name])) for name in _names(config) if name in kept}
    inner = session.decode(_changed_inner_defaults, config.game, kept)
    if not inner and all(data == _present(name) for name, data in former.items()):
        return config
    try:
        # A program may have changed it by other means than overrides, which reading its files again would lose.
        if dump_config(with_defaults(config, {})) != dump_config(config):
            return config
        begun = with_defaults(config, former | inner | {"": former.get(_defaults_name(config.game), {})})
    except InputError:
        return config
    changed_then = {path for path, *_ in changed_keys(session, stored, begun, ignored)}
    if len(changed_then) >= len(changed_now):
        return config
    kept_keys = [f"{path}: {brief(old)}" for path, old, _ in changed_now if path not in changed_then]
    more = len(kept_keys) - _MOST_KEYS_SHOWN
    _LOG.warning(
        "defaults or presets have changed since %s began, and it goes on with its own (%s). "
        "For the new ones, name another file with %s.",
        *(session.path, ", ".join(kept_keys[:_MOST_KEYS_SHOWN] + [f"and {more} more"] * (more > 0))),
        argument("session"),
    )
    return begun


def _defaults_name(game: str) -> str:
    """No file has such a name."""
    return f"/{game}"


def _inner_name(game: str) -> str:
    return f"/{game}/inner"


def _inner_defaults(section: type[BaseModel], path: str = "") -> dict[str, dict[str, Any]]:
    """Each section's plain defaults, by a dot and its key path. A dump lacks those of a section that is off."""
    fields = {field.alias or name: field for name, field in section.model_fields.items()}
    found = {path: {key: each.default for key, each in fields.items() if type(each.default) in (bool, int, float)}}
    for key, field in fields.items():
        for member in _sections_in(field.annotation):
            found |= _inner_defaults(member, f"{path}.{key}")
    return found


def _sections_in(annotation: Any) -> list[type[BaseModel]]:
    if get_origin(annotation) in (Annotated, Union, UnionType):
        return [section for member in get_args(annotation) for section in _sections_in(member)]
    is_section = get_origin(annotation) is None and isinstance(annotation, type) and issubclass(annotation, BaseModel)
    return [annotation] if is_section else []


def _changed_inner_defaults(game: str, kept: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    present, changed = _inner_defaults(model_for(game)), {}
    for path, keys in kept.get(_inner_name(game), {}).items():
        if path and (old := {key: each for key, each in keys.items() if present.get(path, {}).get(key, each) != each}):
            changed[path] = old
    return changed


def _names(config: Config) -> set[str]:
    shipped = {path.stem for path in config.origin.files if is_shipped(path)}
    return shipped | {_defaults_name(config.game)} if config.origin.files else set()


@cache
def _present(name: str) -> dict[str, Any]:
    if name.startswith("/"):
        return dump_config(config_from_data({"game": name[1:]}))
    # A file beside a shipped configuration is named as that names it, since the next release may lie elsewhere.
    folder = json.dumps(str(Path(shipped_configs()[name].parent, "x")))[:-2]
    return dict(json.loads(json.dumps(dump_config(load_config(name))).replace(folder, '"')))


def _kept(session: Session) -> dict[str, Any]:
    name = str(session.get(DEFAULTS, ""))
    if not session.has_files(name):
        return released_defaults(name)
    return dict(session.decode(from_json, session.files(name).blobs.get(DEFAULTS), dict[str, Any]))

"""Starting a session, or going on with it: the steps that `run`, `generate` and `tune` share."""

import logging
import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tabiya.config.loading.loader import load_config
from tabiya.config.models.root import Config
from tabiya.experiments.consent import Consent, require_consent
from tabiya.experiments.defaults import as_begun, keep_defaults
from tabiya.experiments.integrity import require_whole
from tabiya.sessions.listing import open_series
from tabiya.sessions.series import Series
from tabiya.sessions.store import SUFFIX, Session, holds_data
from tabiya.sessions.tuning import read_start
from tabiya.support.errors import InputError

_UNUSED_SECTIONS = {"run": ("generation", "tuning"), "generate": ("batch", "tuning"), "tune": ()}
_LOG = logging.getLogger(__name__)


def locate(
    source: Config | str | os.PathLike[str], session: str | os.PathLike[str] | None, kind: str, fresh: bool
) -> tuple[Config, Path]:
    """The configuration as its session is to play it, and that session's path. ``kind`` is the command."""
    if isinstance(source, Config):
        config, stem = source, Path(source.name or ("tuning" if kind == "tune" else "batch")).name
    else:
        config, stem = load_config(source), Path(source).stem
    path = Path(session or config.io_options.persistence.file_path or f"{stem}{SUFFIX}")
    if not fresh and holds_data(path):
        with suppress(InputError), Session.read(path) as store:  # Opening it to write says what is wrong with it.
            if store.kind == kind:
                config = as_begun(store, _first_config(store), config, _UNUSED_SECTIONS[kind])
    if config.name and config.name == config.origin.preset_name:
        config = config.model_copy(update={"name": config.origin.files[0].stem[:200]})
    return config, path


def _first_config(session: Session) -> Any:
    return start.config if (start := read_start(session)) else open_series(session).config_data


@contextmanager
def writing(config: Config, path: Path, kind: str, fresh: bool, check: Callable[[], object]) -> Iterator[Session]:
    """``check`` precedes a new session, so that a mistake neither leaves one behind nor costs the old one."""
    if fresh or not holds_data(path):
        check()
    with Session.write(path, kind, fresh=fresh) as session:
        keep_defaults(session, config)
        yield session


def prepare_to_go_on(series: Series, is_finished: bool, trust: Consent, own: Config | None) -> None:
    """``own`` is the user's configuration, if one was given."""
    if is_finished:
        _LOG.info("%s is finished; nothing is left to play.", series.session.path)
    else:
        require_whole(series.session)
        require_consent(series, trust, own)
        _LOG.info("Going on with %s.", series.session.path)


def with_seed(config: Config) -> Config:
    if config.random_seed is None:
        config = config.model_copy(update={"random_seed": secrets.randbelow(10**9)})
        _LOG.info("No randomSeed is set; drew the seed %d.", config.random_seed)
    return config

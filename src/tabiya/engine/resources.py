"""What an engine needs from files other than its configuration, in a form that can be stored and sent."""

import logging
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Self

from tabiya.books.book import Book
from tabiya.config.models.root import Config
from tabiya.engine.network.files import LARGEST_FILE
from tabiya.engine.network.playing import LoadedNetwork, load_network
from tabiya.support.errors import InputError

_CRITERION, _RULE = "criterion", "rule"
"""A source's blob is named as in ``rule/lazy``."""
NETWORK_BLOB = "network"
MAXIMUM_SOURCE_BYTES = 1 << 20
_MOST_NAMES = 4
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Resources:
    """Reading one runs no code; only making an `Engine` of it does."""

    blobs: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def gather(cls, config: Config) -> Self:
        return cls({**Book.from_config(config).to_blobs(), **cls.gather_criteria(config).blobs})

    @classmethod
    def gather_criteria(cls, config: Config) -> Self:
        """All but the books: users' criteria and rules, and the network."""
        criteria, network = config.evaluation_options.active_custom_criteria, config.evaluation_options.active_network
        files = {(_CRITERION, name): each.file_path for name, each in criteria.items()}
        files |= {(_RULE, name): each.file_path for name, each in config.search_options.active_custom_rules.items()}
        sources = {f"{noun}/{name}": _read_source(path, f"{noun} {name}") for (noun, name), path in files.items()}
        resources = cls(sources | ({NETWORK_BLOB: _read_network(network.file_path)} if network else {}))
        resources.check_network(config)
        return resources

    def network(self, config: Config) -> LoadedNetwork | None:
        if (options := config.evaluation_options.active_network) is None:
            return None
        if NETWORK_BLOB not in self.blobs:
            raise InputError(f"{options.file_path}: this network was not kept with the configuration")
        return load_network(self.blobs[NETWORK_BLOB], options, config.game)

    def check_network(self, config: Config) -> None:
        """Refuse one that cannot play, and warn of one that was trained to be added to other criteria than these."""
        options, loaded = config.evaluation_options, self.network(config)
        if loaded and options.network and loaded.network.base != options.network_base:
            then, now = (_describe_base(each) for each in (loaded.network.base, options.network_base))
            _warn_once(
                f"{options.network.file_path}: this network was trained to be {then}, and here it is "
                + (now if now != then else "added to other values of them")
            )

    @property
    def sources(self) -> dict[str, str]:
        """The text of each custom criterion's file, by the criterion's name."""
        return self._sources_of(_CRITERION)

    @property
    def rule_sources(self) -> dict[str, str]:
        return self._sources_of(_RULE)

    @property
    def code(self) -> dict[str, str]:
        """Both kinds of source, under titles such as ``rule lazy``."""
        return {f"{noun} {name}": text for noun in (_CRITERION, _RULE) for name, text in self._sources_of(noun).items()}

    def _sources_of(self, noun: str) -> dict[str, str]:
        return {
            name.removeprefix(f"{noun}/"): blob.decode(errors="replace")
            for name, blob in self.blobs.items()
            if name.startswith(f"{noun}/")
        }

    @property
    def has_code(self) -> bool:
        return bool(self.code)


def _describe_base(base: Mapping[str, Any]) -> str:
    if not isinstance(names := base.get("criteria"), list):
        return "used alone"
    return f"added to {', '.join(map(str, names))}" if len(names) <= _MOST_NAMES else f"added to {len(names)} criteria"


@cache
def _warn_once(text: str) -> None:
    _LOG.warning("%s", text)


def _read_network(path: Path) -> bytes:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: a network must be an ordinary file")
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"{path}: a network's file has at most {LARGEST_FILE:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot read this network: {error.strerror}") from None


def _read_source(path: Path, title: str) -> bytes:
    try:
        if path.stat().st_size > MAXIMUM_SOURCE_BYTES:
            raise InputError(f"{path}: the file of {title} is larger than {MAXIMUM_SOURCE_BYTES:,} bytes")
        with tokenize.open(path) as file:
            return file.read().encode()
    except OSError as error:
        raise InputError(f"{path}: cannot read the file of {title}: {error.strerror}") from error
    except (SyntaxError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: the file of {title} is not Python source in UTF-8: {error}") from error

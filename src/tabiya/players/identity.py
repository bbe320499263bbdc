"""What a player turned out to be, beyond its settings: an outside program, or a set of Syzygy tables."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from tabiya.support.sharing import file_name, shareable_option

_PROGRAM_SUFFIXES = (
    *(".py", ".jar", ".js", ".mjs", ".wasm", ".sh", ".pl", ".rb", ".lua", ".exe", ".dll", ".so"),
    *(".nnue", ".nn", ".net", ".network", ".onnx", ".pb", ".gz", ".pt", ".weights", ".bin"),
    *(".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".config"),
)
"""An argument or an option that names such a file is part of the program."""
_NAMES_WHAT_IS_READ = re.compile("eval|weight|net|nnue|book|param|config|personality", re.IGNORECASE)
_NAMES_WHAT_IS_WRITTEN = re.compile(r"(?<![a-z])(log|exp|hash)(?![a-eg-z])|learn|experience|debug", re.IGNORECASE)
_TABLE_SUFFIXES = (".rtbw", ".rtbz")
_TABLE_CHECKSUM_BYTES = 16
_MOST_NAMES = 4


class TableSet(NamedTuple):
    stamps: dict[str, str]
    """By file name: its size, and the checksum with which the format ends every table."""

    @classmethod
    def in_folders(cls, folders: Iterable[str | Path]) -> Self:
        stamps = {}
        for path in (path for folder in folders for path in Path(folder).glob("*.rtb?")):
            if path.suffix in _TABLE_SUFFIXES:
                with suppress(OSError), path.open("rb") as file:
                    size = file.seek(-_TABLE_CHECKSUM_BYTES, os.SEEK_END)
                    stamps[path.name] = f"{size} {file.read().hex()}"
        return cls(dict(sorted(stamps.items())))

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.stamps).encode()).hexdigest()

    def changes_since(self, old: "TableSet") -> list[str]:
        kinds = {
            "gone": [name for name in old.stamps if name not in self.stamps],
            "new": [name for name in self.stamps if name not in old.stamps],
            "changed": [name for name, stamp in self.stamps.items() if old.stamps.get(name, stamp) != stamp],
        }
        return [f"{_some(names)} {'is' if len(names) == 1 else 'are'} {kind}" for kind, names in kinds.items() if names]


def _some(names: list[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + f" and {more:,} more" * (more > 0)


@dataclass(frozen=True)
class Identity:
    name: str
    """What it calls itself, which may be nothing."""
    path: str
    """Of its executable, with links resolved."""
    sha256: str
    arguments: list[str]
    options: dict[str, str]
    """As they were sent."""
    files: dict[str, str]
    """The SHA-256 of each script, network, book or set of tables that an argument or an option names."""
    defaults: list[str] = field(default_factory=list)
    """The options that were set to what it declares as their defaults, and so change nothing."""

    @property
    def checksums(self) -> list[str]:
        return [self.sha256, *self.files.values()]

    @property
    def settings_key(self) -> str:
        """Equal for copies of one program with the same settings."""
        arguments = [word for word in self.arguments if not word.endswith(_PROGRAM_SUFFIXES)]
        options = {
            name: value
            for name, value in self.options.items()
            if name not in self.defaults and not value.endswith(_PROGRAM_SUFFIXES)
        }
        return json.dumps([self.checksums, arguments, options], sort_keys=True)

    @property
    def options_text(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.options.items())

    def shareable(self) -> Self:
        """Without folders and arguments."""
        return replace(
            self,
            path=file_name(self.path),
            arguments=[],
            options={name: shareable_option(value) for name, value in self.options.items()},
            files={file_name(path): digest for path, digest in self.files.items()},
        )

    def changes_since(self, old: "Identity", *, lists_every_file: bool = True) -> list[str]:
        """A file that has only moved is the same. Without ``lists_every_file``, ``old`` may have left files out."""
        now, then = {self.path: self.sha256} | self.files, {old.path: old.sha256} | old.files
        changes = [
            f"{path} has changed" if path in now else f"it no longer uses {path} as that was"
            for path, digest in then.items()
            if digest not in now.values()
        ]
        if not changes and lists_every_file:
            changes = [f"it now uses {path}" for path, digest in now.items() if digest not in then.values()]
        return changes + [f"it called itself {old.name!r}, and now {self.name!r}"] * (self.name != old.name)

    def __str__(self) -> str:
        files = (f"{path} (SHA-256 {digest[:12]})" for path, digest in ({self.path: self.sha256} | self.files).items())
        return ", ".join(filter(None, [self.name, *files, self.options_text]))


def identify(
    name: str, path: str, arguments: list[str], options: Mapping[str, str], defaults: list[str], directory: Path | None
) -> Identity:
    path = os.path.realpath(path)
    named = [*_flags_and_values(arguments), *options.items()]
    files = dict(found for label, value in named for found in _parts_of_program(label, value, directory or Path()))
    return Identity(name, path, checksum(path), arguments, dict(options), files, defaults)


def _flags_and_values(arguments: list[str]) -> Iterator[tuple[str, str]]:
    for before, word in zip(["", *arguments], arguments, strict=False):
        flag, equals, value = word.partition("=")
        yield (flag, value) if equals else (before * before.startswith("-"), word)


def _parts_of_program(label: str, value: str, directory: Path) -> Iterator[tuple[str, str]]:
    """Not logs and the like, which change as it plays."""
    path = os.path.join(directory, value)
    if "syzygy" in label.lower():
        if (tables := TableSet.in_folders(directory / each for each in value.split(os.pathsep) if each)).stamps:
            yield value, tables.digest
    elif os.path.isfile(path) and not _NAMES_WHAT_IS_WRITTEN.search(f"{label} {os.path.basename(value)}"):
        is_script = os.name == "posix" and not label and os.access(path, os.X_OK)
        if value.endswith(_PROGRAM_SUFFIXES) or is_script or _NAMES_WHAT_IS_READ.search(label):
            yield os.path.realpath(path), checksum(path)


def checksum(path: str) -> str:
    """Empty for a file that cannot be read, as some that can be run cannot."""
    try:
        status = os.stat(path)
        return _checksum(os.path.realpath(path), status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        return ""


@lru_cache(maxsize=256)
def _checksum(path: str, *_state: int) -> str:
    """Kept while the file is untouched, since a program may be started for every game."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

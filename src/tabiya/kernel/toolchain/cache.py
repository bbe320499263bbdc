"""The compiled kernel on disk: one file for each game, unit, platform, compiler and version of the sources."""

import hashlib
import json
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from tabiya.kernel.toolchain.failures import is_checked
from tabiya.kernel.units import SEARCH_MODELS, UNITS
from tabiya.support.errors import TabiyaError
from tabiya.support.files import cache_folder, write_atomically
from tabiya.support.locks import taking_turns

_SOURCES = Path(__file__).parents[1]
_DIGEST_BYTES = 32
_KEEP_SECONDS = 30 * 24 * 3600

logger = logging.getLogger(__name__)


@cache
def engine_version(game: str, unit: str = "search") -> str:
    """A hash of the sources that the unit is compiled from."""
    folders = [f"{folder}/**/*.py" for folder in ("evaluation", game, *UNITS[unit])]
    return hash_sources("*.py", "toolchain/*.py", *folders, *(SEARCH_MODELS if unit == "search" else ()))


def hash_sources(*patterns: str) -> str:
    """Of the files that match, from the kernel's folder."""
    names = [file.relative_to(_SOURCES).as_posix() for pattern in patterns for file in _SOURCES.glob(pattern)]
    digest = hashlib.sha256()
    for name in sorted(names):
        digest.update(name.encode() + (_SOURCES / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]


def save(path: Path, manifest: dict[str, Any], code: bytes) -> None:
    body = json.dumps(manifest).encode() + b"\n" + code
    write_atomically(path, hashlib.sha256(body).digest() + body)


def read(path: Path) -> tuple[dict[str, Any], bytes] | None:
    """The manifest and the object code, or None where the file is missing or damaged."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    digest, body = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    if hashlib.sha256(body).digest() != digest:
        return None
    manifest, code = body.split(b"\n", 1)
    return json.loads(manifest), code


def cache_path(game: str, unit: str) -> Path:
    """The file's name changes with anything that could change its code."""
    from importlib.metadata import version  # Importing Numba itself would take a second.

    from tabiya.kernel.toolchain import processor

    compiler = (sys.version_info[:3], version("numba"), version("llvmlite"))
    target = hashlib.sha256(repr((processor.host_triple(), processor.describe(), compiler)).encode()).hexdigest()
    variant = "-checked" if is_checked() else ""
    return cache_folder("kernel") / f"{game}-{unit}{variant}-{engine_version(game, unit)}-{target[:8]}.kernel"


def fetch(game: str, unit: str) -> tuple[dict[str, Any], bytes]:
    """The unit's manifest and object code, compiled now if need be."""
    from tabiya.kernel.toolchain import processor

    path = cache_path(game, unit)
    return fetch_file(path, f"{game} {unit}", lambda: compile_unit(game, unit, {processor.host_triple(): path}))


def fetch_file(path: Path, title: str, compile_it: Callable[[], None]) -> tuple[dict[str, Any], bytes]:
    """Of the processes that lack the file, one compiles it while the others wait."""
    if found := read(path):
        return found
    logger.warning("Compiling the %s kernel. This takes up to a minute, once; later starts load it.", title)
    try:
        with taking_turns(path):
            if not (found := read(path)):
                _remove_old_files(path.parent)
                compile_it()
    except OSError as error:
        raise TabiyaError(f"cannot write the compiled kernel to {path.parent}: {error.strerror}") from error
    if found := found or read(path):
        return found
    raise TabiyaError(f"the compiled kernel cannot be read back from {path}")


def compile_unit(game: str, unit: str, paths: Mapping[str, Path]) -> None:
    """Writes a file for each of LLVM's triples. Any other than this machine's needs ``TABIYA_CPU=generic``."""
    run_compiler(f"{game} {unit}", "build", game, unit, *(str(word) for target in paths.items() for word in target))


def run_compiler(title: str, module: str, *arguments: str) -> None:
    """Run a module of the toolchain as a process of its own."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
    environment["NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING"] = "1"
    process = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-m", f"tabiya.kernel.toolchain.{module}", *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment,
        check=False,
    )
    if process.returncode:
        cause = process.stderr.strip() or f"the compiler ended with status {process.returncode}"
        raise TabiyaError(f"could not compile the {title} kernel: {cause}")


def _remove_old_files(folder: Path) -> None:
    for file in folder.iterdir():
        with suppress(OSError):
            status = file.stat()
            if max(status.st_atime, status.st_mtime) < time.time() - _KEEP_SECONDS:
                file.unlink()

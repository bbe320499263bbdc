"""Keys that name a file."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, PlainSerializer

from tabiya.support.files import shipped_folder

MAXIMUM_PATH_LENGTH = 4096
_SHIPPED = ("pgn", "networks")


def shipped_file(name: str) -> Path | None:
    """The shipped book or network that has this bare name."""
    paths = (shipped_folder(folder) / name for folder in _SHIPPED)
    return next((path for path in paths if path.name == name and os.path.isfile(path)), None)


def locate(text: str, folder: Path) -> Path:
    """Where a path written in ``folder`` leads. A file there hides a shipped one of the same name."""
    path = Path(os.path.abspath(folder / os.path.expanduser(text)))
    return path if os.path.exists(path) else shipped_file(text) or path


def path_fault(text: str) -> str | None:
    if not text.strip():
        return "a file's name cannot be empty"
    if len(text) > MAXIMUM_PATH_LENGTH:
        return f"a path may have at most {MAXIMUM_PATH_LENGTH} characters"
    if any(ord(character) < 32 or 127 <= ord(character) < 160 or character in "\u2028\u2029" for character in text):
        return (
            "this path holds a control character: inside double quotes a backslash starts an escape, "
            "so use single quotes or forward slashes"
        )
    return None


def named_files(value: object, path: str = "") -> Iterator[tuple[str, Path]]:
    """Each key path within a section that names a file, with that file."""
    if isinstance(value, Path):
        yield path.removeprefix("."), value
    elif isinstance(value, BaseModel):
        for name, member in value:
            yield from named_files(member, f"{path}.{type(value).model_fields[name].alias}")
    elif isinstance(value, dict | tuple):
        for step, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from named_files(member, f"{path}.{step}")


def _read_path(value: object) -> object:
    if not isinstance(value, str):
        return value
    if fault := path_fault(value):
        raise ValueError(fault)
    return shipped_file(value) or value


def _write_path(path: Path) -> str:
    # Shipped files keep their bare names, so that a written configuration loads wherever Tabiya is installed.
    return path.name if path.parent in map(shipped_folder, _SHIPPED) else str(path)


FilePath = Annotated[Path, BeforeValidator(_read_path), PlainSerializer(_write_path, return_type=str, when_used="json")]
"""The loader makes it absolute, against the file that names it. Whoever opens it reports if it is missing."""

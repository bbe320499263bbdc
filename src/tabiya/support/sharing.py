"""What is made for sharing holds no paths, and none of a program's arguments, which may be secret."""

import ntpath
import posixpath
import re
from typing import Any

from tabiya.support.command_lines import split_command

WITHHELD = "(withheld)"
_NUMBER_OR_SWITCH = re.compile(r"[-+]?[\d.]{1,12}(e[-+]?\d+)?|true|false|", re.IGNORECASE)


def file_name(path: str) -> str:
    """On any platform, since a session may come from another."""
    return ntpath.basename(path.rstrip("/\\"))


def is_absolute(text: str) -> bool:
    return posixpath.isabs(text) or ntpath.isabs(text)


def shareable_option(value: Any) -> Any:
    """Of a program's options, only numbers and switches are sure to be harmless."""
    return WITHHELD if isinstance(value, str) and not _NUMBER_OR_SWITCH.fullmatch(value) else value


def shareable(value: Any, key: str = "") -> Any:
    """Settings, under their key path. Files keep their names, and a command the name of its program."""
    steps = key.split(".")
    if isinstance(value, dict):
        return {name: shareable(member, f"{key}.{name}") for name, member in value.items()}
    if "options" in steps[:-1]:
        return shareable_option(value)
    if steps[-1] == "command" and value:
        program, *arguments = split_command(value) if isinstance(value, str) else value
        return f"{file_name(program)} {WITHHELD}" if arguments else file_name(program)
    if steps[-1] == "startLines" and value:
        return WITHHELD
    if isinstance(value, list | tuple):
        return [shareable(member, key) for member in value]
    return file_name(value) if isinstance(value, str) and is_absolute(value) else value

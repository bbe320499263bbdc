"""Finds the program that an outside engine's ``command`` names."""

import os
import re
import shutil
from pathlib import Path

from tabiya.config.loading.nodes import Node, node_from
from tabiya.config.models.paths import locate, path_fault
from tabiya.support.command_lines import join_command, split_command


def locate_program(command: Node, directory: Node | None = None) -> Node:
    """A relative path starts at ``directory`` if the program is there, and else at the file that names it.

    A bare name is sought when the program is started.
    """
    folder = command.place.folder
    if folder and isinstance(command.value, str):
        command = _quoting_program(command, folder, directory)
    try:
        words = split_command(command.value) if isinstance(command.value, str) else command.plain()
    except ValueError:
        return command
    if folder is None or not (isinstance(words, list) and words and isinstance(words[0], str)):
        return command
    if not os.path.dirname(words[0]) or os.path.isabs(words[0]) or path_fault(words[0]):
        return command
    if directory and isinstance(directory.value, str) and os.path.isfile(os.path.join(directory.value, words[0])):
        folder = Path(directory.value)
    words = [str(locate(words[0], folder)), *words[1:]]
    return node_from(join_command(words) if isinstance(command.value, str) else words, command.place)


def _quoting_program(command: Node, folder: Path, directory: Node | None) -> Node:
    """A path that has spaces or an apostrophe needs no quotes if it names a file, and its first word does not."""
    text, folders = command.value.strip(), [folder]
    if not re.search(r"[\s']", text) or path_fault(text):
        return command
    if directory and isinstance(directory.value, str):
        folders.append(Path(directory.value))
    ends = [*(match.start() for match in re.finditer(r"\s+", text)), len(text)]
    if not os.path.dirname(text[: ends[0]]) and shutil.which(text[: ends[0]]) and not _is_file(text, folders):
        return command  # A program on PATH, with arguments.
    if (end := next((end for end in ends if _is_file(text[:end], folders)), None)) is None:
        return command
    program = text[:end] if os.path.dirname(text[:end]) or end == ends[0] else os.path.join(".", text[:end])
    return node_from(join_command([program]) + text[end:], command.place)


def _is_file(name: str, folders: list[Path]) -> bool:
    return any(os.path.isfile(folder / os.path.expanduser(name)) for folder in folders)

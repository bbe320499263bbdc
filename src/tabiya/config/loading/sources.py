"""Finds configuration files and presets, and follows ``extends``."""

import os
import re
from functools import cache
from itertools import takewhile
from pathlib import Path

from tabiya.config.loading.hints import suggest
from tabiya.config.loading.nodes import KeyPath, Mistakes, Node, Place, node_from, shorten
from tabiya.config.loading.reader import read_limited, read_yaml, text_of
from tabiya.config.models.paths import path_fault
from tabiya.support.errors import InputError
from tabiya.support.files import shipped_folder

MAXIMUM_EXTENDS = 20
STRONGEST_PRESETS = {"chess": "neural", "xiangqi": "xiangqi-neural"}


@cache
def shipped_configs() -> dict[str, Path]:
    """By bare name, whichever folder each is in."""
    return {path.stem: path for path in sorted(shipped_folder("config").glob("*/*.yaml"), key=lambda path: path.stem)}


def is_shipped(path: Path) -> bool:
    return shipped_configs().get(path.stem) == path


def preset_names() -> list[str]:
    return list(shipped_configs())


def preset_summary(name: str) -> str:
    """The first sentence of the comment that heads the file."""
    lines = find_config(name).read_text(encoding="utf-8").splitlines()
    heading = " ".join(line.removeprefix("# ") for line in takewhile(lambda line: line.startswith("#"), lines))
    return re.split(r"(?<=[.?]) ", heading)[0]


def find_config(name: str, folder: Path = Path()) -> Path:
    """A preset's bare name always means the preset; anything else is first sought in ``folder``."""
    if fault := path_fault(name):
        raise InputError(fault)
    path = folder / os.path.expanduser(name)
    preset = shipped_configs().get(name.removesuffix(".yaml"))
    if os.path.exists(path) and not os.path.isdir(path) and not (preset and name == preset.stem):
        return path
    if preset:
        return preset
    for suffix in (".yaml", ".yml"):
        if os.path.isfile(f"{path}{suffix}"):
            return Path(f"{path}{suffix}")
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder, not a configuration file")
    nearest = suggest(name, [*preset_names(), *(file.name for file in folder.glob("*.y*ml"))])
    hint = f"did you mean {nearest}?" if nearest else f"the presets are {', '.join(preset_names())}"
    raise InputError(f"there is no file or preset named {shorten(name, 200)}; {hint}")


def read_layers(path: Path, mistakes: Mistakes, chain: tuple[Path, ...] = ()) -> list[Node]:
    """A file and all that it extends, the most basic first."""
    name = str(path)
    mistakes.files_read.append(path.absolute())
    if is_shipped(path) and path.stem in mistakes.defaults:
        return [node_from(mistakes.defaults[path.stem], Place(name, None, path.parent))]
    text = text_of(read_limited(path, name))
    node = read_yaml(text, Place(name, 1, Path(os.path.abspath(path)).parent), mistakes)
    if not isinstance(node.value, dict):
        hint = "; `tabiya config import` converts BishBosh's XML" if text.lstrip().startswith("<") else ""
        raise InputError(f"{node.place}: expected keys and values, such as `extends: strong`, not {node.shown()}{hint}")
    layers = with_ancestors(node, mistakes, (*chain, path))
    if len(layers) == 1 and "" in mistakes.defaults:
        return [node_from(mistakes.defaults[""], Place(name)), *layers]
    return layers


def with_ancestors(node: Node, mistakes: Mistakes, chain: tuple[Path, ...] = (), prefix: KeyPath = ()) -> list[Node]:
    """The layers that a mapping's ``extends`` leads to, then the mapping without that key."""
    own = Node({key: child for key, child in node.value.items() if key != "extends"}, node.place)
    extends = node.child("extends")
    if extends is None or extends.value is None:
        return [own]
    if isinstance(extends.value, dict):
        return [*with_ancestors(extends, mistakes, chain), own]
    try:
        parent = _parent(extends, chain)
    except InputError as error:
        mistakes.add(extends.place, (*prefix, "extends"), str(error))
        return [own]
    return [*read_layers(parent, mistakes, chain), own]


def named_game(layers: list[Node]) -> Node | None:
    """The ``game`` of the last layer that has one."""
    return next((node for layer in reversed(layers) if (node := layer.child("game"))), None)


def _parent(extends: Node, chain: tuple[Path, ...]) -> Path:
    if isinstance(extends.value, list):
        raise InputError("expected one preset or file, not a list")
    if extends.place.folder is None:
        raise InputError("a resolved configuration cannot extend a file")
    parent = find_config(extends.word or str(extends.value), _shortest(extends.place.folder))
    if any(os.path.realpath(parent) == os.path.realpath(path) for path in chain):
        raise InputError(f"these files extend each other in a cycle: {' -> '.join(map(str, (*chain, parent)))}")
    if len(chain) > MAXIMUM_EXTENDS:
        raise InputError(f"a chain of extends may be at most {MAXIMUM_EXTENDS} files long")
    return parent


def _shortest(folder: Path) -> Path:
    return folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder

"""A first study, as a short commented file for its user to change."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from tabiya.config.loading.loader import load_config
from tabiya.config.loading.schema import json_schema
from tabiya.config.loading.sources import find_config, shipped_configs
from tabiya.config.loading.writer import inline
from tabiya.config.models.root import Config
from tabiya.outputs import Output, kinds
from tabiya.support.command_lines import join_command
from tabiya.support.errors import InputError
from tabiya.support.text import printable

SCHEMA_FILE = "tabiya.schema.json"

_HEAD = """\
# yaml-language-server: $schema={schema}
# With the line above, an editor completes, explains and checks the keys.
#   tabiya run {file}          plays the games
#   tabiya config show {file}  prints every key, with the value that it inherits
extends: {base}
randomSeed: 1 # The same seed gives the same games.
"""
_MATCH = """
searchOptions:
  nodes: 2000 # For each move. Or searchDepth: 4, or timeControl: "10+0.1".

batch:
  games: 20 # For each pairing. It takes some hundreds to show a difference of 30 Elo.
  players: # Each is this file with its own changes.
    usual: {{}}
    changed: {{searchOptions: {change}}}
  # Or, in place of players, let each value of a key play this file:
  # sweep: {{searchOptions.nodes: [1000, 4000]}}
"""
_INHERITED_MATCH = """
batch:
  games: {games} # For each pairing. Who plays, and under what limits, is inherited.
"""


class StarterFiles(NamedTuple):
    file: Path
    schema: Path


def init_config(file: str | os.PathLike[str], preset: str | os.PathLike[str] = "strong") -> StarterFiles:
    """Write a new file that extends a preset or another file, and the schema that it names beside it."""
    path, base = Path(file), load_config(preset)
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{path}: a configuration's name ends in .yaml or .yml")
    if os.path.isfile(path) and os.path.getsize(path):
        raise InputError(f"{path} exists already; remove it, or name another file")
    target = Output(path, kinds.CONFIGURATION, [base], "name another file")
    schema = Output(path.with_name(SCHEMA_FILE), kinds.SCHEMA, [base], "move it, or name a file in another folder")
    extends = inline(_as_extended(os.fspath(preset), path))
    head = _HEAD.format(schema=SCHEMA_FILE, file=printable(join_command([path.name])), base=extends)
    schema.write(json.dumps(json_schema(), indent=2) + "\n")
    target.write(head + _study(base))
    return StarterFiles(path, schema.path)


def _as_extended(name: str, file: Path) -> str:
    """A preset by its bare name, and any other file by its path from the new one."""
    found = find_config(name)
    if shipped_configs().get(found.stem) == found:
        return found.stem
    try:
        return Path(os.path.relpath(found.resolve(), file.parent.resolve())).as_posix()
    except ValueError:  # On Windows, it is on another drive.
        return found.resolve().as_posix()


def _study(base: Config) -> str:

    if base.batch.has_design:
        return _INHERITED_MATCH.format(games=base.batch.games)
    has_table = base.search_options.transpositions and not base.engine
    return _MATCH.format(change="{transpositions: false}" if has_table else "{nodes: 4000}")

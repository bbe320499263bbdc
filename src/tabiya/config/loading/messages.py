"""Turns each of Pydantic's errors into a message with its file, line and key."""

import re

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tabiya.config.loading.hints import how_to_scale, keys_in_other_games, why_unknown
from tabiya.config.loading.nodes import MAXIMUM_MISTAKES_SHOWN, MISFIT, KeyPath, Mistakes, Node
from tabiya.config.loading.shapes import ANYTHING, Shape, find_key
from tabiya.config.models.base import Section

_UNKNOWN_KEY = ("extra_forbidden", "none_required")
"""Pydantic's errors for it. A game rules out a key of the other game by allowing only null."""


def report_errors(
    failure: ValidationError,
    node: Node,
    section: type[Section],
    game: str,
    mistakes: Mistakes,
    prefix: KeyPath,
    inherited: Node | None,
) -> None:
    errors = [(error, *_follow(error, node, section)) for error in failure.errors(include_url=False)]
    # Each alternative of a union gives an error. A wrong type matters only if no alternative took the value further.
    entered = {path[:length] for _, path, _, _ in errors for length in range(len(path))}
    specific = {path for error, path, _, _ in errors if not _is_mismatch(error)}
    advised: KeyPath | None = None
    for error, path, culprit, shape in errors:
        if len(mistakes) > MAXIMUM_MISTAKES_SHOWN:
            break
        if culprit.refused or (_is_mismatch(error) and (path in entered or path in specific)):
            continue
        is_inherited = inherited is not None and _follow(error, inherited, section)[1] is culprit
        shown = path if is_inherited else (*prefix, *path)
        if error["type"] in _UNKNOWN_KEY:
            message = why_unknown(game, path, shape.section or section, in_player=shown != path)
        else:
            message = _explain(error, culprit, shape, game, path)
        if "rankValues" in path and error["type"] == "less_than_equal" and advised in (None, path):
            message, advised = f"{message}; {how_to_scale(_rank_values(node, path))}", path
        mistakes.add(culprit.place, shown, message)


def _rank_values(root: Node, path: KeyPath) -> dict[str, object]:
    """The middle game's, as far as they are written in the same file as the faulty one."""
    *section, piece = map(str, path[: path.index("rankValues") + 2])
    pieces = (root.child(*section) or Node({}, root.place)).value
    values = {name: each.child("middleGame") or each for name, each in pieces.items()}
    return {name: each.value for name, each in values.items() if each.place.source == values[piece].place.source}


def _is_mismatch(error: ErrorDetails) -> bool:
    return error["type"].endswith(("_type", "_parsing")) or error["type"] == "is_instance_of"


def _follow(error: ErrorDetails, node: Node, section: type[Section]) -> tuple[KeyPath, Node, Shape]:
    """The key that an error is about, the nearest value to it that was written, and the key's shape.

    For an unknown key, the shape is that of the section in which it stands.
    """
    path: KeyPath = ()
    shape = Shape(section=section)
    for step in error["loc"]:
        if isinstance(step, int) and isinstance(node.value, list):
            items, shape = node.value, shape.items or ANYTHING
            if shape.is_numeric and not shape.items and not isinstance(error["input"], list):
                items = node.cells()
            path, node = (*path, step), items[step] if step < len(items) else node
        elif shape.section and (key := find_key(shape.section, str(step))):
            is_bare = shape.either_phase and node.child("middleGame") is node.child("endGame")
            if (isinstance(node.value, dict) or node.value is None) and not is_bare:
                path = (*path, key.name)
            node, shape = node.child(key.name) or node, key.shape
        elif child := node.child(str(step)):
            path, node, shape = (*path, step), child, shape if shape.section else shape.entries or ANYTHING
        if node.refused or node.value is MISFIT:
            break
    return path, node, shape


def _explain(error: ErrorDetails, node: Node, shape: Shape, game: str, path: KeyPath) -> str:
    if error["type"] == "value_error" and node.value is not MISFIT:
        return str(error["ctx"]["error"])
    if error["type"] == "missing":
        return f"this key is required; expected {shape.describe()}"
    if shape.anything or (error["type"].startswith(("too_", "string_")) and not _is_mismatch(error)):
        message = (
            error["msg"].replace(" after validation", "").replace("Tuple", "List").replace("Dictionary", "Mapping")
        )
        return message[0].lower() + message[1:]
    expected = f"expected {shape.describe()}"
    if node.word == "":
        return f"a value is missing; {expected}"
    if isinstance(node.value, dict) and not (shape.section or shape.entries):
        return f"holds no keys; {expected}"
    for other, key in keys_in_other_games(game, path):
        if key.shape.choose(node.shown().strip('"')) is not None:
            return f"{node.shown()} belongs to {other}, and this configuration's game is {game}; {expected}"
    if shape.is_numeric and re.fullmatch(r"[-+.\d]+(\s+[-+.\d]+)+", str(node.word)):
        expected += "; is a comma missing?"
    return f"{node.shown()} is not allowed; {expected}"

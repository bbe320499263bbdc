"""A network that was trained to be added to hand-written criteria is never left to play without them by inheritance."""

import json
import os
from contextlib import suppress

from tabiya.config.loading.nodes import Mistakes, Node
from tabiya.config.loading.sources import find_config, read_layers
from tabiya.config.models.network import HAND_WRITTEN_PRESETS, HEADER_START, NETWORK_MAGIC, header_length

_LONGEST_HEADER = 1 << 20
_EVALUATION, _WEIGHTS = "evaluationOptions", "criteriaWeights"


def weights_to_restore(base: Node, layer: Node, game: str) -> Node | None:
    """Where ``layer`` names such a network in place of one that plays alone: a layer of the hand-written weights."""
    file = layer.child(_EVALUATION, "network", "filePath")
    if file is None or not _plays_alone(base) or not _has_base(file.value):
        return None
    weights = read_layers(find_config(HAND_WRITTEN_PRESETS[game]), Mistakes())[-1].child(_EVALUATION, _WEIGHTS)
    return weights and Node({_EVALUATION: Node({_WEIGHTS: weights}, layer.place)}, layer.place)


def _plays_alone(base: Node) -> bool:
    evaluation = base.opened().child(_EVALUATION)
    weights = evaluation and evaluation.opened().child(_WEIGHTS)
    if weights is None:
        return False
    given = weights.opened().plain()
    if isinstance(given, dict):
        return given.get("material", 1) == 0 and {name for name in given if given[name]} - {"mating"} == {"network"}
    return isinstance(given, str) and {name.strip() for name in given.split("+")} - {"mating"} == {"network"}


def _has_base(path: object) -> bool:
    """A file that is no network is left for the engine to refuse."""
    if isinstance(path, str) and os.path.isfile(path):
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError), open(path, "rb") as file:
            if (start := file.read(HEADER_START)).startswith(NETWORK_MAGIC):
                return bool(json.loads(file.read(min(header_length(start), _LONGEST_HEADER)))["base"])
    return False

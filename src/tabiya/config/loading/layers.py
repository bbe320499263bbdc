"""Lays a configuration's files and overrides over each other, into one tree of nodes."""

from collections.abc import Iterable

from tabiya.config.loading.merging import merge
from tabiya.config.loading.networks import weights_to_restore
from tabiya.config.loading.nodes import KeyPath, Mistakes, Node
from tabiya.config.loading.shapes import Shape
from tabiya.config.loading.spelling import Speller
from tabiya.config.models.root import model_for


def apply_layers(base: Node, layers: Iterable[Node], game: str, mistakes: Mistakes, prefix: KeyPath = ()) -> Node:
    """Spell each layer and merge it over ``base``. The game is settled already, so the layers' ``game`` is dropped."""
    speller = Speller(game, mistakes, prefix)
    for layer in layers:
        if layer.value:
            entries = {key: node for key, node in layer.value.items() if key != "game"}
            base = apply_spelt_layer(base, speller.layer(Node(entries, layer.place)), game, mistakes)
    return base


def apply_spelt_layer(base: Node, layer: Node, game: str, mistakes: Mistakes) -> Node:
    shape = Shape(section=model_for(game))
    if restored := weights_to_restore(base, layer, game):
        base = merge(base, Speller(game, mistakes).layer(restored), shape, mistakes)
    return merge(base, layer, shape, mistakes)

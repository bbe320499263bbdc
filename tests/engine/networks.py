"""Seeded networks, and their output worked out from the manual's description alone."""

import numpy as np

from tabiya import load_config
from tabiya.engine.network.architecture import Architecture
from tabiya.engine.network.files import Network
from tabiya.games import get_game

PRESETS = {"chess": "strong", "xiangqi": "xiangqi"}
KINDS = {"chess": "pnbrqk", "xiangqi": "pabncrk"}


def random_network(game="chess", width=16, buckets=4, mirrored=True, king_buckets=1, largest=60, seed=1, **details):
    rng, architecture = np.random.default_rng(seed), Architecture(game, width, buckets, mirrored, king_buckets)
    return Network(
        architecture,
        rng.integers(-largest, largest + 1, (architecture.inputs, width), np.int16),
        rng.integers(0, 200, width, np.int16),
        rng.integers(-127, 128, (buckets, 2, width), np.int16),
        rng.integers(-3000, 3000, buckets, np.int32),
        **({"scale": 40} | details),
    )


def with_network(path, network=None, alone=True, **keys):
    """A preset that uses the network, which is written to the path if it is given."""
    if network is not None:
        path.write_bytes(network.to_bytes())
    preset = PRESETS[network.architecture.game if network else "chess"]
    weights = "network" if alone else {"network": 1}
    options = {"criteriaWeights": weights, "network": {"filePath": str(path)}, "endGameScaling": None}
    return load_config(preset, {"evaluationOptions": options} | keys)


def expected_output(network, men, turn):
    """Centipawns for the side to move. ``men`` gives each square's FEN letter."""
    shape, game, total = network.architecture, get_game(network.architecture.game), 0
    bucket = (len(men) - 1) * shape.buckets // 32
    inputs = network.input_weights.reshape(shape.king_buckets, 2, len(KINDS[game.name]), -1, shape.width)
    for weights, view in zip(network.output_weights[bucket], (turn, not turn), strict=True):
        king = next(square for square, letter in men.items() if letter == "kK"[view])
        sums, kings_rank = (
            network.biases.astype(int),
            king // game.files if view else game.ranks - 1 - king // game.files,
        )
        own_inputs = inputs[min(kings_rank, shape.king_buckets - 1)]
        for square, letter in men.items():
            rank, file = divmod(square, game.files)
            if shape.mirrored and king % game.files > (game.files - 1) / 2:
                file = game.files - 1 - file
            seen = (rank if view else game.ranks - 1 - rank) * game.files + file
            sums = sums + own_inputs[int(letter.isupper() != view), KINDS[game.name].index(letter.lower()), seen]
        total += int(sums.clip(0, network.activation_factor) ** 2 @ weights)
    output = int(total / network.activation_factor) + int(network.output_biases[bucket])
    return int(output * network.scale / (network.activation_factor * network.output_factor))


def random_cells(architecture, rng, count):
    """Boards with both kings and up to 30 other men, anywhere."""
    cells = np.zeros((count, architecture.squares), np.int8)
    cells[:, :32] = rng.integers(1, architecture.king, (count, 32)) + 8 * rng.integers(0, 2, (count, 32))
    cells[np.arange(architecture.squares) >= rng.integers(2, 33, (count, 1))] = 0
    cells[:, :2] = architecture.king, 8 + architecture.king
    return rng.permuted(cells, axis=1)

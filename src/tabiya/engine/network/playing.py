"""A network laid out for the kernel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.network import NetworkOptions
from tabiya.engine.network.files import Network, read_network
from tabiya.engine.settings import cells as as_array
from tabiya.formats.training.men import BLACK
from tabiya.games import Board, get_game
from tabiya.kernel.evaluation.network_records import WIDTH_STEP, NetworkState
from tabiya.kernel.toolchain.library import Memory
from tabiya.kernel.toolchain.records import size_of


class LoadedNetwork:
    """The weights, which every thread and engine of a process shares."""

    def __init__(self, network: Network) -> None:
        self.network, width = network, network.architecture.width
        self._width = -(-width // WIDTH_STEP) * WIDTH_STEP
        as_bytes = network.input_weights.astype(np.int8)
        self._has_byte_weights = np.array_equal(as_bytes, network.input_weights)
        parts = as_bytes if self._has_byte_weights else network.input_weights, network.output_weights.reshape(-1, width)
        inputs, outputs = (np.pad(part, ((0, 0), (0, self._width - width))).tobytes() for part in parts)
        self._weights, self._input_bytes = Memory(len(inputs + outputs)), len(inputs)
        self._weights.bytes[:] = inputs + outputs

    def new_state(self) -> Memory:
        """One thread's `NetworkState`. Its owner must keep this object too."""
        memory, network, architecture = Memory(size_of(NetworkState)), self.network, self.network.architecture
        state = memory.view(NetworkState)
        architecture.fill(state.inputs)
        state.squares, state.width, state.has_byte_weights = architecture.squares, self._width, self._has_byte_weights
        state.input_weights, state.row_bytes = self._weights.address, self._input_bytes // architecture.inputs
        state.output_weights = state.input_weights + self._input_bytes
        as_array(state.output_biases)[: architecture.buckets] = network.output_biases
        state.activation_factor, state.output_factor = network.activation_factor, network.output_factor
        state.scale, zones = network.scale, architecture.rows.shape[1]
        as_array(state.accumulators)["sums"][:, :zones, :, : architecture.width] = network.biases
        return memory

    def worth_of_men(self, board: Board) -> dict[int, float]:
        """By square, the centipawns that a man's owner would lose by the network if he were lifted. Not for kings."""
        architecture, side = self.network.architecture, int(not board.turn)
        game, cells = architecture.rules, np.zeros(architecture.squares, np.int8)
        for square, letter in game.pieces(board).items():
            cells[square] = BLACK * letter.islower() + list(game.piece_names).index(letter.lower()) + 1
        men = [square for square in np.flatnonzero(cells).tolist() if cells[square] % BLACK != architecture.king]
        boards = np.tile(cells, (len(men) + 1, 1))
        boards[np.arange(len(men)), men] = 0
        *without, whole = (self._centipawns(each, side) for each in boards)
        return {
            square: (whole - less) * (1 if cells[square] // BLACK == side else -1)
            for square, less in zip(men, without, strict=True)
        }

    def _centipawns(self, cells: NDArray[np.int8], side: int) -> float:
        """Unlike the kernel, this takes boards that are no legal position."""
        network, architecture, occupied = self.network, self.network.architecture, np.flatnonzero(cells)
        bucket, output = architecture.bucket_by_men[len(occupied)], 0
        for is_other, view in enumerate((side, side ^ 1)):
            zone = architecture.zone_by_king[view, np.argmax(cells == BLACK * view + architecture.king)]
            rows = architecture.rows[view, zone, cells[occupied], occupied]
            sums = network.biases + network.input_weights[rows].sum(axis=0, dtype=int)
            output += sums.clip(0, network.activation_factor) ** 2 @ network.output_weights[bucket, is_other]
        output = output / network.activation_factor + network.output_biases[bucket]
        return float(output * network.scale / (network.activation_factor * network.output_factor))


@lru_cache(maxsize=8)
def load_network(data: bytes, options: NetworkOptions, game: str) -> LoadedNetwork:
    return LoadedNetwork(read_network(data, options, get_game(game)))

"""Network files: Tabiya's own, which docs/guides/networks.md describes, and bullet's simple format."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.network import (
    HEADER_START,
    MAXIMUM_BUCKETS,
    NETWORK_MAGIC,
    NetworkFormat,
    NetworkOptions,
    header_length,
)
from tabiya.engine.network.architecture import Architecture
from tabiya.games import Game
from tabiya.kernel.evaluation.network_records import MOST_MEN
from tabiya.support.errors import InputError

FORMAT = 2
"""Format 1 lacks the header's keys for king buckets and bullet's buckets."""
LARGEST_FILE = 16 << 20
ACTIVATION_FACTOR, OUTPUT_FACTOR, SCALE = 255, 64, 400
_DIGEST_BYTES = 32
_LARGEST_SHORT = 2**15 - 1
_LARGEST_ACTIVATION_FACTOR = 1024
_BULLET_INPUTS, _BULLET_PADDING, _BULLET_WIDTH_STEP = 768, 64, 16

Shorts = NDArray[np.int16]


@dataclass(frozen=True)
class Network:
    """Quantised. Sums are in units of 1 / ``activation_factor``, and output weights of 1 / ``output_factor``."""

    architecture: Architecture
    input_weights: Shorts
    """By input and neuron."""
    biases: Shorts
    output_weights: Shorts
    """By bucket, view (the mover's first) and neuron."""
    output_biases: NDArray[np.int32]
    activation_factor: int = ACTIVATION_FACTOR
    output_factor: int = OUTPUT_FACTOR
    scale: int = SCALE
    """Centipawns for an output of 1."""
    base: Mapping[str, Any] = field(default_factory=dict)
    """What it was trained to be added to, as ``EvaluationOptions.network_base`` gives it. Empty if nothing."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """What it was trained on, for people to read."""

    def to_bytes(self) -> bytes:
        factors = {"activationFactor": self.activation_factor, "outputFactor": self.output_factor, "scale": self.scale}
        header = {"format": FORMAT, **self.architecture.to_json(), **factors}
        text = json.dumps(header | {"base": self.base, "training": self.training}).encode()
        shorts = (each.astype("<i2").tobytes() for each in (self.input_weights, self.biases, self.output_weights))
        start = NETWORK_MAGIC + len(text).to_bytes(4, "little") + text
        body = b"".join((start, *shorts, self.output_biases.astype("<i4").tobytes()))
        return body + hashlib.sha256(body).digest()


def read_network(data: bytes, options: NetworkOptions, game: Game) -> Network:
    """Raises ``InputError`` for any file that the kernel could not play exactly."""
    try:
        network = _read_bullet(data, options, game) if options.format is NetworkFormat.BULLET else _read_own(data, game)
        _check_ranges(network)
    except ValueError as error:
        raise InputError(f"{options.file_path}: {error}") from None
    return network


def _read_own(data: bytes, game: Game) -> Network:
    if not data.startswith(NETWORK_MAGIC):
        raise ValueError("this is not a Tabiya network; for one in bullet's simple format, add `format: bullet`")
    body, start = data[:-_DIGEST_BYTES], HEADER_START
    if len(body) < start or hashlib.sha256(body).digest() != data[-_DIGEST_BYTES:]:
        raise ValueError("this network is damaged or cut short: its checksum is wrong")
    end = start + header_length(body)
    try:
        header = json.loads(body[start:end])
        if header["format"] > FORMAT:
            raise ValueError(f"a newer Tabiya wrote this network (format {header['format']}). Upgrade to use it.")
        if header["game"] != game.name:
            raise ValueError(f"this is a network for {header['game']}, not {game.name}")
        qa, qb, scale = (header[key] for key in ("activationFactor", "outputFactor", "scale"))
        if not all(type(number) is int and 0 < number <= _LARGEST_SHORT for number in (qa, qb, scale)):
            raise TypeError("a factor is out of range")
        architecture, base, training = Architecture.from_json(header), dict(header["base"]), dict(header["training"])
    except (json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"this network's header cannot be read: {error}") from None
    return Network(architecture, *_split(body[end:], architecture, "<i4"), qa, qb, scale, base, training)


def _read_bullet(data: bytes, options: NetworkOptions, game: Game) -> Network:
    if game.name != "chess":
        raise ValueError(f"bullet's simple format is for chess, not {game.name}")
    if data.startswith(NETWORK_MAGIC):
        raise ValueError("this is a Tabiya network, so leave out `format: bullet`")
    width, buckets = _bullet_shape(len(data), options.buckets)
    architecture = Architecture(game.name, width, buckets, bool(options.mirrored), bullet_buckets=True)
    arrays = _split(data[: _bullet_bytes(width, buckets)], architecture, "<i2")
    factors = options.activation_factor or ACTIVATION_FACTOR, options.output_factor or OUTPUT_FACTOR
    return Network(architecture, *arrays, *factors, options.scale or SCALE)


def _bullet_bytes(width: int, buckets: int) -> int:
    return 2 * ((_BULLET_INPUTS + 1 + 2 * buckets) * width + buckets)


def _bullet_shape(size: int, buckets: int | None) -> tuple[int, int]:
    """The width and the buckets. The file records neither, and 128 wide with 4 buckets has the size of 129 with 1."""
    widths = {count: size // (2 * (_BULLET_INPUTS + 1 + 2 * count)) for count in range(1, MAXIMUM_BUCKETS + 1)}
    fitting = {n: width for n, width in widths.items() if 0 <= size - _bullet_bytes(width, n) < _BULLET_PADDING}
    likely = {count: width for count, width in fitting.items() if width % _BULLET_WIDTH_STEP == 0}
    if (count := buckets or 1) in fitting and (buckets or count in likely or not likely):
        return fitting[count], count
    if likely:
        count, width = next(iter(likely.items()))
        raise ValueError(f"its size is that of {width:,} neurons with {count} output buckets; give `buckets: {count}`")
    raise ValueError(
        f"{size:,} bytes is not the size of a simple bullet network, which has {_BULLET_INPUTS} inputs, one hidden "
        f"layer and up to {MAXIMUM_BUCKETS} output buckets"
    )


def _split(data: bytes, architecture: Architecture, bias_type: str) -> tuple[Shorts, Shorts, Shorts, NDArray[np.int32]]:
    inputs, width, buckets = architecture.inputs, architecture.width, architecture.buckets
    shorts = (inputs + 1 + 2 * buckets) * width
    if len(data) != (wanted := 2 * shorts + buckets * np.dtype(bias_type).itemsize):
        raise ValueError(f"this network has {len(data):,} bytes of weights, and its shape needs {wanted:,}")
    rows = np.frombuffer(data, "<i2", shorts).reshape(-1, width)
    output_biases = np.frombuffer(data, bias_type, buckets, 2 * shorts).astype(np.int32)
    return rows[:inputs], rows[inputs], rows[inputs + 1 :].reshape(buckets, 2, width), output_biases


def _check_ranges(network: Network) -> None:
    if network.activation_factor > _LARGEST_ACTIVATION_FACTOR:
        raise ValueError(f"its activation factor is over {_LARGEST_ACTIVATION_FACTOR:,}, so its sums could overflow")
    largest, limit = np.abs(network.output_weights.astype(int)).max(), _LARGEST_SHORT // network.activation_factor
    if largest > limit:
        raise ValueError(f"it has an output weight of {largest:,}, which could overflow; the limit is {limit}")
    boards = network.input_weights.reshape(-1, network.architecture.squares, network.architecture.width)
    by_square = np.maximum(boards.max(axis=0).astype(int), -boards.min(axis=0).astype(int))
    reach = np.sort(by_square, axis=0)[-MOST_MEN:].sum(axis=0) + np.abs(network.biases.astype(int))
    if reach.max() > _LARGEST_SHORT:
        raise ValueError(
            f"the input weights of its neuron {reach.argmax() + 1} could overflow 16 bits in some position"
        )

"""A database in the form that is searched, cached and stored in sessions: sorted arrays and a JSON header."""

import io
import json
import threading
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tabiya.games import Board, Game, Move
from tabiya.support.errors import InputError

FORMAT = 1
FOOTPRINT_MODULUS = 2**61 - 1
"""Folds the footprint of a board of any size into 64 bits."""

Arrays = Mapping[str, NDArray[Any]]
_parsing = threading.Lock()
"""NumPy reads its headers with `ast`, which in Python 3.11 can fail when two threads use it at once."""


@dataclass(frozen=True)
class MoveRecord:
    """The games that went on from a position with one move. ``wins`` and ``losses`` are the mover's."""

    move: Move
    games: int
    wins: int = 0
    losses: int = 0
    names: tuple[str, ...] = ()
    polyglot_weight: int = 0


class Index(ABC):
    """Rows sorted by ``keys``. Besides its own columns, each kind has two summaries.

    ``footprints`` holds, sorted, the footprint of the side to move in each position, which rules out most joining
    moves without playing them. ``frequencies`` has a row of letter, move code and games for each move played.
    """

    kind: ClassVar[str]
    columns: ClassVar[tuple[str, ...]]
    knows_move_order: ClassVar[bool] = False

    def __init__(self, game: Game, header: Mapping[str, Any], arrays: Arrays) -> None:
        self.game, self.header, self.arrays = game, header, arrays
        self._keys, self._footprints = arrays["keys"], arrays["footprints"]
        if any(len(arrays[name]) != len(self._keys) for name in self.columns) or arrays["frequencies"].shape[1] != 3:
            raise ValueError("its columns differ in length")

    @abstractmethod
    def tallies(self, board: Board, key: int, most_names: int | None, *, same_moves: bool = False) -> list[MoveRecord]:
        """The legal moves played here; with ``same_moves``, only by games that began as this one did."""

    def name(self, key: int, *, line_ends: bool) -> str | None:
        """The name of a line that ends at this position; otherwise, the one name of all games through it."""
        return None

    def has_footprints(self, footprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        if not len(self._footprints):
            return np.zeros(len(footprints), np.bool_)
        found: NDArray[np.bool_] = (
            self._footprints.take(self._footprints.searchsorted(footprints), mode="clip") == footprints
        )
        return found

    def _rows(self, key: int) -> slice | None:
        wanted = np.uint64(key)
        start = self._keys.searchsorted(wanted)
        if start == len(self._keys) or self._keys[start] != wanted:
            return None
        return slice(start, self._keys.searchsorted(wanted, "right"))

    def to_bytes(self) -> bytes:
        header = json.dumps({**self.header, "format": FORMAT, "kind": self.kind, "game": self.game.title})
        stream = io.BytesIO()
        np.savez(stream, allow_pickle=False, header=np.frombuffer(header.encode(), np.uint8), **self.arrays)
        return stream.getvalue()


def index_from_bytes(data: bytes, game: Game, kinds: Sequence[type[Index]]) -> Index:
    try:
        with _parsing, np.load(io.BytesIO(data), allow_pickle=False) as archive:
            arrays = dict(archive)
        header = json.loads(arrays.pop("header").tobytes())
        if header["format"] > FORMAT:
            raise ValueError("a newer Tabiya wrote it")
        if header["game"] != game.title:
            raise ValueError(f"it is not for {game.title}{game.variant_hint(header['game'])}")
        return {kind.kind: kind for kind in kinds}[header["kind"]](game, header, arrays)
    except (ValueError, LookupError, TypeError, OSError, EOFError, RuntimeError, zipfile.BadZipFile) as error:
        raise InputError(f"a stored opening book cannot be read: {error}") from None

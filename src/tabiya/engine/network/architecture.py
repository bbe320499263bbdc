"""A network's shape, stated once for its file, for play and for the learners.

The kernels know the inputs only through the tables made here. To add a kind of input, give `Architecture` a field, and
let `_boards` and `inputs` read it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic.alias_generators import to_camel

from tabiya.config.models.network import MAXIMUM_BUCKETS, MAXIMUM_KING_BUCKETS, MAXIMUM_WIDTH, MINIMUM_WIDTH
from tabiya.engine.settings import cells
from tabiya.formats.json_data import json_of
from tabiya.formats.training.men import BLACK
from tabiya.games import Game, get_game
from tabiya.kernel.evaluation.network_records import MOST_MEN, Inputs
from tabiya.kernel.model import PIECE_CODES

Indexes = NDArray[np.intp]


@dataclass(frozen=True)
class Architecture:
    """Raises ``ValueError`` for a shape that cannot be played. A *view* is the board as one side sees it."""

    game: str
    width: int
    buckets: int = 1
    """Outputs, of which the number of men chooses one."""
    mirrored: bool = False
    """Whether a view is reversed while its own king is right of the middle."""
    king_buckets: int = 1
    """Sets of input weights, of which the rank of the view's own king chooses one."""
    bullet_buckets: bool = False
    """Whether the number of men chooses the output by bullet's formula."""

    def __post_init__(self) -> None:
        if not MINIMUM_WIDTH <= self.width <= MAXIMUM_WIDTH:
            raise ValueError(
                f"this network is {self.width:,} wide; the limits are {MINIMUM_WIDTH} and {MAXIMUM_WIDTH:,}"
            )
        counts = (self.buckets, MAXIMUM_BUCKETS, "buckets"), (self.king_buckets, MAXIMUM_KING_BUCKETS, "king buckets")
        for count, limit, noun in counts:
            if not 1 <= count <= limit:
                raise ValueError(f"this network has {count:,} {noun}; the limits are 1 and {limit}")

    def to_json(self) -> dict[str, Any]:
        return json_of(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """Raises ``TypeError`` for a missing or mistyped key. Those with a default may be absent."""
        given = {field: data[key] for field in fields(cls) if (key := to_camel(field.name)) in data}
        if wrong := next((field for field, value in given.items() if type(value) is not field.type), None):
            raise TypeError(f"{to_camel(wrong.name)} has the wrong type")
        return cls(**{field.name: value for field, value in given.items()})

    @property
    def rules(self) -> Game:
        return get_game(self.game)

    @property
    def squares(self) -> int:
        return self.rules.files * self.rules.ranks

    @property
    def king(self) -> int:
        """The type of man, counted from 1. It is the last, and so also the number of types."""
        return len(self.rules.piece_names)

    @property
    def inputs(self) -> int:
        """Rows of input weights: by king bucket, owner (the view's side first), type of man and square."""
        return self.king_buckets * 2 * self.king * self.squares

    def _boards(self, king_square: int) -> Indexes:
        """The row of each man, by owner, type and square, in the first side's view while its king is here."""
        game = self.rules
        rank, file = divmod(king_square, game.files)
        buckets = np.arange(self.inputs).reshape(self.king_buckets, 2, self.king, game.ranks, game.files)
        boards: Indexes = buckets[min(rank, self.king_buckets - 1)]
        return boards[..., ::-1] if self.mirrored and 2 * file >= game.files else boards

    @cached_property
    def _zones(self) -> tuple[Indexes, Indexes]:
        """The distinct values of `_boards`, and which of them each square of the king has."""
        every = [self._boards(square) for square in range(self.squares)]
        distinct = {boards.tobytes(): boards for boards in every}
        return np.array(list(distinct.values())), np.array([list(distinct).index(each.tobytes()) for each in every])

    @cached_property
    def zone_by_king(self) -> Indexes:
        """By view and the square of its own king. A *zone* is the king's squares that give every man the same row."""
        by_rank = self._zones[1].reshape(self.rules.ranks, -1)
        return np.array([by_rank.ravel(), by_rank[::-1].ravel()])

    @cached_property
    def rows(self) -> Indexes:
        """The row of input weights, by view, zone, piece's code and square. `inputs` stands for none."""
        zones = self._zones[0]
        rows = np.full((2, len(zones), PIECE_CODES, self.squares), self.inputs)
        for view, seen in enumerate((zones, zones[..., ::-1, :])):
            for side in range(2):
                codes = slice(BLACK * side + 1, BLACK * side + 1 + self.king)
                rows[view, :, codes] = seen[:, int(side != view)].reshape(len(zones), self.king, -1)
        return rows

    @cached_property
    def bucket_by_men(self) -> Indexes:
        """The output for each number of men, from 0 to `MOST_MEN`."""
        men = np.arange(MOST_MEN + 1)
        chosen = (men - 2) // -(-MOST_MEN // self.buckets) if self.bullet_buckets else (men - 1) * self.buckets // 32
        return np.maximum(chosen, 0)

    def fill(self, tables: Inputs) -> None:
        """Copy the tables into a kernel's memory."""
        cells(tables.zone_by_king)[:, : self.squares] = self.zone_by_king
        cells(tables.rows)[:, : self.rows.shape[1], :, : self.squares] = self.rows
        cells(tables.bucket_by_men)[: MOST_MEN + 1] = self.bucket_by_men

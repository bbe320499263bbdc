"""bulletformat: 32 bytes a chess position, all as the side to move sees it."""

import struct
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tabiya.formats.training.games import LARGEST_SCORE, NO_MOVE, Boards, ScoredGame, ScoredGames
from tabiya.formats.training.men import BLACK, CASTLING_ROOK, pack_men, placement, unpack_men
from tabiya.formats.training.records import RecordReader

_RECORD = struct.Struct("<Q16shBBB3x")
_FIELDS = np.dtype(
    [("mask", "u1", 8), ("men", "u1", 16), ("score", "<i2"), ("result", "u1"), ("kings", "u1", 2), ("spare", "u1", 3)]
)
_KING = 5
_FLIPPED = np.arange(64) ^ 56


def write_bullet(games: ScoredGames, boards: Boards, chosen: NDArray[np.bool_]) -> bytes:
    cells, is_black = boards.cells[chosen], boards.black_to_move[chosen]
    turned = cells[is_black][:, _FLIPPED]
    cells[is_black] = np.where(turned, turned ^ BLACK, 0)
    codes, records = cells - 1, np.zeros(len(cells), _FIELDS)
    records["mask"], records["men"] = pack_men(cells != 0, codes)
    records["score"] = np.where(is_black, -games.scores[chosen], games.scores[chosen])
    records["result"] = np.rint(np.abs(2 * is_black - games.half_points_by_ply[chosen]))
    records["kings"][:, 0] = np.argmax(codes == _KING, axis=1)
    records["kings"][:, 1] = np.argmax(codes == BLACK | _KING, axis=1) ^ 56
    return records.tobytes()


def read_position(record: bytes, place: str = "") -> ScoredGame:
    """With the side to move as White, and no castling. Raises ``ValueError``."""
    if len(record) < _RECORD.size:
        raise ValueError(f"the file ends {len(record)} bytes into a record of {_RECORD.size}")
    mask, packed, score, result, own_king, other_king = _RECORD.unpack(record)
    men = unpack_men(mask, packed)
    if men.get(own_king) != _KING or men.get(other_king ^ 56) != BLACK | _KING:
        raise ValueError("its kings are not on the squares that it gives for them")
    if any(code & 7 == CASTLING_ROOK for code in men.values()):
        raise ValueError("it has a man of no known kind")
    if result > 2:
        raise ValueError(f"its result is {result}, not 0, 1 or 2")
    return ScoredGame(f"{placement(men)} w - - 0 1", result, [NO_MOVE], [max(score, -LARGEST_SCORE)], [False], place)


def read_bullet(reader: RecordReader) -> Iterator[ScoredGame]:
    """Each position as a game of its own."""
    while record := reader.peek(_RECORD.size):
        try:
            yield read_position(record, reader.place)
        except ValueError as error:
            raise reader.fault(f"not a whole bulletformat position: {error}") from None
        reader.skip(_RECORD.size)

"""marlinformat: 32 bytes a chess position, with White's score and result. It is also how a viriformat game begins."""

from collections.abc import Iterator

from tabiya.formats.training.games import LARGEST_SCORE, NO_MOVE, ScoredGame
from tabiya.formats.training.records import RECORD_BYTES, RecordReader
from tabiya.formats.training.viri import read_start

_SCORE = slice(28, 30)


def read_marlin(reader: RecordReader) -> Iterator[ScoredGame]:
    """Each position as a game of its own."""
    while record := reader.peek(RECORD_BYTES):
        try:
            if len(record) < RECORD_BYTES:
                raise ValueError(f"the file ends {len(record)} bytes into a record of {RECORD_BYTES}")
            fen, half_points = read_start(record)
        except ValueError as error:
            raise reader.fault(f"not a whole marlinformat position: {error}") from None
        score = max(int.from_bytes(record[_SCORE], "little", signed=True), -LARGEST_SCORE)
        yield ScoredGame(fen, half_points, [NO_MOVE], [score], [False], reader.place)
        reader.skip(RECORD_BYTES)

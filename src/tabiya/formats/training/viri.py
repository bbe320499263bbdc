"""viriformat: whole chess games, as a first position of 32 bytes, then 4 bytes a ply, then 4 zero bytes."""

import struct
from collections.abc import Iterator

import chess
import numpy as np
from numpy.typing import NDArray

from tabiya.formats.training.games import NO_MOVE, NO_SCORE, Boards, ScoredGame, ScoredGames
from tabiya.formats.training.men import BLACK, CASTLING_ROOK, pack_men, placement, unpack_men
from tabiya.formats.training.records import RecordReader
from tabiya.games import Game

MOST_PLIES = 20_000
_START = struct.Struct("<Q16sBBHhBx")
_PLY = np.dtype([("move", "<u2"), ("score", "<i2")])
_EN_PASSANT, _CASTLING, _PROMOTION = 1, 2, 3
"""A move's top two bits. Below them are the promotion's two, counted from the knight, then target and origin."""
_BLACK_TO_MOVE, _NO_SQUARE = 128, 64
_USUAL_RIGHTS = {(4, 7): "K", (4, 0): "Q", (60, 63): "k", (60, 56): "q"}
"""By the squares of king and rook."""


def write_viri(rules: Game, games: ScoredGames, boards: Boards) -> Iterator[bytes]:
    """The format has no way to leave a score out, so each run of scored plies is a game."""
    plies = np.zeros(len(games.moves), _PLY)
    plies["move"], plies["score"] = _words(games.moves.astype(np.int64), boards.cells), games.scores
    for game, span in zip(games, games.spans(), strict=True):
        is_scored = (games.scores[span] != NO_SCORE) & (games.moves[span] != NO_MOVE)
        board = chess.Board(game.fen, chess960=rules.is_chess960)
        for start, end in np.flatnonzero(np.diff(is_scored, prepend=False, append=False)).reshape(-1, 2):
            for code in game.moves[len(board.move_stack) : start]:
                board.push(rules.decode_move(code))  # type: ignore[arg-type]
            first = _pack_start(board, boards.cells[span][start], int(game.scores[start]), round(game.half_points))
            yield first + plies[span][start:end].tobytes() + bytes(_PLY.itemsize)


def _words(moves: NDArray[np.int64], cells: NDArray[np.int8]) -> NDArray[np.int64]:
    rows, origin, target, promotion = np.arange(len(moves)), moves & 63, moves >> 6 & 63, moves >> 12
    kind = cells[rows, origin] & 7
    takes_own_rook = (kind == chess.KING) & (cells[rows, target] == cells[rows, origin] - chess.KING + chess.ROOK)
    leaps = (kind == chess.KING) & (abs(target - origin) == 2) & ~takes_own_rook
    takes_in_passing = (kind == chess.PAWN) & ((origin ^ target) & 7 != 0) & (cells[rows, target] == 0)
    target = np.where(leaps, np.where(target > origin, origin + 3, origin - 4), target)
    flags = np.select(
        [leaps | takes_own_rook, takes_in_passing, promotion > 0],
        [_CASTLING << 2, _EN_PASSANT << 2, _PROMOTION << 2 | promotion - chess.KNIGHT],
    )
    words: NDArray[np.int64] = origin | target << 6 | flags << 12
    return words


def _pack_start(board: chess.Board, cells: NDArray[np.int8], score: int, half_points: int) -> bytes:
    codes = cells - 1
    for square in chess.scan_forward(board.clean_castling_rights()):
        codes[square] = codes[square] & BLACK | CASTLING_ROOK
    men = pack_men(cells[None] != 0, codes[None])[1].tobytes()
    passed = board.ep_square if board.ep_square and board.has_legal_en_passant() else _NO_SQUARE
    state, clock = passed | _BLACK_TO_MOVE * (not board.turn), min(board.halfmove_clock, 255)
    return _START.pack(board.occupied, men, state, clock, board.fullmove_number, score, half_points)


def read_start(record: bytes) -> tuple[str, int]:
    """The first position's FEN and White's half points. Chess960's rights are named by file. Raises ``ValueError``."""
    if len(record) < _START.size:
        raise ValueError(f"the file ends {len(record)} bytes into a first position of {_START.size}")
    mask, packed, state, clock, number, _, result = _START.unpack(record)
    men, passed = unpack_men(mask, packed), state & ~_BLACK_TO_MOVE
    if result > 2:
        raise ValueError(f"its result is {result}, not 0, 1 or 2")
    if passed != _NO_SQUARE and passed >> 3 != (2 if state & _BLACK_TO_MOVE else 5):
        raise ValueError("its en passant square is on the wrong rank")
    turn, target = "b" if state & _BLACK_TO_MOVE else "w", "-" if passed == _NO_SQUARE else chess.square_name(passed)
    return f"{placement(men)} {turn} {_rights(men)} {target} {clock} {max(number, 1)}", result


def _rights(men: dict[int, int]) -> str:
    kings = {code & BLACK: square for square, code in men.items() if code & 7 == chess.KING - 1}
    rooks = [(kings[code & BLACK], square) for square, code in men.items() if code & 7 == CASTLING_ROOK]
    if all(each in _USUAL_RIGHTS for each in rooks):
        return "".join(letter for each, letter in _USUAL_RIGHTS.items() if each in rooks) or "-"
    return "".join(chr((ord("a") if men[rook] & BLACK else ord("A")) + (rook & 7)) for _, rook in rooks)


def is_chess960(fen: str) -> bool:
    """For a FEN from `read_start`."""
    return bool(fen.split()[2].strip("KQkq-"))


def read_viri(reader: RecordReader, as_chess960: bool = False) -> Iterator[ScoredGame]:
    """Whoever replays the moves checks them. In Chess960, castling stays the king's move to its rook."""
    while start := reader.peek(_START.size):
        try:
            fen, half_points = read_start(start)
            plies = _read_plies(reader)
        except ValueError as error:
            raise reader.fault(f"not a whole viriformat game: {error}") from None
        moves, scores = _codes(plies["move"], as_chess960 or is_chess960(fen)), np.maximum(plies["score"], NO_SCORE + 1)
        yield ScoredGame(fen, half_points, moves, scores, np.zeros(len(plies), np.bool_), reader.place)
        reader.skip(_START.size + plies.nbytes + _PLY.itemsize)


def _read_plies(reader: RecordReader) -> NDArray[np.void]:
    for most in (500, MOST_PLIES):
        body = reader.peek(_START.size + _PLY.itemsize * (most + 1))[_START.size :]
        plies = np.frombuffer(body, _PLY, len(body) // _PLY.itemsize)
        if len(ends := np.flatnonzero(plies["move"] == 0)):
            if plies["score"][ends[0]]:
                raise ValueError(f"its ply {ends[0] + 1} has a score but no move")
            return plies[: ends[0]]
        if len(plies) <= most:
            raise ValueError(f"the file ends after {len(plies):,} of its plies")
    raise ValueError(f"it has more than {MOST_PLIES:,} plies")


def _codes(words: NDArray[np.uint16], keeps_rook: bool) -> NDArray[np.uint16]:
    origin, target, flag = words & 63, words >> 6 & 63, words >> 14
    if not keeps_rook:
        target = np.where(flag == _CASTLING, np.where(target > origin, origin + 2, origin - 2) & 63, target)
    promotion = np.where(flag == _PROMOTION, (words >> 12 & 3) + chess.KNIGHT, 0)
    codes: NDArray[np.uint16] = (origin | target << 6 | promotion << 12).astype(np.uint16)
    return codes

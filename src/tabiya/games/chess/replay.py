"""Replays plain, legal SAN several times faster than python-chess, for indexing databases.

It gives up on anything else, and python-chess then reads the line, or says what is wrong with it.
"""

import re
from collections.abc import Sequence

import chess

from tabiya.games.base import Replay
from tabiya.games.chess.keys import (
    EN_PASSANT_KEYS,
    MAN_KEYS,
    WHITE_TO_MOVE_KEY,
    castling_key,
    men_masks,
    position_key,
)

_PAWN, _KNIGHT, _BISHOP, _ROOK, _QUEEN, _KING = range(0, 12, 2)
_LETTERS = "pPnNbBrRqQkK"
_EMPTY = -1
_BITS = chess.BB_SQUARES
_BETWEEN = [[chess.between(first, second) for second in chess.SQUARES] for first in chess.SQUARES]
_DIAGONALS = [chess.BB_DIAG_ATTACKS[square][0] for square in chess.SQUARES]
_LINES = [chess.BB_RANK_ATTACKS[square][0] | chess.BB_FILE_ATTACKS[square][0] for square in chess.SQUARES]
_JUMPS, _STEPS = chess.BB_KNIGHT_ATTACKS, chess.BB_KING_ATTACKS
_PAWN_CAPTURES = [chess.BB_PAWN_ATTACKS[side] for side in (chess.BLACK, chess.WHITE)]
_REACH = {
    "N": _JUMPS,
    "B": _DIAGONALS,
    "R": _LINES,
    "Q": [line | diagonal for line, diagonal in zip(_LINES, _DIAGONALS, strict=True)],
    "K": _STEPS,
}
_HOME_RANKS = (chess.BB_RANK_8, chess.BB_RANK_1)

_PIECE_SAN = re.compile(r"([NBRQK])([a-h])?([1-8])?x?([a-h][1-8])[+#]?")
_PAWN_SAN = re.compile(r"(?:([a-h])x)?([a-h][1-8])(?:=?([NBRQ]))?[+#]?")
_CASTLING_SAN = re.compile(r"(?:O-O(-O)?|0-0(-0)?)[+#]?")

_PIECE_MOVE, _PAWN_PUSH, _PAWN_CAPTURE, _CASTLING = range(4)
_Plan = tuple[int, int, int, int, int, int]
"""What a token says: the sort of move, the man, his possible squares, the target, what he becomes, the code's top."""
_plans: tuple[dict[str, _Plan], dict[str, _Plan]] = ({}, {})


def _plan(token: str, side: int) -> _Plan | None:
    if match := _PIECE_SAN.fullmatch(token):
        man, target = _LETTERS.index(match[1].lower()) + side, chess.parse_square(match[4])
        sources = _REACH[match[1]][target]
        sources &= chess.BB_FILES[chess.FILE_NAMES.index(match[2])] if match[2] else chess.BB_ALL
        sources &= chess.BB_RANKS[int(match[3]) - 1] if match[3] else chess.BB_ALL
        return _PIECE_MOVE, man, sources, target, man, target << 6
    if match := _CASTLING_SAN.fullmatch(token):
        king = chess.E1 if side else chess.E8
        target = king - 2 if match[1] or match[2] else king + 2
        return _CASTLING, _KING + side, _BITS[king], target, _KING + side, target << 6
    match = _PAWN_SAN.fullmatch(token)
    return _plan_pawn_move(match, side) if match else None


def _plan_pawn_move(match: re.Match[str], side: int) -> _Plan | None:
    target = chess.parse_square(match[2])
    rank = target // 8 if side else 7 - target // 8
    if rank < 2 or (rank == 7) != bool(match[3]):
        return None
    becomes = _LETTERS.index((match[3] or "p").lower()) + side
    top = target << 6 | (becomes // 2 + 1 << 12 if match[3] else 0)
    if match[1]:
        sources = _PAWN_CAPTURES[1 - side][target] & chess.BB_FILES[chess.FILE_NAMES.index(match[1])]
        return _PAWN_CAPTURE, _PAWN + side, sources, target, becomes, top
    back = -8 if side else 8
    sources = _BITS[target + back] | (_BITS[target + 2 * back] if rank == 3 else 0)
    return _PAWN_PUSH, _PAWN + side, sources, target, becomes, top


def _is_attacked(square: int, enemy: int, men: list[int], occupied: int, survivors: int) -> bool:
    queens = men[_QUEEN + enemy]
    sliders = _LINES[square] & (men[_ROOK + enemy] | queens) | _DIAGONALS[square] & (men[_BISHOP + enemy] | queens)
    sliders &= survivors
    while sliders:
        slider = sliders.bit_length() - 1
        if not _BETWEEN[square][slider] & occupied:
            return True
        sliders ^= _BITS[slider]
    near = _JUMPS[square] & men[_KNIGHT + enemy] | _PAWN_CAPTURES[1 - enemy][square] & men[_PAWN + enemy]
    return (near | _STEPS[square] & men[_KING + enemy]) & survivors != 0


def _legal_sources(sources: int, target: int, side: int, men: list[int], own: int, survivors: int) -> list[int]:
    """Those that can go to the target, for any man but the king. ``survivors`` is the enemy without the victim."""
    king, occupied = men[_KING + side].bit_length() - 1, own | survivors | _BITS[target]
    return [
        source
        for source in chess.scan_reversed(sources)
        if not _BETWEEN[target][source] & occupied
        and not _is_attacked(king, 1 - side, men, occupied ^ _BITS[source], survivors)
    ]


def _castling_rook(king: int, target: int, side: int, men: list[int], own: int, other: int, rights: int) -> int | None:
    rook, occupied = king + 3 if target > king else king - 4, own | other
    if not rights & _BITS[rook] or _BETWEEN[king][rook] & occupied:
        return None
    passed = (king, (king + target) // 2)
    return None if any(_is_attacked(square, 1 - side, men, occupied, other) for square in passed) else rook


class QuickReplayer:
    """Replays any number of lines from one position."""

    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._key = position_key(board)
        self._men = men_masks(board)
        self._squares = [_EMPTY] * 64
        for man, mask in enumerate(self._men):
            for square in chess.scan_reversed(mask):
                self._squares[square] = man
        self._en_passant = board.ep_square if board.has_legal_en_passant() else None

    def replay(self, tokens: Sequence[str]) -> Replay | None:
        # One loop over local variables: calls and attributes would double the time.
        board, key, en_passant = self._board, self._key, self._en_passant
        men, squares, side, rights = self._men.copy(), self._squares.copy(), int(board.turn), board.castling_rights
        own, other = board.occupied_co[board.turn], board.occupied_co[not board.turn]
        line = Replay(keys=[key], footprints=[own])
        codes, letters, keys, footprints = line.codes, line.letters, line.keys, line.footprints
        for token in tokens:
            plan = _plans[side].get(token)
            if plan is None:
                if (plan := _plan(token, side)) is None:
                    return None
                _plans[side][token] = plan
            sort, man, sources, target, becomes, top = plan
            enemy, target_bit = 1 - side, _BITS[target]

            # Take the victim.
            if squares[target] != _EMPTY or sort == _PAWN_CAPTURE:
                taken = target ^ 8 if sort == _PAWN_CAPTURE and target == en_passant else target
                if sort in (_PAWN_PUSH, _CASTLING) or not other & _BITS[taken]:
                    return None
                victim, squares[taken] = squares[taken], _EMPTY
                men[victim] ^= _BITS[taken]
                other ^= _BITS[taken]
                key ^= MAN_KEYS[victim][taken]

            # Find the man.
            sources &= men[man]
            source = sources.bit_length() - 1
            if sources != _BITS[source]:
                legal = _legal_sources(sources, target, side, men, own, other)
                if len(legal) != 1:
                    return None
                source = legal[0]
            elif _BETWEEN[target][source] & (own | other):
                return None
            source_bit = _BITS[source]

            if sort == _CASTLING:
                if (rook := _castling_rook(source, target, side, men, own, other, rights)) is None:
                    return None
                landing = (source + target) // 2
                squares[rook], squares[landing] = _EMPTY, _ROOK + side
                men[_ROOK + side] ^= _BITS[rook] | _BITS[landing]
                own ^= _BITS[rook] | _BITS[landing]
                key ^= MAN_KEYS[_ROOK + side][rook] ^ MAN_KEYS[_ROOK + side][landing]

            # Move him.
            squares[source], squares[target] = _EMPTY, becomes
            men[man] ^= source_bit
            men[becomes] ^= target_bit
            own ^= source_bit | target_bit
            key ^= MAN_KEYS[man][source] ^ MAN_KEYS[becomes][target] ^ WHITE_TO_MOVE_KEY
            if _is_attacked(men[_KING + side].bit_length() - 1, enemy, men, own | other, other):
                return None

            if rights and (lost := rights & (target_bit | (_HOME_RANKS[side] if man >= _KING else source_bit))):
                rights ^= lost
                key ^= castling_key(lost)
            if en_passant is not None:
                key ^= EN_PASSANT_KEYS[en_passant % 8]
                en_passant = None
            if sort == _PAWN_PUSH and source ^ target == 16:
                takers = _PAWN_CAPTURES[side][target ^ 8] & men[_PAWN + enemy]
                if takers and _legal_sources(takers, target ^ 8, enemy, men, other, own ^ target_bit):
                    en_passant = target ^ 8
                    key ^= EN_PASSANT_KEYS[target % 8]

            own, other, side = other, own, enemy
            codes.append(source | top)
            letters.append(_LETTERS[man])
            keys.append(key)
            footprints.append(own)
        return line

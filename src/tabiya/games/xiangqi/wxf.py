"""WXF and Chinese notation: the same four slots (piece, file, direction, number) in two scripts."""

import re

from tabiya.games.xiangqi.board import Board
from tabiya.games.xiangqi.geometry import FILES, letter, own_rank
from tabiya.games.xiangqi.moves import Move, legal_targets

_LETTERS = {"k": "K", "a": "A", "b": "E", "n": "H", "r": "R", "c": "C", "p": "P"}
KINDS = {name: kind for kind, name in _LETTERS.items()} | {"B": "b", "N": "n", "G": "k", "M": "b", "S": "p"}
"""By each letter that is in use. The others are for bishop, knight, general, minister and soldier."""
_CHINESE_PIECES = dict(zip("KABNRCPkabnrcp", "帅仕相马车炮兵将士象马车炮卒", strict=True))
_CHINESE_NUMBERS = ("１２３４５６７８９", "一二三四五六七八九")
_CHINESE_DIRECTIONS = {"+": "进", "-": "退", "=": "平"}
_CHINESE_PLACES = {2: "前后", 3: "前中后"}
_SPELLINGS = {
    "K": "帅帥将將",
    "A": "仕士",
    "E": "相象",
    "H": "马馬傌㐷",
    "R": "车車俥伡",
    "C": "炮砲包",
    "P": "兵卒",
    "+": "进進前",
    "-": "退后後−",
    "=": "平中.",
    **dict(zip("123456789", _CHINESE_NUMBERS[True], strict=True)),
}
_TO_WXF = str.maketrans({spelling: sign for sign, spellings in _SPELLINGS.items() for spelling in spellings})
_MOVE = re.compile(r"(?P<subject>.{2,3})(?P<action>[-+=][1-9])")
_SUBJECTS = [
    re.compile(pattern.replace("PIECE", f"(?P<piece>[{''.join(KINDS)}])"))
    for pattern in (
        r"(?P<place>[-+=])?PIECE(?P<file>[1-9])",
        r"(?P<place>[-+=])PIECE",
        r"PIECE(?P<place>[-+=])",
        r"(?P<place>[-+=1-5])(?P<file>[1-9])",
        r"(?P<file>[1-9])(?P<place>[-+])",
        r"(?P<ordinal>[1-5])P",
        r"P(?P<ordinal>[A-E])",
    )
]


def write_wxf(board: Board, move: Move) -> str:
    piece = board.cells[move.from_square]
    name, file = _LETTERS[piece.lower()], _file_number(move.from_square, board.turn)
    column, tandems = _column(board, move.from_square), _tandems(board, piece)
    if move.from_square not in tandems:
        subject = f"{name}{file}"
    elif len(tandems) == 2:
        subject = name + "+-"[column.index(move.from_square)]
    else:
        subject = f"{column.index(move.from_square) + 1}{file}"
    return subject + _action(move, board.turn)


def write_chinese(board: Board, move: Move) -> str:
    piece = board.cells[move.from_square]
    name, numbers, tandems = _CHINESE_PIECES[piece], _CHINESE_NUMBERS[board.turn], _tandems(board, piece)
    if move.from_square in tandems:
        subject = _CHINESE_PLACES.get(len(tandems), _CHINESE_NUMBERS[True])[tandems.index(move.from_square)] + name
    else:
        subject = name + numbers[_file_number(move.from_square, board.turn) - 1]
    direction, number = tuple(_action(move, board.turn))
    return subject + _CHINESE_DIRECTIONS[direction] + numbers[int(number) - 1]


def with_letters(text: str) -> str:
    """``Che2`` for ``炮he2``."""
    return text[:1].translate(_TO_WXF) + text[1:]


def matching_moves(board: Board, text: str) -> list[Move] | None:
    """The legal moves that NFKC-normalised ``text`` could mean, or None if it is in neither notation."""
    parts = _MOVE.fullmatch(text.upper().translate(_TO_WXF))
    subject = parts and next(filter(None, (pattern.fullmatch(parts["subject"]) for pattern in _SUBJECTS)), None)
    if not parts or not subject:
        return None
    return [
        move
        for kind in _kinds(subject.groupdict().get("piece", "P"))
        for origin in _origins(board, letter(kind, board.turn), subject.groupdict())
        for target in legal_targets(board.cells, origin)
        if _action(move := Move(origin, target), board.turn) == parts["action"]
    ]


def _kinds(name: str) -> str:
    """G is the general to some and the guard to others. In this notation, no move can be both."""
    return "ka" if name == "G" else KINDS[name]


def _origins(board: Board, piece: str, subject: dict[str, str]) -> list[int]:
    if ordinal := subject.get("ordinal"):
        index = "12345ABCDE".index(ordinal) % 5
        return _tandems(board, piece)[index : index + 1]
    squares = _squares(board, piece)
    if file := subject.get("file"):
        squares = [square for square in squares if _file_number(square, board.turn) == int(file)]
    if place := subject.get("place"):
        squares = [square for square in squares if _has_place(square, _column(board, square), place)]
    return squares


def _has_place(square: int, column: list[int], place: str) -> bool:
    index = column.index(square)
    if place.isdigit():
        return index == int(place) - 1
    return len(column) > 1 and place == ("+" if index == 0 else "-" if index == len(column) - 1 else "=")


def _file_number(square: int, side: bool) -> int:
    """Each side counts the files from its own right."""
    return FILES - square % FILES if side else square % FILES + 1


def _action(move: Move, side: bool) -> str:
    advance = own_rank(move.to_square, side) - own_rank(move.from_square, side)
    along_file = move.from_square % FILES == move.to_square % FILES
    direction = "+" if advance > 0 else "-" if advance < 0 else "="
    return f"{direction}{abs(advance) if along_file else _file_number(move.to_square, side)}"


def _squares(board: Board, piece: str) -> list[int]:
    """The mover's pieces of one kind, from its right to its left, and on each file from the front."""
    squares = (square for square, cell in enumerate(board.cells) if cell == piece)
    return sorted(squares, key=lambda square: (_file_number(square, board.turn), -own_rank(square, board.turn)))


def _column(board: Board, square: int) -> list[int]:
    return [other for other in _squares(board, board.cells[square]) if other % FILES == square % FILES]


def _tandems(board: Board, piece: str) -> list[int]:
    """The pieces that a file number does not identify. The direction tells two advisors or elephants apart."""
    if piece.lower() in "ab":
        return []
    squares = _squares(board, piece)
    files = [square % FILES for square in squares]
    return [square for square in squares if files.count(square % FILES) > 1]

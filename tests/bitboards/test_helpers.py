"""Each helper, compiled, against the same question put to the Python referee."""

from importlib import import_module

import pytest

from tabiya import Engine, load_config
from tabiya.games import get_game
from tests.support import ROOT
from tests.tuning.support import random_fens

KINDS = {"chess": " pnbrqk", "xiangqi": " pabncrk"}
CHECKSUM = """
def fold(total, squares):
    for square in squares:
        total = (total * 31 + square + 1) % 499
    return (total * 7 + popcount(squares)) % 499

def checksum(position, side):
    if side == BLACK:
        return 0
    total = side_to_move(position)
    for each in (side, opponent(side)):
        pawns, king = pieces(position, each, PAWN), king_square(position, each)
        for squares in (advance(each, pawns), ahead(each, pawns), beside(pawns), pawn_attacks(each, pawns)):
            total = fold(total, squares)
        total = fold(total, ~occupied(position) >> 3 ^ men(position, each) << 5 | bit(king) & FILES[4] & ~RANKS[1])
        for square in men(position, each):
            kind = kind_at(position, square)
            total = fold(total + kind + (square in pawns), attackers(position, opponent(each), square))
            total = fold(total, attacks(position, square) & men(position, opponent(each)))
            total += attacks(position, square) == attacks_from(each, kind, square, occupied(position))
            total += file_of(square) + 2 * rank_of(square) + 3 * relative_rank(each, square) + distance(square, king)
    return total % 499
"""


def referee_helpers(name):
    game, module = get_game(name), import_module(f"tabiya.bitboards.{name}")
    of, files, ranks = module.bitboard, game.files, game.ranks

    def moved(squares, *steps):
        places = [(square % files + x, square // files + y) for square in squares for x, y in steps]
        return of(y * files + x for x, y in places if 0 <= x < files and 0 <= y < ranks)

    def pawn_attacks(side, pawns):
        if name == "chess":
            return moved(pawns, (-1, 1 - 2 * side), (1, 1 - 2 * side))
        return moved(pawns, (0, 1 - 2 * side)) | moved(pawns & module.HALVES[1 - side], (-1, 0), (1, 0))

    def men(board, side):
        return of(square for square, letter in game.pieces(board).items() if letter.islower() == side)

    def kind_at(board, square):
        return KINDS[name].index(game.pieces(board).get(square, " ").lower())

    def attacks(board, square):
        side = game.pieces(board)[square].isupper()
        return of(other for other in men(board, side) if square in game.attackers(board, side, other))

    def distance(first, second):
        return (max if name == "chess" else sum)(
            [abs(first % files - second % files), abs(first // files - second // files)]
        )

    return vars(module) | {
        "popcount": len,
        "opponent": lambda side: 1 - side,
        "side_to_move": lambda board: int(not board.turn),
        "kind_at": kind_at,
        "men": men,
        "occupied": lambda board: of(game.pieces(board)),
        "pieces": lambda board, side, kind: of(each for each in men(board, side) if kind_at(board, each) == kind),
        "king_square": lambda board, side: next(
            each for each in men(board, side) if kind_at(board, each) == module.KING
        ),
        "advance": lambda side, squares: moved(squares, (0, 1 - 2 * side)),
        "ahead": lambda side, squares: moved(squares, *((0, n * (1 - 2 * side)) for n in range(1, ranks))),
        "beside": lambda squares: moved(squares, (-1, 0), (1, 0)),
        "pawn_attacks": pawn_attacks,
        "attackers": lambda board, side, square: of(game.attackers(board, not side, square)),
        "attacks": attacks,
        "bit": lambda square: of([square]),
        "file_of": lambda square: square % files,
        "rank_of": lambda square: square // files,
        "relative_rank": lambda side, square: ranks - 1 - square // files if side else square // files,
        "distance": distance,
    }


@pytest.mark.parametrize(("name", "preset"), [("chess", "classic"), ("xiangqi", "abyss")])
def test_the_helpers_agree_with_the_referee(tmp_path, name, preset):
    path = tmp_path / "checksum.py"
    path.write_text(f"from tabiya.bitboards.{name} import *\n{CHECKSUM}")
    engine = Engine(load_config(preset, {"evaluationOptions.customCriteria.checksum.filePath": str(path)}))
    names = referee_helpers(name)
    exec(CHECKSUM, names)
    for fen in random_fens(name, 200)[::13]:
        board = engine.game.board(fen)
        names["attacks_from"] = lambda _side, _kind, square, _men, board=board: names["attacks"](board, square)
        assert engine.features(fen).counts[0] == names["checksum"](board, 0), fen


@pytest.mark.parametrize("name", KINDS)
def test_the_manual_lists_every_public_name(name):
    page = (ROOT / "docs" / "reference" / "own-code.md").read_text()
    assert [each for each in import_module(f"tabiya.bitboards.{name}").__all__ if f"`{each}" not in page] == []


def test_constants_are_made_from_names():
    from tabiya.bitboards import chess, xiangqi

    assert chess.bitboard("a1 h8") == 1 << 63 | 1
    assert chess.square_named("a1") in chess.DARK_SQUARES
    assert len(chess.DARK_SQUARES) == 32
    assert list(xiangqi.bitboard("e0 e9") & xiangqi.PALACES[xiangqi.BLACK]) == [85]

import gzip
import io

import chess.pgn
import pytest

from tabiya.books.checking import check_database
from tabiya.books.polyglot_index import index_polyglot
from tabiya.config.models.io import PgnOptions
from tabiya.formats.epd import scan_epd
from tabiya.formats.pgn import read_games, scan_games
from tabiya.games import get_game
from tests.support import public_data

CHESS, XIANGQI = get_game("chess"), get_game("xiangqi")
# Usable games, their plies and skipped games, where python-chess reads a file wrongly or plays its variant.
EXCEPTIONS = {
    "cutechess-fischerrandom.pgn": (0, 0, 4),
    "headers-and-moves-on-the-same-line.pgn": (0, 0, 3),
    "pgnextract-nested-comment.pgn": (1, 1, 0),
    "saturs-jannlee-zh-lichess.pgn": (0, 0, 1),
    "z0.pgn": (1, 58, 0),
}


def counts(path):
    checked = check_database(PgnOptions(database_file_path=path), CHESS)
    return checked.usable, checked.plies, len(checked.skipped)


def assert_same_as_python_chess(path, text, most=60):
    stream = io.StringIO(text, newline=None)
    for raw, _ in zip(scan_games(path, CHESS), range(most), strict=False):
        expected = chess.pgn.read_game(stream).end().board()
        line = raw.replay()
        assert line.codes == [CHESS.encode_move(move) for move in expected.move_stack], f"{path}, line {raw.line}"
        assert line.keys[-1] == CHESS.position_key(expected)


def test_real_exports():
    paths = sorted(public_data("pgn").glob("*.pgn"))
    assert len(paths) > 20
    for path in paths:
        if path.name in EXCEPTIONS:
            assert counts(path) == EXCEPTIONS[path.name]
        else:
            usable, _, skipped = counts(path)
            assert usable and not skipped, path
            assert_same_as_python_chess(path, path.read_text("utf-8-sig", "replace"))


def test_large_databases():
    masters = public_data("pgn/gnuchess-book-every10th.pgn.gz")
    assert counts(masters) == (14_572, 1_125_869, 0)
    assert_same_as_python_chess(masters, gzip.decompress(masters.read_bytes())[:200_000].decode("cp1252"))
    assert counts(public_data("openings/eco.pgn")) == (2_014, 20_697, 0)
    assert [len(raw.tokens) for raw in scan_games(public_data("openings/8moves_v3.pgn.zip"), CHESS)] == [16] * 34_700
    records = list(scan_epd(public_data("openings/noob_3moves.epd.zip"), CHESS))
    assert (len(records), records[-1].board().fullmove_number) == (150_932, 4)


@pytest.mark.parametrize(
    ("name", "count"), [("bk", 24), ("bratko-kopec", 24), ("zugzwang", 30), ("eet", 100), ("wacnew", 300)]
)
def test_suites(name, count):
    records = list(scan_epd(public_data(f"suites/{name}.epd"), CHESS))
    assert len(records) == count
    assert all(record.operand("id") and (record.moves("bm") or record.moves("am")) for record in records)
    assert all(record.board().is_valid() for record in records)


def test_polyglot():
    index = index_polyglot(PgnOptions(database_file_path=public_data("polyglot/lasker-trap.bin")), CHESS)
    board = chess.Board()
    for move in ("d4", "d5", "c4", "e5", "dxe5", "d4", "e3", "Bb4+", "Bd2", "dxe3", "Bxb4", "exf2+", "Ke2"):
        board.push_san(move)
    assert [tally.move.uci() for tally in index.tallies(board, 0, None)] == ["f2g1n"]
    # The book holds only Black's moves, and is followed to its end all the same.
    assert CHESS.encode_move(chess.Move.from_uci("f2g1n")) in index.arrays["frequencies"][:, 1]


def test_xiangqi_games():
    folder, expected = public_data("xiangqi/pgn"), {}
    for row in (folder / "expected.txt").read_text().splitlines():
        name, _, _, fen, moves = row.split(";")
        expected.setdefault(name, []).append((fen.split()[:2], moves.split()))
    assert len(expected) >= 6
    for name, games in expected.items():
        boards = [game.board for game in read_games(folder / name, XIANGQI, strict=True)]
        assert [(board.fen().split()[:2], [move.uci() for move in board.move_stack]) for board in boards] == games
    assert next(read_games(folder / "master_chinese_big5.pgn", XIANGQI)).tags["Red"] == "柳大華"
    assert next(read_games(folder / "ccgc2006_chinese_gbk.pgn", XIANGQI)).tags["Red"] == "相眼竞技"

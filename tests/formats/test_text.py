import bz2
import gzip
import io
import lzma
import sys
import zipfile

import pytest

from tabiya.formats import compression, text
from tabiya.formats.polyglot import read_entries
from tabiya.formats.text import MAXIMUM_LINE_LENGTH, read_lines
from tabiya.games import get_game
from tabiya.support.errors import InputError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

CHINESE = get_game("xiangqi").legacy_encodings
LINES = ["François’s game", "", "1. e4 e5"]
DATA = "\n".join(LINES).encode()


def zipped(data, **others):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in {"games.pgn": data, **others}.items():
            archive.writestr(name, content)
    return stream.getvalue()


PACKERS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress, zipped]


@pytest.fixture
def lines_of(tmp_path):
    def read(data, **options):
        (tmp_path / "file").write_bytes(data)
        return [line.strip() for line in read_lines(tmp_path / "file", **options)]

    return read


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_and_line_ends(lines_of, encoding, end):
    assert lines_of((end.join(LINES) + end).encode(encoding)) == LINES


@pytest.mark.parametrize("size", [3, 4, 5, 7])
def test_a_chunk_may_end_inside_a_character_or_a_line_end(lines_of, monkeypatch, size):
    monkeypatch.setattr(compression, "_CHUNK_BYTES", size)
    assert lines_of("\r\n".join(LINES * 3).encode()) == LINES * 3


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8"])
def test_a_character_of_two_units_may_stand_anywhere(lines_of, encoding):
    for column in range(110, 140):
        line = f'[Event "{"x" * column}😀"]'
        assert lines_of(line.encode(encoding)) == [line]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "gbk", "big5"])
def test_a_large_file_is_read_in_pieces_of_whole_characters(lines_of, monkeypatch, encoding):
    monkeypatch.setattr(compression, "_CHUNK_BYTES", 1001)
    monkeypatch.setattr(text, "_PIECE_BYTES", 2048)
    lines = [f"{number}. 炮二平五 馬８進７ {'😀' * encoding.startswith('utf')}".strip() for number in range(600)]
    assert lines_of("\r\n".join(lines).encode(encoding), legacy_encodings=CHINESE) == lines


def test_joined_files_may_each_have_a_byte_order_mark(lines_of):
    assert lines_of("Réti\n".encode("utf-8-sig") * 2 + b"x\x1a") == ["Réti", "Réti", "x"]


@pytest.mark.parametrize("legacy", [("cp1252",), CHINESE])
@pytest.mark.parametrize("line", ["½-½", "Café €5", "1. ♘f3 ♞f6", "１．Ｃ２＝５　Ｈ８＋７"])
def test_valid_utf_8_is_never_taken_for_anything_else(lines_of, legacy, line):
    assert lines_of(line.encode(), legacy_encodings=legacy) == [line]


@pytest.mark.parametrize("data", [b"R\xe9ti", b"R\xe9ti e4 *\0\0\0", b"\xef\xbb\xbfR\xe9ti"])
def test_short_or_padded_text_is_not_taken_for_utf_16(lines_of, data):
    assert lines_of(data)[0].startswith("Réti")


def test_a_damaged_line_does_not_spoil_its_neighbours(lines_of):
    moves = ["1. 炮二平五 馬８進７", "2. Ｈ２＋３ Ｐ７＋１"] * 4
    data = b'[Event "\xb0"]\n' + "\n".join(moves).encode("gbk")
    assert lines_of(data, legacy_encodings=CHINESE)[1:] == moves


def test_a_character_beyond_gbk_is_read(lines_of):
    assert lines_of("刘䶮 𠮷".encode("gb18030"), legacy_encodings=CHINESE) == ["刘䶮 𠮷"]


def test_a_named_encoding_is_used(lines_of):
    assert lines_of("Таль".encode("cp1251"), encoding="cp1251") == ["Таль"]


@pytest.mark.parametrize("encoding", ["gbk", "big5"])
def test_chinese_encodings_are_told_apart(lines_of, encoding):
    line = "友誼賽 中炮對屏風馬" if encoding == "big5" else "仙人指路飞相对卒底炮"
    assert lines_of(line.encode(encoding), legacy_encodings=CHINESE) == [line]


@pytest.mark.parametrize("pack", PACKERS)
def test_packed_files_are_known_by_their_content(lines_of, pack):
    assert lines_of(pack(DATA)) == LINES


@pytest.mark.parametrize("pack", PACKERS[:4])
def test_joined_streams_are_read_whole(lines_of, pack):
    assert lines_of(pack(b"a\n") + pack(b"b\n")) == ["a", "b"]


def test_an_archive_gives_all_its_databases_and_nothing_else(lines_of):
    others = {"README.txt": b"no", "__MACOSX/._games.pgn": b"no", "more/b.PGN": "b".encode("utf-16")}
    assert lines_of(zipped(b"a", **others)) == ["a", "b"]


@pytest.mark.parametrize("pack", PACKERS)
def test_a_file_cut_short_is_an_error(lines_of, pack):
    with pytest.raises(InputError, match="file: the file is damaged or cut short"):
        lines_of(pack(DATA * 50)[:-9])


def test_limits(lines_of, monkeypatch):
    with pytest.raises(InputError, match="a line has over"):
        lines_of(b"x" * (MAXIMUM_LINE_LENGTH + 1))
    monkeypatch.setattr(compression, "_ALWAYS_ALLOWED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over 500 times"):
        lines_of(bz2.compress(b"\n" * 1_000_000))


def test_what_cannot_be_opened_is_named(tmp_path):
    for path in (tmp_path, tmp_path / "missing.pgn"):
        with pytest.raises(InputError, match=f"{path.name}: cannot be read"):
            list(read_lines(path))


def test_progress_reaches_the_size_of_the_file(lines_of):
    reports, packed = [], gzip.compress(DATA * 200, 0)
    lines_of(packed, on_progress=reports.append)
    assert reports[-1].done == reports[-1].total == len(packed) // 1000 > 0


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("game.pgn", b"XQ\x0a" + bytes(1100), "an XQF game .* XQF2PGN"),
        ("game", b"CCBridge Record\0" + bytes(99), "a CBR game .* as PGN"),
        ("base.CBH", b"\0\0\x2c\0", "a ChessBase database, .* PGN"),
        ("base.sg4", b"\1\2", "a Scid database, .* PGN"),
        ("data.bin.gz", gzip.compress(b"BINP\x20\0\0\0" + bytes(32)), "a Stockfish binpack, .* `stockfish convert"),
        ("training.1.gz", gzip.compress(b"\6\0\0\0\1\0\0\0"), "training data of Leela .* rescorer"),
        ("labels.xlsx", zipped(b""), "a spreadsheet .* as CSV"),
        ("games.7z", b"7z\xbc\xaf\x27\x1c\0\4", "a 7-Zip .* `7z x`"),
    ],
    ids=range(8),
)
def test_a_format_that_is_not_read_is_named_with_its_conversion(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}: this is {message}"):
        list(read_lines(tmp_path / name))


def test_text_may_begin_like_such_a_format(lines_of):
    assert lines_of(b"XQ\nBINP") == ["XQ", "BINP"]


def test_a_polyglot_book_may_begin_like_a_packed_file(tmp_path):
    (tmp_path / "a.bin").write_bytes(b"\x1f\x8b\x08\0\0\0\0\0" + b"\3\x1c\0\5\0\0\0\0")
    assert read_entries(tmp_path / "a.bin")["weight"].tolist() == [5]

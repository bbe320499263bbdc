"""The kernel reads Syzygy tables as python-chess does, and damaged ones safely."""

import random
import re
import shutil
import struct
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import chess
import chess.syzygy
import pytest

from tabiya import InputError
from tabiya.engine.syzygy import checksum
from tabiya.engine.syzygy.tables import Tablebases, open_for_play
from tabiya.games import get_game
from tests.engine.invented_tables import sealed, write_table
from tests.engine.syzygy_support import men_of, positions, reader_of, reference_tables
from tests.support import public_data, syzygy_folders

EN_PASSANT = (
    "8/8/8/8/Pp6/8/8/k1K5 b - a3 0 1",
    "8/8/8/2k5/3Pp3/8/8/4K3 b - d3 0 1",
    "K7/2k5/8/1Pp5/8/8/8/8 w - c6 0 1",
    "8/8/8/8/pP6/8/2K5/k7 b - b3 0 1",
    "8/8/8/8/1p6/8/P7/k1K5 w - - 0 1",
)


def both_ways(ending, seed, count):
    """Positions with either colour stronger, and either side to move."""
    men = men_of(ending)
    for board in (*islice(positions(men, seed), count), *islice(positions(men.swapcase(), seed + 1), count)):
        yield board if board.king(chess.WHITE) & 1 else board.mirror()


def opened(folder):
    return Tablebases(Path(folder).iterdir(), "tables")


def test_every_table_reads_as_in_python_chess():
    tables = open_for_play(tuple(map(Path, syzygy_folders())), get_game("chess"))
    endings = set(tables.endings) - {"KBvK", "KNvK"}
    boards = [board for each in sorted(endings) for board in both_ways(each, 1, 4)]
    read = reader_of(tables)
    with reference_tables() as reference:
        assert [read(board) for board in boards] == [(reference.probe_wdl(b), reference.probe_dtz(b)) for b in boards]
        for board in map(chess.Board, EN_PASSANT):
            # These distances are worked out from the next ply's, which are rounded differently.
            assert read(board) == (reference.probe_wdl(board), pytest.approx(reference.probe_dtz(board), abs=1))
    assert len(endings) == 33


@pytest.mark.parametrize("ending", ["KRRvKR", "KNNNvK", "KRNvKRN", "KRPvKRP", "KBBvKNN", "KPPPvKPP", "KQRBvKRN"])
def test_tables_of_five_to_seven_men_are_indexed_as_in_python_chess(tmp_path, ending):
    write_table(tmp_path / f"{ending}.rtbw", random.Random(ending))
    boards = [board for board in both_ways(ending, 2, 30) if not any(board.generate_legal_captures())]
    read = reader_of(opened(tmp_path))
    with chess.syzygy.open_tablebase(str(tmp_path)) as reference:
        expected = [reference.probe_wdl(board) for board in boards]
    assert [read(board, with_distance=False)[0] for board in boards] == expected
    assert set(expected) == {-2, -1, 1, 2}


def test_a_cursed_win_is_read_from_a_list_of_wide_distances(tmp_path):
    generator, lists = random.Random(1), struct.pack("<8H", 0, 0, 4, 3, 40, 260, 500, 0)
    write_table(tmp_path / "KRBvKNN.rtbw", generator, constants=(3, 1))
    write_table(tmp_path / "KRBvKNN.rtbz", generator, values=range(4), flags=2 | 16, lists=lists)
    boards = [board for board in islice(positions("KRBknn", 3), 40) if not any(board.generate_legal_captures())]
    assert set(map(reader_of(opened(tmp_path)), boards)) == {(1, 107), (1, 181), (1, 621), (1, 1101)}


@pytest.mark.parametrize("name", ["KRvK.rtbw", "KRvK.rtbz", "KPvK.rtbw"])
def test_any_changed_bit_is_refused_by_name(tmp_path, name):
    shutil.copy(public_data("syzygy/KRvK.rtbw"), tmp_path)
    whole, path, generator = public_data(f"syzygy/{name}").read_bytes(), tmp_path / f"damaged/{name}", random.Random(1)
    path.parent.mkdir()
    for place in (*range(24), *generator.sample(range(len(whole)), 20)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << generator.randrange(8)]) + whole[place + 1 :])
        with pytest.raises(InputError, match=f"{re.escape(str(path))} is damaged"):
            Tablebases([tmp_path / "KRvK.rtbw", path], "tables")


@pytest.mark.parametrize("name", ["KRvK.rtbw", "KRvK.rtbz", "KPvK.rtbw"])
def test_damage_under_a_right_checksum_neither_hangs_nor_crashes(tmp_path, name):
    whole, generator, faults = public_data(f"syzygy/{name}").read_bytes()[:-16], random.Random(2), set()
    others = [path for path in public_data("syzygy").iterdir() if path.stem in ("KRvK", "KQvK") and path.name != name]
    boards = list(both_ways(name[:4], 3, 10))
    for trial in range(50):
        data, path = bytearray(whole), tmp_path / str(trial) / name
        for place in generator.sample(range(min(len(whole), 40 + trial**2)), 1 + trial // 10):
            data[place] = generator.randrange(256)
        path.parent.mkdir()
        path.write_bytes(sealed(data))
        try:
            list(map(reader_of(Tablebases([*others, path], "tables")), boards))
        except InputError as error:
            faults.add(str(error).partition(f"{path} is damaged")[2])
    assert len(faults) > 2
    assert "" not in faults


def test_a_large_table_is_verified_once_it_has_been_probed(tmp_path):
    path, board = tmp_path / "KNNNNvK.rtbw", chess.Board("k7/8/8/8/8/8/8/KNNNN3 w - - 0 1")
    write_table(path, random.Random(1), constants=(4, 0))
    path.write_bytes(path.read_bytes()[:-16] + bytes(16))
    tables = opened(tmp_path)
    tables.raise_fault()
    read, deadline = reader_of(tables), time.monotonic() + 60
    with suppress(InputError):
        while read(board, with_distance=False) == (2, 0) and time.monotonic() < deadline:
            time.sleep(0.01)
    with pytest.raises(InputError, match=r"KNNNNvK\.rtbw is damaged or incomplete: its checksum is wrong"):
        tables.raise_fault()
    tables.outlives_damage = True
    assert read(board) == (None, 0)


def test_a_verified_file_is_verified_again_only_when_it_changes(tmp_path, monkeypatch):
    path, sums, real = tmp_path / "KPPPvK.rtbw", [], checksum.checksum_of
    write_table(path, random.Random(1))
    monkeypatch.setenv("TABIYA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(checksum, "checksum_of", lambda *arguments: sums.append(1) or real(*arguments))
    for _ in range(2):
        Tablebases([path], "tables")
    assert len(sums) == 1
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    with pytest.raises(InputError, match="its checksum is wrong"):
        Tablebases([path], "tables")


@pytest.mark.parametrize(
    ("stretches", "expected"),
    [
        (2, "d051d82f50a0d983223fa63e34738071"),
        (4, "905592545b03ef7d3890ca4a5c7634de"),
        (5, "038fe8369b643a8efe4be0f6d1c4c865"),
        (28, "da6c2bf8f4cb1021121d4a2c0e31766d"),
    ],
)
def test_the_digests_of_a_large_file_are_joined_as_cityhash_joins_them(stretches, expected):
    """The values are from CityHash's C++ code, with the few constants and steps in which 1.0.3 differs."""
    assert checksum._hash_128(bytes(index % 251 for index in range(32 * stretches))).hex() == expected

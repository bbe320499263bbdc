"""Sessions go on with the openings that they began with, whatever the reader has learnt since."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.play.openings import OpeningSource
from tests.support import FIXTURES
from tests.tuning.support import inline_games  # noqa: F401


@pytest.fixture(autouse=True)
def fixtures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for pattern in ("mended*", "classic.yaml", "strong.yaml"):
        for path in (FIXTURES / "f3e0054").glob(pattern):
            shutil.copy(path, tmp_path)


def starts(session):
    return [line.split('"')[1] for line in tabiya.export(session).splitlines() if line.startswith("[FEN")]


def mended_placements():
    lines = gzip.decompress(Path("mended.epd.gz").read_bytes()).decode().splitlines()
    return {line.split()[0] for line in lines if line.split()[2] != "-"}


def test_a_batch_of_format_1_goes_on_as_its_release_did():
    assert tabiya.run(tabiya.load_config("mended-batch.yaml"), workers=1).finished
    tabiya.resume("mended-batch.tabiya", games=40, workers=1, accept_changes=True)
    assert starts("mended-batch.tabiya") == Path("mended-batch.fen").read_text().splitlines()
    assert tabiya.verify("mended-batch.tabiya").passed


def test_its_file_is_still_watched_for_changes():
    Path("mended.epd.gz").write_text("4k3/8/8/8/8/8/PP6/4K3 w - - 0 9\n")
    with pytest.raises(tabiya.InputError, match=r"mended\.epd\.gz has changed"):
        tabiya.run(tabiya.load_config("mended-batch.yaml"), workers=1)


def test_a_tuning_of_format_1_goes_on_without_the_lines_that_it_skipped(monkeypatch):
    drawn, draw = [], OpeningSource.next_usable
    monkeypatch.setattr(OpeningSource, "next_usable", lambda *given: drawn.append(draw(*given)) or drawn[-1])
    tabiya.tune(tabiya.load_config("mended-spsa.yaml", {"tuning.spsa.iterations": 8}), workers=1, accept_changes=True)
    assert len(drawn) == 24
    assert not {opening.fen.split()[0] for opening in drawn} & mended_placements()


def test_later_batches_use_those_lines():
    config = tabiya.load_config("mended-batch.yaml")
    tabiya.run(config, "new.tabiya", workers=1)
    shutil.copy("new.tabiya", "second-release.tabiya")
    with closing(sqlite3.connect("second-release.tabiya")) as database, database:
        database.execute(
            "UPDATE records SET name = 'batch/0/mendsFens', json = 'true' WHERE name LIKE '%openingsFormat'"
        )
    for session in ("new.tabiya", "second-release.tabiya"):
        tabiya.resume(session, games=24, workers=1)
    assert starts("new.tabiya") == starts("second-release.tabiya")
    assert {fen.split()[0] for fen in starts("new.tabiya")} & mended_placements()

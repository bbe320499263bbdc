from itertools import count

import pytest

from tabiya.books import cache
from tabiya.cli import common
from tabiya.cli.app import main
from tabiya.support.progress import Progress


@pytest.fixture(autouse=True)
def ten_seconds_a_report(monkeypatch):
    monkeypatch.setattr(common, "monotonic", count(step=10).__next__)


def test_plain_lines_give_the_time_left_at_this_runs_pace(capsys):
    with pytest.raises(KeyboardInterrupt), common.logging_to_stderr(), common.watching("Try again.") as watcher:
        for done in (5000, 5100, 5200, 5300):
            watcher(Progress("Games", done, 6000, "+3"))
        for done in (1, 2):
            watcher(Progress("Fitting", done))
        raise KeyboardInterrupt
    assert capsys.readouterr().err.splitlines() == [
        "Games: 5,100 of 6,000, 0:01:30 left, +3",
        "Games: 5,200 of 6,000, 0:01:20 left, +3",
        "Fitting: 2",
        "Stopped. Try again.",
    ]


@pytest.mark.parametrize("command", ["book check big.pgn", "book show booked.yaml"])
def test_reading_a_book_shows_progress(tmp_path, monkeypatch, capsys, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cache, "cache_folder", lambda _: tmp_path)
    (tmp_path / "big.pgn").write_text(f"1. e4 {{{'x' * 1000}}} *\n\n" * 600)
    (tmp_path / "booked.yaml").write_text("ioOptions: {pgnOptions: [{databaseFilePath: big.pgn}]}")
    assert main(command.split()) == 0
    assert "Reading big.pgn (kB): 524 of 607, 0:00:03 left" in capsys.readouterr().err

import os
import subprocess
import sys
from pathlib import Path

import pytest

import tabiya
from tabiya.outputs import Output, kinds
from tabiya.support.files import write_atomically
from tests.experiments.helpers import inline, write_config  # noqa: F401

FORMATS = ["pgn", "csv", "epd", "text", "viriformat", "bulletformat"]


@pytest.fixture
def session():
    Path("lines.pgn").write_text("1. d4 d5 *\n")
    tabiya.run(write_config("s.yaml", {"openings": {"file": "lines.pgn"}}, maximumPlies=6))
    return "s.tabiya"


def test_an_export_replaces_its_own_kind_and_no_other(session):
    for form in FORMATS:
        tabiya.export(session, "out", format=form)
        before = Path("out").read_bytes()
        for other in set(FORMATS) - {form}:
            with pytest.raises(tabiya.InputError, match="would replace"):
                tabiya.export(session, "out", format=other)
        tabiya.export(session, "out", format=form)
        assert Path("out").read_bytes() == before
        Path("out").write_bytes(b"")


@pytest.mark.parametrize("name", ["r.html", "r.svg", "r.png", "r.pdf"])
def test_a_report_replaces_an_earlier_one_but_not_notes(session, name):
    tabiya.report(session, name)
    assert Output(name, kinds.BY_FORMAT[name[2:]]).replaces_something
    Path(name).write_text("name: mine\n")
    with pytest.raises(tabiya.InputError, match="would replace a configuration"):
        tabiya.report(session, name)


def test_a_file_that_a_session_or_a_player_names_is_an_input(session):
    with pytest.raises(tabiya.InputError, match=r"s\.tabiya names it as batch\.openings\.file"):
        tabiya.export(session, "lines.pgn")
    Path("rival.yaml").write_text("name: rival\n")
    config = tabiya.load_config(write_config("m.yaml", {"players": {"a": {"extends": "rival.yaml"}}}))
    with pytest.raises(tabiya.InputError, match="is an input"):
        Output("rival.yaml", kinds.CONFIGURATION, [tabiya.with_overrides(config, {"randomSeed": 2})])


def test_a_file_that_appears_during_the_work_is_kept():
    output = Output("out.pgn", kinds.PGN)
    with pytest.raises(tabiya.InputError, match="another kind"), output.writing():
        Path("out.pgn").write_text("My notes")
    assert [path.read_text() for path in Path().iterdir()] == ["My notes"]


def test_a_growing_file_has_each_piece_at_once():
    Path("out.pgn").write_text("1. e4 *")
    with Output("out.pgn", kinds.PGN).growing() as add:
        for count in (1, 2):
            add(b"1. d4 *\n")
            assert Path("out.pgn").read_bytes() == b"1. d4 *\n" * count


def test_a_kill_leaves_no_draft_of_a_stream_and_the_next_write_removes_any_other():
    program = "import os, pathlib, tabiya.support.files as f\nwith f.{}(pathlib.Path('out')) as x: {}; os._exit(9)"
    subprocess.run([sys.executable, "-c", program.format("writing_atomically", "x.write(b'a'); x.flush()")])
    assert os.listdir() == []
    subprocess.run([sys.executable, "-c", program.format("replacing", "x.touch()")])
    assert len(os.listdir()) == 1
    write_atomically(Path("out"), "")
    assert os.listdir() == ["out"]

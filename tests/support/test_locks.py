import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tabiya import InputError
from tabiya.books.taught import TaughtMoves, editing
from tabiya.games import get_game
from tabiya.sessions.store import Session
from tabiya.support.locks import locked, taking_turns

HOLDER = """
import pathlib, sys
from tabiya.support.locks import locked
with locked(pathlib.Path(sys.argv[1]), wait=False):
    print(flush=True)
    input()
"""


def test_a_lock_ends_with_its_holder(tmp_path):
    path = tmp_path / "file"
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        with pytest.raises(TimeoutError), locked(path, wait=False):
            pass
        holder.kill()
    with locked(path, wait=True):
        pass
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_a_file_system_without_locks(tmp_path, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    old, book, chess = tmp_path / "old.tabiya", tmp_path / "taught.book", get_game("chess")
    Session.write(old, "run").close()
    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    message = rf"file system cannot lock files \({os.strerror(code)}\).*local disk"
    with pytest.raises(InputError, match=message):
        Session.write(tmp_path / "new.tabiya", "run")
    with closing(sqlite3.connect(old)) as other, pytest.raises(InputError, match=message):
        other.execute("BEGIN EXCLUSIVE")  # To SQLite, a lock that fails looks like one that is held.
        Session.read(old)
    with editing(book, chess) as taught:
        taught.add(chess.board(), chess.move_from_uci("e2e4"))
    assert len(TaughtMoves.read(book, chess).lessons) == 1
    assert sorted(tmp_path.iterdir()) == [old, book]


def test_a_file_that_appears_meanwhile_is_still_locked(tmp_path, monkeypatch):
    path = tmp_path / "taught.book"

    def then_created(ask):
        return lambda asked: (ask(asked), path.touch())[0]

    for question in ("exists", "is_file"):
        monkeypatch.setattr(type(path), question, then_created(getattr(type(path), question)))
    with taking_turns(path):
        assert list(tmp_path.glob(".*.lock"))

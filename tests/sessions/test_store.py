import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya import InputError
from tabiya.sessions.store import Session, is_session


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "a ?#%20 ü.tabiya"
    with Session.write(path, "run") as session:
        session.put("files", session.put_files({"noise": random.Random(0).randbytes(20_000)}).digest)
    return path


def edit(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


def test_only_committed_writes_are_seen_or_kept(path):
    with pytest.raises(KeyboardInterrupt), Session.write(path, "run") as writer:
        writer.put("round/1", {"a": [1.5]})
        writer.commit()
        writer.put("round/2", "lost")
        with Session.read(path) as reader:
            assert reader.records("round/") == {"round/1": {"a": [1.5]}}
        raise KeyboardInterrupt
    with Session.read(path) as reader:
        assert (reader.get("round/2", "none"), len(reader.files(reader.get("files")).blobs["noise"])) == (
            "none",
            20_000,
        )
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("fresh", [False, True])
def test_a_second_writer_is_refused_also_through_a_link(path, fresh):
    (link := path.with_name("link.tabiya")).symlink_to(path)
    with Session.write(path, "run"), pytest.raises(InputError, match="another process is writing"):
        Session.write(link, "run", fresh=fresh)
    Session.write(link, "run").close()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("games: 4"), "not a Tabiya session"),
        (lambda path: path.write_bytes(path.read_bytes()[:30_000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"\xff")), "damaged"),
        (lambda path: edit(path, "PRAGMA application_id = 1"), "not a Tabiya session"),
        (lambda path: edit(path, "PRAGMA user_version = 4"), "a newer Tabiya"),
        (lambda path: edit(path, "CREATE VIEW v AS SELECT 1"), "views or triggers"),
    ],
)
def test_a_bad_file_is_refused_and_left_alone_until_fresh(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    for opening in (Session.read, lambda path: Session.write(path, "run")):
        with pytest.raises(InputError, match=message):
            opening(path)
    assert path.read_bytes() == before
    with Session.write(path, "run", fresh=True) as session:
        assert session.get("files") is None


def test_changed_contents_are_noticed(path):
    edit(path, "UPDATE files SET name = 'other'")
    with Session.read(path) as session, pytest.raises(InputError, match="damaged"):
        session.files(session.get("files"))


def test_fresh_replaces_no_other_kind_of_file(tmp_path):
    (other := tmp_path / "match.yaml").write_text("games: 4")
    with pytest.raises(InputError, match="not a Tabiya session"):
        Session.write(other, "run", fresh=True)
    assert other.read_text() == "games: 4"


def test_an_empty_file_may_become_a_session(tmp_path):
    (path := tmp_path / "made-by-mktemp").touch()
    with Session.write(path, "tune") as session:
        assert session.kind == "tune"


@pytest.mark.parametrize("fresh", [False, True])
def test_another_commands_session_is_never_taken(path, fresh):
    with pytest.raises(InputError, match="belongs to `tabiya run`"):
        Session.write(path, "tune", fresh=fresh)


def test_resuming_another_commands_session_names_that_command(path):
    with pytest.raises(InputError, match=r"resume.* goes on with it"):
        Session.write(path, "tune", create=False)


@pytest.mark.parametrize(("name", "message"), [("no/folder.tabiya", "does not exist"), (".", "an ordinary file")])
def test_paths_that_cannot_hold_a_session(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        Session.write(Path(tmp_path, name), "run")


def test_sqlite_need_not_have_serialize(tmp_path, monkeypatch):
    class Lacking(sqlite3.Connection):
        serialize = deserialize = None

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *given, **named: connect(*given, **named, factory=Lacking))
    Session.write(tmp_path / "new.tabiya", "run").close()
    with Session.read(tmp_path / "new.tabiya") as session:
        assert session.kind == "run"


def test_looking_at_a_session_keeps_its_writers_lock(path):
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with Session.write(path, "run") as writer:
        writer.put("half", "done")
        assert is_session(path)
        with pytest.raises(InputError, match="no games yet"):
            tabiya.status(path)
        with pytest.raises(InputError, match="another process"):
            Session.write(path, "run")
        other = subprocess.run([sys.executable, "-IS", "-c", script, path], capture_output=True, text=True)
    assert "database is locked" in other.stderr


def test_a_session_is_recognised_by_its_contents(path):
    for name, content in {"empty": b"", "x.tabiya": b"1. e4 *\n" * 50, "said": b"SQLite is a database. " * 50}.items():
        path.with_name(name).write_bytes(content)
    path.with_name("cut.pgn").write_bytes(path.read_bytes()[:5000])
    candidates = [path.parent, path.with_name("missing"), *path.parent.iterdir()]
    assert {each.name for each in candidates if is_session(each)} == {path.name, "cut.pgn"}

"""A changed program, set of tables or release never joins earlier results unasked; and what is shared names no path."""

import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.experiments import admission
from tabiya.players.identity import identify
from tabiya.tuning import tune as tuning
from tests.experiments.helpers import InlinePool, inline, scripted, small_config, use_pool, write_config  # noqa: F401
from tests.support import public_data

SHUFFLE = "g1f3:25 g8f6:-25 f3g1:5 f6g8:-5"
START = {"openings": {"randomPlies": 0}}


def build(remark=""):
    path = Path("eng.sh")
    path.write_text(f"#!/bin/sh\n# {remark}\nexec {shlex.join(scripted(SHUFFLE)['command'])}\n")
    path.chmod(0o755)
    return "./eng.sh"


def tags(path, name, **options):
    lines = tabiya.export(path, **options).splitlines()
    return [line.split('"')[1] for line in lines if line.startswith(f"[{name} ")]


def another_release(monkeypatch):
    monkeypatch.setattr(admission, "engine_version", lambda _: "newer")


def test_a_swapped_program_is_refused_and_once_accepted_each_game_names_its_own():
    config = write_config("m.yaml", {"games": 2, **START}, engine={"command": build()}, maximumPlies=2)
    tabiya.run(config)
    build("rebuilt")
    before = Path("m.tabiya").read_bytes()
    with pytest.raises(tabiya.InputError, match=r"eng\.sh has changed"):
        tabiya.resume("m.tabiya", games=3, trust=True)
    with pytest.raises(tabiya.InputError, match=r"eng\.sh has changed"):
        tabiya.run(config)
    assert Path("m.tabiya").read_bytes() == before
    assert main(["resume", "m.tabiya", "--games", "3", "--trust", "--accept-changes"]) == 0
    first, second, third = tags("m.tabiya", "WhiteProgramSha256")
    assert first == second != third
    assert tags("m.tabiya", "White", format="results") == ["eng", "eng", "eng (version 2)"]


def test_a_program_that_is_rebuilt_during_a_run_stops_it():
    engine = {"command": build(), "restart": True}
    config = write_config("m.yaml", {"games": 9, **START}, engine=engine, maximumPlies=2)
    with pytest.raises(tabiya.TabiyaError, match="is not the one that this run began with"):
        tabiya.run(config, watcher=lambda _: build("rebuilt"))


def test_a_generation_and_a_tuning_refuse_a_swapped_program(monkeypatch):
    monkeypatch.setattr(tuning, "open_pool", lambda *_: InlinePool())
    spsa = {"method": "spsa", "parameters": ["engine.options.Hash"], "spsa": {"iterations": 1, "pairs": 1}}
    generation = {"positions": 2, "randomPlies": 0, "randomMoves": 1e-9}
    config = small_config(
        START, engine={"command": build()}, maximumPlies=2, generation=generation, tuning=spsa | {"confirm": None}
    )
    tabiya.generate(config, "g.tabiya")
    tabiya.tune(config, session="t.tabiya")
    build("rebuilt")
    longer = tabiya.with_overrides(config, {"tuning.spsa.iterations": 2})
    with pytest.raises(tabiya.InputError, match=r"eng\.sh has changed"):
        tabiya.generate(config, "g.tabiya", positions=4)
    with pytest.raises(tabiya.InputError, match=r"eng\.sh has changed"):
        tabiya.tune(longer, session="t.tabiya")
    assert tabiya.tune(longer, session="t.tabiya", accept_changes=True).length == 2


def test_what_a_program_reads_is_part_of_it_and_what_it_writes_is_not(tmp_path):
    for name in ("brain", "weights.pb.gz", "settings.yaml", "run.log", "experience.bin", "notes"):
        Path(name).write_text(name)
    arguments = ["--weights=weights.pb.gz", "settings.yaml", "--log", "notes"]
    options = {"EvalFile": "brain", "Debug Log File": "run.log", "Book Experience": "experience.bin"}
    found = identify("", "eng", arguments, options, [], tmp_path)
    assert list(found.shareable().files) == ["weights.pb.gz", "settings.yaml", "brain"]


def test_removed_tables_are_named():
    shutil.copytree(public_data("syzygy"), "tb")
    tabiya.run(small_config({"games": 1}, searchOptions={"searchDepth": 1, "syzygy": {"folders": "tb"}}), "s.tabiya")
    for path in Path("tb").glob("KRvK.*"):
        path.unlink()
    with pytest.raises(tabiya.InputError, match=r"KRvK\.rtbw, KRvK\.rtbz are gone"):
        tabiya.resume("s.tabiya", games=2)
    tabiya.resume("s.tabiya", games=2, accept_changes=True)
    assert len(set(tags("s.tabiya", "SyzygyTables"))) == 2
    shutil.rmtree("tb")
    for call in (tabiya.verify, lambda path: tabiya.resume(path, games=3)):
        with pytest.raises(tabiya.InputError, match=r"^(?!.*damaged).*tb"):
            call("s.tabiya")


def test_a_program_that_has_moved_is_not_damage():
    tabiya.run(write_config("m.yaml", START, engine={"command": build()}, maximumPlies=2))
    Path("eng.sh").unlink()
    with pytest.raises(tabiya.InputError, match=r"^the player eng cannot start"):
        tabiya.resume("m.tabiya", games=2, trust=True)


def test_a_release_that_plays_the_same_games_goes_on_and_is_on_record(monkeypatch):
    tabiya.run(small_config({"games": 2}), "s.tabiya")
    another_release(monkeypatch)
    assert tabiya.resume("s.tabiya", games=3).warnings == []
    assert [each == "newer" for each in tags("s.tabiya", "EngineSignature", provenance=True)] == [False, False, True]
    assert tags("s.tabiya", "EngineSignature") == []


@pytest.mark.parametrize(
    ("limits", "why"),
    [({"searchDepth": 1}, "plays the earlier games differently"), ({"timeControl": "9+1", "nodes": 9}, "on a clock")],
)
def test_any_other_release_is_another_player(monkeypatch, limits, why):
    tabiya.run(small_config({"games": 2}, searchOptions=limits), "s.tabiya")
    another_release(monkeypatch)
    with closing(sqlite3.connect("s.tabiya")) as database, database:
        database.execute(
            """UPDATE players SET settings = json_set(settings, '$.searchOptions.quiescence', json('{}'))"""
        )
    with pytest.raises(tabiya.InputError, match=f"the release changed .* {why}"):
        tabiya.resume("s.tabiya", games=3)
    assert "the results mix two players" in tabiya.resume("s.tabiya", games=3, accept_changes=True).warnings[-1]
    assert [each == "newer" for each in tags("s.tabiya", "EngineSignature")] == [False, False, True]


def test_what_is_shared_has_no_path_or_argument_unless_they_are_asked_for(tmp_path, capsys):
    Path("mine.pgn").write_text("1. Nf3 Nf6 *")
    declared = scripted(SHUFFLE, quirks={"declare": ["option name Key type string default x"]})["command"]
    engine = {"command": [*declared, "--token=SECRET1"], "options": {"Key": "SECRET2"}, "startLines": ["x SECRET3"]}
    sweep = {"engine.command": [[*declared, "SECRET4"]], "engine.options.Key": [f"{tmp_path}/a.txt"]}
    books = {"pgnOptions": [{"databaseFilePath": "mine.pgn"}]}
    tabiya.run(write_config("a.yaml", {"sweep": sweep, **START}, engine=engine, maximumPlies=2))
    players = {"own": {}, "theirs": engine}
    tabiya.run(write_config("b.yaml", {"players": players, **START}, maximumPlies=2, ioOptions=books))
    for session in ("a.tabiya", "b.tabiya"):
        tabiya.report(session, "page.html")
        texts = [tabiya.export(session, format=form) for form in ("pgn", "csv", "results")]
        shared = "".join([*texts, Path("page.html").read_text("utf-8"), json.dumps(tabiya.status(session).to_json())])
        assert [word for word in ("SECRET", str(tmp_path), declared[0], declared[2]) if word in shared] == []
    assert "SECRET2" in tabiya.export("b.tabiya", paths=True)
    assert main(["status", "b.tabiya", "--json", "--paths"]) == 0
    assert "SECRET1" in capsys.readouterr().out

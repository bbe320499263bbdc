"""A session's own configuration and files, and what `run` says of files that have changed."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tests.engine.networks import random_network
from tests.experiments.helpers import inline, small_config, without_times, write_config  # noqa: F401
from tests.support import FIXTURES, ROOT, public_data
from tests.tuning.support import inline_games  # noqa: F401

BOOK = "1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 *\n\n1. d4 d5 2. c4 e6 3. Nc3 Nf6 *\n"
OPENINGS = '[Opening "King\'s \\"pawn\\""]\n1. e4 *\n\n[Event "?"]\n1. d4 *\n'
TAUGHT = "# Tabiya taught moves, format 1, chess\nrnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - bm Nf6;\n"


@pytest.fixture
def config():
    """Names a file of every kind, and has a player that cuts the same book shorter."""
    Path("in").mkdir()
    for name, text in (("book.pgn", BOOK), ("openings.pgn", OPENINGS), ("taught.book", TAUGHT)):
        Path("in", name).write_text(text)
    for name in ("criteria.py", "rules.py"):
        shutil.copy(ROOT / "config" / "examples" / name, "in")
    Path("in/a.network").write_bytes(random_network().to_bytes())
    return write_config(
        "in/c.yaml",
        {
            "games": 2,
            "openings": {"file": "openings.pgn"},
            "players": {"long": {}, "short": {"ioOptions.pgnOptions.0.maximumPlies": 2}},
        },
        ioOptions={
            "pgnOptions": [{"databaseFilePath": "book.pgn"}],
            "learning": {"filePath": "taught.book"},
            "persistence": {"filePath": "../c.tabiya"},
        },
        searchOptions={
            "searchDepth": 2,
            "customRules": {
                "lazy": {"filePath": "rules.py", "hook": "skipMove", "parameters": {"depth": 1, "margin": 0}}
            },
        },
        evaluationOptions={
            "customCriteria": {"activity": {"filePath": "criteria.py", "middleGame": 4, "endGame": 4}},
            "criteriaWeights": {"network": 1},
            "network": {"filePath": "a.network"},
        },
    )


def show(capsys, *arguments):
    capsys.readouterr()
    assert main(["config", "show", *arguments]) == 0
    out, err = capsys.readouterr()
    Path("again.yaml").write_text(out, "utf-8")
    return err


def test_the_shown_configuration_plays_the_same_games_from_the_session_alone(config, capsys):
    tabiya.run(config)
    tabiya.resume("c.tabiya", games=4, trust=True)
    shutil.rmtree("in")
    assert "criteria.py" in show(capsys, "c.tabiya")
    Path("out").mkdir()
    Path("out/criteria.py").write_text("mine")
    for _ in range(2):
        assert "runs programs or Python code" in show(capsys, "c.tabiya", "--files", "out")
    names = "a.network book-2.npz book.npz criteria-2.py criteria.py openings.pgn rules.py taught.book"
    assert sorted(path.name for path in Path("out").iterdir()) == names.split()
    assert Path("out/criteria.py").read_text() == "mine"
    assert tabiya.run("again.yaml").games == 4
    assert without_times("again.tabiya") == without_times("c.tabiya")


def test_a_generation_with_a_drawn_seed_and_a_file_of_positions_repeats(capsys):
    Path("starts.epd").write_text(
        '4k3/pp6/8/8/8/8/PP6/4K2R b K - hmvc 3; id "a;b";\n4k3/8/8/8/8/8/PPP5/4K3 w - - 0 9\n'
    )
    generation = {"positions": 10, "openings": {"file": "starts.epd"}}
    config = write_config("g.yaml", {}, randomSeed=None, generation=generation)
    tabiya.generate(config)
    tabiya.resume("g.tabiya", positions=50)
    Path("starts.epd").write_text("4k3/8/8/8/8/8/PPP5/4K3 w - - 0 9\n")
    with pytest.raises(tabiya.InputError, match=r"starts\.epd has changed"):
        tabiya.generate(config)
    show(capsys, "g.tabiya", "--files", "out")
    tabiya.generate("again.yaml")
    assert tabiya.export("again.tabiya") == tabiya.export("g.tabiya")


def test_a_sweep_over_networks_repeats_from_its_copies():
    for seed in (1, 2):
        Path(f"{seed}.network").write_bytes(random_network(seed=seed).to_bytes())
    evaluation = {"criteriaWeights": {"network": 1}, "network": {"filePath": "1.network"}}
    sweep = {"evaluationOptions.network.filePath": ["2.network"]}
    tabiya.run(write_config("c.yaml", {"games": 2, "sweep": sweep}, evaluationOptions=evaluation))
    for seed in (1, 2):
        Path(f"{seed}.network").unlink()
    tabiya.run(tabiya.session_config("c.tabiya", files="out"), "again.tabiya")
    assert [game[3:] for game in without_times("again.tabiya")] == [game[3:] for game in without_times("c.tabiya")]


def test_a_tuning_shows_its_start_or_one_of_its_batches(capsys):
    session = shutil.copy(FIXTURES / "f3e0054" / "texel.tabiya", "t.tabiya")
    show(capsys, session, "--seed", "9", "--set", "maximumPlies=7")
    start = tabiya.load_config("again.yaml")
    assert (start.tuning.texel.rounds, start.batch.players, start.random_seed, start.maximum_plies) == (1, {}, 9, 7)
    show(capsys, session, "--batch", "confirmation-1")
    tabiya.run("again.yaml")
    assert without_times("again.tabiya") == without_times(session)


def test_a_tuning_without_games_keeps_its_files_and_names_one_that_has_changed(config, inline_games):  # noqa: F811
    tuning = {"method": "spsa", "parameters": ["searchOptions.customRules.lazy"], "spsa": {"iterations": 1}}
    changes = {"tuning": tuning | {"confirm": None}, "searchOptions.customRules.lazy.ranges": {"margin": [0, 400]}}
    loaded, rules = tabiya.load_config(config, changes), Path("in/rules.py").absolute()
    tabiya.tune(loaded, session="t.tabiya")
    rules.write_text((before := rules.read_text()) + "# edited")
    with pytest.raises(tabiya.InputError) as refusal:
        tabiya.tune(loaded, session="t.tabiya")
    assert f"the contents of {rules} have changed" in str(refusal.value)
    shutil.rmtree("in")
    again = tabiya.session_config("t.tabiya", files="out")
    assert again.search_options.custom_rules["lazy"].file_path.read_text() == before
    assert again.batch.openings.file == Path("out/openings.pgn").absolute()
    with pytest.raises(tabiya.InputError, match="a tuning stores only"):
        tabiya.verify("t.tabiya")


def test_a_single_game_that_was_extended_says_how_to_repeat_it(caplog):
    tabiya.run(small_config({}), "s.tabiya")
    tabiya.resume("s.tabiya", games=2)
    assert tabiya.session_config("s.tabiya").batch.games == 1
    assert "then extend it to 2" in caplog.text
    assert tabiya.verify("s.tabiya").identical == 2


def test_a_files_name_in_a_session_cannot_lead_out_of_the_folder():
    Path("o.pgn").write_text(OPENINGS)
    tabiya.run(write_config("c.yaml", {"games": 1, "openings": {"file": "o.pgn"}}))
    with closing(sqlite3.connect("c.tabiya")) as database, database:
        database.execute("UPDATE batches SET config = json_set(config, '$.batch.openings.file', ?)", [r"C:\a\.."])
    assert tabiya.session_config("c.tabiya", files="out").batch.openings.file == Path("out/file.pgn").absolute()


def test_run_names_a_file_that_has_changed(config, caplog):
    tabiya.run(config)
    edits = {
        "criteria.py": lambda data: data.replace(b"count +=", b"count -="),
        "rules.py": lambda data: data.replace(b"<= node.alpha", b"< node.alpha"),
        "openings.pgn": lambda data: data.replace(b"d4", b"c4"),
        "book.pgn": lambda data: data.replace(b"a6", b"Nf6"),
        "taught.book": lambda data: data.replace(b"Nf6", b"f5"),
        "a.network": lambda _: random_network(seed=2).to_bytes(),
    }
    for name, edit in edits.items():
        path = Path("in", name).absolute()
        path.write_bytes(edit(before := path.read_bytes()))
        with pytest.raises(tabiya.InputError) as refusal:
            tabiya.run(config)
        assert f"c.tabiya: {path} has changed since" in str(refusal.value) and "fresh=True" in str(refusal.value)
        path.write_bytes(before)
    Path("in/openings.pgn").write_text(f"\n\n{OPENINGS}")
    Path("in/book.pgn").unlink()
    assert tabiya.run(config).finished
    assert "book.pgn" in caplog.text and "the session has its own copy" in caplog.text


def test_syzygy_tables_come_out_of_a_session():
    for folder, name in (("a", "KRvK.rtbw"), ("b", "KQvK.rtbw")):
        Path(folder).mkdir()
        shutil.copy(public_data("syzygy") / name, folder)
    batch = {"openings": {"fen": "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"}, "adjudication": {"syzygy": ["a", "b"]}}
    for _ in range(2):
        tabiya.run(write_config("c.yaml", batch))
    for folder in "ab":
        shutil.rmtree(folder)
    assert tabiya.verify("c.tabiya").identical == 1
    assert tabiya.run(tabiya.session_config("c.tabiya", files="out"), "again.tabiya").endings == {"Syzygy tables": 1}


def test_run_points_to_the_command_that_was_meant(capsys):
    short = "--set", "maximumPlies=2", "--set", "searchOptions.nodes=10"
    for name, hint in (("tune-texel", "`tabiya tune`"), ("generate-strong", "`tabiya generate`"), ("strong", None)):
        assert main(["run", name, *short]) == 0
        said = capsys.readouterr().err
        assert hint in said if hint else "one game" not in said
    assert main(["run", "strong.tabiya"]) == 2
    assert "`tabiya resume strong.tabiya`" in capsys.readouterr().err

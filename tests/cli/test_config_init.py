import json
from pathlib import Path

import pytest

import tabiya
from tabiya.cli.app import main
from tests.experiments.helpers import inline  # noqa: F401


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("inline")
def test_the_file_runs_and_names_its_schema(capsys):
    assert main(["config", "init", "mine.yaml", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"file": "mine.yaml", "schema": "tabiya.schema.json"}
    schema = Path("mine.yaml").read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert json.loads(Path(schema).read_text()) == tabiya.json_schema()
    summary = tabiya.run(tabiya.load_config("mine.yaml", {"batch.games": 2, "maximumPlies": 10}), workers=1)
    assert (summary.pairings[0].first, summary.pairings[0].games) == ("usual", 2)


@pytest.mark.parametrize("preset", ["classic", "abyss", "xiangqi-neural", "sweep", "match", "tune-classic"])
def test_any_preset_gives_a_valid_file(preset):
    assert main(["config", "init", "mine.yaml", "--from", preset]) == 0
    assert main(["config", "check", "mine.yaml"]) == 0
    assert tabiya.load_config("mine.yaml").evaluation_options == tabiya.load_config(preset).evaluation_options


def test_a_file_is_extended_from_another_folder_and_the_comment_is_valid():
    Path("studies").mkdir()
    Path("my #1.yaml").write_text("maximumPlies: 77")
    for name in ("a.yaml", "b.yaml"):
        file = tabiya.init_config(Path("studies", name), "my #1.yaml").file
    file.write_text(file.read_text().replace("# sweep:", "sweep:"))
    config = tabiya.load_config(file)
    assert config.maximum_plies == 77 and config.batch.sweep


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["old.yaml"], "exists already"),
        (["new.pgn"], "ends in .yaml"),
        (["nowhere/new.yaml"], "there is no folder"),
        (["new.yaml", "--from", "strnog"], "did you mean strong"),
        (["new.yaml"], "Tabiya's schema would replace"),
    ],
)
def test_nothing_is_written_after_a_refusal(capsys, arguments, message):
    files = {"old.yaml": "name: old", "tabiya.schema.json": "[1]"}
    for name, text in files.items():
        Path(name).write_text(text)
    assert main(["config", "init", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert {path.name: path.read_text() for path in Path().iterdir()} == files

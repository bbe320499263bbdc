"""The config commands, and what all commands share."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import tabiya
from tabiya import InputError, load_config
from tabiya.cli import common
from tabiya.cli.app import main
from tabiya.cli.manual.markup import Table, markdown, roff
from tabiya.cli.manual.pages import generated_pages
from tests.support import ROOT


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.yaml").write_text("name: mine\n")
    return lambda *arguments: (main(arguments), *capsys.readouterr())


def test_show_applies_the_shared_flags(run):
    status, out, _ = run(
        "config", "show", "my.yaml", "--json", "--set", "maximumPlies=9", "--seed", "0", "--verbosity", "silent"
    )
    data = json.loads(out)
    assert (status, data["name"], data["maximumPlies"], data["randomSeed"]) == (0, "mine", 9, 0)
    assert data["ioOptions"]["uiOptions"]["verbosity"] == "Silent"
    assert run("config", "show", "my.yaml")[1].startswith("name: mine\ngame: chess\n")


def test_check_warns_of_missing_files_unless_silent(run):
    arguments = (
        "config",
        "check",
        "my.yaml",
        "--set",
        "batch.openings.file=a.pgn",
        "--set",
        "ioOptions.learning.filePath=b",
    )
    status, out, err = run(*arguments)
    assert (status, out) == (0, "my.yaml: valid\n")
    assert err.startswith("warning: batch.openings.file: ")
    assert err.count("\n") == 1
    assert run(*arguments, "--verbosity", "Silent")[2] == ""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["check", "my.yaml", "--set", "searchOptions.nodes"], "--set searchOptions.nodes: expected key.path=value"),
        (["check", "my.yaml", "--set", "searchOptions.nodes=[1"], "--set searchOptions.nodes=[1: this is not valid"),
        (["check", "my.yaml", "--set", "name.first=a"], "name: holds no keys"),
        (["check", "my.yaml", "--set", "\x1b[2J=1"], "\\x1b[2J"),
        (["check", "my.yaml", "--set", "batch.openings.fen=8/8 w"], "my.yaml: batch.openings.fen: "),
        (["check", "my.yaml", "--verbosity", "loud"], "expected Silent, Normal, Verbose or Deafening"),
        (["show", "absent.yaml"], "no file or preset named absent.yaml"),
        (["schema", "--game", "go"], "expected chess or xiangqi"),
        (["import", "absent.xml"], "absent.xml: cannot be read"),
        (["import", "absent.xml", "--output", "my.yaml"], "my.yaml exists already"),
        (["import", "absent.xml", "--release", "2"], "expected old or new"),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_why(run, arguments, expected):
    status, out, err = run("config", *arguments)
    assert (status, out) == (2, "")
    assert expected in err


def test_the_presets_are_listed_with_a_sentence_each(run):
    listed = json.loads(run("config", "list", "--json")[1])
    assert list(listed["presets"]) == sorted(path.stem for path in Path(listed["folder"]).glob("*/*.yaml"))
    assert listed["presets"]["gauntlet"] == "A gauntlet: the first player meets each of the others."
    assert all(summary.endswith((".", "?")) for summary in listed["presets"].values())
    lines = run("config", "list")[1].splitlines()
    assert dict(line.split(maxsplit=1) for line in lines[:-2]) == listed["presets"]


@pytest.mark.parametrize("group", [(), ("config",), ("book",)])
def test_help_cuts_no_summary_short(run, group):
    _, summaries = run(*group, "--help")[1].split("Commands:")
    assert "..." not in summaries


def test_the_schema_can_be_for_one_game(run):
    assert json.loads(run("config", "schema")[1])["properties"]["game"]["enum"] == ["chess", "xiangqi"]
    assert '"cannon"' not in run("config", "schema", "--game", "chess")[1]


@pytest.mark.parametrize(
    ("error", "status"), [(KeyboardInterrupt(), 130), (tabiya.TabiyaError("no"), 1), (OSError(28, "full", "f"), 1)]
)
def test_exit_statuses(run, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr(common, "load", fail)
    assert run("config", "check", "my.yaml")[0] == status


def test_a_position_takes_numbered_moves_in_any_notation(run):
    config = load_config("my.yaml")
    board = common.position(config, None, "1. e4 e7e5 2.Nf3 2... 2836")
    assert [move.uci() for move in board.move_stack] == ["e2e4", "e7e5", "g1f3", "b8c6"]
    with pytest.raises(InputError, match="--moves, move 2"):
        common.position(config, None, "e4 e4")


def test_json_is_strict(capsys):
    common.print_json({"elo": float("inf")})
    assert json.loads(capsys.readouterr().out) == {"elo": None}


def test_importing_tabiya_and_its_commands_loads_no_heavy_library():
    script = "import sys, tabiya.cli.registry as registry; registry.build_app(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "tabiya.cli.config" in modules
    assert not {"numpy", "numba", "chess", "rich", "textual", "scipy", "tabiya.config.models.root"} & set(modules)


def test_every_public_name_exists_and_is_in_the_manual():
    page = (ROOT / "docs" / "reference" / "python.md").read_text("utf-8")
    assert [name for name in tabiya.__all__ if not getattr(tabiya, name) or f"| `{name}" not in page] == []
    assert not hasattr(tabiya, "absent")


def test_the_generated_pages_are_current():
    stale = [name for name, text in generated_pages().items() if (ROOT / name).read_text("utf-8") != text]
    assert not stale, "run `make docs`"


def test_text_stays_text_in_the_pages():
    table = Table(("Key", "Meaning"), [("`a|b`", ".so \\fI é")])
    assert "| `a\\|b` |" in markdown("Title", [table])
    assert "\n\\&.so \\efI \\[u00E9]\n" in roff(1, "summary", [table])

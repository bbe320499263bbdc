"""Commands on copies of ``tests/fixtures``, and comparisons with what they printed when they were stored."""

import io
import json
import re
import shutil

from tabiya.cli.app import main
from tests.support import FIXTURES


def commands_in(folder, tmp_path, monkeypatch, capsys):
    """A function that runs a command in a copy of that folder of fixtures, and returns what it printed."""
    shutil.copytree(FIXTURES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path / folder.name)

    def run(line, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        status = main(line.split())
        out, err = capsys.readouterr()
        assert status == 0, err
        return out

    return run


def games(pgn):
    """Without what released exports wrote wrongly: mates counted from before the move, and a depth of 0 for none."""
    texts = (" ".join(game.split()) for game in re.split(r"\n\n(?=\[)", pgn))
    return [re.sub(r"\[%eval #[^\]]*\]|,0(?=\])|[{}]", "", text).split() for text in texts]


def in_keys_of(old, new):
    """``new`` without the keys that have been added since ``old``."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: in_keys_of(old[key], new[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(in_keys_of, old, new))
    return new


def assert_same_json(text, path):
    old = json.loads(path.read_bytes())
    assert in_keys_of(old, json.loads(text)) == old

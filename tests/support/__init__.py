"""Helpers that tests of every folder share."""

import subprocess
import sys
from pathlib import Path

import pytest

from tabiya.config.loading.loader import config_from_data
from tabiya.data.sources import DataReader

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
TABIYA = [sys.executable, "-m", "tabiya"]
NO_PUBLIC_DATA = "the public test data is not beside this checkout"


def read_scored(path, game):
    """The groups of games in any file of training data."""
    variant = {"variant": "chess960"} if game.is_chess960 else {}
    return (group.games for group in DataReader(config_from_data({"game": game.name} | variant)).file(path))


def public_data(name):
    """A file or folder of the public test data beside the checkout; skips the calling test where it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{NO_PUBLIC_DATA}: {name}")
    return path


def run_tabiya(*arguments, **options):
    """Run the real command in a new process."""
    options.setdefault("timeout", 600)
    return subprocess.run([*TABIYA, *map(str, arguments)], capture_output=True, encoding="utf-8", **options)


def syzygy_folders():
    """The tables of three men, and of four."""
    return [str(public_data(name)) for name in ("syzygy", "syzygy-4")]

import importlib.metadata
import logging
import shutil
import subprocess
import sys

import pytest

from tabiya import TabiyaError
from tabiya.engine.engine import load_kernel
from tabiya.kernel.toolchain import cache, processor
from tabiya.kernel.units import UNITS


def test_a_second_process_starts_from_the_cache_without_numba():
    load_kernel("chess")
    program = (
        "import sys, chess, tabiya\n"
        "result = tabiya.Engine(tabiya.load_config('classic')).search(chess.Board())\n"
        "print(result.depth, 'numba' in sys.modules)"
    )
    process = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (process.stdout, process.stderr) == ("4 False\n", "")


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """An empty cache, and a compiler that only records what it was asked for."""
    asked = []

    def compile_nothing(game, unit, paths):
        asked.extend(paths.values())
        cache.save(asked[-1], {"game": game}, b"code\nmore")

    monkeypatch.setenv("TABIYA_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "compile_unit", compile_nothing)
    return asked


def test_the_first_start_says_that_it_compiles_and_the_next_does_not(compilations, caplog, monkeypatch):
    monkeypatch.setattr(cache, "logger", logging.getLogger("test"))
    assert cache.fetch("chess", "search") == cache.fetch("chess", "search") == ({"game": "chess"}, b"code\nmore")
    assert len(compilations) == len(caplog.messages) == 1
    assert "Compiling" in caplog.messages[0]


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-1] + b"x", lambda data: b""])
def test_a_damaged_file_is_compiled_again(compilations, damage):
    cache.fetch("chess", "search")
    compilations[0].write_bytes(damage(compilations[0].read_bytes()))
    assert cache.fetch("chess", "search")[1] == b"code\nmore"
    assert len(compilations) == 2


def test_a_failed_compilation_is_an_error_with_its_cause(tmp_path, monkeypatch):
    monkeypatch.setenv("TABIYA_CACHE", str(tmp_path))
    with pytest.raises(TabiyaError, match=r"(?s)could not compile.*No module named .tabiya.kernel.draughts"):
        cache.fetch("draughts", "search")


def test_the_version_follows_the_games_own_sources_only(tmp_path, monkeypatch):
    sources = shutil.copytree(cache._SOURCES, tmp_path / "kernel")
    shutil.copytree(cache._SOURCES.parent / "config", tmp_path / "config")
    monkeypatch.setattr(cache, "_SOURCES", sources)
    version = cache.engine_version.__wrapped__
    before = version("chess"), version("xiangqi")
    with (sources / "chess" / "criteria" / "threats.py").open("a") as file:
        file.write("# changed\n")
    assert version("chess") != before[0]
    assert version("xiangqi") == before[1]


@pytest.mark.parametrize("unit", UNITS)
def test_every_units_version_follows_the_shared_evaluation(tmp_path, monkeypatch, unit):
    package = shutil.copytree(cache._SOURCES.parent, tmp_path / "tabiya", ignore=shutil.ignore_patterns("*.pyc"))
    monkeypatch.setattr(cache, "_SOURCES", package / "kernel")
    before = cache.engine_version.__wrapped__("chess", unit)
    with (package / "kernel" / "evaluation" / "terms.py").open("a") as file:
        file.write("# changed\n")
    assert cache.engine_version.__wrapped__("chess", unit) != before


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda patch: patch.setattr(sys, "version_info", (3, 99, 0)), id="Python"),
        pytest.param(lambda patch: pretend_to_upgrade(patch, "numba"), id="Numba"),
        pytest.param(lambda patch: pretend_to_upgrade(patch, "llvmlite"), id="llvmlite"),
        pytest.param(lambda patch: patch.setattr(processor, "host_triple", lambda: "riscv64-linux"), id="platform"),
        pytest.param(lambda patch: patch.setattr(processor, "describe", lambda: ("other", "")), id="processor"),
        pytest.param(lambda patch: patch.setenv("TABIYA_KERNEL", "checked"), id="checked"),
    ],
)
def test_another_compiler_or_target_has_another_file(monkeypatch, change):
    monkeypatch.delenv("TABIYA_KERNEL", raising=False)
    before = cache.cache_path("chess", "search")
    with monkeypatch.context() as patch:
        change(patch)
        assert cache.cache_path("chess", "search") != before
    assert cache.cache_path("chess", "search") == before


def pretend_to_upgrade(patch, package):
    version = importlib.metadata.version
    patch.setattr(importlib.metadata, "version", lambda name: "99.0" if name == package else version(name))

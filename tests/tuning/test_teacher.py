"""Who teaches a tuning, and what a teacher changes in its defaults."""

import json
from pathlib import Path

import numpy as np
import pytest

import tabiya
from tabiya.config.loading.loader import load_config
from tabiya.config.loading.sources import STRONGEST_PRESETS
from tabiya.engine.resources import NETWORK_BLOB
from tabiya.play.openings import judge_config
from tabiya.sessions import tuning as stored
from tabiya.sessions.store import Session
from tabiya.support.errors import TabiyaError
from tabiya.tuning.texel.plausible import emphases
from tabiya.tuning.texel.space import ParameterSpace
from tabiya.tuning.texel.tables import with_tables_to_tune
from tabiya.tuning.texel.teacher import Teacher
from tests.sessions.stored import commands_in
from tests.support import FIXTURES
from tests.tuning.support import QUICK, RANKS, TABLES, WEIGHTS, inline_games, stop_at  # noqa: F401


def classic(*parameters, **tuning):
    return load_config("classic", QUICK | {"tuning": {"parameters": parameters, **tuning}})


@pytest.mark.parametrize(("student", "variant"), [("classic", "chess960"), ("xiangqi", "standard")])
def test_the_teacher_is_the_strongest_preset_under_the_students_rules(student, variant):
    config = load_config(student, {"variant": variant})
    teacher, best = Teacher.strongest(config), load_config(STRONGEST_PRESETS[config.game]).evaluation_options
    assert (teacher.config.evaluation_options, teacher.config.variant) == (best, config.variant)
    assert teacher.resources.blobs == {NETWORK_BLOB: best.network.file_path.read_bytes()}


def test_a_session_keeps_its_teacher_when_another_becomes_the_strongest(tmp_path, monkeypatch):
    config = classic(RANKS, loop={"rounds": 1, "gateGames": 2}, texel={"games": 6, "minimumGames": 1}, confirm=None)
    whole = tabiya.tune(config, session=tmp_path / "whole.tabiya")
    with pytest.raises(KeyboardInterrupt):
        tabiya.tune(config, session=tmp_path / "a.tabiya", watcher=stop_at("Comparing lines"))
    monkeypatch.setitem(STRONGEST_PRESETS, "chess", "strong")
    resumed, other = (tabiya.tune(config, session=tmp_path / name) for name in ("a.tabiya", "b.tabiya"))
    assert resumed.to_json() == whole.to_json()
    assert (whole.teacher.split()[0], other.teacher) == ("neural", "strong")
    assert other.rounds[0].changes != whole.rounds[0].changes


def test_a_session_that_the_judge_taught_goes_on_with_the_judge(tmp_path, monkeypatch, capsys):
    command = commands_in(FIXTURES / "format-2", tmp_path, monkeypatch, capsys)
    result = json.loads(command("tune taught.yaml --output tuned.yaml --json --set tuning.loop.rounds=2"))
    assert (result["teacher"], len(result["steps"])) == ("the judge of openings", 2)
    tuned = load_config("tuned.yaml")
    assert len(tuned.evaluation_options.piece_square_tables.middle_game.knight) == 32
    with Session.read(Path("taught.tabiya")) as session:
        assert Teacher.of(session, tuned, True).config == judge_config("chess")


def test_a_stored_teacher_cannot_bring_code(tmp_path):
    with Session.write(tmp_path / "a.tabiya", "tune") as session:
        Teacher.of(session, classic(RANKS), False)
        files = session.put_files({"criterion/own": b"def own(): ..."}).digest
        stored.put_teacher(session, stored.read_teacher(session)._replace(files=files))
        with pytest.raises(TabiyaError, match="its teacher holds code"):
            Teacher.of(session, classic(RANKS), True)


@pytest.mark.parametrize(
    ("texel", "cells"),
    [
        ({}, 64),
        ({"fullTables": False}, 32),
        ({"teacher": False}, 32),
        ({"rounds": 1}, 32),
        ({"rounds": 1, "fullTables": True}, 64),
    ],
)
def test_tables_are_written_out_by_default_only_for_a_teacher(texel, cells):
    tables = with_tables_to_tune(classic(TABLES, texel=texel)).evaluation_options.piece_square_tables
    assert len(tables.middle_game.knight) == cells


def test_each_emphasis_doubles_one_kind_of_knowledge_and_leaves_material_alone():
    space = ParameterSpace(with_tables_to_tune(classic(RANKS, TABLES, f"{WEIGHTS}.mobility")))
    steps = emphases(space, np.ones(len(space.origin), bool), space.origin)
    moved = {
        frozenset(space.unknowns[index].path.rpartition(".")[0] for index in np.flatnonzero(step)): step
        for step in steps
    }
    groups = ["pawn"], ["king"], ["knight", "bishop", "rook", "queen"]
    phases = f"{TABLES}.middleGame", f"{TABLES}.endGame"
    tables = {frozenset(f"{phase}.{piece}" for piece in group) for phase in phases for group in groups}
    assert set(moved) == {frozenset([WEIGHTS]), *tables}
    kings = space.start.evaluation_options.piece_square_tables.end_game.king
    assert np.ptp(moved[frozenset([f"{TABLES}.endGame.king"])]) == pytest.approx(np.ptp(kings))

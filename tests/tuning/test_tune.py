"""Whole tunings, with their games."""

import json
import logging
import re

import pytest

import tabiya
from tabiya.cli.app import main
from tabiya.config.loading.loader import load_config
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError
from tabiya.tuning.verdicts import proven_sign
from tests.tuning.support import RANKS, configured, history, inline_games, stop_at  # noqa: F401

TEXEL = {"tuning": {"texel": {"games": 6, "rounds": 2, "minimumGames": 2}, "confirm": {"games": 4}}}
MARGIN = "searchOptions.reverseFutility.marginPerPly"
SPSA = {"tuning": {"method": "spsa", "parameters": [MARGIN, f"{RANKS}.rook"], "confirm": None}}
SPSA["tuning"]["spsa"] = {"iterations": 6, "pairs": 1, "perturbation": 0.3, "learningRate": 0.03}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    path = tmp_path_factory.mktemp("tuning") / "unbroken.tabiya"
    return tabiya.tune(configured(TEXEL), session=path, workers=2), path


def test_texel_resumes_to_the_same_result(unbroken, tmp_path):
    path, expected = tmp_path / "broken.tabiya", unbroken[0]
    for stage in ("Fitting", "Playing round-2", "Playing confirmation-2"):
        with pytest.raises(KeyboardInterrupt):
            tabiya.tune(configured(TEXEL), tmp_path / "out.yaml", path, watcher=stop_at(stage))
    assert "unproven: no match" in (tmp_path / "out.yaml").read_text()
    result = tabiya.tune(configured(TEXEL), tmp_path / "out.yaml", path)
    assert (result.rounds, result.verdict) == (expected.rounds, expected.verdict)
    assert load_config(tmp_path / "out.yaml") == expected.player != configured(TEXEL)


def test_a_score_horizon_changes_the_fit(unbroken, tmp_path):
    config = configured(TEXEL, **{"tuning.texel.scoreHorizon": 8, "tuning.confirm": None})
    assert tabiya.tune(config, session=tmp_path / "s.tabiya").rounds[0].evaluation != unbroken[0].rounds[0].evaluation


def test_each_batch_has_its_own_openings_and_the_latest_values(unbroken):
    result, path = unbroken
    with Session.read(path) as session:
        assert batch_names(session) == ["round-1", "round-2", "confirmation-2"]
        first, second, match = (StoredBatch(session, name) for name in batch_names(session))
        assert len({batch.opening(0) for batch in (first, second, match)}) == 3
        assert second.config_data["evaluationOptions"] == result.rounds[0].evaluation
        played = {name: json.loads(player.settings)["evaluationOptions"] for name, player in match.players.items()}
        assert played == {"tuned": result.rounds[1].evaluation, "start": first.config_data["evaluationOptions"]}
    assert [each.games for each in result.rounds] == [6, 12]
    assert history(path).confirmation == "confirmation-2"
    assert {len(values) for values in history(path).paths.values()} == {3}


def test_an_earlier_session_is_data_and_counts_once(unbroken, tmp_path):
    section = {"data": [str(unbroken[1])] * 2, "confirm": None}
    result = tabiya.tune(configured({"tuning": section}), session=tmp_path / "again.tabiya")
    assert 12 < result.rounds[0].games <= 16
    with pytest.raises(InputError, match="games of chess, not xiangqi"):
        tabiya.tune(configured({"tuning": section}, "xiangqi"), session=tmp_path / "other.tabiya")
    with pytest.raises(InputError, match="this file is in tuning"):
        tabiya.tune(configured({"tuning": section}), session=unbroken[1], fresh=True)


def test_a_changed_configuration_is_refused(unbroken):
    with pytest.raises(InputError, match=r"tuning\.texel\.smoothness: was 4"):
        tabiya.tune(configured(TEXEL, **{"tuning.texel.smoothness": 1}), session=unbroken[1])
    with pytest.raises(InputError, match="rounds cannot be less"):
        tabiya.tune(configured(TEXEL, **{"tuning.texel.rounds": 1}), session=unbroken[1])


def test_changed_data_is_refused_but_a_failed_start_binds_nothing(tmp_path):
    data, path = tmp_path / "data", tmp_path / "a.tabiya"
    config = configured({"tuning": {"data": [str(data)], "confirm": None}})
    lines = "4k3/8/8/8/8/8/P7/4K3 w - - 1-0\n4k3/8/8/8/8/8/P7/4K3 b - - 1/2-1/2\n"
    data.write_text("fen,score\n" + lines)
    with pytest.raises(InputError, match="line 1"):
        tabiya.tune(config, session=path)
    data.write_text(lines)
    assert tabiya.tune(config, session=path).rounds[0].games == 2
    data.write_text(lines * 2)
    with pytest.raises(InputError, match=r"contents of data file 1 .data. have changed"):
        tabiya.tune(config, session=path)


def test_spsa_is_the_same_when_stopped_or_extended(tmp_path):
    whole, broken = tmp_path / "whole.tabiya", tmp_path / "broken.tabiya"
    expected = tabiya.tune(configured(SPSA), session=whole)
    tabiya.tune(configured(SPSA, **{"tuning.spsa.iterations": 2}), session=broken)
    with pytest.raises(KeyboardInterrupt):
        tabiya.tune(configured(SPSA), session=broken, watcher=stop_at("SPSA iterations", 4))
    assert tabiya.tune(configured(SPSA), session=broken).config == expected.config != configured(SPSA)
    assert history(broken).paths == history(whole).paths
    assert len(history(whole).paths[MARGIN]) == 7


def test_spsa_on_a_cluster_equals_a_local_run(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    config, local, remote = configured(SPSA), tmp_path / "local.tabiya", tmp_path / "remote.tabiya"
    tabiya.tune(config, session=local)
    monkeypatch.undo()
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path / "dask"),
        silence_logs=logging.CRITICAL,
    ) as cluster:
        tabiya.tune(config, session=remote, scheduler=cluster.scheduler_address)
    assert history(remote).iterations == history(local).iterations


def test_spsa_follows_the_winner(tmp_path):
    nodes = "searchOptions.nodes"
    spsa = {"iterations": 3, "pairs": 2, "perturbations": {nodes: 299}, "learningRate": 0.03}
    section = {"tuning": {"method": "spsa", "parameters": [nodes], "confirm": None, "spsa": spsa}}
    config = configured(section, **{nodes: 300, "maximumPlies": 120})
    assert tabiya.tune(config, session=tmp_path / "a.tabiya").config.search_options.nodes > 350
    assert max(abs(each.net_wins) for each in history(tmp_path / "a.tabiya").iterations) in (3, 4)


def test_xiangqi_is_tuned_by_self_play(tmp_path):
    config = configured(TEXEL, "xiangqi", **{"tuning.texel.rounds": 1})
    result = tabiya.tune(config, tmp_path / "out.yaml", tmp_path / "a.tabiya")
    assert f"{RANKS}.cannon.middleGame" in result.changes
    assert result.confirmation.games == 4
    assert load_config(tmp_path / "out.yaml") == result.player


@pytest.mark.parametrize(
    ("pairs", "sign"),
    [
        ([0, 0, 0, 0, 0], 0),
        ([0, 0, 0, 0, 5], 0),
        ([0, 0, 0, 0, 6], 1),
        ([0, 0, 1, 3, 0], 0),
        ([0, 0, 200, 0, 0], 0),
        ([10, 45, 80, 50, 15], 0),
        ([10, 30, 80, 60, 20], 1),
        ([20, 60, 80, 30, 10], -1),
        ([200, 0, 0, 0, 0], -1),
    ],
)
def test_a_gain_is_unproven_until_a_match_shows_it(pairs, sign):
    assert proven_sign(pairs) == sign


def test_the_command_repairs_wrong_piece_values(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    settings = ["tuning.texel={games: 40, rounds: 1}", "tuning.confirm.games=40", "searchOptions.nodes=100"]
    # Further from the truth than the example's own, so that forty games are enough.
    settings.append("evaluationOptions.rankValues={pawn: 0.1, knight: 0.6, bishop: 0.15, rook: 0.25, queen: 0.4}")
    command = ["tune", "tune-texel", "--output", "tuned.yaml", *(f"--set={each}" for each in settings)]
    assert main([*command, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["validationLoss"]["after"] < found["validationLoss"]["before"]
    assert (found["confirmation"]["first"], found["confirmation"]["second"], found["proven"]) == (
        "tuned",
        "start",
        True,
    )
    assert main(command) == 0
    printed, tuned = capsys.readouterr().out, load_config("tuned.yaml").evaluation_options
    assert "The gain is proven" in printed
    assert printed.startswith("Centipawns, tables included")
    assert "king" not in printed
    [shown] = re.findall(r"rankValues.rook.endGame +0.25 +(\S+)", printed)
    assert float(shown) == tuned.rank_values.rook.end_game
    assert "# The gain is proven" in (tmp_path / "tuned.yaml").read_text()
    assert main(["config", "check", "tuned.yaml"]) == main(["status", "tune-texel.tabiya"]) == 0


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("mine.yaml", "is an input"),
        ("mine.tabiya", "would replace the session"),
        ("no/out.yaml", "no folder"),
        (".", "folder"),
    ],
)
def test_a_bad_output_is_refused_at_once(tmp_path, monkeypatch, capsys, output, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.yaml").write_text("name: mine\n")
    assert main(["tune", "mine.yaml", "--output", output]) == 2
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]

"""A real Dask cluster on the loopback interface."""

import logging
import os
import shutil
import signal
from pathlib import Path

import pytest

import tabiya
from tabiya.experiments import batches
from tabiya.exports.training import export_training_data
from tabiya.play.pools import open_pool
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.store import Session
from tests.engine.networks import random_network, with_network
from tests.experiments.helpers import InlinePool, scripted, small_config, without_times

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path_factory.mktemp("dask")),
        silence_logs=logging.CRITICAL,
    ) as running:
        yield running


def test_games_equal_a_local_runs_though_a_worker_is_killed_and_the_files_are_gone(cluster, tmp_path, monkeypatch):
    (files := tmp_path / "files").mkdir()
    (files / "lines.pgn").write_text("1. e4 e5 *\n\n1. e4 c5 *\n\n1. d4 d5 2. c4 *\n\n1. d4 Nf6 2. c4 *\n")
    players = {"a": {}, "b": {"ioOptions": {"pgnOptions": [{"databaseFilePath": str(files / "lines.pgn")}]}}}
    batch = {"games": 40, "players": players, "openings": {"randomPlies": 0}}
    config = small_config(batch, searchOptions={"nodes": 3000, "transpositions": {"megabytes": 1}}, maximumPlies=40)
    with monkeypatch.context() as patch:
        patch.setattr(batches, "open_pool", lambda *_: InlinePool())
        tabiya.run(config, tmp_path / "local.tabiya")
    killed = []

    def sabotage(tally):
        shutil.rmtree(files, ignore_errors=True)
        if tally.games and not killed:
            killed.append(tally.games)
            os.kill(cluster.workers[0].pid, signal.SIGKILL)

    tabiya.run(config, tmp_path / "dask.tabiya", scheduler=cluster.scheduler_address, watcher=sabotage)
    assert killed[0] < 40
    assert without_times(tmp_path / "dask.tabiya") == without_times(tmp_path / "local.tabiya")


def test_outside_engines_play_on_the_workers(cluster, tmp_path):
    config = small_config({"players": {"x": scripted("g1f3 g8f6 f3g1 f6g8", log=tmp_path / "log")}})
    summary = tabiya.run(config, tmp_path / "s.tabiya", scheduler=cluster.scheduler_address, workers=1)
    assert summary.endings == {"repetition": 1}
    assert Path(tmp_path / "log").read_text().count("quit") == 3
    with pytest.raises(tabiya.InputError, match="cannot start"):
        config = small_config({"players": {"x": {"command": "no-such-engine"}}})
        tabiya.run(config, tmp_path / "t.tabiya", scheduler=cluster.scheduler_address)


def test_a_worker_with_another_engine_is_refused_even_if_it_joins_late(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("tabiya.play.pools.cluster.engine_version", lambda _: "another")
    with pytest.raises(tabiya.TabiyaError, match=r"worker at tcp://127\.0\.0\.1:\d+ is refused.*engine another"):
        open_pool("chess", scheduler=cluster.scheduler_address)
    monkeypatch.setattr("tabiya.play.pools.cluster.ClusterPool._check_workers", lambda _: None)
    with pytest.raises(tabiya.TabiyaError, match="is refused"):
        tabiya.run(small_config({}), tmp_path / "s.tabiya", scheduler=cluster.scheduler_address)
    assert tabiya.status(tmp_path / "s.tabiya").games == 0


def test_an_address_that_is_no_address_is_refused():
    with pytest.raises(tabiya.InputError, match="cannot reach a Dask scheduler"):
        open_pool("chess", scheduler="nonsense://127.0.0.1:1")


def test_generated_games_equal_a_local_runs_and_the_jobs_carry_the_network(cluster, tmp_path):
    keys = {"randomSeed": 1, "searchOptions.softNodes": 20, "generation.positions": 1500}
    config, exports = with_network(tmp_path / "n", random_network(), alone=False, **keys), []
    tabiya.generate(config, tmp_path / "local.tabiya", workers=1)
    tabiya.generate(config, tmp_path / "dask.tabiya", positions=100, scheduler=cluster.scheduler_address)
    (tmp_path / "n").unlink()
    tabiya.resume(tmp_path / "dask.tabiya", positions=1500, scheduler=cluster.scheduler_address)
    for name in ("local", "dask"):
        with Session.read(tmp_path / f"{name}.tabiya") as session:
            exports.append(b"".join(export_training_data(StoredGeneration(session), "viriformat")))
    assert exports[0] == exports[1]
    assert len(exports[0]) > 6000


def test_a_study_grows_on_a_cluster(cluster, tmp_path):
    for depths in ([2], [1, 2]):
        config = small_config({"games": 2, "conditions": {"searchOptions.searchDepth": depths}})
        summary = tabiya.run(config, tmp_path / "s.tabiya", scheduler=cluster.scheduler_address)
    assert [(each.games, each.first_cost.depth) for each in summary.pairings] == [(2, 1), (2, 2)]

"""Real processes, really killed."""

import random
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

import tabiya
from tabiya.play.jobs import Job, Moved, Rules, make_player
from tabiya.play.pools import open_pool
from tabiya.sessions.records import Opening
from tests.experiments.helpers import (
    InlinePool,
    games_so_far,
    inline,  # noqa: F401
    scripted,
    small_config,
    wait_until,
    without_times,
    write_config,
)
from tests.support import TABIYA

SEARCH = {"nodes": 2000, "transpositions": {"megabytes": 1}, "retireKillerMovesAfter": 3}


def start(*arguments):
    return psutil.Popen([*TABIYA, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8")


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def stop(run, signal_number):
    """Standard error, once every process that the run started has gone."""
    family = run.children(recursive=True)
    assert family
    run.send_signal(signal_number)
    errors = run.communicate(timeout=120)[1]
    wait_until(lambda: all(map(is_gone, family)))
    return errors


def test_a_batch_killed_at_random_moments_gives_the_games_of_an_unbroken_one():
    # Far more games than will be played, so that no run can finish before it is killed.
    batch = {"games": 100_000, "players": {"a": {}, "b": {"searchOptions": {"quiescence": True}}}}
    config, rng = write_config("c.yaml", batch, searchOptions=SEARCH, maximumPlies=60), random.Random(7)
    for command, signal_number in [
        (["run", config, "--workers", "2"], signal.SIGKILL),
        (["resume", "c.tabiya", "--workers", "1"], signal.SIGKILL),
        (["run", config, "--workers", "1"], signal.SIGINT),
    ]:
        before, run = games_so_far("c.tabiya"), start(*command)
        try:
            wait_until(lambda: games_so_far("c.tabiya") > before)  # noqa: B023
            with pytest.raises(tabiya.InputError, match="another process is writing"):
                tabiya.resume("c.tabiya")
            time.sleep(rng.uniform(0, 0.2))
        finally:
            errors = stop(run, signal_number)
    assert (run.returncode, "tabiya resume c.tabiya" in errors, "Traceback" in errors) == (130, True, False)

    broken = without_times("c.tabiya")
    tabiya.run(tabiya.load_config(config, {"batch.games": len(broken)}), "whole.tabiya")
    assert broken == without_times("whole.tabiya")


def test_killing_the_runner_ends_an_outside_engine_in_mid_thought(tmp_path):
    log = tmp_path / "log"
    run = start("run", write_config("c.yaml", {"players": {"x": scripted("hang", log=log)}}), "--workers", "1")
    try:
        wait_until(lambda: log.exists() and "go depth" in log.read_text())
        assert len(run.children(recursive=True)) == 3
    finally:
        stop(run, signal.SIGKILL)


@pytest.mark.parametrize("python_path", [None, "mine"])
def test_a_program_gets_the_users_environment_and_not_the_workers(monkeypatch, python_path):
    for name in ("PYTHONPATH", "OPENBLAS_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)
    if python_path:
        monkeypatch.setenv("PYTHONPATH", python_path)
    entry = scripted("e2e4")
    record = 'echo "${PYTHONPATH-unset} ${OPENBLAS_NUM_THREADS-unset}" > seen; exec "$@"'
    entry["command"] = ["sh", "-c", record, "sh", *entry["command"]]
    config = small_config({"games": 1}, maximumPlies=1)
    program = make_player("program", tabiya.with_overrides(config, {"engine": entry}))
    with open_pool("chess", 1, None) as pool:
        pool.play([Job(None, program, make_player("own", config), Opening(), 1, Rules.of(config))])
    assert Path("seen").read_text() == f"{python_path or 'unset'} unset\n"


def test_a_worker_survives_cancelling_and_errors_and_is_replaced_when_it_dies(caplog):
    def job(config, key=None):
        player = make_player("p", config)
        return Job(key, player, player, Opening(), 0, Rules.of(config))

    others = set(psutil.Process().children())
    quick, slow = (small_config({}, searchOptions=SEARCH | {"nodes": nodes}) for nodes in (100, 100_000))
    endless = small_config({}, searchOptions={"nodes": 300_000}, maximumPlies=None, drawRules={"repetitions": 100})
    [expected] = InlinePool().play([job(slow)])
    with open_pool("chess", 1) as pool:
        pool.submit(job(endless, "endless"))
        wait_until(lambda: isinstance(pool.next_event(1), Moved))
        pool.cancel(["endless"])
        with pytest.raises(tabiya.InputError, match="cannot start"):
            pool.play([job(tabiya.with_overrides(quick, {"engine.command": "no-such-engine"}))])

        [worker] = set(psutil.Process().children()) - others
        pool.submit(job(slow, "slow"))
        wait_until(lambda: isinstance(pool.next_event(1), Moved))
        worker.kill()
        events = []
        wait_until(lambda: events.append(pool.next_event(1)) or pool.is_idle)
        assert len(pool.play([job(quick)] * 2)) == 2
    assert events[-1].record.uci_moves == expected.uci_moves
    assert "a worker died (killed by signal 9)" in caplog.text
    assert set(psutil.Process().children()) <= others

"""A runner starts a worker, which starts an engine that heeds neither its input nor its parent."""

import contextlib
import subprocess
import sys
import time

import psutil
import pytest

from tabiya.support.children import kill_group, start_child

WORKER = """
import os, sys
from tabiya.support.children import exit_with_group, start_child, take_standard_input
orders = take_standard_input()
assert sys.stdin.read() == ""
engine = start_child([sys.executable, "-c", "import time; time.sleep(200)"])
print(engine.pid, flush=True)
os.read(orders, 1)
exit_with_group()
"""
RUNNER = """
import sys
from tabiya.support.children import start_child
worker = start_child([sys.executable, "-c", sys.argv[1]], own_group=True)
print(worker.stdout.readline().decode(), end="", flush=True)
sys.stdin.read()
"""


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.is_running() and (sys.platform == "win32" or process.status() != psutil.STATUS_ZOMBIE)
    return False


@pytest.mark.parametrize("victim", ["runner", "worker"])
def test_an_engine_ends_with_whatever_is_killed_above_it(victim):
    command = [sys.executable, "-c", *([RUNNER] if victim == "runner" else []), WORKER]
    with start_child(command, own_group=True, stderr=subprocess.STDOUT) as top:
        engine = psutil.Process(int(top.stdout.readline()))
        try:
            top.kill() if victim == "runner" else kill_group(top)
            deadline = time.monotonic() + 100
            while is_alive(engine):
                assert time.monotonic() < deadline
                time.sleep(0.02)
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                engine.kill()

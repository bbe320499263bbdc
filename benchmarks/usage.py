"""The time and memory that a `tabiya` command takes."""

import contextlib
import os
import subprocess
import sys
import time
from dataclasses import dataclass

import psutil


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(*arguments: object) -> Usage:
    """Of the command and its workers together."""
    began, before, peak = time.perf_counter(), os.times(), 0
    with psutil.Popen([sys.executable, "-m", "tabiya", *map(str, arguments)], stdout=subprocess.DEVNULL) as command:
        while command.poll() is None:
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
            time.sleep(0.1)
    if command.returncode:
        sys.exit(f"tabiya {arguments[0]} failed")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(time.perf_counter() - began, cpu, peak / 2**20)

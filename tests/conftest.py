import json
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, settings

from tabiya.cli.app import main
from tabiya.kernel.toolchain.cache import fetch
from tests.support import NO_PUBLIC_DATA

# A shell starts background jobs with Ctrl-C ignored, and the tests that send it would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_sessionstart(session):
    """Compile first, so that no test meets the wait or its message."""
    if not hasattr(session.config, "workerinput"):
        with ThreadPoolExecutor() as threads:
            list(threads.map(fetch, ["chess", "xiangqi"] * 2, ["search"] * 2 + ["problems"] * 2))


def pytest_terminal_summary(terminalreporter):
    if count := sum(NO_PUBLIC_DATA in str(report.longrepr) for report in terminalreporter.stats.get("skipped", [])):
        terminalreporter.write_line(f"Tests skipped because ../shared/data is absent: {count}", yellow=True)


@pytest.fixture
def command(capsys):
    """Runs a command in this process, and returns what it printed."""

    def run(*arguments, status=0):
        assert main([str(argument) for argument in arguments]) == status
        return capsys.readouterr()

    return run


@pytest.fixture
def answer(command):
    return lambda *arguments: json.loads(command(*arguments, "--json").out)

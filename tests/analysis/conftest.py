import json

import pytest

from tabiya.cli.app import main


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

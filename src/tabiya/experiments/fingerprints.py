"""What a player is, whatever it is called and whichever release stored it."""

import hashlib
import json
import re
from typing import Any

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.engine import OutsideEngine
from tabiya.sessions.records import Player

_NOT_OF_PLAY = ("name", "batch", "generation", "tuning", "play", "randomSeed")
_FOLDER = re.compile(r'"(?:[A-Za-z]:)?[/\\][^"]*[/\\]')


def playing_keys(player: Player) -> dict[str, Any]:
    """The part of its configuration that bears on its games."""
    keys = {key: value for key, value in dump_config(player.config()).items() if key not in _NOT_OF_PLAY}
    del keys["ioOptions"]["uiOptions"], keys["ioOptions"]["persistence"]
    program = player.program and OutsideEngine.model_validate_json(player.program).model_dump(mode="json")
    return keys | {"engine": program}


def fingerprint(keys: dict[str, Any]) -> str:
    """Equal for `playing_keys` that differ at most in the folders of their files."""
    return hashlib.sha256(_FOLDER.sub('"', json.dumps(keys, sort_keys=True)).encode()).hexdigest()

"""Every start of a player must find what the run began with: on every worker, and after any rebuild."""

import json
from collections.abc import Mapping

from tabiya.players.identity import Identity, TableSet
from tabiya.sessions.records import Player
from tabiya.support.errors import TabiyaError


def pins_for(player: Player, tried: Mapping[Player, Identity | TableSet | None]) -> tuple[tuple[str, str], ...]:
    """A tuning's players differ in their options, so one is pinned to whatever was tried with its command."""
    if player.program is None and not player.tablebases:
        return ()
    checksums: dict[str, str] = {}
    for other, found in tried.items():
        if isinstance(found, Identity) and _command(other) == _command(player):
            checksums |= {"": found.sha256} | found.files
        elif isinstance(found, TableSet) and player.program is None and other.settings == str(player.tablebases):
            checksums[""] = found.digest
    return tuple(checksums.items())


def _command(player: Player) -> object:
    return player.program and [json.loads(player.program).get(key) for key in ("command", "directory")]


def require_pinned(player: Player, found: Identity | TableSet) -> None:
    if isinstance(found, TableSet):
        now = [("", found.digest, "its set of Syzygy tables")]
    else:
        now = [("", found.sha256, found.path), *((path, digest, path) for path, digest in found.files.items())]
    for key, digest, what in now:
        if dict(player.pinned).get(key, digest) != digest:
            raise TabiyaError(
                f"the player {player.name} is not the one that this run began with: {what} has changed, or differs "
                "between workers. The games so far are kept."
            )

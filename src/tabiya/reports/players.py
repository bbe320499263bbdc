"""How the players' configurations differ from that of one of them."""

import json
from collections import Counter
from typing import Any, NamedTuple

from tabiya.config.loading.writer import to_yaml
from tabiya.config.models.search import LIMITS
from tabiya.experiments.changes import differences
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Player
from tabiya.support.sharing import shareable


class ChangedKey(NamedTuple):
    key: str
    reference: Any
    own: Any


class PlayerComparison(NamedTuple):
    reference: str
    reference_yaml: str
    others: dict[str, list[ChangedKey]]


def compare(batch: StoredBatch) -> PlayerComparison:
    players = batch.players
    meetings = Counter(name for pairing in batch.pairings() for name in (pairing.second, pairing.first))
    # The base or a gauntlet's anchor; but one of Tabiya's own, since an outside engine has few keys.
    bases = {pairing.second for pairing in batch.pairings() if pairing.varied}
    name = min(meetings, key=lambda each: (players[each].program is not None, each not in bases, -meetings[each]))
    reference = _settings(players[name])
    others = {other: _differences(players[name], player) for other, player in players.items() if other != name}
    return PlayerComparison(name, to_yaml(shareable(reference)), others)


def _differences(reference: Player, player: Player) -> list[ChangedKey]:
    old, new = _settings(reference), _settings(player)
    if player.program is not None:
        old = {key: old[key] for key in new if key in old} | _limits(old)
    found = [ChangedKey(key, shareable(was, key), shareable(own, key)) for key, was, own in differences(old, new)]
    if not found and player.files != reference.files:
        return [
            ChangedKey("the contents of its books or criteria", reference.files.digest[:8], player.files.digest[:8])
        ]
    return found


def _settings(player: Player) -> dict[str, Any]:
    settings = json.loads(player.settings)
    if player.program is not None:
        return dict(json.loads(player.program)) | _limits(settings)
    return {key: value for key, value in settings.items() if key not in ("name", "batch", "tuning", "play")}


def _limits(settings: dict[str, Any]) -> dict[str, Any]:
    return {"searchOptions": {key: settings["searchOptions"].get(key) for key in LIMITS}}

"""A batch takes in the players, swept values, conditions and games that have been added to its file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.experiments.changes import Change, changed_keys, changes_between, is_under, refusal
from tabiya.experiments.fingerprints import fingerprint, playing_keys
from tabiya.experiments.plan import Plan
from tabiya.experiments.programs import Programs
from tabiya.play.pools import Pool
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Pairing, Player

_DESIGN = ("players", "design", "sweep", "sweepMode", "ablation", "conditions")
_DESIGN_PATHS = tuple(f"{lead}batch.{key}" for key in _DESIGN for lead in ("", "the order of "))


def extended(batch: StoredBatch, config: Config, pool: Pool) -> StoredBatch:
    """The batch as if it had begun with ``config``. A change that would alter or drop a stored pairing is refused."""
    session, games = batch.session, config.batch.games
    # A batch of one game has no random opening, as a larger one would have.
    may_grow = all(draws for _, draws in batch.opening_draws())
    keeps_games = games == batch.games_per_pairing or (may_grow and games > batch.games_per_pairing)
    changed = changed_keys(
        session, batch.config_data, config, ("generation", "tuning") + ("batch.games",) * keeps_games
    )
    if others := [each for each in changed if not (may_grow and is_under(each[0], _DESIGN_PATHS))]:
        raise refusal(session, others)
    batch.set_games_per_pairing(max(games, batch.games_per_pairing))
    if not changed:
        return batch
    plan = Plan.of(config.model_copy(update={"random_seed": batch.config_data["randomSeed"]}), pool)
    if (places := _places(batch, plan)) is None:
        raise refusal(session, [each for each in changed if not _is_addition(each)] or changed)
    return _redesigned(batch, plan, places)


def _is_addition(change: Change) -> bool:
    path, old, new = change
    if path.startswith(("batch.sweep.", "batch.conditions.")):
        return isinstance(old, list) and isinstance(new, list) and all(value in new for value in old)
    return path.count(".") == 2 and old is None


def _places(batch: StoredBatch, plan: Plan) -> list[int] | None:
    """Where each stored pairing is among the plan's, by what its players are. None if one is not there."""
    planned = {player.name: player for player in plan.players}
    old_keys = {name: batch.session.decode(playing_keys, player) for name, player in batch.players.items()}
    new_keys = {name: playing_keys(player) for name, player in planned.items()}
    old_prints, new_prints = ({name: fingerprint(each) for name, each in keys.items()} for keys in (old_keys, new_keys))
    candidates = defaultdict[tuple[str, str, bool], list[int]](list)
    for place, each in enumerate(plan.pairings):
        candidates[new_prints[each.first], new_prints[each.second], each.is_self_play].append(place)

    @cache
    def is_same(old: str, new: str) -> bool:
        return old_keys[old] == new_keys[new] or not changes_between(batch.session, old_keys[old], new_keys[new])

    def plays_as(old: Pairing, new: Pairing) -> bool:
        return is_same(old.first, new.first) and is_same(old.second, new.second)

    places = []
    for old in batch.pairings():
        free = candidates[old_prints[old.first], old_prints[old.second], old.is_self_play]
        alike = [place for place in free if plays_as(old, plan.pairings[place])]
        if not alike:
            return None
        places.append(max(alike, key=lambda place: _resemblance(old, plan.pairings[place])))
        free.remove(places[-1])
    return places


def _resemblance(old: Pairing, new: Pairing) -> int:
    """Chooses among pairings whose players differ only in name."""
    same_names = (old.plain(old.first) == new.plain(new.first)) + (old.plain(old.second) == new.plain(new.second))
    return same_names + (old.varied == new.varied) + (old.conditions == new.conditions)


def _redesigned(batch: StoredBatch, plan: Plan, places: Sequence[int]) -> StoredBatch:
    pairings, former_names = list(plan.pairings), dict[str, str]()
    for old, place in zip(batch.pairings(), places, strict=True):
        new = pairings[place] = replace(pairings[place], counted=old.counted, verdict=old.verdict)
        former_names |= {new.first: old.first, new.second: old.second}
    players = [_as_stored(player, batch.players, former_names) for player in plan.players]
    design = dump_config(plan.config)["batch"]
    data = batch.config_data | {"batch": batch.config_data["batch"] | {key: design[key] for key in (*_DESIGN, "games")}}
    Programs.read(batch.session, batch.name).renamed(former_names).store(batch.session, batch.name)
    return batch.redesigned(data, players, pairings, places)


def _as_stored(player: Player, stored: Mapping[str, Player], former_names: Mapping[str, str]) -> Player:
    """One that has played keeps the session's copies of its files, so that a change in them is noticed."""
    return replace(stored[former_names[player.name]], name=player.name) if player.name in former_names else player

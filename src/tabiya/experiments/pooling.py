"""Joins the pairings that several sessions share."""

import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tabiya.engine.engine import engine_version
from tabiya.engine.resources import Resources
from tabiya.experiments.changes import differences
from tabiya.experiments.fingerprints import fingerprint, playing_keys
from tabiya.experiments.programs import Programs, program_settings
from tabiya.experiments.summary import PairingSummary, elo_cells
from tabiya.experiments.tally import PairingTally
from tabiya.experiments.verification.repeating import why_not_repeated
from tabiya.formats.json_data import json_of
from tabiya.play.pools import open_pool
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import GameKey, GameResult, Pairing, Player
from tabiya.sessions.store import Session
from tabiya.statistics.agreement import chance_of_such_scatter
from tabiya.support.errors import InputError
from tabiya.support.notebook import html_table
from tabiya.support.sharing import shareable

_FALSE_ALARMS = 0.05
"""The chance that sessions which agree are warned of, in any of their pairings."""
_MOST_KEYS_SHOWN = 3
_RULES = ("game", "variant", "drawRules", "maximumPlies")

_Unit = tuple[GameResult, ...]
"""The games on one opening: a pair, or one alone. The first player has White in those with even numbers."""


class SessionShare(NamedTuple):
    session: str
    seed: int
    pairing: PairingSummary

    def to_json(self) -> dict[str, Any]:
        return {"session": self.session, "seed": self.seed, **self.pairing.to_json()}


@dataclass(frozen=True)
class PooledPairing(PairingSummary):
    sessions: tuple[SessionShare, ...] = ()
    """Each one's own scores, for the same first player."""
    agreement: float = 1.0
    """The chance that the same players would give scores as far apart as these sessions' are."""

    def to_json(self, paths: bool = False) -> dict[str, Any]:
        return super().to_json(paths) | json_of(self, "sessions", "agreement")


@dataclass(frozen=True)
class Pooled:
    sessions: tuple[str, ...]
    pairings: tuple[PooledPairing, ...]
    warnings: tuple[str, ...]

    @property
    def games(self) -> int:
        return sum(each.games for each in self.pairings)

    @property
    def heading(self) -> str:
        return f"{', '.join(self.sessions)}: {self.games:,} games"

    def _repr_html_(self) -> str:
        rows = []
        for each in self.pairings:
            named = [(each.title, each), *((f"… {part.session}", part.pairing) for part in each.sessions)]
            rows += [(name, f"{row.wins}-{row.draws}-{row.losses}", *elo_cells(row)) for name, row in named]
        return html_table(self.heading, ("Pairing", "W-D-L", "Elo (95%)", ""), rows, self.warnings)

    def to_json(self) -> dict[str, Any]:
        return json_of(self, "sessions", "games", "pairings", "warnings")


@dataclass(frozen=True)
class _Match:
    """One session's pairing."""

    session: str
    seed: int
    pairing: Pairing
    players: tuple[dict[str, Any], ...]
    """All that makes each of the two the player that it is."""
    prints: tuple[str, ...]
    setting: dict[str, Any]
    """Its openings and adjudication, which may differ between matches that are joined."""
    units: list[_Unit]
    is_finished: bool

    def reversed(self) -> "_Match":
        pairing = replace(self.pairing, first=self.pairing.second, second=self.pairing.first, varied={})
        units = [
            tuple(each._replace(key=GameKey(0, each.key.number ^ 1)) for each in unit[::-1]) for unit in self.units
        ]
        return replace(self, pairing=pairing, players=self.players[::-1], prints=self.prints[::-1], units=units)

    def summary(self, units: Iterable[_Unit]) -> PairingSummary:
        tally = PairingTally(replace(self.pairing, verdict=None), None)
        for place, unit in enumerate(units):
            for each in unit:
                tally.count(each._replace(key=GameKey(0, 2 * place + each.key.number % 2)))
        return replace(tally.summary(0), finished=self.is_finished)


def pool(*sessions: str | os.PathLike[str] | Iterable[str | os.PathLike[str]]) -> Pooled:
    """Join the pairings that have the same players, whatever they are called. A game in several sessions counts once.

    The sessions are only read, and nothing that they name is run.
    """
    given = (([each] if isinstance(each, str | os.PathLike) else each) for each in sessions)
    if not (paths := list(map(Path, chain.from_iterable(given)))):
        raise InputError("name at least one session to pool")
    names, warnings = _names(paths), list[str]()
    has_several_builds = len(set(map(_signature, paths))) > 1
    groups = defaultdict[Hashable, list[_Match]](list)
    for path, name in zip(paths, names, strict=True):
        with Session.read(path) as store:
            batch, seen = StoredBatch(store), Counter[Hashable]()
            signature, now = batch.engine_signature, engine_version(batch.game.name)
            signature = now if has_several_builds and signature != now and _plays_as_now(batch) else signature
            warnings += (f"{name}: {text}" for text in Programs.of(batch).mixing_warnings)
            matches = store.decode(_matches, batch, name, signature)
        for match in matches:
            identity = *sorted(match.prints), match.pairing.is_self_play
            seen[identity] += 1  # One session's own pairings stay apart.
            group = groups[identity, seen[identity]]
            group.append(match.reversed() if group and group[0].prints != match.prints else match)
    pairings = tuple(map(_joined, groups.values()))
    shared = sum(len(group) > 1 for group in groups.values())
    for pairing, group in zip(pairings, groups.values(), strict=True):
        warnings += (f"{pairing.title}: {text}" for text in _doubts(pairing, group, shared))
    warnings += _namesakes(pairings, [group[0] for group in groups.values()])
    if len(paths) > 1 and not shared:
        warnings.append("these sessions have no pairing in common, so nothing was joined")
    return Pooled(tuple(names), pairings, tuple(warnings))


def _names(paths: Sequence[Path]) -> list[str]:
    """Without folders, unless those are what tells them apart."""
    names = [path.name for path in paths]
    return names if len(set(names)) == len(set(paths)) else list(map(str, paths))


def _signature(path: Path) -> str:
    with Session.read(path) as store:
        if store.kind != "run":
            raise InputError(
                f"{path}: this session belongs to `tabiya {store.kind}`, and only those of `run` are pooled"
            )
        return StoredBatch(store).engine_signature


def _matches(batch: StoredBatch, name: str, signature: str) -> list[_Match]:
    programs = Programs.of(batch)
    players = {each: _identity(player, programs, signature, name) for each, player in batch.players.items()}
    prints = {each: fingerprint(keys) for each, keys in players.items()}
    pairings, options = batch.pairings(), batch.config.batch
    units: list[dict[int, _Unit]] = [{} for _ in pairings]
    for result in batch.results():
        pairing, number = pairings[result.key.pairing], result.key.number
        if pairing.counted is None or number < pairing.counted:
            own, opening = units[result.key.pairing], pairing.opening_number(number)
            own[opening] = (*own.get(opening, ()), result)
    starts = options.openings.model_dump(mode="json", include={"fen", "plies", "random_plies"})
    setting = {
        "openings": [starts, batch.get("openings")],
        "adjudication": shareable(options.adjudication.model_dump(mode="json")),
    }
    matches = []
    for each, own in zip(pairings, units, strict=True):
        is_finished = bool(each.verdict) or sum(map(len, own.values())) >= batch.games_per_pairing
        sides = (players[each.first], players[each.second]), (prints[each.first], prints[each.second])
        seed = batch.config.random_seed or 0
        matches.append(_Match(name, seed, each, *sides, setting, list(own.values()), is_finished))
    return matches


def _plays_as_now(batch: StoredBatch) -> bool:
    """Whether this build repeats a sample of another build's games. Users' code is never run to find that out."""
    players = batch.with_files(batch.players.values()).values()
    if any(each.tablebases or Resources(each.files.blobs).has_code for each in players):
        return False
    with open_pool(batch.game.name) as workers:
        return why_not_repeated(batch, workers) is None


def _identity(player: Player, programs: Programs, signature: str, session: str) -> dict[str, Any]:
    """One that changed during its session is nobody but itself, so it is known by that session's name."""
    keys = playing_keys(player)
    if player.program is not None:
        versions = programs.versions.get(player.name, ())
        program = versions[0].identity.settings_key if len(versions) == 1 else session
        return {key: keys[key] for key in _RULES} | {"the program": program, "its limits": program_settings(player)}
    tables = sorted(each.digest for each in (programs.builds[-1].tables or {}).values()) if player.tablebases else []
    build = session if any(each.changes for each in programs.builds) else signature
    return keys | {"the contents of its files": [player.files.digest, *tables], "the build of Tabiya": build}


def _joined(group: Sequence[_Match]) -> PooledPairing:
    fresh = _fresh_units(group)
    joint = replace(group[0].summary(chain.from_iterable(fresh)), finished=all(each.is_finished for each in group))
    shares = tuple(SessionShare(each.session, each.seed, each.summary(each.units)) for each in group)
    parts = [each.summary(units) for each, units in zip(group, fresh, strict=True)]
    counts = [(each.losses, each.draws, each.wins) if each.is_self_play else each.pairs for each in parts]
    return PooledPairing(**vars(joint), sessions=shares, agreement=chance_of_such_scatter(counts))


def _fresh_units(group: Sequence[_Match]) -> list[list[_Unit]]:
    """Each match's, without those that an earlier one has, and without a lone game that another has in a pair."""

    def games_of(unit: _Unit) -> tuple[tuple[bool, int], ...]:
        return tuple((group[0].pairing.first_is_white(each.key.number), each.digest) for each in unit)

    paired = [{game for unit in each.units if len(unit) > 1 for game in games_of(unit)} for each in group]
    seen, fresh = Counter[Hashable](), list[list[_Unit]]()
    for place, match in enumerate(group):
        own, others = Counter[Hashable](), paired[:place] + paired[place + 1 :]
        fresh.append([])
        for unit in match.units:
            own[games := games_of(unit)] += 1
            if own[games] > seen[games] and not (len(unit) == 1 and any(games[0] in each for each in others)):
                fresh[-1].append(unit)
        seen |= own
    return fresh


def _doubts(pairing: PooledPairing, group: Sequence[_Match], shared: int) -> Iterator[str]:
    if len(group) == 1:
        return
    if pairing.agreement < _FALSE_ALARMS / shared:
        yield f"the sessions disagree by more than chance explains (p = {pairing.agreement:.2g})"
    if copies := sum(each.pairing.games for each in pairing.sessions) - pairing.games:
        yield f"{copies:,} of the games are in more than one session, and count once"
    for key in group[0].setting:
        if any(each.setting[key] != group[0].setting[key] for each in group):
            yield f"the sessions differ in batch.{key}, on which Elo depends"
    if any(each.pairing.verdict for each in group):
        yield "a sequential test chose when to stop, which biases the estimate towards its verdict"


def _namesakes(pairings: Sequence[PooledPairing], matches: Sequence[_Match]) -> Iterator[str]:
    """Why pairings with the same names were not joined."""
    first_of: dict[str, _Match] = {}
    for pairing, match in zip(pairings, matches, strict=True):
        first = first_of.setdefault(pairing.title, match)
        changes = chain.from_iterable(map(differences, first.players, match.players))
        if keys := list(dict.fromkeys(path for path, *_ in changes)):
            shown = ", ".join(keys[:_MOST_KEYS_SHOWN] + ["and more"] * (len(keys) > _MOST_KEYS_SHOWN))
            yield f"{pairing.title}: {first.session} and {match.session} are not joined, as they differ in {shown}"

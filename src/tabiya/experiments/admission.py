"""Before games are added to a session: whether those about to play are the ones who played its earlier games."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tabiya.config.models.root import Config
from tabiya.config.models.syzygy import each_folder
from tabiya.engine.engine import engine_version
from tabiya.experiments.programs import Build, Programs, Version, find_twins, twins_text
from tabiya.experiments.verification.repeating import why_not_repeated
from tabiya.play.pools import Pool
from tabiya.players.identity import TableSet
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.generation import StoredGeneration
from tabiya.sessions.records import Player
from tabiya.sessions.store import Session
from tabiya.support.errors import InputError, argument
from tabiya.version import __version__

_ADJUDICATION = "adjudication"
_MOST_CHANGES_SHOWN = 10
_LOG = logging.getLogger(__name__)


class Participants(NamedTuple):
    """Those about to play."""

    game: str
    players: Mapping[str, Player]
    adjudication_tables: TableSet | None = None
    """Unless the session has its own copies."""

    @classmethod
    def of(cls, config: Config, players: Mapping[str, Player], reads_adjudication_tables: bool) -> "Participants":
        folders = config.batch.adjudication.syzygy if reads_adjudication_tables else None
        return cls(config.game, players, TableSet.in_folders(each_folder(folders)) if folders else None)


def admit_to_series(series: StoredBatch | StoredGeneration, config: Config, pool: Pool, accept_changes: bool) -> None:
    """For a batch or a generation that has games left to play."""
    session, before = series.session, Programs.of(series)
    games = series.finished_games()
    reads_tables = isinstance(series, StoredBatch) and not session.has_files(series.get("tables", ""))
    # A player with tables is started, which needs its files.
    players = {**series.players, **series.with_files(each for each in series.players.values() if each.tablebases)}
    lineup = Participants.of(config, players, reads_tables)
    now = admit(session, before, games, lineup, pool, accept_changes, lambda: why_not_repeated(series, pool))
    now.store(session, series.name)
    if isinstance(series, StoredBatch):
        series.put("engineVersion", now.builds[-1].signature)
        if _is_another_lineup(before, now):
            series.forget_unfinished()  # Or two players would share one game.
    else:
        series.engine_signature = now.builds[-1].signature


def _is_another_lineup(before: Programs, now: Programs) -> bool:
    old, new = before.builds[-1], now.builds[-1]
    return (
        (old[:2] != new[:2] and (bool(new.changes) or not new.games_before))
        or old.tables not in (None, new.tables)
        or any(
            now.versions[name][-1].identity.changes_since(versions[-1].identity, lists_every_file=False)
            for name, versions in before.versions.items()
        )
    )


def admit(
    session: Session,
    before: Programs,
    games: int,
    lineup: Participants,
    pool: Pool,
    accept_changes: bool,
    why_not_alike: Callable[[], str | None],
) -> Programs:
    """The record, with the lineup added to it after so many games. A change is refused unless it is accepted.

    ``why_not_alike`` is asked only if another build of Tabiya has played, and gives None if this one plays the same.
    """
    players = list(lineup.players.values())
    identities = pool.try_players([each for each in players if each.program is not None])
    versions, changes = dict(before.versions), list[str]()
    lists_every_file = bool(before.builds) and before.builds[-1].tables is not None
    for name, identity in identities.items():
        known = versions[name] = [each for each in versions.get(name, ()) if each.games_before < games]
        if not known or (found := identity.changes_since(known[-1].identity, lists_every_file=lists_every_file)):
            changes += [f"{name}: {each}" for each in found] if known else []
            known.append(Version(identity, games))
        else:
            known[-1] = known[-1]._replace(identity=identity)

    tables = pool.try_tables(players)
    tables |= {_ADJUDICATION: lineup.adjudication_tables} if lineup.adjudication_tables else {}
    build = Build(__version__, engine_version(lineup.game), tables, games)
    has_own_players = any(each.program is None for each in players)
    builds, changes_of_build = _with_build(before, build, why_not_alike if has_own_players else lambda: None)
    _refuse_or_warn(session, [*changes, *changes_of_build], accept_changes)
    twins = find_twins(lineup.players, identities)
    for text in map(twins_text, twins):
        _LOG.warning("%s", text, extra={"topic": text})
    return Programs(versions, twins, builds)


def _with_build(
    before: Programs, build: Build, why_not_alike: Callable[[], str | None]
) -> tuple[list[Build], tuple[str, ...]]:
    """The builds that will have played, and how the new one differs from the last."""
    builds = [each for each in before.builds if each.games_before < build.games_before]
    changes = _changes(builds[-1], build, why_not_alike) if builds else ()
    if builds and builds[-1][:2] == build[:2] and not changes:
        return [*builds[:-1], builds[-1]._replace(tables=build.tables)], changes
    return [*builds, build._replace(changes=changes)], changes


def _refuse_or_warn(session: Session, changes: Sequence[str], accept_changes: bool) -> None:
    if changes and not accept_changes:
        raise _refusal(session, list(changes))
    for change in changes:
        _LOG.warning("%s", change, extra={"topic": change})


def _changes(old: Build, new: Build, why_not_alike: Callable[[], str | None]) -> tuple[str, ...]:
    changes = tuple(
        f"the Syzygy tables of {user} changed: {'; '.join(found)}"
        for user, tables in (new.tables or {}).items()
        if old.tables and user in old.tables and (found := tables.changes_since(old.tables[user]))
    )
    if not changes and old[:2] != new[:2] and (why := why_not_alike()):
        return (f"the release changed from {old} to {new}, and {why}",)
    return changes


def _refusal(session: Session, changes: list[str]) -> InputError:
    shown = changes[:_MOST_CHANGES_SHOWN] + ["and more"] * (len(changes) > _MOST_CHANGES_SHOWN)
    listing = "".join(f"\n  {each}" for each in shown)
    return InputError(
        f"{session.path}: the players are not those who played this session's earlier games:{listing}\n"
        f"Put back what played, or begin another session. To mix their results, add "
        f"{argument('accept_changes', switch=True)}; each game then says which played it."
    )

"""Everything that a batch needs, read and checked before its session is touched."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.batch import Openings
from tabiya.config.models.root import Config
from tabiya.engine.engine import engine_version
from tabiya.engine.resources import Resources
from tabiya.experiments.design import draw_up, refuse_pointless
from tabiya.experiments.starting import with_seed
from tabiya.games import game_for
from tabiya.play import openings
from tabiya.play.jobs import NO_FILES, make_player
from tabiya.play.pools import Pool
from tabiya.play.syzygy import gather_tables
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.records import Bundle, Pairing, Player
from tabiya.sessions.store import Session


@dataclass(frozen=True)
class Plan:
    config: Config
    players: list[Player]
    pairings: list[Pairing]
    openings: Bundle
    tables: Bundle

    @classmethod
    def of(cls, config: Config, pool: Pool) -> Self:
        field, game, syzygy = draw_up(config), game_for(config), config.batch.adjudication.syzygy
        refuse_pointless(config, field)
        opening_files = openings.gather(config)
        tables = NO_FILES if syzygy is None else gather_tables(syzygy, game)
        players = _gather_players(field.players)
        # What runs others' code, or reads a worker's own files, can fail in ways that the configuration does not show.
        pool.try_players([player for player in players if _may_not_start(player)])
        pairings = [replace(each, counted=None if config.batch.sprt is None else 0) for each in field.pairings]
        return cls(with_seed(config), players, pairings, opening_files, tables)

    def store(self, session: Session, name: str) -> StoredBatch:
        options, pairings = self.config.batch, self.pairings
        batch = StoredBatch.create(session, name, dump_config(self.config), self.players, pairings)
        batch.put("engineVersion", engine_version(self.config.game))
        batch.put("openings", session.put_files(self.openings.blobs).digest)
        batch.put("tables", session.put_files(self.tables.blobs).digest)
        if options.games * len(pairings) == 1 and options.openings == Openings():
            source = openings.OpeningSource(self.config, self.config.random_seed or 0, self.openings)
            openings.OpeningSchedule(batch, source).append(source.start(0))
        session.commit()
        return batch


def _gather_players(configs: Mapping[str, Config]) -> list[Player]:
    """A sweep's players mostly share their files, which are then read once."""
    players, gathered = [], dict[str, Bundle]()
    for name, config in configs.items():
        evaluation, rules = config.evaluation_options, config.search_options.active_custom_rules
        named = repr((config.io_options, evaluation.active_custom_criteria, evaluation.active_network, rules))
        players.append(make_player(name, config, gathered.get(named)))
        if config.engine is None:
            gathered[named] = players[-1].files
            Resources(players[-1].files.blobs).check_network(config)
    return players


def _may_not_start(player: Player) -> bool:
    if player.program is not None or player.tablebases:
        return True
    return Resources(player.files.blobs).has_code

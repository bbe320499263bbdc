"""Texel's method for a fixed number of rounds, each of which takes its fit whole."""

import logging
from dataclasses import replace

from threadpoolctl import threadpool_limits

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.sessions import tuning as stored
from tabiya.sessions.batch import StoredBatch
from tabiya.tuning.matches import Matches
from tabiya.tuning.method import Method, refuse_fewer
from tabiya.tuning.result import TuningResult
from tabiya.tuning.selection import EVALUATION
from tabiya.tuning.texel.fitting import Texel

USUAL_GAMES = 1000
_LOG = logging.getLogger(__name__)


class FixedRounds(Method):
    def __init__(self, start: Config) -> None:
        super().__init__(start)
        self._texel = Texel(start)

    def run(self, matches: Matches) -> TuningResult:
        session, current, options = matches.session, self.start, self.start.tuning.texel
        rounds, wanted = stored.read_rounds(session), options.rounds or 1
        refuse_fewer(matches, len(rounds), wanted, "texel.rounds")
        space, batches = self._texel.space, list[StoredBatch]()
        for number in range(1, wanted + 1):
            games = options.games or (0 if self.start.tuning.data and number == 1 else USUAL_GAMES)
            is_new = number > len(rounds)
            if games and is_new and number == 1:
                self._texel.check_data(matches.watcher)
            if games:
                batches.append(matches.self_play(f"round-{number}", current, games))
            if is_new:
                # With one thread the sums do not depend on the number of processors, and a busy machine is quicker.
                with threadpool_limits(1):
                    rounds.append(self._texel.fit(current, batches, matches.seed, matches.watcher, space.origin).record)
                stored.add_round(session, number, rounds[-1])
                _LOG.info("Round %d of %d: %s", number, wanted, rounds[-1].describe())
            current = session.config_from(dump_config(current) | {EVALUATION: rounds[number - 1].evaluation})
        result = TuningResult(self.start, current, "texel", matches.seed, wanted, rounds[-1].changes, rounds)
        return replace(result, chosen=space.chosen, worths=rounds[-1].worths)

"""SPSA's loop."""

import logging
from dataclasses import replace

from tabiya.config.loading.loader import with_overrides
from tabiya.config.models.root import Config
from tabiya.config.models.tuning import SpsaSchedule
from tabiya.experiments.admission import Participants, admit
from tabiya.experiments.programs import Programs
from tabiya.play.jobs import make_player
from tabiya.sessions import tuning as stored
from tabiya.sessions.tuning import ENGINE
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress
from tabiya.tuning.matches import Contest, Matches
from tabiya.tuning.method import Method, refuse_fewer
from tabiya.tuning.result import TuningResult
from tabiya.tuning.spsa.openbench import OpenBenchSpsa
from tabiya.tuning.spsa.sequential import SequentialSteps, whether_settled
from tabiya.tuning.spsa.steps import Spsa

_LOG = logging.getLogger(__name__)


class SpsaMethod(Method):
    def __init__(self, start: Config) -> None:
        super().__init__(start)
        if start.tuning.data:
            raise InputError("tuning.data is for `method: texel`; SPSA learns only from the games that it plays")
        self._spsa = (OpenBenchSpsa if start.tuning.spsa.schedule is SpsaSchedule.OPEN_BENCH else Spsa).of(start)
        self.start_values = {each.path: each.value for each in self._spsa.parameters}

    def run(self, matches: Matches) -> TuningResult:
        start, seed, options = self.start, matches.seed, self.start.tuning.spsa
        done, pairs = stored.read_iterations(matches.session), options.pairs
        refuse_fewer(matches, len(done), options.iterations, "spsa.iterations")
        spsa, steps, values = self._spsa, SequentialSteps(self._spsa), list(self.start_values.values())
        is_sequential = spsa.learning_rate is None
        if start.engine and len(done) < options.iterations:
            _record_program(matches, 2 * pairs * len(done))
        for number, iteration in enumerate(done):
            if is_sequential:
                steps.step(seed, number, iteration._replace(values=values))
            values = iteration.values
        for number in range(len(done), options.iterations):
            matches.watcher(Progress("SPSA iterations", number, options.iterations, _glimpse(spsa, values)))
            plus, minus = (with_overrides(start, side) for side in steps.spsa.sides(seed, number, values))
            [games] = matches.outcomes(stored.SPSA, [Contest(plus, minus, range(number * pairs, (number + 1) * pairs))])
            played = stored.Iteration(sum(games) - len(games), values, games)
            values = (
                steps.step(seed, number, played) if is_sequential else spsa.step(seed, number, values, played.net_wins)
            )
            done.append(played._replace(values=values))
            stored.add_iteration(matches.session, number, done[-1])
        final = spsa.rounded(values)
        changes = {path: (self.start_values[path], value) for path, value in final.items()}
        has_moved = not is_sequential or values != list(self.start_values.values())
        result = TuningResult(
            start, with_overrides(start, final) if has_moved else start, "spsa", seed, len(done), changes
        )
        ending = whether_settled(steps.spsa, seed, done, pairs)
        return replace(result, chosen=list(final), ending=ending, is_guarded=is_sequential)


def _record_program(matches: Matches, games: int) -> None:
    """The tuning as a whole has been admitted; this says which version played which of its iterations."""
    session, lineup = matches.session, Participants(matches.start.game, {ENGINE: make_player(ENGINE, matches.start)})
    programs = admit(session, Programs.read(session, stored.SPSA), games, lineup, matches.pool(), True, lambda: None)
    programs.store(session, stored.SPSA)
    _LOG.info("The player is %s", programs.versions[ENGINE][-1].identity)


def _glimpse(spsa: Spsa, values: list[float]) -> str:
    shown = zip(spsa.parameters[:3], values, strict=False)
    return ", ".join(f"{'.'.join(each.path.split('.')[-2:])} {value:.4g}" for each, value in shown)

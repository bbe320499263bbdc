"""The closed loop: a method proposes steps, games accept or reject them, and a budget of games ends it."""

import logging
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.engine.resources import Resources
from tabiya.sessions import tuning as stored
from tabiya.sessions.tuning import Step, StoredCandidate, Trial
from tabiya.tuning.matches import Candidate, Matches
from tabiya.tuning.method import Method, refuse_fewer
from tabiya.tuning.result import TuningResult
from tabiya.tuning.selection import EVALUATION
from tabiya.tuning.verdicts import standard_score

_USUAL_NODES = 10**9
_FEWEST_GAMES, _MOST_GAMES, _PLIES_IN_A_GAME = 3000, 20_000, 100
_GATES_IN_A_BUDGET = 12
_GATE_LOOKS = (1 / 3, 2 / 3, 1)
# In standard errors. A gate only has to be right more often than not, since the closing match is what proves.
_CLEAR_LOSS, _CLEAR_GAIN, _ENOUGH_GAIN = -1.0, 3.0, 0.5
_LOG = logging.getLogger(__name__)


@dataclass(frozen=True)
class Situation:
    """What a method knows when it is asked for a proposal."""

    number: int
    """Of this round, from 1."""
    champion: Candidate
    """The last candidate that was accepted, or the start."""
    steps: Sequence[Step]
    """The earlier rounds."""
    games_left: int
    """The most that the method may play. The gate's games are already set aside."""


@dataclass(frozen=True)
class Proposal:
    source: str
    """What made it, in a word or two for people, such as "fit"."""
    candidates: Sequence[Candidate]
    """They meet the champion in this order until one wins, so the boldest comes first."""
    games: int
    """How many the method played to make them."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """Any JSON that the method wants back, as `Step.notes`."""


def usual_budget(config: Config) -> int:
    """About as many games as search a billion nodes, which is some minutes' work."""
    search = config.search_options
    if search.node_budget is None and search.time_control is not None:
        return _FEWEST_GAMES
    nodes = search.nodes or 2 * (search.soft_nodes or 0) or 3 * 6 ** (search.depth_for(True) or 1)
    return int(max(_FEWEST_GAMES, min(round(_USUAL_NODES // (nodes * _PLIES_IN_A_GAME), -2), _MOST_GAMES)))


class ClosedLoop(Method):
    """A subclass proposes. A proposal is stored before its games begin, so it is never asked for twice."""

    def __init__(self, start: Config, usual_games: int) -> None:
        """``usual_games`` is the budget where ``tuning.loop.games`` is absent."""
        super().__init__(start)
        options = start.tuning.loop
        self.budget = options.games or usual_games
        self.pace = min(self.budget, usual_games)
        """What the sizes of rounds are shares of. A larger budget buys more rounds, not longer ones."""
        self.gate_games = _even(options.gate_games or self.pace / _GATES_IN_A_BUDGET)

    @abstractmethod
    def propose(self, situation: Situation, matches: Matches) -> Proposal | None:
        """None ends the loop, where the games left are too few for a round."""

    def describe(self, result: TuningResult, matches: Matches) -> TuningResult:
        """Add what only the method knows, such as ``changes``."""
        return result

    def run(self, matches: Matches) -> TuningResult:
        session, options = matches.session, self.start.tuning.loop
        steps = stored.read_steps(session)
        refuse_fewer(matches, len(steps), options.rounds or len(steps), "loop.rounds")
        _LOG.info("The budget is %s, besides the closing match.", self._limit[0])
        champion = Candidate(self.start)
        for step in steps:
            champion = self._restore(step.accepted, matches) if step.accepted else champion
        if steps and not steps[-1].is_finished:
            champion = self._gate(steps, champion, matches)
        while not (ending := self._reason_to_stop(steps)):
            left = self.budget - sum(step.games for step in steps) - self.gate_games
            proposal = self.propose(Situation(len(steps) + 1, champion, tuple(steps), left), matches)
            if proposal is None:
                ending = self._spent
                break
            candidates = [self._store(each, matches) for each in proposal.candidates]
            steps.append(Step(proposal.source, proposal.games, candidates, dict(proposal.notes)))
            stored.put_step(session, len(steps), steps[-1])
            champion = self._gate(steps, champion, matches)
        method = self.start.tuning.method.value
        result = TuningResult(self.start, champion.config, method, matches.seed, len(steps), files=champion.files)
        return self.describe(replace(result, steps=steps, ending=ending, is_guarded=True), matches)

    @property
    def _limit(self) -> tuple[str, str]:
        """The budget in words, and the key that raises it."""
        return f"{self.budget:,} games", "tuning.loop.games"

    @property
    def _spent(self) -> str:
        budget, key = self._limit
        return f"The budget of {budget} is spent; raise {key} and run again to go on."

    def _reason_to_stop(self, steps: Sequence[Step]) -> str:
        options = self.start.tuning.loop
        if len(steps) >= options.patience and not any(step.accepted for step in steps[-options.patience :]):
            return f"It has stopped gaining: tuning.loop.patience, {options.patience}, rounds in a row changed nothing."
        if len(steps) == options.rounds:
            return "It has made tuning.loop.rounds rounds; raise that and run again to go on."
        return self._spent if steps and sum(step.games for step in steps) + self.gate_games > self.budget else ""

    def _gate(self, steps: list[Step], champion: Candidate, matches: Matches) -> Candidate:
        """Finish the last step, and return the champion after it."""
        step, trials = steps[-1], list[Trial]()
        left = self.budget - sum(each.games for each in steps)
        for index, each in enumerate(step.candidates, 1):
            candidate, games = self._restore(each, matches), min(self.gate_games, left)
            if trials and games < self.gate_games / 2:
                break
            if (candidate.config, candidate.files) == (champion.config, champion.files):
                continue
            name, looks = f"gate-{len(steps)}-{index}", [_even(games * share) for share in _GATE_LOOKS]
            match = matches.until_clear(name, candidate, champion, looks, _CLEAR_LOSS, _CLEAR_GAIN)
            is_accepted = standard_score(match.pairs) >= _ENOUGH_GAIN
            trials.append(Trial(index - 1, name, match.games, list(match.pairs), is_accepted))
            left -= match.games
            if is_accepted:
                champion = candidate
                break
        steps[-1] = replace(step, trials=trials, is_finished=True)
        stored.put_step(matches.session, len(steps), steps[-1])
        _LOG.info("Round %d, %s", len(steps), steps[-1].describe())
        return champion

    @staticmethod
    def _store(candidate: Candidate, matches: Matches) -> StoredCandidate:
        digest = matches.session.put_files(candidate.files.blobs).digest
        return StoredCandidate(candidate.label, dump_config(candidate.config)[EVALUATION], digest)

    def _restore(self, candidate: StoredCandidate, matches: Matches) -> Candidate:
        config = matches.session.config_from(dump_config(self.start) | {EVALUATION: candidate.evaluation})
        files = matches.session.files(candidate.files)
        if Resources(files.blobs).has_code:
            raise matches.session.damaged("a candidate holds code")
        return Candidate(config, candidate.label, files)


def _even(games: float) -> int:
    return max(2, int(games) // 2 * 2)

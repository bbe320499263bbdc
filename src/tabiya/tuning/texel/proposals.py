"""The closed loop for hand-written evaluations.

The sources of steps take turns. One that gains clearly goes again at once, and a fit that is rejected drops out.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tabiya.config.loading.loader import config_from_data
from tabiya.config.models.root import Config
from tabiya.sessions import tuning as stored
from tabiya.sessions.batch import StoredBatch
from tabiya.sessions.tuning import Step, Worth
from tabiya.support.processors import processor_count
from tabiya.tuning.loop import ClosedLoop, Proposal, Situation, usual_budget
from tabiya.tuning.matches import Candidate, Matches
from tabiya.tuning.result import TuningResult
from tabiya.tuning.texel.comparison import Comparison, compare_lines
from tabiya.tuning.texel.directions import find_directions, search_by_play
from tabiya.tuning.texel.fitting import Fit, Texel
from tabiya.tuning.texel.positions import Floats, Positions
from tabiya.tuning.texel.reader import played_games
from tabiya.tuning.texel.worth import Worths
from tabiya.tuning.verdicts import standard_score

DATA, COMPARISON, FIT, PLAY = "fit to the data", "comparison", "fit to results", "search by play"
_SELF_PLAY_SHARE, _PLAY_SHARE = 1 / 8, 1 / 3
_ROUNDS_OF_GIVEN_GAMES = 12
_RECENT_BATCHES = 3
_FEWEST_GAMES = 2
_CLEAR_GAIN = 1.5
"""In standard errors."""


class TexelLoop(ClosedLoop):
    def __init__(self, start: Config) -> None:
        options = start.tuning.texel
        super().__init__(start, _ROUNDS_OF_GIVEN_GAMES * options.games if options.games else usual_budget(start))
        self._texel = Texel(start, is_in_loop=True)
        self._space = self._texel.space
        self._games = options.games or max(_FEWEST_GAMES, int(self.pace * _SELF_PLAY_SHARE))
        self._sources = [DATA] * bool(start.tuning.data) + [COMPARISON] * bool(options.teacher) + [FIT, PLAY]
        self._leaves: dict[str, Positions] = {}
        """By batch. A resumed tuning finds them again, since they are too large to store."""

    def propose(self, situation: Situation, matches: Matches) -> Proposal | None:
        source, current = self._next_source(situation.steps), self._change_of(situation.steps, matches)
        games = min(situation.games_left, int(self.pace * _PLAY_SHARE) if source == PLAY else self._games)
        if source != DATA and games < max(_FEWEST_GAMES, self._games / 2 * bool(situation.steps)):
            return None
        # With one thread the sums do not depend on the number of processors, and a busy machine is quicker.
        with threadpool_limits(1):
            if source == PLAY:
                return self._search(situation, current, games, matches)
            fit, games = self._fit(source, situation, current, games, matches)
        if fit is None:
            return Proposal(source, [], games)
        stored.add_round(matches.session, situation.number, replace(fit.record, number=situation.number))
        changes = {"the whole step": fit.change, "half the step": (current + fit.change) / 2}
        return self._proposal(source, games, changes, fit.worths, [each.error for each in fit.record.worths])

    def _fit(
        self, source: str, situation: Situation, current: Floats, games: int, matches: Matches
    ) -> tuple[Fit | None, int]:
        """With the games that it played."""
        champion = situation.champion.config
        if source == DATA:
            return self._texel.fit(champion, (), matches.seed, matches.watcher, current), 0
        batch = matches.self_play(f"round-{situation.number}", champion, games)
        recent = [*self._batches(situation.steps, matches), batch][-_RECENT_BATCHES:]
        if source == COMPARISON:
            return self._compare(recent, current, matches), batch.games_per_pairing
        fit = self._texel.fit(champion, recent, matches.seed, matches.watcher, current, use_data=False)
        return fit, batch.games_per_pairing

    def _next_source(self, steps: Sequence[Step]) -> str:
        if not steps:
            return self._sources[0]
        last, latest = steps[-1], {step.source: step for step in steps}
        is_clear = last.accepted and standard_score(last.trials[-1].pairs) >= _CLEAR_GAIN
        if is_clear and last.source != DATA:
            return last.source
        place = self._sources.index(last.source) + 1
        return next(
            source
            for source in self._sources[place:] + self._sources[:place]
            if source == PLAY or source not in latest or (source != DATA and latest[source].accepted)
        )

    def _change_of(self, steps: Sequence[Step], matches: Matches) -> Floats:
        """The champion's."""
        with matches.session.decoding():
            notes = _champions_notes(steps)
            return self._space.origin + np.array(notes["change"], float) if notes else self._space.origin

    @staticmethod
    def _batches(steps: Sequence[Step], matches: Matches) -> list[StoredBatch]:
        numbers = (number for number, step in enumerate(steps, 1) if step.source in (COMPARISON, FIT))
        return [StoredBatch(matches.session, f"round-{number}") for number in numbers]

    def _compare(self, batches: Sequence[StoredBatch], current: Floats, matches: Matches) -> Fit | None:
        """None where the games held too few choices."""
        known = self._leaves
        self._leaves = {each.name: known.get(each.name) or self._leaves_of(each, matches) for each in batches}
        leaves, games = Positions.join(list(self._leaves.values())), sum(each.games_per_pairing for each in batches)
        return Comparison(self._space, leaves).fit(current, games, matches.watcher) if leaves.games > 1 else None

    def _leaves_of(self, batch: StoredBatch, matches: Matches) -> Positions:
        with matches.session.decoding():
            games, evaluation = list(played_games(batch)), config_from_data(batch.config_data).evaluation_options
        student = self._space.model.counting(self.start.model_copy(update={"evaluation_options": evaluation}))
        teacher, threads = self.start.tuning.texel.teacher, matches.workers or processor_count()
        assert teacher is not None
        return compare_lines(student, games, teacher.nodes, matches.seed_of(batch.name), threads, matches.watcher)

    def _search(self, situation: Situation, current: Floats, games: int, matches: Matches) -> Proposal:
        steps, champion = situation.steps, situation.champion.config
        positions = Positions.join(self._texel.read(champion, self._batches(steps, matches)[-1:], matches.watcher))
        with matches.session.decoding():
            fitted = [
                step.notes["candidates"][0]["change"] for step in steps if step.source != PLAY and step.candidates
            ]
            hunches = [np.array(change, float) - current for change in fitted[-2:]]
            errors = [Worth(*each).error for each in (_champions_notes(steps) or _last_notes(steps))["worths"]]
        directions = find_directions(self._space, positions, current, hunches)
        change, games = search_by_play(self._space, current, *directions, games, f"probes-{situation.number}", matches)
        return self._proposal(PLAY, games, {"the step": change}, Worths(self._space, positions), errors)

    def _proposal(
        self, source: str, games: int, changes: dict[str, Floats], worths: Worths, errors: list[float]
    ) -> Proposal:
        candidates, notes = [], []
        for label, unclipped in changes.items():
            config, _ = self._space.config_at(change := self._space.clip(unclipped))
            candidates.append(Candidate(config, label))
            shown = self._space.changes(change, change != 0)
            notes.append({"change": change.tolist(), "changes": shown, "worths": worths.of(config, errors)})
        return Proposal(source, candidates, games, {"candidates": notes})

    def describe(self, result: TuningResult, matches: Matches) -> TuningResult:
        rounds = stored.read_rounds(matches.session)
        result = replace(result, rounds=rounds, chosen=self._space.chosen)
        if rounds:
            result = replace(result, changes=rounds[-1].changes, worths=rounds[-1].worths)
        with matches.session.decoding():
            if notes := _champions_notes(result.steps):
                changes = {**result.undone().changes, **notes["changes"]}
                return replace(result, changes=changes, worths=[Worth(*each) for each in notes["worths"]])
        return result.undone()


def _champions_notes(steps: Sequence[Step]) -> dict[str, Any]:
    return next((step.accepted_notes for step in reversed(steps) if step.accepted), {})


def _last_notes(steps: Sequence[Step]) -> Any:
    return next(step.notes["candidates"][0] for step in reversed(steps) if step.candidates)

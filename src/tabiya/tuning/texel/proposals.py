"""The closed loop for hand-written evaluations.

The sources of steps take turns, and a fit that is rejected drops out. One that learns from games' results goes again at
once if it gains clearly.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from tabiya.config.models.root import Config
from tabiya.sessions import tuning as stored
from tabiya.sessions.batch import StoredBatch, batch_names
from tabiya.sessions.tuning import FitNotes, Step
from tabiya.support.processors import processor_count
from tabiya.tuning.loop import ClosedLoop, Proposal, Situation, usual_budget
from tabiya.tuning.matches import Candidate, Matches
from tabiya.tuning.result import TuningResult
from tabiya.tuning.texel.comparison import Comparison, compare_lines
from tabiya.tuning.texel.directions import find_directions, search_by_play
from tabiya.tuning.texel.fitting import Fit, Texel
from tabiya.tuning.texel.positions import Floats, Positions
from tabiya.tuning.texel.reader import played_games
from tabiya.tuning.texel.teacher import Teacher
from tabiya.tuning.texel.worth import Worths
from tabiya.tuning.verdicts import standard_score

DATA, COMPARISON, FIT, PLAY = "fit to the data", "comparison", "fit to results", "search by play"
_SHARES = {COMPARISON: 1 / 4, FIT: 1 / 8, PLAY: 1 / 3}
"""Of the budget, for a round of each source."""
_PLAY_SHARE_WITH_TEACHER = 0.6
"""A fit to results adds little to what a teacher has taught, so search by play takes its place."""
_PASS_ENDS = (1 / 8, 1 / 2, 1)
"""A comparison fits at these shares of its games, and each fit plays the next games, which then show its own faults."""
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
        shares = _SHARES | ({PLAY: _PLAY_SHARE_WITH_TEACHER} if options.teacher else {})
        self._games = {source: max(_FEWEST_GAMES, int(self.pace * share)) for source, share in shares.items()}
        if options.games:
            self._games |= dict.fromkeys((COMPARISON, FIT), options.games)
        self._sources = [DATA] * bool(start.tuning.data) + ([COMPARISON, PLAY, FIT] if options.teacher else [FIT, PLAY])

    def propose(self, situation: Situation, matches: Matches) -> Proposal | None:
        source, current = self._next_source(situation.steps), self._change_of(situation.steps, matches)
        games = min(situation.games_left, self._games.get(source, 0))
        if source != DATA and games < max(_FEWEST_GAMES, self._games[FIT] / 2 * bool(situation.steps)):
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
        if source == COMPARISON:
            return self._compare(situation, current, games, matches)
        batch = matches.self_play(f"round-{situation.number}", champion, games)
        recent = [*self._batches(situation.steps, matches), batch][-_RECENT_BATCHES:]
        fit = self._texel.fit(champion, recent, matches.seed, matches.watcher, current, use_data=False)
        return fit, batch.games_per_pairing

    def _next_source(self, steps: Sequence[Step]) -> str:
        if not steps:
            return self._sources[0]
        last, latest = steps[-1], {step.source: step for step in steps}
        is_clear = last.accepted and standard_score(last.trials[-1].pairs) >= _CLEAR_GAIN
        if is_clear and last.source in (FIT, PLAY):
            return last.source
        place = self._sources.index(last.source) + 1
        return next(
            source
            for source in self._sources[place:] + self._sources[:place]
            if source == PLAY or source not in latest or (source != DATA and latest[source].accepted)
        )

    def _change_of(self, steps: Sequence[Step], matches: Matches) -> Floats:
        """The champion's."""
        fit = _champions_fit(steps)
        return self._space.origin + self._vector(fit, matches) if fit else self._space.origin

    def _vector(self, fit: FitNotes, matches: Matches) -> Floats:
        if len(fit.change) != len(self._space.origin):
            raise matches.session.damaged("a candidate has the wrong number of values")
        return np.array(fit.change)

    @staticmethod
    def _batches(steps: Sequence[Step], matches: Matches) -> list[StoredBatch]:
        numbers = (number for number, step in enumerate(steps, 1) if step.source in (COMPARISON, FIT))
        return [StoredBatch(matches.session, f"round-{number}") for number in numbers]

    def _teacher(self, steps: Sequence[Step], matches: Matches) -> Teacher:
        return Teacher.of(matches.session, self.start, _has_compared(steps))

    def _compare(self, situation: Situation, current: Floats, games: int, matches: Matches) -> tuple[Fit | None, int]:
        """It also learns from the comparison before. There is no fit where the games held too few choices."""
        teacher, stored_names = self._teacher(situation.steps, matches), batch_names(matches.session)
        earlier = [number for number, step in enumerate(situation.steps, 1) if step.source == COMPARISON][-1:]
        names = [name for number in earlier for name in _pass_names(number) if name in stored_names]
        batches = [StoredBatch(matches.session, name) for name in names]
        parts = [self._leaves_of(batch, teacher, matches) for batch in batches]
        student, fit, played = situation.champion.config, None, 0
        for name, end in zip(_pass_names(situation.number), _PASS_ENDS, strict=True):
            if (wanted := int(games * end) - played) < _FEWEST_GAMES and end < 1:
                continue
            batches.append(matches.self_play(name, student, max(wanted, _FEWEST_GAMES)))
            played += batches[-1].games_per_pairing
            parts.append(self._leaves_of(batches[-1], teacher, matches))
            if (leaves := Positions.join(parts)).games > 1:
                seen = sum(batch.games_per_pairing for batch in batches)
                fit = Comparison(self._space, leaves).fit(current, seen, matches.watcher)
                student, current = self._space.config_at(fit.change)[0], fit.change
        return fit, played

    def _leaves_of(self, batch: StoredBatch, teacher: Teacher, matches: Matches) -> Positions:
        """They are too large to store, so a resumed comparison finds them again."""
        games, evaluation = matches.session.decode(lambda: list(played_games(batch))), batch.config.evaluation_options
        student = self._space.model.counting(self.start.model_copy(update={"evaluation_options": evaluation}))
        threads = matches.workers or processor_count()
        return compare_lines(student, teacher, games, matches.seed_of(batch.name), threads, matches.watcher)

    def _search(self, situation: Situation, current: Floats, games: int, matches: Matches) -> Proposal:
        steps, champion = situation.steps, situation.champion.config
        positions = Positions.join(self._texel.read(champion, self._batches(steps, matches)[-1:], matches.watcher))
        fitted = [step.fits[0] for step in steps if step.source != PLAY and step.fits]
        hunches = [self._vector(fit, matches) - current for fit in fitted[-2:]]
        errors = [worth.error for worth in (_champions_fit(steps) or _last_fit(steps)).worths]
        is_taught = any(step.source == COMPARISON and step.accepted for step in steps)
        directions = find_directions(self._space, positions, current, hunches, is_taught)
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
            notes.append(FitNotes(change.tolist(), shown, worths.of(config, errors))._asdict())
        return Proposal(source, candidates, games, {"candidates": notes})

    def describe(self, result: TuningResult, matches: Matches) -> TuningResult:
        rounds = stored.read_rounds(matches.session)
        teacher = self._teacher(result.steps, matches).name if _has_compared(result.steps) else None
        result = replace(result, rounds=rounds, chosen=self._space.chosen, teacher=teacher)
        if rounds:
            result = replace(result, changes=rounds[-1].changes, worths=rounds[-1].worths)
        if fit := _champions_fit(result.steps):
            return replace(result, changes={**result.undone().changes, **fit.changes}, worths=fit.worths)
        return result.undone()


def _has_compared(steps: Sequence[Step]) -> bool:
    return any(step.source == COMPARISON for step in steps)


def _pass_names(number: int) -> list[str]:
    """The last is named as every other round's self-play is."""
    return [*(f"round-{number}-pass-{place}" for place in range(1, len(_PASS_ENDS))), f"round-{number}"]


def _champions_fit(steps: Sequence[Step]) -> FitNotes | None:
    return next((step.accepted_fit for step in reversed(steps) if step.accepted), None)


def _last_fit(steps: Sequence[Step]) -> FitNotes:
    return next(step.fits[0] for step in reversed(steps) if step.fits)

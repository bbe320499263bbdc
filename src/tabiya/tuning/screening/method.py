"""A screening's loop. An iteration depends only on the seed, its number and the results before it."""

import random
from collections.abc import Sequence
from dataclasses import replace

from tabiya.config.models.root import Config
from tabiya.sessions import tuning as stored
from tabiya.sessions.tuning import ScreenedPair
from tabiya.support.errors import InputError
from tabiya.support.progress import Progress
from tabiya.tuning.matches import Contest, Matches
from tabiya.tuning.method import Method, refuse_fewer
from tabiya.tuning.result import TuningResult
from tabiya.tuning.screening.effects import Effect, measure
from tabiya.tuning.screening.factors import Factors, draw_rivals
from tabiya.tuning.screening.scoring import pair_scores


class ScreeningMethod(Method):
    def __init__(self, start: Config) -> None:
        super().__init__(start)
        if start.tuning.data:
            raise InputError("tuning.data is for `method: texel`; a screening learns only from the games that it plays")
        self._options, self._factors = start.tuning.screening, Factors(start)

    def run(self, matches: Matches) -> TuningResult:
        options, factors = self._options, self._factors
        pairs = stored.read_screened_pairs(matches.session)
        done = len(pairs) // options.pairs
        refuse_fewer(matches, done, options.iterations, "screening.iterations")
        effects, ending = measure(options.values, pairs), ""
        while done < options.iterations:
            levels = factors.open_levels({(each.key, each.level) for each in effects if each.is_dropped})
            if max(map(len, levels)) == 1:
                ending = "It ended early, since every value is clearly worse than the starting one."
                break
            matches.watcher(Progress("Screening iterations", done, options.iterations, _glimpse(effects)))
            played = self._play(matches, levels, range(len(pairs), len(pairs) + options.pairs))
            stored.add_screened_pairs(matches.session, done, played)
            pairs, done = pairs + played, done + 1
            effects = measure(options.values, pairs)
        kept = {each.key: each.level for each in effects if each.is_kept}
        config = factors.player([kept.get(key, 0) for key in factors.keys])
        found = TuningResult(self.start, config, "screening", matches.seed, done, chosen=list(kept), effects=effects)
        return replace(found, ending=ending or _summary(effects, len(pairs)), is_guarded=True)

    def _play(self, matches: Matches, levels: Sequence[Sequence[int]], numbers: range) -> list[ScreenedPair]:
        rivals = [draw_rivals(levels, random.Random(f"{matches.seed} screening {number}")) for number in numbers]
        contests = [
            Contest(self._factors.player(first), self._factors.player(second), range(number, number + 1))
            for number, (first, second) in zip(numbers, rivals, strict=True)
        ]
        return [ScreenedPair(*each, score) for each, score in zip(rivals, pair_scores(matches, contests), strict=True)]


def _glimpse(effects: Sequence[Effect]) -> str:
    return f"{sum(each.is_kept for each in effects)} ahead, {sum(each.is_dropped for each in effects)} dropped"


def _summary(effects: Sequence[Effect], pairs: int) -> str:
    return (
        f"{2 * pairs:,} games kept {sum(each.is_kept for each in effects)} of the {len(effects)} values. "
        "Raise tuning.screening.iterations and run again to narrow the intervals."
    )

"""Whether a search on a clock should start another iteration."""

from tabiya.config.models.techniques import TimeManagement
from tabiya.engine.limits import TimeBudget
from tabiya.engine.results import SearchResult

_LAST_START = 0.68
"""An iteration begun at this share of the target ends, on average, near the target."""
_STABLE_ITERATIONS = 6
_USUAL_STABILITY = 4
_USUAL_SHARE_ELSEWHERE = 0.3
"""The typical share of nodes that is spent on root moves other than the best."""
_SHALLOW_DEPTH = 5
_LOOK_BACK = 3
_MIDDLE_GAME_PLY = 60


class Pacing:
    def __init__(self, options: TimeManagement | None, game_ply: int) -> None:
        self._options, self._game_ply = options, game_ply
        self._iterations: list[SearchResult] = []
        self._share_elsewhere = _USUAL_SHARE_ELSEWHERE

    def record(self, result: SearchResult, best_move_nodes: int) -> None:
        self._iterations.append(result)
        self._share_elsewhere = 1 - best_move_nodes / max(result.nodes, 1)

    def is_enough(self, budget: TimeBudget, seconds: float, has_choice: bool) -> bool:
        if not self._iterations or budget.target >= budget.maximum:
            return False
        last = self._iterations[-1]
        is_mate_certain = last.mate is not None and last.depth >= 2 * abs(last.mate) + _SHALLOW_DEPTH
        if is_mate_certain or (not has_choice and last.depth >= _SHALLOW_DEPTH):
            return True
        return seconds >= _LAST_START * self._target(budget) * self._doubt()

    def _target(self, budget: TimeBudget) -> float:
        """Time moves from the opening and the ending to the middle game, where most games are decided."""
        if (options := self._options) is None:
            return budget.target
        progress = min(self._game_ply / _MIDDLE_GAME_PLY, 1)
        share = options.opening_share + progress * (options.middle_game_share - options.opening_share)
        return budget.target + budget.from_clock * (share / 100 - 1)

    def _doubt(self) -> float:
        """A factor on the target: above 1 if the best move is new, other moves take many nodes, or the score falls."""
        options, iterations = self._options, self._iterations
        if options is None or len(iterations) < _SHALLOW_DEPTH:
            return 1.0
        last = iterations[-1]
        earlier = reversed(iterations[-1 - _STABLE_ITERATIONS : -1])
        stable = next((count for count, each in enumerate(earlier) if each.move != last.move), _STABLE_ITERATIONS)
        fall = (iterations[-1 - _LOOK_BACK].centipawns or 0) - (last.centipawns or 0)
        return (
            (options.pace / 100)
            * (1 + options.stability / 100 * (_USUAL_STABILITY - stable))
            * (1 + options.effort / 100 * (self._share_elsewhere - _USUAL_SHARE_ELSEWHERE))
            * (1 + options.falling_score / 100 * min(max(fall, -15), 60) / 100)
        )

"""Which criteria make one line worse than another."""

from collections.abc import Sequence
from functools import cached_property

from tabiya.config.loading.loader import load_config
from tabiya.config.models.network import HAND_WRITTEN_PRESETS
from tabiya.config.models.root import Config
from tabiya.engine.engine import Engine
from tabiya.engine.limits import Limits
from tabiya.engine.results import Line
from tabiya.games import Board, Move

_MOST_NAMED, _LEAST_CENTIPAWNS = 3, 10
_LONGEST_EXCHANGE = 8
_TURNS_BONUS = "tempo"
"""It only tells whose turn it is where a line happens to end."""
_GLANCE = Limits(depth=2, nodes=20_000)
_PROPOSING_NODES = 50_000


class Causes:
    """A network and an outside program have no criteria to show, so the hand-written preset explains for them."""

    def __init__(self, config: Config) -> None:
        self._config = config

    @cached_property
    def _engine(self) -> Engine:
        config = self._config
        if config.engine or config.evaluation_options.active_network:
            config = load_config(HAND_WRITTEN_PRESETS[config.game], {"variant": config.variant.value})
        return Engine(config)

    def propose(self, board: Board, moves: Sequence[Move]) -> Move:
        """The most promising of these."""
        self._engine.new_game()
        return self._engine.search(board, Limits(nodes=_PROPOSING_NODES, root_moves=tuple(moves))).move or moves[0]

    def between(self, board: Board, best: Line, played: Line) -> dict[str, float]:
        """The largest changes, for the mover. A mate, or a line that ends the game, is its own explanation."""
        if best.mate is not None or played.mate is not None:
            return {}
        better, worse = self._shares(board, best), self._shares(board, played)
        changes = {name: worse[name] - better[name] for name in better if name in worse and name != _TURNS_BONUS}
        largest = sorted(changes, key=lambda name: -abs(changes[name]))[:_MOST_NAMED]
        return {name: changes[name] for name in largest if abs(changes[name]) >= _LEAST_CENTIPAWNS}

    def _shares(self, board: Board, line: Line) -> dict[str, float]:
        end = board.copy()
        for move in line.pv:
            end.push(move)
        self._finish_exchange(end)
        sign = 1 if end.turn == board.turn else -1
        return {name: sign * share.centipawns for name, share in self._engine.evaluate(end).criteria.items()}

    def _finish_exchange(self, board: Board) -> None:
        """A search's line may stop between a capture and the recapture."""
        self._engine.new_game()
        for _ in range(_LONGEST_EXCHANGE):
            move = self._engine.search(board, _GLANCE).move
            if move is None or not (board.is_check() or board.is_capture(move)):
                return
            board.push(move)

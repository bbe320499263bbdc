"""The positions between which a search really chooses: the leaves of its few best lines, each scored by a teacher."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tabiya.config.models.root import Config
from tabiya.config.models.search import MAXIMUM_DEPTH, CaptureSort, SearchOptions
from tabiya.config.models.techniques import Quiescence
from tabiya.engine.core import Core
from tabiya.engine.engine import Engine
from tabiya.engine.terms import Floats
from tabiya.kernel.model import FULL_SCALE, PHASES
from tabiya.support.errors import InputError

_LINES, _DEPTH, _MOST_NODES = 5, 2, 100_000
_FURTHEST_BEHIND, _LARGEST_LEAD = 100, 1000
"""In centipawns. A line far behind the best is no real choice, and with a huge lead any choice will do."""
_PLAIN_SEARCH = SearchOptions(quiescence=Quiescence(), capture_move_sort_algorithm=CaptureSort.MVVLVA, ply_killers=True)
"""Without a table or pruning, each line ends in the very position whose evaluation is its score."""


class Leaves(NamedTuple):
    """A row for each leaf, as the side that is choosing sees it."""

    plies: Floats
    """Of the position in the game at which it is one of the choices."""
    counts: NDArray[np.int16]
    middle: Floats
    """The phase times the scaling."""
    end: Floats
    teacher_scores: Floats


class LeafScorer:
    def __init__(self, student: Config, teacher: Engine, teacher_nodes: int) -> None:
        self._student = Engine(student.model_copy(update={"search_options": _PLAIN_SEARCH}))
        self._teacher, self._teacher_nodes = teacher, teacher_nodes

    def along(self, fen: str, codes: Sequence[int], wanted: Sequence[bool]) -> Leaves:
        """For the position before each wanted move of a legal game. The result depends on this game alone."""
        student, teacher = self._student.core, self._teacher.core
        for engine in (self._student, self._teacher):
            engine.new_game()
            engine.lend_core(engine.game.board(fen))
        rows, counts = [], []
        for ply, (code, is_wanted) in enumerate(zip(codes, wanted, strict=True)):
            sign = 1 - 2 * student.library.side_to_move(student.address)
            for score, line in self._best_lines(ply) if is_wanted else ():
                _push(student, line)
                is_static = student.library.trace_position(student.address) * (-1) ** len(line) == score
                _pop(student, line)
                if is_static:  # A line that ends in a draw or a mate says nothing about the evaluation.
                    phase, scaling = student.model.traced_phase / PHASES, student.model.traced_scale / FULL_SCALE
                    counts.append(student.counts * sign)
                    rows.append((ply, scaling * phase, scaling * (1 - phase), self._teacher_score(ply, line)))
            _push(student, [code])
            _push(teacher, [code])
        plies, middle, end, scores = np.reshape(rows, (-1, 4)).T
        return Leaves(plies, np.array(counts, np.int16).reshape(-1, student.terms.size), middle, end, scores)

    def _best_lines(self, ply: int) -> list[tuple[int, list[int]]]:
        core = self._student.core
        if not _search(core, ply, _LINES, _MOST_NODES, _DEPTH, _DEPTH) or core.control.stopped:
            return []
        lines = [core.control.lines[index] for index in range(core.control.line_count)]
        least = lines[0].score - _FURTHEST_BEHIND * core.grain
        close = [(each.score, each.pv.moves[: each.pv.length]) for each in lines if each.score > least]  # type: ignore[index]
        return close if len(close) > 1 and abs(lines[0].score) < _LARGEST_LEAD * core.grain else []  # type: ignore[return-value]

    def _teacher_score(self, ply: int, line: Sequence[int]) -> float:
        core = self._teacher.core
        _push(core, line)
        _search(core, ply + len(line), 1, self._teacher_nodes, 1, MAXIMUM_DEPTH)
        _pop(core, line)
        return core.read_score(core.control.lines[0].score)[0] * (-1 if len(line) % 2 else 1)


def _search(core: Core, ply: int, lines: int, nodes: int, first_depth: int, last_depth: int) -> bool:
    """False if there is no legal move."""
    control = core.control
    control.game_ply, control.line_count, control.node_limit = ply, lines, nodes
    if has_moves := bool(core.library.begin_search(core.address)):
        core.library.deepen(core.address, first_depth, last_depth)
    return has_moves


def _push(core: Core, codes: Sequence[int]) -> None:
    for code in codes:
        if not core.library.push_move(core.address, code):
            raise InputError(f"the move {core.game.decode_move(code).uci()} of a stored game is illegal")


def _pop(core: Core, codes: Sequence[int]) -> None:
    for _ in codes:
        core.library.pop_move(core.address)

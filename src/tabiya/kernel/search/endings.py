"""The ends of a game, as the search meets them."""

from tabiya.kernel.rules import STALEMATE_LOSES, Position, has_move, in_check, is_dead, repetition_verdict
from tabiya.kernel.search import control
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.state import DECIDED, UNKNOWN, Node, Search, mated_at, position_of, settle
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import step

_GAME_OVER = declare_event("gameOver", "end")
_REPETITION = declare_event("repetition", "end")

RULED_WIN = DECIDED - 1
"""The score of a win by xiangqi's repetition rules. It depends on the path, so it is never stored in the table."""


@inlined
def repeated_since(position: Position, occurrences: int, line_plies: int) -> int:
    """How many plies back lies the first of this many occurrences of the position, or 0.

    With fewer occurrences, one that is less than ``line_plies`` back is enough: whoever chose it can repeat it again.
    """
    in_line = 0
    for plies in range(4, position.reversible + 1, 2):
        if step(position, -plies).key == position.key:
            occurrences -= 1
            if occurrences == 1:
                return plies
            if plies < line_plies:
                in_line = plies
    return in_line


@inlined
def draw_score(search: Search, node: Node) -> int:
    return -search.settings.draw_score if node.ply & 1 else search.settings.draw_score


@compiled
def score_without_moves(search: Search, node: Node) -> int:
    loses = STALEMATE_LOSES or in_check(position_of(node))
    return settle(search, node, _GAME_OVER, mated_at(node.ply) if loses else draw_score(search, node))


@compiled
def score_by_rule(search: Search, node: Node) -> int:
    """The score where repetition, the move count or the material ends the game, or else `UNKNOWN`."""
    position, settings = position_of(node), search.settings
    line_plies = node.ply if settings.derived.traps_in_line else 0
    if plies := repeated_since(position, settings.derived.ending_occurrence, line_plies):
        verdict = repetition_verdict(search.tables, position, plies)
        return settle(search, node, _REPETITION, verdict * RULED_WIN if verdict else draw_score(search, node))
    if position.clock >= settings.derived.reversible_plies or is_dead(position):
        if not has_move(position):
            return score_without_moves(search, node)
        return settle(search, node, _GAME_OVER, draw_score(search, node))
    return UNKNOWN


@compiled
def ending_by_rule(search: Search, position: Position) -> int:
    """Whether and how the rules end the game here, as one of the constants in `control`."""
    if not has_move(position):
        return control.CHECKMATE if in_check(position) else control.STALEMATE
    plies = repeated_since(position, search.settings.derived.repetitions, 0)
    if plies:
        verdict = repetition_verdict(search.tables, position, plies)
        return (
            control.REPETITION_WON if verdict > 0 else control.REPETITION_LOST if verdict else control.REPETITION_DRAWN
        )
    if position.clock >= search.settings.derived.reversible_plies:
        return control.MOVE_COUNT
    return control.DEAD_POSITION if is_dead(position) else control.ONGOING

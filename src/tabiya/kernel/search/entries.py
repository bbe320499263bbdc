"""What Python can ask of the search unit, besides `deepening`'s two functions."""

from importlib import import_module
from typing import Any

from tabiya.kernel import rules
from tabiya.kernel.evaluation import terms
from tabiya.kernel.model import MAXIMUM_TERMS, NO_MOVE, NOISY, QUIET
from tabiya.kernel.rules import (
    Position,
    count_moves,
    evaluate,
    generate,
    in_check,
    is_candidate,
    is_legal,
    load,
    pass_turn,
    play,
    prepare,
    trace_evaluation,
    wins_exchange,
)
from tabiya.kernel.search.control import MAXIMUM_PLY
from tabiya.kernel.search.deepening import open_root
from tabiya.kernel.search.endings import ending_by_rule, repeated_since
from tabiya.kernel.search.events import DECLARED_EVENTS
from tabiya.kernel.search.ordering import take_best
from tabiya.kernel.search.picker import list_moves
from tabiya.kernel.search.settings import setting_places
from tabiya.kernel.search.state import GAME_POSITIONS, Node, Search, root_node, root_position
from tabiya.kernel.toolchain.jit import defines, exported, forward
from tabiya.kernel.toolchain.primitives import address_of, clear, copy, load_shared, step
from tabiya.kernel.toolchain.records import offset_of, size_of

_KEPT_POSITIONS = GAME_POSITIONS - 150


def manifest() -> dict[str, Any]:
    """What Python needs to know of the game without importing its kernel code."""
    return {
        "size": size_of(Search),
        "model": offset_of(Search, "tables"),
        "settings": dict(setting_places(offset_of(Search, "settings"))),
        "events": DECLARED_EVENTS,
        "letters": rules.PIECE_LETTERS,
        "stateKeys": rules.STATE_KEYS,
        "stalemateLoses": rules.STALEMATE_LOSES,
        "criteria": terms.CRITERIA,
        "tables": terms.TABLES,
    }


@exported
def prepare_tables(search: Search) -> None:
    prepare(search.tables)


@exported
def forget(search: Search) -> None:
    clear(search.histories)
    for index in range(MAXIMUM_PLY):
        node = step(root_node(search), index)
        node.killers[0] = node.killers[1] = 0


@exported
def load_position(search: Search) -> bool:
    search.root = 0
    return load(search.tables, root_position(search))


@exported
def push_move(search: Search, move: int) -> bool:
    """False, and nothing changes, if the move is illegal. `NO_MOVE` passes."""
    position = root_position(search)
    if in_check(position) if move == NO_MOVE else not (is_candidate(position, move) and is_legal(position, move)):
        return False
    if search.root == GAME_POSITIONS - 1:
        for index in range(_KEPT_POSITIONS):
            copy(search.positions[index], search.positions[index + GAME_POSITIONS - _KEPT_POSITIONS])
            search.positions[index].reversible = min(search.positions[index].reversible, index)
        search.root = _KEPT_POSITIONS - 1
    if move == NO_MOVE:
        pass_turn(search.tables, root_position(search))
    else:
        play(search.tables, root_position(search), move)
    search.root += 1
    return True


@exported
def pop_move(search: Search) -> None:
    search.root = max(search.root - 1, 0)


@exported
def position_key(search: Search) -> int:
    return root_position(search).key


@exported
def position_address(search: Search) -> int:
    return address_of(root_position(search))


@exported
def side_to_move(search: Search) -> int:
    return root_position(search).side


@exported
def has_repeated(search: Search) -> bool:
    """Whether any position has stood twice since the last irreversible move."""
    for back in range(root_position(search).reversible):
        if repeated_since(step(root_position(search), -back), 2, 0):
            return True
    return False


@exported
def game_standing(search: Search) -> int:
    return ending_by_rule(search, root_position(search))


@exported
def evaluate_position(search: Search) -> int:
    return evaluate(search.tables, root_position(search))


@exported
def trace_position(search: Search) -> int:
    for index in range(MAXIMUM_TERMS):
        search.tables.counts[index] = 0
    return trace_evaluation(search.tables, root_position(search))


@exported
def is_quiet(search: Search) -> bool:
    """Not in check, and with no capture or promotion that wins material."""
    position, moves = root_position(search), search.spare
    moves.count = 0
    generate(position, NOISY, moves)
    for index in range(moves.count):
        if is_legal(position, moves.moves[index]) and wins_exchange(search.tables, position, moves.moves[index], 1):
            return False
    return not in_check(position)


@exported
def exchange_reaches(search: Search, move: int, threshold: int) -> bool:
    return wins_exchange(search.tables, root_position(search), move, threshold)


@exported
def move_gives_check(search: Search, move: int) -> bool:
    return rules.gives_check(root_position(search), move)


@exported
def list_legal_moves(search: Search) -> int:
    """Fills ``listed``, in the static order, and returns their number."""
    node, listed = open_root(search), search.listed
    listed.count = 0
    list_moves(search, node, NOISY | QUIET, False)
    while move := take_best(node):
        if is_legal(root_position(search), move):
            listed.moves[listed.count] = move
            listed.count += 1
    return listed.count


@exported
def read_current_line(search: Search) -> None:
    """Copies the line being searched. Another thread may be searching, so the caller checks the moves."""
    for ply in range(search.selective_depth):
        search.current_line.moves[ply] = step(root_position(search), ply + 1).move
    search.current_line.length = search.selective_depth


@forward
def count_paths(search: Search, node: Node, position: Position, depth: int) -> int:
    raise NotImplementedError


@defines(count_paths)
def _count_paths(search: Search, node: Node, position: Position, depth: int) -> int:
    moves, paths = node.list, 0
    moves.count = 0
    generate(position, NOISY | QUIET, moves)
    for index in range(0 if load_shared(search.stop_flag) else moves.count):
        if is_legal(position, moves.moves[index]):
            after = play(search.tables, position, moves.moves[index])
            paths += count_moves(after) if depth == 2 else count_paths(search, step(node, 1), after, depth - 1)
    return paths


@exported
def perft(search: Search, depth: int) -> int:
    if depth < 2:
        return count_moves(root_position(search)) if depth else 1
    return count_paths(search, root_node(search), root_position(search), depth)


# The unit's other exports. They come last, since some of them call those above.
for _module in ("search.node", "search.survey", "selfplay.playing", "selfplay.replaying"):
    import_module(f"tabiya.kernel.{_module}")
for _module in ("probing", "checksum") if rules.HAS_TABLEBASES else ():
    import_module(f"tabiya.kernel.syzygy.{_module}")

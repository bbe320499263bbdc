"""Reasons to search deeper. A line gains at most as many plies as the iteration's depth."""

from tabiya.kernel.model import NOISY, QUIET
from tabiya.kernel.rules import (
    Position,
    count_moves,
    generate,
    gives_check,
    has_move,
    in_check,
    is_legal,
    is_noisy,
    is_threatened,
    origin,
    pass_turn,
    play,
    target,
    victim,
)
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.settings import ABSENT
from tabiya.kernel.search.state import (
    LOWER,
    UNKNOWN,
    Node,
    Search,
    is_mate_score,
    note,
    position_of,
    resume,
    search_node,
    settle,
    suspend,
)
from tabiya.kernel.toolchain.jit import compiled, inlined
from tabiya.kernel.toolchain.primitives import step

_MULTI_CUT = declare_event("extensions.singular.multiCut", "end")
_RECAPTURE = declare_event("extensions.recapture", "depth")
_KING_THREAT = declare_event("extensions.kingThreat", "depth")
_ONE_REPLY = declare_event("extensions.oneReply", "depth")
_SINGULAR = declare_event("extensions.singular", "depth")
_PIECE_EVADING = declare_event("extensions.pieceEvading", "depth")
_SINGULAR_TEST = declare_event("extensions.singular.tested", "again")

_SINGULAR_DEPTH_SLACK = 3


@inlined
def may_extend(search: Search, node: Node) -> bool:
    return node.extended < search.root_depth


@inlined
def evades_check(search: Search, node: Node, depth: int) -> bool:
    """Whether to extend a check. It is asked before quiescence begins, so that a side in check cannot stand pat."""
    options = search.settings.extensions
    wanted = options.check_evasion and in_check(position_of(node))
    wanted &= options.check_evasion_depth == ABSENT or depth <= options.check_evasion_depth
    return wanted and node.ply > 0 and not node.excluded and may_extend(search, node)


@inlined
def extend_node(search: Search, node: Node, event: int) -> None:
    note(search, node, event, 0, 1)
    node.depth += 1
    node.extended += 1


@compiled
def _is_mate_threatened(search: Search, position: Position) -> bool:
    passed = pass_turn(search.tables, position)
    search.spare.count = 0
    generate(passed, NOISY | QUIET, search.spare)
    for index in range(search.spare.count):
        move = search.spare.moves[index]
        if gives_check(passed, move) and is_legal(passed, move) and not has_move(play(search.tables, passed, move)):
            return True
    return False


@inlined
def extend_forced_node(search: Search, node: Node) -> None:
    options, position = search.settings.extensions, position_of(node)
    if node.excluded or not may_extend(search, node):
        return
    looks_for_threat = options.king_threat.on and node.depth <= options.king_threat.maximum_depth
    if options.one_reply and count_moves(position) == 1:
        extend_node(search, node, _ONE_REPLY)
    elif looks_for_threat and not in_check(position) and _is_mate_threatened(search, position):
        extend_node(search, node, _KING_THREAT)


@inlined
def _singular_plies(search: Search, node: Node, lead: int) -> int:
    """``lead`` is how far below the singular margin the other moves are."""
    options = search.settings.extensions.singular
    if options.double_margin == ABSENT or lead <= options.double_margin or node.is_principal:
        return 1
    is_quiet = not is_noisy(position_of(node), node.table_move)
    return 3 if options.triple_margin != ABSENT and lead > options.triple_margin and is_quiet else 2


@compiled
def examine_table_move(search: Search, node: Node) -> int:
    """Sets ``node.singularity`` by searching the other moves shallowly. Gives a score if that settles the node."""
    options = search.settings.extensions.singular
    bar = node.table_score - options.margin - options.margin_per_ply * node.depth
    note(search, node, _SINGULAR_TEST, 0, 0)
    suspend(node)
    node.excluded, node.is_principal = node.table_move, False
    score = search_node(search, node, bar - 1, bar, max((node.depth - 1) >> 1, 1))
    resume(node)
    if score < bar:
        node.singularity = _singular_plies(search, node, bar - score)
    elif options.multi_cut and not search.stopped:
        if score >= node.beta and not is_mate_score(score) and not node.is_principal:
            return settle(search, node, _MULTI_CUT, score)
        node.singularity = -2 if node.table_score >= node.beta else -1 if node.expects_cutoff else 0
    return UNKNOWN


@inlined
def may_be_singular(search: Search, node: Node) -> bool:
    options = search.settings.extensions.singular
    if not options.on or node.depth < options.minimum_depth or not node.table_move or node.excluded:
        return False
    is_trusted = node.table_bound & LOWER != 0 and node.table_depth >= node.depth - _SINGULAR_DEPTH_SLACK
    return is_trusted and not is_mate_score(node.table_score) and may_extend(search, node)


@inlined
def extend_shallow_table_move(search: Search, node: Node) -> None:
    """Too near the horizon for a test, a move counts as singular if it once cut off in a position that looks bad."""
    options = search.settings.extensions.singular
    if not options.on or options.shallow_margin == ABSENT or node.depth >= options.minimum_depth or node.excluded:
        return
    looks_bad = UNKNOWN < node.evaluation <= node.alpha - options.shallow_margin
    if looks_bad and node.table_move and node.table_bound == LOWER and may_extend(search, node):
        node.singularity = 1


@compiled
def _restores_balance(search: Search, node: Node, move: int) -> bool:
    position, values = position_of(node), search.tables.piece_values
    if not position.captured or target(position.move) != target(move):
        return False
    balance = values[victim(position, move)]
    for plies in range(node.ply):
        taken = values[step(position, -plies).captured]
        balance += taken if plies & 1 else -taken
    return abs(balance) <= search.settings.extensions.recapture.tolerance


@compiled
def _evades_new_threat(search: Search, node: Node, move: int) -> bool:
    tables, position = search.tables, position_of(node)
    if victim(position, move) or not is_threatened(tables, position, origin(move)):
        return False
    was_threatened = is_threatened(tables, step(position, -1), origin(move))
    return not was_threatened and not is_threatened(tables, play(tables, position, move), target(move))


@inlined
def move_extension(search: Search, node: Node, move: int) -> int:
    options = search.settings.extensions
    if node.singularity and move == node.table_move:
        note(search, node, _SINGULAR, move, node.singularity)
        return node.singularity
    if node.ply == 0 or not may_extend(search, node):
        return 0
    if options.recapture.on and _restores_balance(search, node, move):
        note(search, node, _RECAPTURE, move, 1)
        return 1
    looks_for_evasion = options.piece_evading.on and node.depth <= options.piece_evading.maximum_depth
    if looks_for_evasion and _evades_new_threat(search, node, move):
        note(search, node, _PIECE_EVADING, move, 1)
        return 1
    return 0

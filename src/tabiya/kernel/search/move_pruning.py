"""Techniques that skip a move, or search it less deeply, once the node has some score to fall back on."""

from tabiya.kernel.rules import can_pass, gives_check, in_check, is_noisy, material_gain, wins_exchange
from tabiya.kernel.search.control import TABLE_SIZE
from tabiya.kernel.search.estimates import correction_size
from tabiya.kernel.search.events import declare_event
from tabiya.kernel.search.extensions import may_extend
from tabiya.kernel.search.histories import by_history
from tabiya.kernel.search.ordering import keep_forcing_moves
from tabiya.kernel.search.picker import is_known_sound
from tabiya.kernel.search.settings import ABSENT
from tabiya.kernel.search.state import DECIDED, UNKNOWN, Node, Search, is_mate_score, note, position_of
from tabiya.kernel.toolchain.jit import inlined
from tabiya.kernel.toolchain.primitives import divide, step

_FUTILITY = declare_event("futilityPruning", "skip")
_LATE_MOVE_PRUNING = declare_event("lateMovePruning", "skip")
_HISTORY_PRUNING = declare_event("historyPruning", "skip")
_EXCHANGE_PRUNING = declare_event("staticExchangePruning", "skip")

_HUNDREDTHS = 100
_SEVERAL_REFUTATIONS = 3


@inlined
def is_spared(spares_checks: bool, node: Node, move: int) -> bool:
    return spares_checks and gives_check(position_of(node), move)


@inlined
def _base_reduction(search: Search, node: Node) -> int:
    """In hundredths of a ply; 0 without `lateMoveReductions`."""
    return search.reductions[min(node.depth, TABLE_SIZE - 1), min(node.move_count, TABLE_SIZE - 1)]


@inlined
def _history_relief(search: Search, node: Node) -> int:
    return by_history(search.settings.late_move_reductions.history_relief, node.history)


@inlined
def _is_too_late(search: Search, node: Node) -> bool:
    options = search.settings.late_move_pruning
    allowance = options.base + divide(options.growth * node.depth * node.depth, _HUNDREDTHS)
    return options.on and node.move_count > (allowance if node.improving else allowance >> 1)


@inlined
def _is_futile(search: Search, node: Node, move: int, depth: int, extra_margin: int) -> bool:
    options, position = search.settings.futility_pruning, position_of(node)
    if not options.on or depth > options.maximum_depth or node.evaluation == UNKNOWN or is_mate_score(node.alpha):
        return False
    gain = material_gain(search.tables, position, move) + options.margin + options.margin_per_ply * depth
    return node.evaluation + gain + extra_margin <= node.alpha and not gives_check(position, move)


@inlined
def _loses_too_much(search: Search, node: Node, move: int, depth: int, is_quiet: bool) -> bool:
    options = search.settings.static_exchange_pruning
    if not options.on or depth > options.maximum_depth or is_known_sound(node):
        return False
    allowance = options.quiet_margin * depth * depth
    if not is_quiet:
        allowance = max(options.capture_margin * node.depth + by_history(options.history_margin, node.history), 0)
    is_affordable = wins_exchange(search.tables, position_of(node), move, -allowance)
    return not is_affordable and not is_spared(options.spare_checks, node, move)


@inlined
def _reason_to_skip(search: Search, node: Node, move: int) -> int:
    """The event of the technique that prunes this move, or 0 if none does."""
    late, history = search.settings.late_move_pruning, search.settings.history_pruning
    is_quiet = not is_noisy(position_of(node), move)
    if is_quiet and _is_too_late(search, node) and not is_spared(late.spare_checks, node, move):
        if late.spare_checks:
            keep_forcing_moves(node)
        else:
            node.skips_quiets = True
        return _LATE_MOVE_PRUNING
    # The margins below use the depth that is left after the move's late move reduction.
    reduction = _base_reduction(search, node) - _history_relief(search, node) if is_quiet else 0
    depth = max(node.depth - max(divide(reduction, _HUNDREDTHS), 0), 0)
    keeps_failing = history.on and node.history < -history.threshold_per_ply * node.depth
    if (
        is_quiet
        and keeps_failing
        and depth <= history.maximum_depth
        and not is_spared(history.spare_checks, node, move)
    ):
        return _HISTORY_PRUNING
    if is_quiet and _is_futile(search, node, move, depth, 0):
        if search.settings.futility_pruning.skip_rest:
            keep_forcing_moves(node)
        return _FUTILITY
    capture_margin = search.settings.futility_pruning.capture_margin
    if not is_quiet and capture_margin != ABSENT and _is_futile(search, node, move, depth, capture_margin):
        return _FUTILITY
    return _EXCHANGE_PRUNING if _loses_too_much(search, node, move, max(depth - 1, 0), is_quiet) else 0


@inlined
def skips_move(search: Search, node: Node, move: int) -> bool:
    if not search.settings.derived.prunes_moves or node.best_score <= -DECIDED or not can_pass(position_of(node)):
        return False
    if reason := _reason_to_skip(search, node, move):
        note(search, node, reason, move, 0)
    return reason != 0


@inlined
def _reduction_by_table(search: Search, node: Node) -> int:
    options = search.settings.late_move_reductions
    penalty = options.table_failure_penalty if UNKNOWN < node.table_score <= node.alpha else 0
    return penalty - (options.deep_table_relief if node.table_depth >= node.depth else 0)


@inlined
def _reduction_by_evaluation(search: Search, node: Node, move: int) -> int:
    options, unit = search.settings.late_move_reductions, search.settings.derived.hundred_centipawns
    is_quiet = node.evaluation != UNKNOWN and not is_noisy(position_of(node), move)
    deficit = max(-unit, min(node.alpha - node.evaluation, unit)) if is_quiet else 0
    return divide(options.deficit_penalty * deficit - options.correction_relief * correction_size(node), unit)


@inlined
def late_move_reduction(search: Search, node: Node, move: int, depth: int) -> int:
    """Plies to take from ``depth``, once the move has been made."""
    options, position = search.settings.late_move_reductions, position_of(node)
    if not options.on or node.depth < options.minimum_depth or node.move_count <= 1 + node.is_principal:
        return 0
    reduction = _base_reduction(search, node) - _history_relief(search, node)
    reduction -= options.capture_relief if is_noisy(position, move) else 0
    reduction -= options.check_relief if in_check(position_of(step(node, 1))) else 0
    reduction -= options.principal_relief if node.was_principal else 0
    reduction += options.cut_node_penalty if node.expects_cutoff else 0
    reduction -= options.killer_relief if move == node.killers[0] or move == node.killers[1] else 0
    reduction += options.table_capture_penalty if node.table_move and is_noisy(position, node.table_move) else 0
    reduction += options.refuted_penalty if step(node, 1).cutoffs >= _SEVERAL_REFUTATIONS else 0
    reduction += 0 if node.improving else options.worsening_penalty
    reduction += _reduction_by_table(search, node) + _reduction_by_evaluation(search, node, move)
    return max(min(divide(reduction, _HUNDREDTHS), depth - 1), 0)


@inlined
def research_depth_change(search: Search, node: Node, score: int) -> int:
    """Plies to add when a reduced move that scored this is searched again. A gain counts as an extension."""
    options, gain = search.settings.late_move_reductions, score - node.best_score
    if gain > options.deeper_margin:
        return 1 if may_extend(search, node) else 0
    return -1 if gain < options.shallower_margin else 0

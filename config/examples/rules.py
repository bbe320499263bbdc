"""Search rules of one's own, for either game. custom-rule.yaml puts the first to the test."""

from tabiya.bitboards.chess import SKIP_QUIETS, SKIP_QUIETS_BUT_CHECKS


def lazy(node, move, parameters):
    """skipMove: near the horizon, a side that is well behind does not bother with quiet moves."""
    if node.depth > parameters.depth or not move.is_quiet or move.gives_check:
        return False
    return node.evaluation + parameters.margin * node.depth <= node.alpha


def reverse_futility(node, parameters):
    """endNode: the same search, node for node, as `reverseFutility` without its two refinements."""
    if node.is_principal or node.in_check or node.depth > parameters.maximumDepth:
        return None
    margin = parameters.marginPerPly * node.depth - (parameters.improvingMargin if node.improving else 0)
    if node.estimate - max(margin, 0) < node.beta:
        return None
    return (node.estimate + node.beta) / 2


def late_move_pruning(node, move, parameters):
    """skipMove: the same search, node for node, as `lateMovePruning`."""
    allowance = parameters.base + parameters.growth * node.depth * node.depth // 100
    if not move.is_quiet or not node.has_pieces or move.number <= (allowance if node.improving else allowance // 2):
        return False
    if parameters.spareChecks:
        return False if move.gives_check else SKIP_QUIETS_BUT_CHECKS
    return SKIP_QUIETS

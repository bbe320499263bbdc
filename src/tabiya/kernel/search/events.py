"""What a search counts, and notes in its trace."""

EVENTS: list[tuple[str, str]] = []
"""Each event's name and kind. A technique's events are named after its key in ``searchOptions``."""


def _event(name: str, kind: str) -> int:
    EVENTS.append((name, kind))
    return len(EVENTS) - 1


# These frame a node in the trace, and are not counted.
ENTER = _event("node", "enter")
ENTER_QUIESCENCE = _event("quiescence", "enter")
ENTER_BEAL = _event("nullMoveQuiescence", "enter")
LEAVE = _event("node", "leave")

# These end the node.
CUTOFF = _event("cutoff", "end")
GAME_OVER = _event("gameOver", "end")
REPETITION = _event("repetition", "end")
STAND_PAT = _event("standPat", "end")
TABLE_CUTOFF = _event("transpositions", "end")
MATE_DISTANCE = _event("mateDistancePruning", "end")
REVERSE_FUTILITY = _event("reverseFutility", "end")
RAZORING = _event("razoring", "end")
NULL_MOVE = _event("nullMove", "end")
PROB_CUT = _event("probCut", "end")
MULTI_CUT = _event("extensions.singular.multiCut", "end")

# These skip the move that they name.
FUTILITY = _event("futilityPruning", "skip")
LATE_MOVE_PRUNING = _event("lateMovePruning", "skip")
HISTORY_PRUNING = _event("historyPruning", "skip")
EXCHANGE_PRUNING = _event("staticExchangePruning", "skip")
DELTA_PRUNING = _event("quiescence.deltaMargin", "skip")
LATE_CAPTURE = _event("quiescence.maximumCaptures", "skip")
LOSING_CAPTURE = _event("quiescence.skipLosingCaptures", "skip")

# These change the depth of the move that they name, or else of the whole node, by a signed number of plies.
LATE_MOVE_REDUCTION = _event("lateMoveReductions", "depth")
INTERNAL_REDUCTION = _event("internalIterativeReduction", "depth")
HINDSIGHT = _event("hindsight", "depth")
CHECK_EVASION = _event("extensions.checkEvasion", "depth")
RECAPTURE = _event("extensions.recapture", "depth")
KING_THREAT = _event("extensions.kingThreat", "depth")
ONE_REPLY = _event("extensions.oneReply", "depth")
SINGULAR = _event("extensions.singular", "depth")
PIECE_EVADING = _event("extensions.pieceEvading", "depth")

# These give the reason for searching the move that they name, or else the node, once more.
VERIFIED_REDUCTION = _event("lateMoveReductions.searchedAgain", "again")
WIDENED_WINDOW = _event("principalVariation", "again")
ASPIRATION = _event("aspirationWindows", "again")
SINGULAR_TEST = _event("extensions.singular.tested", "again")

# These are only counted.
FIRST_MOVE_CUTOFF = _event("firstMoveCutoff", "count")
TABLE_PROBE = _event("tableProbe", "count")
TABLE_HIT = _event("tableHit", "count")
QUIESCENCE_NODE = _event("quiescence", "count")
BEAL_NODE = _event("nullMoveQuiescence", "count")
ADAPTIVE_NULL_MOVE = _event("adaptiveNullMove", "count")
KILLER = _event("retireKillerMovesAfter", "count")
PLY_KILLER = _event("plyKillers", "count")
REFUTATION = _event("refutationTable", "count")
HISTORY = _event("historyHeuristic", "count")
CONTINUATION_HISTORY = _event("continuationHistory", "count")
CAPTURE_HISTORY = _event("captureHistory", "count")
THREAT_ORDERING = _event("threatOrdering", "count")
FADING = _event("moveCountFading", "count")
CORRECTION = _event("correctionHistory", "count")
QUIETS_NOT_GENERATED = _event("stagedMoveGeneration", "count")

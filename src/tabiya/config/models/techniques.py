"""The parameters of each search technique. The kernel's settings are derived from them, by the same names."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from tabiya.config.models.base import Section, Switch

IN_CENTIPAWNS = "centipawns"
Margin = Annotated[int, IN_CENTIPAWNS]
"""A number of centipawns, which the engine converts to the kernel's finer unit."""
NOT_IN_KERNEL = "not in the kernel"
"""Annotates a search option that only Python reads, and that is left out of the kernel's settings."""


class Technique(Section):
    """The parameters of one technique, and what the search must prepare for it while it is on."""

    needs_evaluation: ClassVar[bool] = False
    """It reads the static evaluation of inner nodes, which is otherwise not computed."""
    skips_moves: ClassVar[bool] = False
    """It is a step of `skips_move` in ``kernel/search/move_pruning.py``, which otherwise returns at once."""


def _ranged(default: int, low: int, high: int, description: str) -> Any:
    return Field(default, ge=low, le=high, description=description)


class Transpositions(Technique):
    retire_transpositions_after: int | None = Field(
        None, ge=0, le=100, description="Full moves after which an entry is forgotten; null keeps it until replaced."
    )
    minimum_transposition_search_depth: int = _ranged(
        1, 0, 20, "The remaining depth below which the table is not used; 0 uses it in quiescence too."
    )
    blamed_moves: int = _ranged(
        0, 0, 8, "So many of a node's first moves are penalised in `continuationHistory` if an entry refutes them."
    )
    megabytes: int = _ranged(16, 1, 65536, "The size of the table.")


class AspirationWindows(Technique):
    minimum_depth: int = _ranged(4, 2, 12, "The first iteration that starts with a narrow window.")
    window: Margin = _ranged(14, 1, 200, "Centipawns on each side of the last iteration's score.")
    growth: int = _ranged(50, 10, 400, "Per cent by which the window widens after each failure.")


class History(Technique):
    bonus_per_ply: int = _ranged(220, 10, 800, "What a cutoff adds for each ply of depth; entries stay within 16,384.")
    penalty_per_ply: int = _ranged(220, 0, 800, "What each move tried before the cutoff loses for each ply of depth.")
    maximum_change: int = _ranged(1900, 100, 8000, "The most that one cutoff adds or takes away.")


class HistoryAgeing(Technique):
    share: int = _ranged(30, 1, 100, "Per cent of each entry that is forgotten before each search.")


class FailLowBonus(Technique):
    minimum_depth: int = _ranged(4, 1, 20, "The least remaining depth at which an expected failure earns it.")


class EvaluationHistory(Technique):
    needs_evaluation = True

    maximum_change: int = _ranged(900, 50, 8000, "The most that one move's history gains or loses.")
    full_gain: Margin = _ranged(150, 10, 1000, "The change of the evaluation, in centipawns, that earns all of that.")
    tempo: Margin = _ranged(25, 0, 200, "Centipawns that a move may lose, by giving up the turn, without blame.")


class SurpriseBonus(Technique):
    needs_evaluation = True

    margin: Margin = _ranged(60, 0, 600, "A cutoff this many centipawns beyond beta counts as another ply deeper.")
    lateness_plies: int = _ranged(
        0, 0, 8, "A quiet cutoff counts a ply deeper for each two moves that failed before it, up to so many."
    )


class ThreatOrdering(Technique):
    bonus: int = _ranged(10000, 0, 40000, "History added for leaving a lesser man's attack, or taken for entering it.")


class MoveCountFading(Technique):
    share: int = _ranged(50, 1, 100, "Per cent of the evaluation that has gone when the move count draws the game.")
    limit: Margin = _ranged(
        400, 10, 2000, "Beyond this lead less fades, and beyond twice it nothing, so that mates stay guided."
    )


class MaterialScaling(Technique):
    share: int = _ranged(25, 1, 100, "Per cent by which the evaluation is larger in the opening than in the end game.")


class Hindsight(Technique):
    reduction: int = _ranged(3, 1, 8, "A move reduced by this many plies regains one if it has raised the evaluation.")
    margin: Margin = _ranged(60, 0, 600, "A reduced move that has lowered it by this many centipawns loses another.")


class CorrectionHistory(Technique):
    needs_evaluation = True

    weight: int = _ranged(50, 1, 150, "Per cent of each table's learnt error that is added to the evaluation.")
    limit: Margin = _ranged(128, 10, 600, "The largest error, in centipawns, that one table holds.")
    rate: int = _ranged(100, 10, 600, "Per cent of the usual speed at which the tables learn.")


class Quiescence(Technique):
    delta_margin: Margin | None = Field(
        150, ge=0, le=2000, description="Skip a capture that leaves the score this far short of alpha; null tries all."
    )
    exchange_margin: Margin | None = Field(
        None, ge=0, le=2000, description="The same for what the whole exchange wins, not only its first capture."
    )
    maximum_captures: int | None = Field(
        None, ge=1, le=16, description="Search only this many captures in a position, and recaptures; null tries all."
    )
    spare_checks: bool = Field(False, description="Exempt captures that give check from those three, as they may mate.")
    skip_losing_captures: bool = Field(True, description="Skip captures that lose material by static exchange.")
    losing_margin: Margin = _ranged(0, 0, 400, "Centipawns that a capture may lose without counting as a losing one.")
    checks_after_pass: bool = Field(False, description="Try quiet checks too just after a pass, to see mating threats.")


class CutoffDamping(Technique):
    share: int = _ranged(
        100, 0, 200, "Per cent of a cutoff's lead over beta that is dropped, divided by the depth plus one."
    )
    quiescence_share: int = _ranged(50, 0, 100, "Per cent of that lead that is dropped in quiescence.")


class NullMoveQuiescence(Technique):
    depth: int = _ranged(1, 1, 8, "Plies of Beal's second-order search between the full search and quiescence.")


class NullMove(Technique):
    reduction: int = _ranged(2, 1, 6, "Plies by which the search after a pass is shallower.")
    minimum_depth: int = _ranged(2, 1, 8, "The least remaining depth at which to pass.")
    only_at_cut_nodes: bool = Field(False, description="Pass only where a cutoff is expected.")


class AdaptiveNullMove(Technique):
    needs_evaluation = True

    depth_divisor: int = _ranged(3, 2, 10, "The reduction grows by a ply for this many plies of depth.")
    margin_per_ply: Margin = _ranged(180, 30, 600, "It also grows by a ply for this many centipawns above beta.")
    shallow_margin: Margin = _ranged(
        0, 0, 600, "Centipawns above beta that a pass needs at depth 0. They fall evenly to none at depth 10."
    )


class FutilityPruning(Technique):
    needs_evaluation = True
    skips_moves = True

    maximum_depth: int = _ranged(1, 1, 14, "The greatest remaining depth at which quiet moves are skipped.")
    margin: Margin = _ranged(100, 0, 1000, "Centipawns that a quiet move is assumed to gain at most.")
    margin_per_ply: Margin = _ranged(90, 0, 500, "More centipawns for each ply of depth.")
    capture_margin: Margin | None = Field(
        None, ge=0, le=2000, description="Skip captures too, with this much more margin; null tries them all."
    )
    skip_rest: bool = Field(False, description="After one futile move, drop all later quiet moves but checks.")


class OpponentWorsening(Technique):
    threshold: Margin = _ranged(20, 0, 300, "Centipawns by which the opponent's evaluation must have fallen.")
    margin: Margin = _ranged(20, 1, 300, "Centipawns taken from the margin.")


class ReverseFutility(Technique):
    needs_evaluation = True

    maximum_depth: int = _ranged(8, 1, 16, "The greatest remaining depth at which it applies.")
    margin_per_ply: Margin = _ranged(70, 10, 400, "Centipawns above beta, for each ply of depth, that end the node.")
    improving_margin: Margin = _ranged(
        60, 0, 300, "Centipawns fewer where the evaluation has risen since the last move."
    )
    opponent_worsening: Switch[OpponentWorsening] = Field(
        None, description="A smaller margin where the opponent's move has lowered its own evaluation."
    )
    correction_share: int = _ranged(
        0, 0, 300, "Per cent of the evaluation's correction that is added to the margin, as a sign of doubt."
    )
    principal_margin: Margin = _ranged(0, 0, 400, "Centipawns more where the node was once on the best line.")
    history_margin: Margin = _ranged(0, 0, 200, "Centipawns more for each 8,192 of the history of the last move.")


class Razoring(Technique):
    needs_evaluation = True

    maximum_depth: int = _ranged(4, 1, 8, "The greatest remaining depth at which it applies.")
    margin_per_ply: Margin = _ranged(
        260, 50, 1000, "Centipawns below alpha, for each ply, that send it to the horizon."
    )


class ProbCut(Technique):
    needs_evaluation = True

    minimum_depth: int = _ranged(5, 3, 12, "The least remaining depth at which it applies.")
    margin: Margin = _ranged(180, 30, 600, "Centipawns above beta that a capture must reach in the shallow search.")
    reduction: int = _ranged(3, 1, 6, "Plies by which that search is shallower.")
    table_margin: Margin | None = Field(
        None, ge=0, le=2000, description="At any depth, trust a stored score of that depth this far above beta."
    )


class InternalIterativeReduction(Technique):
    minimum_depth: int = _ranged(4, 2, 12, "The least depth at which a node without a table move loses a ply.")


class LateMoveReductions(Technique):
    needs_evaluation = True

    minimum_depth: int = _ranged(2, 2, 8, "The least remaining depth at which moves are reduced.")
    base: int = _ranged(85, 0, 250, "Hundredths of a ply by which every late move is reduced.")
    growth: int = _ranged(42, 0, 120, "Hundredths of a ply for each unit of ln(depth) times ln(move number).")
    capture_relief: int = _ranged(100, 0, 300, "Hundredths of a ply fewer for a capture.")
    check_relief: int = _ranged(90, 0, 300, "Hundredths of a ply fewer for a check.")
    principal_relief: int = _ranged(100, 0, 300, "Hundredths of a ply fewer where the node is or was on the best line.")
    cut_node_penalty: int = _ranged(130, 0, 300, "Hundredths of a ply more where a cutoff is expected.")
    worsening_penalty: int = _ranged(60, 0, 300, "Hundredths of a ply more where the evaluation has not risen.")
    table_capture_penalty: int = _ranged(80, 0, 300, "Hundredths of a ply more where the table's move is a capture.")
    refuted_penalty: int = _ranged(70, 0, 300, "Hundredths of a ply more where several moves have just been refuted.")
    killer_relief: int = _ranged(70, 0, 300, "Hundredths of a ply fewer for one of the `plyKillers`.")
    history_relief: int = _ranged(100, 0, 300, "Hundredths of a ply fewer for each 8,192 of the move's history.")
    correction_relief: int = _ranged(
        0, 0, 600, "Hundredths of a ply fewer for each 100 centipawns by which the evaluation was corrected."
    )
    deficit_penalty: int = _ranged(
        0, 0, 400, "Hundredths of a ply more for a quiet move, for each 100 centipawns, up to 100, short of alpha."
    )
    deep_table_relief: int = _ranged(0, 0, 300, "Hundredths of a ply fewer where the table's entry is deep enough.")
    table_failure_penalty: int = _ranged(0, 0, 300, "Hundredths of a ply more where its score is at most alpha.")
    deeper_margin: Margin = _ranged(50, 0, 400, "A reduced move that beats the best by this is searched a ply deeper.")
    shallower_margin: Margin = _ranged(8, 0, 100, "One that beats it by less than this is searched a ply less deeply.")
    teach_continuations: bool = Field(
        False, description="Reward or penalise a move in `continuationHistory` by how its second search ends."
    )


class LateMovePruning(Technique):
    needs_evaluation = True
    skips_moves = True

    base: int = _ranged(3, 1, 20, "Moves that are always tried.")
    growth: int = _ranged(100, 10, 400, "Hundredths of a move more for each unit of depth squared.")
    improving_above_beta: bool = Field(
        False, description="An evaluation that reaches beta counts as risen, here and in `lateMoveReductions`."
    )
    spare_checks: bool = Field(False, description="Still try the late moves that give check.")


class HistoryPruning(Technique):
    skips_moves = True

    maximum_depth: int = _ranged(4, 1, 10, "The greatest remaining depth at which it applies.")
    threshold_per_ply: int = _ranged(3000, 100, 16000, "Skip a quiet move whose history is below minus this per ply.")
    spare_checks: bool = Field(False, description="Never skip a check for its history.")


class StaticExchangePruning(Technique):
    skips_moves = True

    maximum_depth: int = _ranged(9, 1, 16, "The greatest remaining depth at which it applies.")
    quiet_margin: Margin = _ranged(22, 0, 200, "Centipawns that a quiet move may lose, for each unit of depth squared.")
    capture_margin: Margin = _ranged(95, 0, 400, "Centipawns that a capture may lose, for each ply of depth.")
    history_margin: Margin = _ranged(
        0, 0, 600, "Centipawns more for each 8,192 of a capture's history, here and in `stagedMoveGeneration`."
    )
    spare_checks: bool = Field(False, description="Never skip a check for the material that it loses.")


class Recapture(Technique):
    tolerance: Margin = _ranged(100, 0, 1000, "Centipawns within which the root's material balance must be restored.")


class KingThreat(Technique):
    maximum_depth: int = _ranged(3, 1, 20, "The greatest remaining depth at which to look for the threat.")


class Singular(Technique):
    minimum_depth: int = _ranged(4, 2, 14, "The least remaining depth at which the table's move is tested.")
    margin: Margin = _ranged(75, 0, 400, "Centipawns by which every other move must be worse.")
    margin_per_ply: Margin = _ranged(0, 0, 20, "More centipawns for each ply of depth.")
    double_margin: Margin | None = Field(
        None, ge=0, le=400, description="Extend by two plies where the others are worse by this much more."
    )
    triple_margin: Margin | None = Field(
        None, ge=0, le=800, description="With `doubleMargin`, extend a quiet move by three plies at this much more."
    )
    shallow_margin: Margin | None = Field(
        None,
        ge=0,
        le=400,
        description="Below `minimumDepth`, extend a move that once cut off, if the evaluation is this far below alpha.",
    )
    multi_cut: bool = Field(False, description="End the node, or reduce the move, where another move is good too.")


class PieceEvading(Technique):
    maximum_depth: int = _ranged(2, 1, 20, "The greatest remaining depth at which it applies.")


class Extensions(Technique):
    check_evasion: bool = Field(False, description="Search a ply deeper when in check.")
    check_evasion_depth: int | None = Field(
        None, ge=0, le=20, description="The greatest remaining depth at which `checkEvasion` applies; null for any."
    )
    recapture: Switch[Recapture] = Field(None, description="Extend a capture that answers one on the same square.")
    king_threat: Switch[KingThreat] = Field(None, description="Extend where passing would allow mate in one.")
    one_reply: bool = Field(False, description="Extend where only one move is legal; adds to `checkEvasion`.")
    singular: Switch[Singular] = Field(None, description="Extend the table's move where all others are clearly worse.")
    piece_evading: Switch[PieceEvading] = Field(None, description="Extend a newly threatened piece's move to safety.")


class TimeManagement(Technique):
    pace: int = _ranged(100, 50, 250, "Per cent of its target that an ordinary move takes.")
    opening_share: int = _ranged(100, 20, 250, "With an increment, per cent of the clock's usual share for move 1.")
    middle_game_share: int = _ranged(100, 20, 250, "The same from move 31 on. It changes evenly until then.")
    stability: int = _ranged(8, 0, 20, "Per cent less time for each iteration, up to six, with the same best move.")
    effort: int = _ranged(130, 0, 250, "Per cent more time for the whole share of nodes spent on other moves.")
    falling_score: int = _ranged(100, 0, 400, "Per cent more time for each 100 centipawns that the score has fallen.")

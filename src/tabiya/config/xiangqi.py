"""Xiangqi's pieces and criteria."""

from pydantic import Field

from tabiya.config.base import Section
from tabiya.config.evaluation import CriteriaWeights, EvaluationOptions
from tabiya.config.phased import PhasedFraction, PhasedSection, fraction


class XiangqiRankValues(PhasedSection):
    pawn: PhasedFraction = fraction(0.05, 0.05, "A pawn.")
    advisor: PhasedFraction = fraction(0.15, 0.15, "An advisor.")
    elephant: PhasedFraction = fraction(0.15, 0.15, "An elephant.")
    horse: PhasedFraction = fraction(0.4, 0.45, "A horse.")
    cannon: PhasedFraction = fraction(0.45, 0.4, "A cannon.")
    rook: PhasedFraction = fraction(0.9, 0.9, "A rook.")
    king: PhasedFraction = fraction(0.0, 0.0, "The king. Both sides have one, so it cancels out.")


class XiangqiEvaluationOptions(EvaluationOptions):
    rank_values: XiangqiRankValues = Field(default_factory=XiangqiRankValues, description="Each piece's value.")
    criteria_weights: CriteriaWeights = Field(default_factory=CriteriaWeights, description="Each criterion's weight.")
    piece_square_tables: None = None
    criteria_parameters: Section = Field(default_factory=Section, description="The criteria's tables.")
    end_game_scaling: None = None

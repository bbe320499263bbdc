"""How the engine searches: limits, move ordering, hashing and the selective techniques."""

from typing import Annotated

from pydantic import AliasChoices, Discriminator, Field, Tag, model_validator

from tabiya.config.models import techniques
from tabiya.config.models.base import Choice, Section, Switch
from tabiya.config.models.books import StandardOpeningOptions
from tabiya.config.models.custom_rules import MAXIMUM_RULES, CustomRule
from tabiya.config.models.evaluation import Identifier
from tabiya.config.models.syzygy import SyzygyOptions
from tabiya.config.models.techniques import NOT_IN_KERNEL
from tabiya.config.models.time_control import TimeControl

LIMITS = ("searchDepth", "nodes", "softNodes", "timeControl")
"""The keys that end a search."""
DEFAULT_DEPTH = 4
MAXIMUM_DEPTH = 100
TOP_LEVEL = 20
Depth = Annotated[int, Field(ge=1, le=MAXIMUM_DEPTH)]


class Algorithm(Choice):
    MINIMAX = "minimax"
    ALPHA_BETA = "alphaBeta"
    PRINCIPAL_VARIATION = "principalVariation"


class CaptureSort(Choice):
    MVVLVA = "MVVLVA"
    SEE = "SEE"


class Trapping(Choice):
    IN_LINE = "inLine"


class DepthByColour(Section):
    white: Depth | None = Field(
        None, validation_alias=AliasChoices("white", "red"), description="White's depth, or Red's; `red` is the same."
    )
    black: Depth | None = Field(None, description="Black's depth.")

    def of(self, side: bool) -> int | None:
        return self.white if side else self.black


SearchDepth = Annotated[
    Annotated[Depth, Tag("number")] | Annotated[DepthByColour, Tag("by colour")],
    Discriminator(lambda value: "by colour" if isinstance(value, dict | DepthByColour) else "number"),
]


class SearchOptions(Section):
    search_depth: Annotated[SearchDepth | None, NOT_IN_KERNEL] = Field(
        None, description="Plies to search, for both colours or by colour. With no limit at all the depth is 4."
    )
    nodes: int | None = Field(None, ge=1, le=10**15, description="Positions to search for each move.")
    soft_nodes: int | None = Field(
        None, ge=1, le=10**15, description="Begin no iteration once this many positions are searched; finish the last."
    )
    time_control: Annotated[TimeControl | None, NOT_IN_KERNEL] = Field(None, description="The clock.")
    level: Annotated[int | None, NOT_IN_KERNEL] = Field(
        None, ge=1, le=TOP_LEVEL, description="How well to play: 1 suits a beginner; 20, like null, is full strength."
    )
    algorithm: Algorithm = Field(Algorithm.ALPHA_BETA, description="How the tree is searched.")
    iterative_deepening: bool = Field(
        False, description="Search depth 1, 2 and so on even under a depth limit; other limits always do."
    )
    threads: int = Field(1, ge=1, le=256, description="Search threads (Lazy SMP). More than one is not repeatable.")
    draw_score: techniques.Margin = Field(
        0, ge=-1000, le=1000, description="Centipawns that a draw is worth to the engine; below 0 it avoids draws."
    )
    trap_repeated_positions: Annotated[bool | Trapping, NOT_IN_KERNEL] = Field(
        Trapping.IN_LINE,
        description="Which first repetitions end a line before `drawRules` would: those within it, all, or none.",
    )
    use_pondering: bool = Field(False, description="Think on the opponent's time, in `play` and under a protocol.")
    time_management: Switch[techniques.TimeManagement] = Field(
        None, description="On a clock, spend less on settled moves and more on doubtful ones."
    )
    standard_opening_options: Annotated[StandardOpeningOptions, NOT_IN_KERNEL] = Field(
        default_factory=StandardOpeningOptions, description="How positions are matched with the books."
    )
    syzygy: Annotated[Switch[SyzygyOptions], NOT_IN_KERNEL] = Field(
        None, description="Chess: play endings by Syzygy tables, and probe them in the search."
    )

    minimum_hamming_distance: int | None = Field(
        None, ge=1, le=22, description="Bits in which any two Zobrist keys differ. Beyond 22, too few keys exist."
    )
    zobrist_seed: int = Field(0, ge=0, le=2**63 - 1, description="Seeds the Zobrist keys, apart from `randomSeed`.")
    transpositions: Switch[techniques.Transpositions] = Field(None, description="Remember searched positions.")

    prefer_moves_towards_centre: bool = Field(True, description="Sort moves by their progress towards the centre.")
    sort_on_standard_opening_move_frequency: bool = Field(
        False, description="Then sort them by how many of the books' games have them."
    )
    capture_move_sort_algorithm: CaptureSort | None = Field(
        None, description="Then put captures first, by victim and attacker or by static exchange."
    )
    retire_killer_moves_after: int | None = Field(
        None,
        ge=0,
        le=100,
        description="Sort quiet moves by their cutoffs, forgetting a move this many full moves after its last one.",
    )
    ply_killers: bool = Field(False, description="Try first the two quiet moves that last cut at the same ply.")
    refutation_table: bool = Field(False, description="Try first the line that answered the root move last iteration.")
    history_heuristic: Switch[techniques.History] = Field(None, description="Sort quiet moves by their past success.")
    continuation_history: Switch[techniques.History] = Field(
        None, description="Sort quiet moves by their past success after the moves just played."
    )
    pawn_history: Switch[techniques.History] = Field(
        None, description="Sort quiet moves by their past success with the same pawns."
    )
    evaluation_history: Switch[techniques.EvaluationHistory] = Field(
        None, description="Sort quiet moves by what they have done to the static evaluation."
    )
    surprise_bonus: Switch[techniques.SurpriseBonus] = Field(
        None, description="The histories count a cutoff as a ply deeper where the evaluation did not foresee it."
    )
    fail_low_bonus: Switch[techniques.FailLowBonus] = Field(
        None, description="The histories reward a quiet move whose replies all fail low, even if that was expected."
    )
    history_ageing: Switch[techniques.HistoryAgeing] = Field(
        None, description="Before each search, shrink what `historyHeuristic` and `captureHistory` have learnt."
    )
    capture_history: Switch[techniques.History] = Field(None, description="Sort captures by their past success.")
    threat_ordering: Switch[techniques.ThreatOrdering] = Field(
        None, description="Sort quiet moves by the attacks that they leave and enter."
    )
    staged_move_generation: bool = Field(
        False, description="Generate sound captures, then quiet moves, each when needed; losing captures go last."
    )

    aspiration_windows: Switch[techniques.AspirationWindows] = Field(
        None, description="Start each iteration with a narrow window round the last score."
    )
    quiescence: Switch[techniques.Quiescence] = Field(None, description="Search captures beyond the horizon.")
    null_move_quiescence: Switch[techniques.NullMoveQuiescence] = Field(
        None, description="Beal's search beyond the horizon, in which a side stands pat only by passing."
    )
    correction_history: Switch[techniques.CorrectionHistory] = Field(
        None, description="Correct the evaluation by its past errors in like positions."
    )
    move_count_fading: Switch[techniques.MoveCountFading] = Field(
        None, description="Shrink the evaluation as the move-count draw comes nearer."
    )
    material_scaling: Switch[techniques.MaterialScaling] = Field(
        None, description="Grow the evaluation with the material left, so that the leader keeps the pieces on."
    )
    cutoff_damping: Switch[techniques.CutoffDamping] = Field(
        None, description="Pull a cutoff's score toward beta, since a shallow search overstates it."
    )
    mate_distance_pruning: bool = Field(False, description="Skip lines that cannot mate sooner than one found.")
    null_move: Switch[techniques.NullMove] = Field(None, description="End a node where even passing reaches beta.")
    adaptive_null_move: Switch[techniques.AdaptiveNullMove] = Field(
        None, description="With `nullMove`: pass only above beta, and reduce more when deep or far ahead."
    )
    reverse_futility: Switch[techniques.ReverseFutility] = Field(
        None, description="End a shallow node whose evaluation is far above beta."
    )
    razoring: Switch[techniques.Razoring] = Field(
        None, description="End a shallow node far below alpha, unless the search beyond the horizon saves it."
    )
    prob_cut: Switch[techniques.ProbCut] = Field(
        None, description="End a node where a capture is well above beta in a shallow search."
    )
    internal_iterative_reduction: Switch[techniques.InternalIterativeReduction] = Field(
        None, description="Search less deeply where the table offers no move."
    )
    futility_pruning: Switch[techniques.FutilityPruning] = Field(
        None, description="Skip quiet moves, but not checks, where the evaluation is far below alpha."
    )
    late_move_pruning: Switch[techniques.LateMovePruning] = Field(
        None, description="Skip the quiet moves that sort last; half as many are tried where the evaluation is falling."
    )
    history_pruning: Switch[techniques.HistoryPruning] = Field(None, description="Skip quiet moves that keep failing.")
    static_exchange_pruning: Switch[techniques.StaticExchangePruning] = Field(
        None, description="Skip moves that lose material by static exchange."
    )
    late_move_reductions: Switch[techniques.LateMoveReductions] = Field(
        None, description="Search the moves that sort late less deeply, and again in full if they prove good."
    )
    hindsight: Switch[techniques.Hindsight] = Field(
        None, description="With `lateMoveReductions`: adjust a reduction by what the move did to the evaluation."
    )
    extensions: techniques.Extensions = Field(
        default_factory=techniques.Extensions,
        description="Search some moves deeper. A line gains at most as many plies as the iteration's depth.",
    )
    custom_rules: Annotated[dict[Identifier, CustomRule | None], NOT_IN_KERNEL] = Field(
        default_factory=dict,
        max_length=MAXIMUM_RULES,
        description="Search rules written in Python, by name; null switches one off.",
    )

    @model_validator(mode="before")
    @classmethod
    def _no_extensions(cls, data: object) -> object:
        if isinstance(data, dict) and (data.get("extensions", {}) is None or data.get("extensions") is False):
            return {**data, "extensions": {}}
        return data

    @property
    def active_custom_rules(self) -> dict[str, CustomRule]:
        return {name: rule for name, rule in self.custom_rules.items() if rule is not None}

    @property
    def is_weakened(self) -> bool:
        return self.level is not None and self.level < TOP_LEVEL

    @property
    def runs_in_real_time(self) -> bool:
        """Whether the machine's speed bears on the moves."""
        return self.time_control is not None and self.time_control.nodes_per_second is None

    @property
    def node_budget(self) -> int | None:
        """The lesser of ``nodes`` and ``softNodes``, for code that knows only one node limit, such as UCI's ``go``."""
        return min(filter(None, (self.nodes, self.soft_nodes)), default=None)

    def depth_for(self, side: bool) -> int | None:
        """The depth limit for one colour, which is the default depth where there is no limit of any kind."""
        depth = self.search_depth.of(side) if isinstance(self.search_depth, DepthByColour) else self.search_depth
        if depth is None and self.node_budget is None and self.time_control is None:
            return DEFAULT_DEPTH
        return depth

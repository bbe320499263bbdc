"""What `tabiya tune` fits, and how."""

from typing import Annotated, Any

from pydantic import Field

from tabiya.config.models.base import Choice, Section, Switch
from tabiya.config.models.neural import NeuralOptions
from tabiya.config.models.paths import FilePath


class TuningMethod(Choice):
    TEXEL = "texel"
    SPSA = "spsa"
    SCREENING = "screening"
    NEURAL = "neural"


class PointOfView(Choice):
    WHITE = "white"
    MOVER = "mover"


class LabelOptions(Section):
    results: PointOfView | None = Field(
        None,
        description="Whose result a label gives: White's (or Red's), or the side's to move. If absent, White's, "
        "but the mover's in a file whose results are 0, 1 and 2.",
    )
    scores: PointOfView | None = Field(None, description="Whose score a label gives. If absent, as for `results`.")


class TeacherOptions(Section):
    nodes: int | None = Field(
        None, ge=1, le=100_000, description="Positions that the teacher searches to score each line. If absent, 30."
    )


class TexelOptions(Section):
    games: int | None = Field(
        None,
        ge=2,
        le=10_000_000,
        description="Self-play games in each round. If absent, an eighth of the loop's usual budget, or of a smaller "
        "one, and twice that for the teacher; with `rounds`, 1000, but none in the first round when `data` is given.",
    )
    rounds: int | None = Field(
        None,
        ge=1,
        le=100,
        description="Play and fit exactly this often, and take each fit whole and untested. If absent, games decide "
        "on each step: see `tuning.loop`.",
    )
    teacher: Switch[TeacherOptions] = Field(
        default_factory=TeacherOptions,
        description="Begin the loop with comparison training, in which the game's strongest preset "
        "scores the lines that the engine chooses among. Off, the engine learns from its own games alone.",
    )
    full_tables: bool | None = Field(
        None,
        description="First write each chosen piece-square table out for all files and for both phases. That changes "
        "no score, and lets the wings and the phases come to differ. If absent, only where the teacher takes part.",
    )
    score_horizon: float | None = Field(
        None,
        ge=0,
        le=1000,
        description="Average each search score with those of about this many later positions of its game, and at "
        "last its result, as in temporal-difference learning. If absent, 8, or 0 with `rounds`.",
    )
    score_weight: float | None = Field(
        None,
        ge=0,
        le=1,
        description="The share of a position's search score in its target; the rest is the game's result. If absent, "
        "0.9, or 0.5 with `rounds`.",
    )
    scale: float | None = Field(
        None,
        ge=1,
        le=100_000,
        description="The centipawns that multiply the odds of winning by e. If absent, it is fitted to the start.",
    )
    regularisation: float | None = Field(
        None,
        gt=0,
        le=1e6,
        description="How strongly values are pulled toward their start. If absent, it is chosen on held-out games.",
    )
    smoothness: float = Field(
        4.0,
        ge=0,
        le=1000,
        description="How strongly neighbouring cells of a table move together, relative to `regularisation`.",
    )
    symmetric: bool = Field(
        False,
        description="Move mirrored cells of full-width piece-square tables together. Half tables always stay half.",
    )
    validation_share: float = Field(
        0.2, ge=0.01, le=0.5, description="The share of games that is held out to measure the validation loss."
    )
    minimum_games: int = Field(
        5, ge=1, le=1_000_000, description="A value that matters in fewer games than this is left alone and flagged."
    )
    skip_plies: int = Field(
        0, ge=0, le=1000, description="Plies to ignore at the start of each game, besides opening and book moves."
    )


class SpsaSchedule(Choice):
    TABIYA = "tabiya"
    OPEN_BENCH = "openBench"


class OptionRange(Section):
    """How one of an outside program's options is tuned."""

    minimum: float | None = Field(None, description="If absent, what the program declares.")
    maximum: float | None = Field(None, description="If absent, what the program declares.")
    integer: bool | None = Field(None, description="Whether it is whole. If absent, whether it is declared as a spin.")
    rate: float | None = Field(None, gt=0, le=10, description="Its own `learningRate`, under OpenBench's schedule.")


class SpsaOptions(Section):
    iterations: int = Field(250, ge=1, le=1_000_000, description="How many times the values are perturbed and moved.")
    pairs: int = Field(4, ge=1, le=10_000, description="Pairs of games in each iteration; they are played in parallel.")
    perturbation: float | None = Field(
        None,
        gt=0,
        le=0.5,
        description="The first perturbation, as a share of each key's range. If absent, 0.125, or 0.1 with "
        "`learningRate`.",
    )
    perturbations: dict[str, Annotated[float, Field(gt=0)]] = Field(
        default_factory=dict, description="The first perturbation for some key paths, in their own units."
    )
    learning_rate: float | None = Field(
        None,
        gt=0,
        le=10,
        description="How far one net win moves a value in the first iteration, as a share of its perturbation. If "
        "absent, a value moves only once the games show which way is better.",
    )
    schedule: SpsaSchedule = Field(
        SpsaSchedule.TABIYA,
        description="With `openBench`, perturbations and rates shrink as OpenBench's do, and those given are the last "
        "iteration's: its c_end and r_end. The rate is 0.002 if absent.",
    )
    ranges: dict[str, OptionRange] = Field(
        default_factory=dict, description="For `engine`: an option's name to its range. Each is tuned."
    )
    parameter_file: FilePath | None = Field(
        None, description="For `engine`: OpenBench's list of parameters. Each is tuned, and other keys override it."
    )


class ScreeningOptions(Section):
    values: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        {}, description="Key path to the values to try in place of its starting one. Every game tries every key."
    )
    iterations: int = Field(100, ge=1, le=100_000, description="How many times the results are fitted.")
    pairs: int = Field(
        16, ge=1, le=10_000, description="Pairs of games in each iteration; they are played in parallel."
    )
    plies: int | None = Field(
        64,
        ge=2,
        le=1000,
        description="Stop each game this long after its opening, and let the starting player's search score it. "
        "With null, games are played out.",
    )
    scale: float = Field(
        120, ge=1, le=100_000, description="The centipawns of that score that multiply the odds of winning by e."
    )


class LoopOptions(Section):
    games: int | None = Field(
        None,
        ge=20,
        le=1_000_000_000,
        description="The most games to play before the closing match. If absent, about a billion nodes' worth, from "
        "3,000 to 20,000; or 12 times `texel.games`, if that is given.",
    )
    rounds: int | None = Field(None, ge=1, le=10_000, description="The most rounds to make.")
    patience: int = Field(3, ge=1, le=10_000, description="Stop once this many rounds in a row have changed nothing.")
    gate_games: int | None = Field(
        None,
        ge=2,
        le=10_000_000,
        description="The most games in which a candidate meets the best values so far. If absent, a twelfth of the "
        "usual budget, or of a smaller one.",
    )


class ConfirmOptions(Section):
    games: int | None = Field(
        None,
        ge=2,
        le=10_000_000,
        description="Games in the closing match. If absent, 2,400, which settle a gain of 20 Elo; or 300, 600 or "
        "1,200, where the result is plain by then.",
    )


class TuningOptions(Section):
    method: TuningMethod = Field(
        TuningMethod.TEXEL,
        description="`texel` fits the evaluation to positions; `spsa` tunes any number by playing; "
        "`screening` chooses among listed values, by playing; `neural` trains a network.",
    )
    parameters: tuple[str, ...] = Field(
        ("evaluationOptions.rankValues",),
        min_length=1,
        description="The key paths to tune; a prefix takes all below it.",
    )
    new_criteria: bool = Field(
        True,
        description="Whether a prefix in `parameters` takes the weights that are 0, and so may switch their criteria "
        "on. A weight that is named in full is always taken.",
    )
    data: tuple[FilePath, ...] = Field(
        (),
        description="Sessions, PGN files, labelled positions, viriformat or bulletformat, for `texel` and `neural`. "
        "If absent, self-play makes them.",
    )
    labels: LabelOptions = Field(default_factory=LabelOptions, description="How labelled positions in `data` are read.")
    confirm: Switch[ConfirmOptions] = Field(
        default_factory=ConfirmOptions, description="The closing match against the starting values; null skips it."
    )
    loop: LoopOptions = Field(default_factory=LoopOptions, description="The budget and the gate of the closed loop.")
    texel: TexelOptions = Field(default_factory=TexelOptions, description="Settings of Texel's method.")
    spsa: SpsaOptions = Field(default_factory=SpsaOptions, description="Settings of SPSA.")
    screening: ScreeningOptions = Field(default_factory=ScreeningOptions, description="Settings of a screening.")
    neural: NeuralOptions = Field(default_factory=NeuralOptions, description="Settings of a network's training.")

    @property
    def uses_parameters(self) -> bool:
        return self.method in (TuningMethod.TEXEL, TuningMethod.SPSA)

    @property
    def has_fixed_rounds(self) -> bool:
        """Whether Texel's method takes each fit whole, without the closed loop."""
        return bool(self.texel.rounds or (self.data and self.confirm is None and self.loop == LoopOptions()))

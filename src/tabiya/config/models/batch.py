"""Which games a batch plays: its players, design, openings, adjudication and stopping rule."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tabiya.config.models.base import Choice, Section, Switch
from tabiya.config.models.paths import FilePath
from tabiya.config.models.syzygy import Folders

MOST_GAMES = 100_000_000


class OpeningOrder(Choice):
    RANDOM = "random"
    SEQUENTIAL = "sequential"


class OpeningStarts(Section):
    """A file of openings, or one position."""

    file: FilePath | None = Field(None, description="A PGN or EPD file of openings, compressed or not.")
    plies: int | None = Field(None, ge=0, le=1000, description="Cut the file's lines to this many plies.")
    order: OpeningOrder = Field(OpeningOrder.RANDOM, description="The order in which the file's openings are used.")
    start: int = Field(1, ge=1, le=MOST_GAMES, description="Begin with this one of the file's openings, in that order.")
    fen: str | None = Field(None, description="One position from which every game starts.")

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.file is not None and self.fen is not None:
            raise ValueError("file cannot be combined with fen")
        if self.file is None and (self.plies is not None or self.order is not OpeningOrder.RANDOM):
            raise ValueError("plies and order apply to a file of openings; give file too")
        if self.file is None and self.start > 1:
            raise ValueError("start applies to a file of openings; give file too")
        return self


class Openings(OpeningStarts):
    """Where games start: a file, or a FEN, random plies or both."""

    random_plies: int | None = Field(
        None, ge=0, le=100, description="Start with this many seeded random plies, which leave the game roughly level."
    )

    @model_validator(mode="after")
    def _file_is_alone(self) -> Self:
        if self.file is not None and self.random_plies is not None:
            raise ValueError("file cannot be combined with randomPlies")
        return self


class Design(Choice):
    ROUND_ROBIN = "roundRobin"
    GAUNTLET = "gauntlet"


class SweepMode(Choice):
    ONE_AT_A_TIME = "oneAtATime"
    GRID = "grid"


class EloModel(Choice):
    NORMALIZED = "normalized"
    LOGISTIC = "logistic"


class Sprt(Section):
    """The sequential test of each pairing's first player against its second."""

    elo0: float = Field(0, ge=-1000, le=1000, description="The first player's advantage under the null hypothesis, H0.")
    elo1: float = Field(5, ge=-1000, le=1000, description="Its advantage under the alternative, H1.")
    alpha: float = Field(0.05, gt=0, lt=0.5, description="The chance of accepting H1 when H0 is true.")
    beta: float = Field(0.05, gt=0, lt=0.5, description="The chance of accepting H0 when H1 is true.")
    model: EloModel = Field(EloModel.NORMALIZED, description="The kind of Elo in which the bounds are given.")

    @model_validator(mode="after")
    def _bounds_are_ordered(self) -> Self:
        if self.elo0 >= self.elo1:
            raise ValueError("elo0 must be less than elo1")
        return self


class ResignAdjudication(Section):
    centipawns: float = Field(600, gt=0, le=30000, description="A score at least this bad counts as lost.")
    moves: int = Field(3, ge=1, le=1000, description="For this many moves in a row.")
    two_sided: bool = Field(True, description="The opponent's scores must agree.")


class DrawAdjudication(Section):
    centipawns: float = Field(10, ge=0, le=30000, description="A score at most this far from zero counts as level.")
    moves: int = Field(8, ge=1, le=1000, description="For this many moves in a row, by both players.")
    from_move: int = Field(40, ge=0, le=10000, description="The first move number at which a draw may be given.")


class ScoreAdjudication(Section):
    """Ends games whose scores make the result plain. ``maximumPlies`` ends long ones."""

    resign: Switch[ResignAdjudication] = Field(None, description="Award a game that the scores call lost.")
    draw: Switch[DrawAdjudication] = Field(None, description="Draw a game whose scores stay level.")


class Adjudication(ScoreAdjudication):
    """Ends games whose result is plain. ``maximumPlies`` ends long ones."""

    syzygy: Folders | None = Field(
        None, description="Chess: a folder of Syzygy tables, or several, which settle the endings in them."
    )
    syzygy_men: int | None = Field(None, ge=2, le=7, description="Consult the tables only with at most this many men.")
    time_margin: float = Field(
        0.1, ge=0, le=3600, description="The seconds by which a player may overrun its time without losing."
    )


class BatchOptions(Section):
    games: int = Field(1, ge=1, le=MOST_GAMES, description="Games per pairing; with sprt, the most that it may play.")
    openings: Openings = Field(
        default_factory=Openings,
        description="Where games start. If absent, a batch of several games draws 8 random plies for each opening.",
    )
    players: dict[str, dict[str, Any]] = Field(
        {},
        max_length=200,
        description="Name to this file's keys that the player overrides, or to an outside engine. "
        "With none, the file plays itself.",
    )
    design: Design = Field(
        Design.ROUND_ROBIN, description="Every player meets every other, or the first meets each of the rest."
    )
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        {}, description="Key path to values. Each variant plays this file, the base, on the same openings."
    )
    sweep_mode: SweepMode = Field(
        SweepMode.ONE_AT_A_TIME, description="Vary one swept key at a time, or play every combination."
    )
    ablation: bool = Field(
        False, description="Switch off each weighted criterion and each search technique in turn, against the base."
    )
    conditions: dict[str, Annotated[list[Any], Field(min_length=1, max_length=1000)]] = Field(
        {},
        description="Key path to values. Every pairing is played under every combination, which applies to both of "
        "its players, from the same openings.",
    )
    sprt: Switch[Sprt] = Field(None, description="Stop each pairing once a sequential test decides.")
    adjudication: Adjudication = Field(default_factory=Adjudication, description="When the referee ends a game early.")
    affinity: bool | tuple[Annotated[int, Field(ge=0, le=65535)], ...] = Field(
        False,
        description="Give each local worker and its programs their own share of all processors, or of these.",
    )

    @property
    def has_design(self) -> bool:
        """Whether it is more than the file playing itself."""
        return bool(self.players or self.sweep or self.ablation or self.conditions)

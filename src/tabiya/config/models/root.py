"""The top of a configuration, for each game."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, ValidationInfo, field_validator

from tabiya.config.models.base import Section
from tabiya.config.models.batch import BatchOptions
from tabiya.config.models.engine import OutsideEngine
from tabiya.config.models.evaluation import ChessEvaluationOptions, EvaluationOptions
from tabiya.config.models.generation import GenerationOptions
from tabiya.config.models.io import IoOptions
from tabiya.config.models.rules import DrawRules, Variant
from tabiya.config.models.search import SearchOptions
from tabiya.config.models.tuning import TuningOptions
from tabiya.config.models.ui import MoveNotation, PlayOptions, UiOptions
from tabiya.config.models.xiangqi import XiangqiEvaluationOptions
from tabiya.support.errors import InputError

_GAME = "The game that is played. It decides which pieces, criteria and notations exist."
_EVALUATION = "How positions are scored."
_INPUT_AND_OUTPUT = "The files that are read and written, and what is shown."


@dataclass(frozen=True)
class Origin:
    """Where a configuration came from. Equal ones stay equal, wherever they were read."""

    files: tuple[Path, ...] = field(default=(), compare=False)
    """Its own file, and all that it and its players extend."""
    base_layers: tuple[Any, ...] = field(default=(), compare=False, repr=False)
    """The loader's layers below the first that says how to tune or to generate."""
    overrides: tuple[Any, ...] = field(default=(), compare=False, repr=False)
    """The loader's layers above its file."""
    preset_name: str | None = field(default=None, compare=False)
    """Its ``name``, where a user's file has only inherited that from a shipped one."""
    players: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The configuration of each of ``batch.players``, where the loader has validated them."""


class Config(Section):
    """A whole configuration, validated and frozen. ``tabiya.load_config`` makes one."""

    name: str | None = Field(
        None, min_length=1, max_length=200, description="The engine's name in games, reports and protocols."
    )
    game: str = Field("chess", description=_GAME)
    variant: Variant = Field(
        Variant.STANDARD,
        description="Chess: castle as in Chess960, and start games from shuffled back ranks. With doubleChess960 the "
        "two sides' differ.",
    )
    random_seed: int | None = Field(
        None, ge=0, le=2**63 - 1, description="Seeds openings and book choices. If absent, one is drawn and stored."
    )
    maximum_plies: int | None = Field(
        None, ge=1, le=1_000_000, description="A batch game that reaches this length is adjudicated a draw."
    )
    draw_rules: DrawRules = Field(default_factory=DrawRules, description="When a game is drawn.")
    engine: OutsideEngine | None = Field(
        None, description="Another program, which plays in place of Tabiya's own search and evaluation."
    )
    evaluation_options: EvaluationOptions = Field(default_factory=ChessEvaluationOptions, description=_EVALUATION)
    search_options: SearchOptions = Field(default_factory=SearchOptions, description="How moves are searched for.")
    io_options: IoOptions = Field(default_factory=IoOptions, description=_INPUT_AND_OUTPUT)
    play: PlayOptions = Field(default_factory=PlayOptions, description="How `play` starts.")
    batch: BatchOptions = Field(default_factory=BatchOptions, description="The games that `run` plays.")
    generation: GenerationOptions = Field(
        default_factory=GenerationOptions, description="The training games that `generate` plays."
    )
    tuning: TuningOptions = Field(default_factory=TuningOptions, description="What `tune` fits, and how.")

    _origin: Origin = Origin()

    @field_validator("variant")
    @classmethod
    def _is_of_chess(cls, variant: Variant, info: ValidationInfo) -> Variant:
        if variant is not Variant.STANDARD and (game := info.data.get("game", "chess")) != "chess":
            raise ValueError(f"{variant} is a variant of chess, not of {game}")
        return variant

    @field_validator("search_options")
    @classmethod
    def _clock_suits_player(cls, options: SearchOptions, info: ValidationInfo) -> SearchOptions:
        if info.data.get("engine") and options.time_control and options.time_control.nodes_per_second:
            raise ValueError("timeControl.nodesPerSecond is for Tabiya's own search; a program's time is real")
        return options

    @field_validator("generation")
    @classmethod
    def _games_differ(cls, options: GenerationOptions, info: ValidationInfo) -> GenerationOptions:
        is_shuffled = info.data.get("variant") is not Variant.STANDARD and not options.openings.fen
        if not (options.random_plies or options.random_moves or options.openings.file or is_shuffled):
            raise ValueError("every game would be the same: give randomPlies, randomMoves or openings.file")
        return options

    @property
    def origin(self) -> Origin:
        return self._origin

    def noting_origin(self, origin: Origin) -> Self:
        self._origin = origin
        return self

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """The players inherit from this configuration, so those of a changed copy must be resolved again."""
        return super().model_copy(update=update, deep=deep).noting_origin(replace(self.origin, players={}))

    @property
    def program_name(self) -> str | None:
        """What an outside program is called where the file has no ``name``."""
        return Path(self.engine.words[0]).stem if self.engine else None

    def require_own_engine(self, purpose: str) -> None:
        if self.engine is not None:
            raise InputError(
                f"engine: {purpose} needs Tabiya's own search and evaluation, but this configuration's player is the "
                f"program {self.engine.words[0]}. Set engine to null to use Tabiya's."
            )


def _narrowed(section: type[Section], name: str, **default: Any) -> Any:
    """Redeclare a base section's field with one game's default, and the same description."""
    return Field(description=section.model_fields[name].description, **default)


class ChessUiOptions(UiOptions):
    move_notation: Literal[MoveNotation.COORDINATE, MoveNotation.ICCF_NUMERIC, MoveNotation.SMITH, MoveNotation.SAN] = (
        _narrowed(UiOptions, "move_notation", default=MoveNotation.SMITH)
    )


class ChessIoOptions(IoOptions):
    ui_options: ChessUiOptions = _narrowed(IoOptions, "ui_options", default_factory=ChessUiOptions)


class ChessConfig(Config):
    game: Literal["chess"] = Field("chess", description=_GAME)
    evaluation_options: ChessEvaluationOptions = Field(default_factory=ChessEvaluationOptions, description=_EVALUATION)
    io_options: ChessIoOptions = Field(default_factory=ChessIoOptions, description=_INPUT_AND_OUTPUT)


class XiangqiUiOptions(UiOptions):
    move_notation: Literal[MoveNotation.COORDINATE, MoveNotation.ICCS, MoveNotation.WXF, MoveNotation.CHINESE] = (
        _narrowed(UiOptions, "move_notation", default=MoveNotation.ICCS)
    )


class XiangqiIoOptions(IoOptions):
    ui_options: XiangqiUiOptions = _narrowed(IoOptions, "ui_options", default_factory=XiangqiUiOptions)


class XiangqiConfig(Config):
    game: Literal["xiangqi"] = Field("xiangqi", description=_GAME)
    evaluation_options: XiangqiEvaluationOptions = Field(
        default_factory=XiangqiEvaluationOptions, description=_EVALUATION
    )
    io_options: XiangqiIoOptions = Field(default_factory=XiangqiIoOptions, description=_INPUT_AND_OUTPUT)


_MODELS: dict[str, type[Config]] = {"chess": ChessConfig, "xiangqi": XiangqiConfig}
GAMES = tuple(_MODELS)


def model_for(game: str) -> type[Config]:
    return _MODELS[game]

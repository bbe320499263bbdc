"""Another program as a player: the key ``engine``, and the same keys in an entry of ``batch.players``."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from tabiya.config.models.base import Choice, Section
from tabiya.config.models.paths import FilePath
from tabiya.support.command_lines import split_command

OPTIONS = "engine.options"
"""The key path of the program's own options. What follows it is one name, whatever dots or brackets it has."""


class EngineProtocol(Choice):
    UCI = "uci"
    XBOARD = "xboard"
    UCCI = "ucci"


class FenDialect(Choice):
    STANDARD = "standard"
    HORSE_ELEPHANT = "horseElephant"
    HORSE_ELEPHANT_SHORT = "horseElephantShort"


class TimeUnit(Choice):
    SECONDS = "seconds"
    MILLISECONDS = "milliseconds"


class OutsideEngine(Section):
    """A player that is another program. Of the other keys, only the limits under ``searchOptions`` apply to it."""

    command: Annotated[str, Field(min_length=1)] | Annotated[tuple[str, ...], Field(min_length=1)] = Field(
        description="The program and its arguments, as one line or a list. No shell reads it."
    )
    protocol: EngineProtocol = Field(EngineProtocol.UCI, description="The protocol that the program speaks.")
    options: dict[str, bool | int | float | str] = Field({}, description="The program's own options, by name.")
    directory: FilePath | None = Field(None, description="The folder in which the program runs, and is sought first.")
    ponder: bool = Field(False, description="In a batch on a running clock, let it think on its opponent's time.")
    restart: bool = Field(False, description="Start it anew for every game.")
    start_lines: tuple[str, ...] = Field(
        (), max_length=100, description="Commands of its own, which it is sent after its options each time it starts."
    )
    white_pov: bool = Field(False, description="Its scores are always White's, or Red's, and not the mover's.")
    start_seconds: float = Field(60, gt=0, le=3600, description="How long the program may take to become ready.")
    hang_seconds: float = Field(
        60, gt=0, le=86400, description="How long a move that has no time limit may take before it forfeits the game."
    )
    first_rank: int | None = Field(
        None,
        ge=0,
        le=1,
        description="Xiangqi: the program's number for Red's back rank. If absent, 1 for a UCI program that offers "
        "UCI_Variant, as Fairy-Stockfish does, and otherwise 0.",
    )
    fen_dialect: FenDialect | None = Field(
        None,
        description="Xiangqi: horseElephant writes H and E for N and B, and horseElephantShort also leaves out the two "
        "dashes. If absent, horseElephant for xboard, and otherwise standard.",
    )
    time_unit: TimeUnit | None = Field(
        None,
        description="UCCI: the unit of the times in `go`. If absent, milliseconds for a program that offers "
        "usemillisec or UCI_Variant, and otherwise seconds.",
    )

    @field_validator("command")
    @classmethod
    def _has_a_program(cls, command: str | tuple[str, ...]) -> str | tuple[str, ...]:
        words = split_command(command) if isinstance(command, str) else command
        if not words or not words[0] or any("\0" in word for word in words):
            raise ValueError("a command needs a program's name, and cannot hold a null character")
        return command

    @field_validator("options")
    @classmethod
    def _options_fit_one_line(cls, options: dict[str, Any]) -> dict[str, Any]:
        for name, value in options.items():
            if not f"{name}{value}".isprintable():
                raise ValueError(f"the option {name!r} holds a line break or another control character")
        return options

    @field_validator("start_lines")
    @classmethod
    def _each_is_one_line(cls, lines: tuple[str, ...]) -> tuple[str, ...]:
        if not all(line.isprintable() for line in lines):
            raise ValueError("a line holds a line break or another control character; list each line by itself")
        return lines

    @property
    def words(self) -> list[str]:
        return split_command(self.command) if isinstance(self.command, str) else list(self.command)

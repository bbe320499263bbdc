"""How moves, numbers and the board are shown, and who plays in the terminal."""

from pydantic import Field

from tabiya.config.base import Choice, Section


class MoveNotation(Choice):
    COORDINATE = "Coordinate"
    ICCF_NUMERIC = "ICCFNumeric"
    SMITH = "Smith"
    SAN = "SAN"
    ICCS = "ICCS"
    WXF = "WXF"
    CHINESE = "Chinese"


class Verbosity(Choice):
    SILENT = "Silent"
    NORMAL = "Normal"
    VERBOSE = "Verbose"
    DEAFENING = "Deafening"

    def reaches(self, level: "Verbosity") -> bool:
        levels = list(Verbosity)
        return levels.index(self) >= levels.index(level)


class UiOptions(Section):
    move_notation: MoveNotation = Field(MoveNotation.SMITH, description="The notation in which moves are printed.")
    print_move_tree: int | None = Field(
        None, ge=1, le=12, description="Print the tree of moves to this depth before `run` or `play` starts."
    )
    n_decimal_digits: int = Field(3, ge=1, le=15, description="Decimal places in printed fitness values.")
    verbosity: Verbosity = Field(Verbosity.NORMAL, description="How much is said besides the results.")


class PlayOptions(Section):
    pass

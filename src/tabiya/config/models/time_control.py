"""How much time a player has."""

import re
from typing import Any, Self

from pydantic import Field, model_validator

from tabiya.config.models.base import Choice, Section

YEAR = 365 * 24 * 3600
DEFAULT_MOVE_OVERHEAD = 0.02

_NUMBER = r"(?:\d+\.?\d*|\.\d+)"
_SHORT_FORM = re.compile(
    rf"(?:(?P<moves>\d{{1,9}})/)?(?:(?P<minutes>\d{{1,9}}):)?(?P<seconds>{_NUMBER})(?:\+(?P<increment>{_NUMBER}))?",
    re.ASCII,
)


class TimeMode(Choice):
    ALL_THE_MOVES = "allTheMoves"
    TOURNAMENT = "tournament"
    FIXED = "fixed"
    AVERAGE = "average"
    EQUALITY = "equality"
    INFINITE = "infinite"


_MODES_THAT_USE = {
    "moves": (TimeMode.TOURNAMENT,),
    "next_moves": (TimeMode.TOURNAMENT,),
    "next_seconds": (TimeMode.TOURNAMENT,),
    "then": (TimeMode.TOURNAMENT,),
    "increment": (TimeMode.TOURNAMENT, TimeMode.ALL_THE_MOVES),
}


def expand_short_form(text: str) -> dict[str, Any]:
    """The mapping for periods of ``[moves/]seconds[+increment]``, or for ``equality`` or ``infinite``."""
    compact = "".join(text.split()).lower()
    compact = TimeMode.INFINITE if compact == "inf" else compact
    if compact in (TimeMode.EQUALITY, TimeMode.INFINITE):
        return {"mode": str(compact)}
    first, *later = map(_read_period, _split_periods(compact))
    return first | {"then": later} if later else first


def _split_periods(text: str) -> list[str]:
    """By commas, or as in PGN by colons, unless the colon can be the one between minutes and seconds."""
    if "," in text and "/" in text.partition(",")[0]:
        return text.split(",")
    whole = _SHORT_FORM.fullmatch(text)
    is_one = whole is not None and not (whole["minutes"] and float(whole["seconds"]) >= 60)
    return [text] if is_one or "/" not in text else text.split(":")


def _read_period(text: str) -> dict[str, Any]:
    match = _SHORT_FORM.fullmatch(f"0{text}" if text.startswith("+") else text)
    if not match:
        raise ValueError('write [moves/]seconds[+increment], as in "10+0.1" or "40/300", or a mapping with a mode')
    mapping: dict[str, Any] = {"seconds": 60 * int(match["minutes"] or 0) + float(match["seconds"])}
    if int(match["moves"] or 0):  # As in xboard and cutechess, 0 moves are the whole game.
        mapping["moves"] = int(match["moves"])
    if match["increment"]:
        mapping["increment"] = float(match["increment"])
    return mapping


class Period(Section):
    moves: int | None = Field(None, ge=1, le=10_000, description="Its length; null for the rest of the game.")
    seconds: float = Field(ge=0, le=YEAR, description="The time that is added as it begins.")
    increment: float = Field(0, ge=0, le=YEAR, description="Seconds added after each of its moves.")

    def __str__(self) -> str:
        increment = f"+{_plain(self.increment)}" if self.increment else ""
        return f"{f'{self.moves}/' if self.moves else ''}{_plain(self.seconds)}{increment}"


class TimeControl(Section):
    """Written as ``[moves/]seconds[+increment]``, or as a mapping."""

    short_types = (str, float)
    short_form = "[moves/]seconds[+increment]"

    mode: TimeMode = Field(
        TimeMode.ALL_THE_MOVES,
        description="How time is given: for the whole game, by periods, fixed or on average for each move, as much as "
        "the opponent takes, or without end. Left out, it is `tournament` if `moves` is given.",
    )
    seconds: float = Field(
        10,
        ge=0,
        le=YEAR,
        description="Time for the game (`allTheMoves`), the first period (`tournament`), each move (`fixed`, "
        "`average`), or a move until the opponent has set a pace (`equality`).",
    )
    increment: float = Field(0, ge=0, le=YEAR, description="Seconds added after each move.")
    moves: int | None = Field(None, ge=1, le=10_000, description="Moves in a tournament's first period.")
    next_moves: int | None = Field(
        None, ge=0, le=10_000, description="Moves in each later period: 0 for the rest of the game, null for `moves`."
    )
    next_seconds: float | None = Field(
        None, gt=0, le=YEAR, description="Time for each later period; null for `seconds`."
    )
    then: tuple[Period, ...] = Field(
        (), max_length=20, description="The later periods, where they differ from each other. The last one repeats."
    )
    odds: float = Field(
        1,
        ge=0.001,
        le=1000,
        exclude=True,
        description="Divide all these times by this. A resolved configuration holds the divided times.",
    )
    move_overhead: float = Field(
        DEFAULT_MOVE_OVERHEAD,
        ge=0,
        le=60,
        description="Seconds kept in hand on each move for delays outside the search.",
    )

    nodes_per_second: int | None = Field(
        None,
        ge=1,
        le=10**10,
        description="Count this many nodes as a second, in place of real time, so that games repeat on any machine.",
    )

    @classmethod
    def expand(cls, value: Any) -> object:
        if isinstance(value, str):
            return expand_short_form(value)
        return {"seconds": value} if isinstance(value, int | float) and not isinstance(value, bool) else value

    @model_validator(mode="before")
    @classmethod
    def _read_short_form(cls, value: object) -> object:
        value = cls.expand(value)
        if isinstance(value, dict) and "mode" not in value and value.get("moves") is not None:
            return {"mode": TimeMode.TOURNAMENT, **value}
        return value

    @model_validator(mode="after")
    def _check_mode(self) -> Self:
        for name, modes in _MODES_THAT_USE.items():
            field = type(self).model_fields[name]
            if getattr(self, name) != field.default and self.mode not in modes:
                raise ValueError(f"{field.alias} has no meaning in mode {self.mode}; it is for {' and '.join(modes)}")
        if self.mode is TimeMode.TOURNAMENT and self.moves is None:
            raise ValueError("mode tournament needs moves, the length of its first period")
        if self.seconds == self.increment == 0 and self.mode not in (TimeMode.AVERAGE, TimeMode.INFINITE):
            raise ValueError("the time must be more than 0 seconds")
        if self.then and (self.next_moves is not None or self.next_seconds is not None):
            raise ValueError("then cannot be combined with nextMoves or nextSeconds")
        if any(period.moves is None for period in self.then[:-1]):
            raise ValueError("only the last period can be for the rest of the game")
        return self if self.odds == 1 else self._divided()

    def _divided(self) -> Self:
        times = {"seconds", "increment", "nextSeconds"}

        def divide(data: dict[str, Any]) -> dict[str, Any]:
            return {key: value / self.odds if key in times and value else value for key, value in data.items()}

        data = self.model_dump()
        return self.model_validate(divide(data) | {"then": list(map(divide, data["then"]))})

    @property
    def periods(self) -> tuple[Period, ...]:
        """Of a clock whose flag can fall. The last one repeats, unless it is for the rest of the game."""
        first = Period(moves=self.moves, seconds=self.seconds, increment=self.increment)
        if self.next_moves is None and self.next_seconds is None:
            return first, *self.then
        moves = self.moves if self.next_moves is None else self.next_moves or None
        return first, Period(moves=moves, seconds=self.next_seconds or self.seconds, increment=self.increment)

    @property
    def forfeits(self) -> bool:
        """Whether a player can lose on time."""
        return self.mode in (TimeMode.ALL_THE_MOVES, TimeMode.TOURNAMENT)

    def pgn_tag(self) -> str:
        """The value of PGN's TimeControl tag."""
        if not self.forfeits:
            return f"1/{_plain(self.seconds)}" if self.mode is TimeMode.FIXED else "-"
        return ":".join(map(str, self.periods))

    def __str__(self) -> str:
        text = self.pgn_tag() if self.forfeits else str(self.mode)
        if self.mode in (TimeMode.FIXED, TimeMode.AVERAGE):
            text = f"{_plain(self.seconds)} s a move ({self.mode})"
        return f"{text} at {self.nodes_per_second:,} nodes a second" if self.nodes_per_second else text


def _plain(seconds: float) -> str:
    return f"{seconds:f}".rstrip("0").rstrip(".")

"""``:set``. Nearly every setting is a key of the configuration, and is checked as that key is."""

from dataclasses import dataclass, replace
from typing import Any

from tabiya.config.loading.loader import dump_config
from tabiya.config.loading.nodes import Mistakes, Place
from tabiya.config.loading.reader import read_word, read_yaml
from tabiya.config.loading.writer import inline
from tabiya.config.models.search import LIMITS
from tabiya.config.models.time_control import TimeMode
from tabiya.config.models.ui import BoardView, ColourScheme, MoveNotation, Verbosity
from tabiya.support.errors import InputError
from tabiya.terminal import conditions, views
from tabiya.terminal.commands.table import PlayCommand
from tabiya.terminal.controller import Controller
from tabiya.terminal.notes import NoteKind
from tabiya.terminal.typed import complete, parse_count, parse_duration

_UI = "ioOptions.uiOptions"
_SWITCH = {"on": True, "off": False, "true": True, "false": False}
_BLINDFOLDS = {"off": [], "white": ["white"], "red": ["red"], "black": ["black"], "both": ["white", "black"]}
_COLOURS = [str(field.alias) for field in ColourScheme.model_fields.values()]
_LIMITS = (*LIMITS, "depth", "mode", "level")
_ENGINE_KEYS = ("searchOptions.", "evaluationOptions.")
_MODE_ARGUMENTS = {
    TimeMode.TOURNAMENT: "MOVES TIME [MOVES TIME]",
    TimeMode.ALL_THE_MOVES: "TIME [INCREMENT]",
    TimeMode.AVERAGE: "TIME",
    TimeMode.FIXED: "TIME",
    TimeMode.EQUALITY: "",
    TimeMode.INFINITE: "",
}


@dataclass(frozen=True)
class Setting:
    key: str
    hint: str
    words: dict[str, Any] | None = None
    """The values by name, where there are few. They may be cut short."""


def _choices(key: str, values: type[BoardView | Verbosity | MoveNotation]) -> Setting:
    return Setting(key, ", ".join(values), {each.value: each.value for each in values})


SETTINGS = {
    "level": Setting("searchOptions.level", "1 for a beginner, up to 20 for full strength"),
    "searchDepth": Setting("searchOptions.searchDepth", "plies; depth means the same"),
    "nodes": Setting("searchOptions.nodes", "positions for each move"),
    "softNodes": Setting("searchOptions.softNodes", "positions after which no iteration is begun"),
    "timeControl": Setting("searchOptions.timeControl", "[moves/]seconds[+increment], as 300+2"),
    "mode": Setting("searchOptions.timeControl", "a playing mode and its times, as average 10"),
    "clocks": Setting("", "what the two clocks show, as 5:00 3:00"),
    "book": Setting("play.useBook", "on or off", _SWITCH),
    "pondering": Setting("searchOptions.usePondering", "on or off", _SWITCH),
    "drawScore": Setting("searchOptions.drawScore", "centipawns that a draw is worth to the engine"),
    "view": _choices("play.view", BoardView),
    "blindfold": Setting("play.blindfold", "off, a side, or both", _BLINDFOLDS),
    "bell": Setting("play.bell", "on or off", _SWITCH),
    "figurines": Setting("play.figurines", "on, or off for letters", _SWITCH),
    "legalMoves": Setting("play.showLegalMoves", "on or off", _SWITCH),
    "lineDepth": Setting("play.currentLineDepth", "plies of the current line"),
    "replayPause": Setting("play.replayPause", "seconds"),
    "name": Setting("play.playerName", "your name"),
    "notation": replace(_choices(f"{_UI}.moveNotation", MoveNotation), hint="one of the game's notations, as SAN"),
    "verbosity": _choices(f"{_UI}.verbosity", Verbosity),
    "columns": Setting(f"{_UI}.boardMagnification.nColumns", "a square's width, or null to fit"),
    "rows": Setting(f"{_UI}.boardMagnification.nRows", "a square's height, or null to fit"),
}
_UNLISTED = {"depth": SETTINGS["searchDepth"]} | {
    name: Setting(f"{_UI}.colourScheme.{name}", "a colour, or null") for name in _COLOURS
}


def help_rows() -> str:
    rows = {name: setting.hint for name, setting in SETTINGS.items()}
    rows |= {"darkSquareColour": "a colour; likewise the rest of colourScheme"}
    rows |= {"searchOptions.KEY": "any key of the search, or of evaluationOptions"}
    return "\n".join(f"  {name:<22}{hint}" for name, hint in rows.items())


def set_option(controller: Controller, text: str) -> None:
    if not text:
        listed = (f"{name}: {_value(controller, each.key)}" for name, each in SETTINGS.items() if each.key)
        controller.tell(NoteKind.DOCUMENT, "\n".join(listed))
        return
    word, value = [*text.replace("=", " ", "=" in text.split()[0]).split(maxsplit=1), "", ""][:2]
    if word.startswith(_ENGINE_KEYS):
        name, setting = word, Setting(word, "a value")
    else:
        name = complete(word, [*SETTINGS, *_UNLISTED], "setting", ("searchDepth", "depth", "legalMoves"))
        setting = (SETTINGS | _UNLISTED)[name]
    if not value:
        raise InputError(f":set {name} needs a value: {setting.hint}")
    if name == "clocks":
        _set_clocks(controller, value)
        return
    if name == "level":
        controller.config.require_own_engine("a level")
    rebuild = name == "drawScore" or name.startswith(_ENGINE_KEYS)
    try:
        controller.reconfigure({setting.key: _read(name, setting, value)}, rebuild)
    except InputError as error:
        raise InputError(str(error).replace("overrides: ", "")) from None
    if name in _LIMITS:
        controller.tell(NoteKind.NEWS, f"Limits: {conditions.describe_limits(controller.config)}.")
    else:
        controller.tell(
            NoteKind.NEWS, f"{name} is now {value if name == setting.key else _value(controller, setting.key)}."
        )


def _value(controller: Controller, key: str) -> str:
    if key.endswith("timeControl"):
        return str(conditions.time_control_of(controller.config) or "null")
    value: Any = dump_config(controller.config)
    for step in key.split("."):
        value = value[step]
    return ("on" if value else "off") if isinstance(value, bool) else inline(value)


def _read(name: str, setting: Setting, text: str) -> object:
    if setting.words:
        return setting.words[complete(text, list(setting.words), f"value of {name}")]
    if name == "mode":
        return _read_mode(*text.split())
    if name == "name":
        return text
    if text[0] not in "[{\"'":
        return read_word(text)
    mistakes = Mistakes()
    node = read_yaml(text, Place(f":set {name}"), mistakes)
    mistakes.raise_any()
    return node.plain()


def _read_mode(word: str, *values: str) -> dict[str, object]:
    mode = TimeMode(complete(word, list(TimeMode), "playing mode"))
    usage = _MODE_ARGUMENTS[mode]
    if len(values) not in (len(usage.partition("[")[0].split()), len(usage.split())):
        raise InputError(f"write :set mode {mode} {usage}".strip())
    keys = ("moves", "seconds", "nextMoves", "nextSeconds") if mode is TimeMode.TOURNAMENT else ("seconds", "increment")
    return {"mode": mode.value} | {
        key: parse_count(value, "the number of moves") if key.lower().endswith("moves") else parse_duration(value)
        for key, value in zip(keys, values, strict=False)
    }


def _set_clocks(controller: Controller, text: str) -> None:
    readings = [parse_duration(word) for word in text.split()]
    if len(readings) != 2:
        raise InputError(f"give both clocks, {controller.game.side_names[True]}'s first, as in :set clocks 5:00 3:00")
    controller.interrupt()
    for (side, clock), wanted in zip(controller.clocks().items(), readings, strict=True):
        extra = clock.remaining - wanted if clock.time_control.forfeits else wanted - clock.elapsed
        controller.record.handicaps[side] = controller.record.handicaps.get(side, 0.0) + extra
    controller.keep()
    controller.tell(NoteKind.NEWS, views.clocks_text(controller).replace("\n", ". "))


SET = PlayCommand("set", "[NAME VALUE]", "Change a setting, or list them.", set_option)

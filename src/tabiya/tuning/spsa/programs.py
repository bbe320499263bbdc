"""An outside program's options as SPSA's parameters."""

import math
from contextlib import closing, suppress
from typing import Any

from tabiya.config.loading.loader import with_overrides
from tabiya.config.loading.parameters import canonical_path
from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.config.models.tuning import OptionRange, SpsaSchedule, TuningMethod, TuningOptions
from tabiya.players.outside.options import DeclaredOption, UnsupportedSetting, find_option
from tabiya.players.outside.searcher import OutsideSearcher
from tabiya.support.errors import InputError
from tabiya.tuning.spsa.openbench import read_list

_RESOURCES = ("hash", "threads", "memory", "cores", "hashsize")
"""More of these is always better, so a prefix leaves them out."""


def with_options_spelt_out(config: Config) -> Config:
    """With each tuned option's start and range written in, from OpenBench's list or else as the program declares them.

    The session then holds all that the tuning depends on, and notices a change in either.
    """
    spsa = config.tuning.spsa
    if config.engine is None:
        if spsa.ranges or spsa.parameter_file:
            raise InputError("tuning.spsa: ranges and parameterFile are for an outside program's options; give engine")
        return config
    if config.tuning.method is not TuningMethod.SPSA:
        raise InputError(f"tuning.method: {config.tuning.method} needs Tabiya's own evaluation; for engine, use spsa")
    if spsa.schedule is not SpsaSchedule.OPEN_BENCH and any(each.rate for each in spsa.ranges.values()):
        raise InputError("tuning.spsa.ranges: a rate needs `schedule: openBench`")
    with closing(OutsideSearcher(config)) as program:
        declared = program.declared
    try:
        return with_overrides(config, _spelt_out(config, dict(config.engine.options), declared))
    except UnsupportedSetting as error:
        raise InputError(f"tuning: the program {config.program_name} cannot be tuned so: {error}") from None


def _spelt_out(config: Config, given: dict[str, Any], declared: list[DeclaredOption]) -> dict[str, Any]:
    spsa = config.tuning.spsa

    def spelt(by_name: dict[str, Any]) -> dict[str, Any]:
        return {find_option(name, declared).name: value for name, value in by_name.items()}

    listed = spelt(read_list(spsa.parameter_file)) if spsa.parameter_file else {}
    values = {name: entry.start for name, entry in listed.items()} | spelt(given)
    # One without room to move is set, and not tuned.
    listed = {name: entry for name, entry in listed.items() if entry.minimum < entry.maximum}
    sizes = {name: entry.perturbation for name, entry in listed.items()}
    ranges = {
        name: OptionRange(
            minimum=entry.minimum,
            maximum=entry.maximum,
            integer=entry.is_integer,
            rate=entry.rate if spsa.schedule is SpsaSchedule.OPEN_BENCH else None,
        )
        for name, entry in listed.items()
    }
    for name, own in spelt(spsa.ranges).items():
        ranges[name] = ranges.get(name, own).model_copy(update=own.model_dump(exclude_none=True))
    for name in _named(config, spelt(given), bool(ranges)):
        ranges.setdefault(find_option(name, declared).name, OptionRange())
    if not ranges:
        raise InputError(f"tuning.parameters: name the options to tune, as in {OPTIONS}.NAME")
    for path, size in spsa.perturbations.items():
        if (prefix := canonical_path(config, path, "tuning.spsa.perturbations")) in ("engine", OPTIONS):
            sizes |= dict.fromkeys(ranges, size)
        else:
            sizes |= spelt({prefix.removeprefix(f"{OPTIONS}."): size})
    for name, partial in ranges.items():
        option = find_option(name, declared)
        values[name], ranges[name] = _completed(option, values.get(name, option.default), partial)
    return {
        # Null removes the entries that were spelt in another way.
        "engine": {"options": dict.fromkeys(given) | values},
        "tuning": {
            "parameters": [f"{OPTIONS}.{name}" for name in ranges],
            "spsa": {
                "parameterFile": None,
                "ranges": dict.fromkeys(spsa.ranges) | ranges,
                "perturbations": dict.fromkeys(spsa.perturbations) | {f"{OPTIONS}.{n}": c for n, c in sizes.items()},
            },
        },
    }


def _named(config: Config, given: dict[str, Any], has_ranges: bool) -> list[str]:
    """Those in ``tuning.parameters``. A prefix means the options with ranges, or else the numbers in the file."""
    names = []
    for written in () if config.tuning.parameters == TuningOptions().parameters else config.tuning.parameters:
        path = canonical_path(config, written, "tuning.parameters")
        if path.startswith(f"{OPTIONS}."):
            names.append(path.removeprefix(f"{OPTIONS}."))
        elif path not in ("engine", OPTIONS):
            raise InputError(f"tuning.parameters: {path} is Tabiya's own; a program's are under {OPTIONS}")
        elif not has_ranges:
            names += [name for name, value in given.items() if type(value) in (int, float)]
            names = [name for name in names if name.lower() not in _RESOURCES]
    return names


def _completed(option: DeclaredOption, value: Any, given: OptionRange) -> tuple[float, OptionRange]:
    """Its start and its whole range, once it is certain that the program takes every value in that."""
    name, start = option.name, math.nan
    with suppress(ValueError):
        start = float(value)
    if option.kind not in ("spin", "string") or not math.isfinite(start):
        raise UnsupportedSetting(
            f"its option {name} is a {option.kind} whose value is {value!r}, and only numbers can be tuned"
        )
    low = option.minimum if given.minimum is None else given.minimum
    high = option.maximum if given.maximum is None else given.maximum
    if not math.isfinite(high - low):
        raise UnsupportedSetting(
            f"it declares no range for {name}; give tuning.spsa.ranges.{name} a minimum and a maximum"
        )
    if option.kind == "spin" and given.integer is False:
        raise UnsupportedSetting(f"its option {name} takes only whole numbers")
    if is_integer := option.kind == "spin" or bool(given.integer):
        start, low, high = round(start), math.ceil(low), math.floor(high)
    if not (low <= start <= high and low < high):
        raise UnsupportedSetting(f"{name} starts at {start:g}, and needs a range around that, not {low:g} to {high:g}")
    for end in (low, high):
        option.spell(end)
    return start, OptionRange(minimum=low, maximum=high, integer=is_integer, rate=given.rate)

"""From `tuning.parameters` to the numbers that are tuned."""

import logging
from collections.abc import Callable

from tabiya.config.loading.parameters import Parameter, canonical_path, parameters
from tabiya.config.models.root import Config
from tabiya.support.errors import InputError

_SOURCE = "tuning.parameters"
EVALUATION = "evaluationOptions"
TUNABLE_SECTIONS = (EVALUATION, "searchOptions")
_WEIGHTS, _CUSTOM = f"{EVALUATION}.criteriaWeights", f"{EVALUATION}.customCriteria"
_LOG = logging.getLogger(__name__)


def select(config: Config, suits: Callable[[Parameter, bool], bool], refusal: str) -> list[Parameter]:
    """``suits`` is asked about each number, and told whether it was named itself rather than by a prefix."""
    chosen: dict[str, Parameter] = {}
    for written in config.tuning.parameters:
        prefix = canonical_path(config, written, _SOURCE)
        if prefix.partition(".")[0] not in TUNABLE_SECTIONS:
            raise InputError(f"{_SOURCE}: {prefix} is not under {' or '.join(TUNABLE_SECTIONS)}")
        found = parameters(config, prefix, _SOURCE)
        if not found:
            raise InputError(f"{_SOURCE}: there is no number at {prefix}; switch it on or give it starting values")
        suited = {each.path: each for each in found if suits(each, each.path == prefix)}
        if not suited:
            raise InputError(f"{_SOURCE}: {prefix} {refusal}")
        if not config.tuning.new_criteria:
            suited = {path: each for path, each in suited.items() if path == prefix or not _is_off(each)}
        chosen |= suited
    if not chosen:
        raise InputError(f"{_SOURCE}: every weight there is 0, and tuning.newCriteria leaves those off")
    return list(chosen.values())


def _is_off(parameter: Parameter) -> bool:
    is_custom_weight = is_under(parameter.path, _CUSTOM) and parameter.path.endswith(".weight")
    return parameter.value == 0 and (is_custom_weight or is_under(parameter.path, _WEIGHTS))


def announce_new_criteria(config: Config) -> None:
    """Someone who asks for ``criteriaWeights`` may mean only the criteria that they use."""
    prefixes = [canonical_path(config, written, _SOURCE) for written in config.tuning.parameters]
    off = [each.path for each in parameters(config, EVALUATION) if _is_off(each) and is_under(each.path, *prefixes)]
    names = [path.split(".")[2] for path in off if path not in prefixes]
    if config.evaluation_options.piece_square_tables is None:
        names = [name for name in names if name != "pieceSquareValue"]
    if names and config.tuning.new_criteria and config.tuning.uses_parameters:
        _LOG.warning(
            "%s takes weights that are 0, so the tuning may switch these criteria on, which slows the search: %s. "
            "Set tuning.newCriteria to false to leave them off.",
            *(_SOURCE, ", ".join(names)),
        )


def is_under(path: str, *prefixes: str) -> bool:
    return any(path == prefix or path.startswith(f"{prefix}.") for prefix in prefixes)


def significant(value: float, digits: int = 5) -> float:
    """Short enough to read. Adding zero turns -0.0 into 0.0."""
    return float(f"{value:.{digits}g}") + 0.0

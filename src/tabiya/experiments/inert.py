"""Keys that can change no game of a configuration, so that varying them would only measure chance."""

from collections.abc import Iterable, Mapping

from tabiya.config.loading.loader import dump_config
from tabiya.config.models.root import Config
from tabiya.experiments.changes import differences
from tabiya.support.errors import InputError

_EVALUATION, _SEARCH = "evaluationOptions", "searchOptions"
_NOT_OF_GAMES = ("play", "ioOptions.uiOptions", "ioOptions.maximumPGNNames")


def inert_keys(config: Config) -> dict[str, str]:
    """Each with the reason. A key stands also for all below it."""
    keys = dict.fromkeys(_NOT_OF_GAMES, "it bears only on what is shown, or on `play`")
    keys[f"{_SEARCH}.usePondering"] = "Tabiya does not ponder in a batch"
    control = config.search_options.time_control
    if config.engine and not (control and control.forfeits):
        keys["engine.ponder"] = "there is no running clock"
    return keys if config.engine else keys | _of_evaluation(config) | _of_search(config)


def _of_evaluation(config: Config) -> dict[str, str]:
    evaluation, keys = config.evaluation_options, {}
    own_sections = {"pieceSquareValue": "pieceSquareTables", "network": "network"}
    for name, weight in evaluation.criteria_weights.model_dump().items():
        if not weight:
            section = own_sections.get(name, f"criteriaParameters.{name}")
            keys[f"{_EVALUATION}.{section}"] = f"{_EVALUATION}.criteriaWeights.{name} is 0"
    for name, criterion in evaluation.custom_criteria.items():
        if criterion and not criterion.weight:
            path = f"{_EVALUATION}.customCriteria.{name}"
            keys |= {f"{path}.{key}": f"{path}.weight is 0" for key in criterion.model_dump() if key != "weight"}
    return keys


def _of_search(config: Config) -> dict[str, str]:
    search, io = config.search_options, config.io_options
    is_limited = search.time_control is not None or search.node_budget is not None
    quiet_histories = search.history_heuristic or search.continuation_history or search.pawn_history
    conditions: list[tuple[bool, str, *tuple[str, ...]]] = [
        (search.time_control is None, "there is no timeControl", "timeManagement"),
        (is_limited, "a search that is limited by nodes or time always deepens", "iterativeDeepening"),
        (not is_limited and not search.iterative_deepening, "iterativeDeepening is off", "aspirationWindows"),
        (not io.pgn_options, "there is no book", "standardOpeningOptions", "sortOnStandardOpeningMoveFrequency"),
        (search.null_move is None, "nullMove is off", "adaptiveNullMove"),
        (search.late_move_reductions is None, "lateMoveReductions is off", "hindsight"),
        (search.continuation_history is None, "continuationHistory is off", "transpositions.blamedMoves"),
        (not (search.history_heuristic or search.capture_history), "its histories are off", "historyAgeing"),
        (not (quiet_histories or search.capture_history), "every history is off", "surpriseBonus", "failLowBonus"),
    ]
    return {f"{_SEARCH}.{key}": why for holds, why, *keys in conditions if holds for key in keys}


def why_inert(path: str, inert: Mapping[str, str]) -> str | None:
    return next((why for key, why in inert.items() if f"{path}.".startswith(f"{key}.")), None)


def refuse_inert_differences(source: str, rivals: Iterable[tuple[Config, Config]], key: str = "") -> None:
    """Raise if the rivals differ at or below ``key``, but only where that can change nothing."""
    found = None
    for base, other in rivals:
        before = dump_config(base) | {"name": None}
        inert = inert_keys(other)
        for path, *_ in differences(before, dump_config(other) | {"name": None}):
            if not key or f"{path}.".startswith(f"{key}.") or f"{key}.".startswith(f"{path}."):
                if not (why := why_inert(max(path, key, key=len), inert)):
                    return
                found = key or path, why
    if found:
        raise InputError(f"{source}: {found[0]} can change nothing, since {found[1]}")

"""A tuning's result as a player: without the settings that only served the tuning."""

from collections.abc import Collection
from typing import Any

from tabiya.config.loading.loader import base_player, dump_config
from tabiya.config.models.engine import OPTIONS
from tabiya.config.models.root import Config
from tabiya.config.models.search import LIMITS

_RECIPE_SECTIONS = ("batch", "generation", "tuning")
_USUAL_MEGABYTES = 16


def player_data(start: Config, tuned: Config, chosen: Collection[str]) -> dict[str, Any]:
    """Those settings return to what the player had that the recipe extends, unless they are among the ``chosen``."""
    base = dump_config(base_player(start))
    data = {key: value for key, value in dump_config(tuned).items() if key not in _RECIPE_SECTIONS}
    data |= {key: base[key] for key in ("randomSeed", "maximumPlies")}
    data["name"] = f"{(base['name'] or tuned.program_name or 'tabiya').removesuffix('-tuned')[:190]}-tuned"
    data["ioOptions"]["persistence"] = base["ioOptions"]["persistence"] | {"filePath": None}
    data["ioOptions"]["uiOptions"]["verbosity"] = base["ioOptions"]["uiOptions"]["verbosity"]

    def is_tuned(key: str) -> bool:
        return any(f"{path}.".startswith(f"{key}.") for path in chosen)

    search, base_search = data["searchOptions"], base["searchOptions"]
    if not any(is_tuned(f"searchOptions.{key}") for key in LIMITS):
        search |= {key: base_search[key] for key in LIMITS}
    # A recipe cuts these to play many games at once. More than the base has is the player's own wish.
    if not is_tuned("searchOptions.threads"):
        search["threads"] = max(search["threads"], base_search["threads"])
    if (table := search["transpositions"]) and not is_tuned("searchOptions.transpositions.megabytes"):
        usual = (base_search["transpositions"] or {}).get("megabytes", _USUAL_MEGABYTES)
        table["megabytes"] = max(table["megabytes"], usual)
    if data["engine"] and not is_tuned(f"{OPTIONS}.Hash"):
        _restore_hash(data["engine"]["options"], (base["engine"] or {}).get("options", {}))
    return data


def _restore_hash(options: dict[str, Any], base_options: dict[str, Any]) -> None:
    size, usual = options.get("Hash"), base_options.get("Hash", _USUAL_MEGABYTES)
    if isinstance(size, int) and isinstance(usual, int) and size < usual:
        del options["Hash"]
        options |= {"Hash": usual} if "Hash" in base_options else {}

"""What the user may have meant by a key or a choice that does not exist."""

import difflib
from collections.abc import Iterable, Iterator, Mapping

from tabiya.config.loading.match_runners import advice_for
from tabiya.config.loading.nodes import KeyPath, dotted
from tabiya.config.loading.shapes import Key, either, find_key, keys_of, walk_keys
from tabiya.config.models.base import Section
from tabiya.config.models.engine import OutsideEngine
from tabiya.config.models.root import GAMES, model_for

_MOST_KEYS_LISTED, _MOST_KEYS_SUGGESTED = 12, 3


def suggest(word: str, names: Iterable[str]) -> str | None:
    """The name that the word most resembles, if any is close."""
    by_letters = {name.lower(): name for name in names}
    letters = word[:100].lower().replace("_", "").replace("-", "")
    close = difflib.get_close_matches(letters, by_letters, n=1, cutoff=0.7)
    close = close or [name for name in by_letters if len(letters) > 3 and letters in name]
    return by_letters[close[0]] if close else None


def why_unknown(game: str, path: KeyPath, section: type[Section], in_player: bool = False) -> str:
    """The message for the last key of ``path``, which ``section`` does not have."""
    word, names = str(path[-1]), list(keys_of(section))
    for other, _ in keys_in_other_games(game, path):
        return f"this key belongs to {other}, and this configuration's game is {game}"
    if word == "extends":
        return "extends belongs at the top of a file or of a player"
    if advice := advice_for(path, in_player):
        return f"unknown key; {advice}"
    if len(path) == 1:
        names += ["extends", *(keys_of(OutsideEngine) if in_player else ())]
    nearest = suggest(word, names)
    if meant := _keys_called(word, game, path[:-1], by_last_word=nearest is None or _ends_with(nearest, word)):
        if all(at[:-1] == path[:-1] for at in meant):
            return f"unknown key; did you mean {either(str(at[-1]) for at in meant)}?"
        return f"unknown key here; did you mean {either(map(dotted, meant))}?"
    if nearest:
        return f"unknown key; did you mean {nearest}?"
    if ":" in word:
        return "unknown key; a colon needs a space after it"
    listed = either(names) if len(names) <= _MOST_KEYS_LISTED else f"{', '.join(names[:_MOST_KEYS_LISTED])}, ..."
    return f"unknown key; expected {listed}"


def _keys_called(word: str, game: str, section: KeyPath, by_last_word: bool) -> list[KeyPath]:
    """The likeliest keys of that name: those below the section, and among those the least deep.

    Below the section, a key's last word is enough, as ``depth`` is for ``searchDepth``.
    """
    ranks: dict[KeyPath, tuple[bool, int, bool]] = {}
    for at, key in walk_keys(model_for(game)):
        is_below, is_exact = at[: len(section)] == section, word in (key.name, key.attribute)
        if is_exact or (by_last_word and is_below and _ends_with(key.name, word)):
            ranks[at] = (not is_below, len(at), not is_exact)
    best = [at for at, rank in ranks.items() if rank == min(ranks.values())]
    return best if len(best) <= _MOST_KEYS_SUGGESTED else []


def _ends_with(name: str, word: str) -> bool:
    return bool(word) and name.endswith(word[0].upper() + word[1:])


def how_to_scale(values: Mapping[str, object]) -> str:
    """For rank values that are given in pawns or centipawns."""
    numbers = {name: value for name, value in values.items() if isinstance(value, int | float) and 0 <= value < 1e9}
    largest = max([*numbers.values(), 1])
    scaled = ", ".join(f"{name}: {value / largest:.4g}" for name, value in numbers.items())
    return (
        f"only their ratios count, so divide them all by the largest{f', as in {{{scaled}}}' * (len(numbers) > 1)}. "
        "Piece-square tables share their unit: with those, scale them so that the pawn keeps its present value"
    )


def keys_in_other_games(game: str, path: KeyPath) -> Iterator[tuple[str, Key]]:
    """Each other game that has a key at this path, with that key."""
    for other in GAMES:
        section: type[Section] | None = model_for(other)
        key = None
        for step in path:
            key = find_key(section, str(step)) if section else None
            section = key.shape.section if key else None
        if key and other != game:
            yield other, key

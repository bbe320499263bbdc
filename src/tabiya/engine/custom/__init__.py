"""Criteria and search rules of the user's own: each is compiled alone, and the cached search calls it by address."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from tabiya.config.models.custom_rules import CustomRule
from tabiya.config.models.evaluation import CustomCriterion
from tabiya.config.models.root import Config
from tabiya.kernel.toolchain.library import Library
from tabiya.support.errors import InputError

if TYPE_CHECKING:
    from tabiya.engine.custom.compiler import UserFunction


class UserSource(NamedTuple):
    game: str
    path: str
    source: str
    function: str


_compiled: dict[Hashable, "UserFunction"] = {}
_compiling = threading.Lock()


def compile_criteria(config: Config, sources: Mapping[str, str]) -> list["UserFunction"]:
    """One for each active criterion. This runs the users' files."""
    from tabiya.engine.custom.criteria import Criterion, TableCriterion

    functions = []
    for name, options in config.evaluation_options.active_custom_criteria.items():
        origin = _origin(config, sources, "criterion", name, options)
        functions.append(_once(TableCriterion, origin, options.cells) if options.cells else _once(Criterion, origin))
    return functions


def compile_rules(config: Config, sources: Mapping[str, str]) -> list["UserFunction"]:
    """One for each active rule. Parameters are read as it runs, so another value needs no compiling."""
    from tabiya.engine.custom.rules import SearchRule

    functions = []
    for name, options in config.search_options.active_custom_rules.items():
        are_whole = tuple((parameter, options.is_whole(parameter)) for parameter in options.parameters)
        functions.append(_once(SearchRule, _origin(config, sources, "rule", name, options), options.hook, are_whole))
    return functions


def _origin(
    config: Config, sources: Mapping[str, str], noun: str, name: str, options: CustomCriterion | CustomRule
) -> UserSource:
    if name not in sources:
        raise InputError(f"{options.file_path}: the source of {noun} {name} was not kept with the configuration")
    return UserSource(str(config.game), str(options.file_path), sources[name], options.function or name)


def _once(kind: Callable[..., "UserFunction"], *arguments: Hashable) -> "UserFunction":
    key = (kind, *arguments)
    with _compiling:
        # A fault may have been that of one value of a parameter, so the next engine gets a fresh start.
        if key not in _compiled or _compiled[key].has_failed:
            _compiled[key] = kind(*arguments)
        return _compiled[key]


class Callback(Protocol):
    """Something outside the kernel that the kernel calls."""

    def raise_fault(self) -> None: ...


class _GuardedLibrary:
    def __init__(self, library: Library, functions: Sequence[Callback]) -> None:
        self._library, self._functions, self.manifest = library, functions, library.manifest

    def __getattr__(self, name: str) -> Callable[..., int]:
        export = getattr(self._library, name)

        def call(*arguments: Any) -> int:
            result: int = export(*arguments)
            for function in self._functions:
                function.raise_fault()
            return result

        setattr(self, name, call)
        return call


def guarded(library: Library, functions: Sequence[Callback]) -> Library:
    """The kernel cannot raise, so this library raises ``InputError`` after any call once a function has failed.

    It also keeps the functions alive while the kernel holds their addresses.
    """
    return cast(Library, _GuardedLibrary(library, functions)) if functions else library

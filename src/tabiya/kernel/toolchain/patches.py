"""Changes to Numba's internals, for the compiler's own process. They cannot be undone."""

import pkgutil
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from typing import Any

import numba

from tabiya.support.errors import TabiyaError


def internal(name: str) -> Any:
    """Something private to Numba, such as ``core.cgutils.get_item_pointer2``."""
    try:
        return pkgutil.resolve_name(f"numba.{name}")
    except (ImportError, AttributeError):
        raise TabiyaError(
            f"Numba {numba.__version__} has no numba.{name}, which the kernel's build relies on. "
            "Install a version of Numba that Tabiya's requirements allow."
        ) from None


def replace(name: str, replacement: Callable[..., Any]) -> None:
    """Fails if Numba no longer has the name, where a plain assignment would silently do nothing."""
    internal(name)
    owner, _, attribute = name.rpartition(".")
    setattr(internal(owner), attribute, replacement)


def collect_modules() -> list[Any]:
    """From now on, Numba puts its unoptimised LLVM modules in this list instead of making machine code of them."""
    internal("core.registry.cpu_target.target_context.refresh")()
    modules: list[Any] = []
    replace("core.codegen.CPUCodeLibrary.add_llvm_module", lambda _, module: modules.append(module))
    replace("core.codegen.CPUCodeLibrary.finalize", lambda library: setattr(library, "_finalized", True))
    replace("core.codegen.JITCPUCodegen.set_env", lambda *_: None)
    return modules


def drop_negative_indices() -> None:
    """Kernel code never counts from an array's end, and the test for it costs time at every access."""
    item_pointer = internal("core.cgutils.get_item_pointer2")
    replace(
        "core.cgutils.get_item_pointer2",
        lambda *arguments, **options: item_pointer(*arguments, **options | {"wraparound": False}),
    )
    replace("cpython.slicing.fix_index", lambda _builder, index, _size: index)


def keep_temporaries() -> None:
    """Numba's tidying removes a temporary that ``:=`` still needs; LLVM tidies them anyway."""
    replace("core.interpreter.Interpreter._remove_unused_temporaries", lambda _: None)


def describe_records_quickly() -> None:
    """Numba spells out every nested field for each overload that it rejects, which takes a tenth of its time."""
    replace("core.types.Record.__repr__", lambda record: record.name)


def explain_unknown_fields() -> None:
    """For a misspelt field, Numba raises a bare ``KeyError``, which names no line of kernel code."""
    field_type = internal("core.types.Record.typeof")

    def known_field_type(record: Any, field: str) -> Any:
        if field not in record.fields:
            raise numba.TypingError(f"{record} has no field {field!r}")
        return field_type(record, field)

    replace("core.types.Record.typeof", known_field_type)


def choose_assertions(keep: bool) -> None:
    """Kernel modules imported from now on keep or lose their ``assert`` statements and ``if __debug__:`` blocks.

    ``python -O`` would do the same, but would compile Numba's and NumPy's sources afresh too.
    """
    cached_code = SourceFileLoader.get_code

    def get_code(loader: Any, name: str) -> Any:
        if not name.startswith("tabiya.kernel."):
            return cached_code(loader, name)
        return compile(loader.get_data(loader.path), loader.path, "exec", dont_inherit=True, optimize=int(not keep))

    SourceFileLoader.get_code = get_code  # type: ignore[assignment]

"""Compiles one unit of the kernel, for one game, into one object file.

Left to itself, Numba optimises and assembles every function again inside each of its callers. Here it only writes
each function's LLVM code, and the whole program is optimised once. That changes Numba's behaviour for good, so this
module runs as a process of its own, which `cache.compile_unit` starts:

    python -m tabiya.kernel.toolchain.build GAME UNIT TRIPLE FILE [TRIPLE FILE ...]
"""

import gc
import re
import sys
import traceback
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core.errors import NumbaError

from tabiya.kernel.toolchain import checks, failures, jit, patches, processor
from tabiya.kernel.toolchain.cache import save
from tabiya.kernel.toolchain.symbols import undefined_symbols
from tabiya.support.errors import TabiyaError

_MAY_CALL = {"memcpy", "memmove", "memset", failures.REPORT_SYMBOL}

# LLVM's loader reserves one block for the whole object file, but forgets the table of outside addresses that it adds
# itself. This variable makes it reserve a writable page, in which that table fits.
_WRITABLE_PAGE = "@tabiya_writable_page = global i64 1"


def _c_wrappers() -> Any:
    context = patches.internal("core.registry.cpu_target.target_context")
    module = context.create_module("exports")
    for name, dispatcher in jit.EXPORTS.items():
        signature = jit.signature_of(dispatcher.py_func)
        dispatcher.get_call_template(signature.args, {})
        body = context.declare_function(module, dispatcher.overloads[signature.args].fndesc)
        wrapper = jit.symbol(module, name, len(signature.args))
        builder = ir.IRBuilder(wrapper.append_basic_block())
        arguments = [
            jit.from_word(builder, word, context.get_value_type(kind))
            for word, kind in zip(wrapper.args, signature.args, strict=True)
        ]
        status, result = context.call_conv.call_function(
            builder, body, signature.return_type, signature.args, arguments
        )
        word = jit.WORD(0) if signature.return_type == types.none else jit.to_word(builder, result)
        builder.ret(checks.mark_failure(builder, status, word))
    return llvm.parse_assembly(f"{module}\n{_WRITABLE_PAGE}")


def _source_name(symbol: str) -> str:
    """``chess.making.play`` for ``_ZN6tabiya6kernel5chess6making4playB3v42...``, for debuggers and profilers."""
    parts, rest = [], symbol.removeprefix("_ZN6tabiya6kernel")
    while length := re.match(r"\d+", rest):
        end = length.end() + int(length[0])
        parts.append(rest[length.end() : end])
        rest = rest[end:]
    return ".".join(parts) or symbol


def _link(program: Any, modules: list[Any]) -> None:
    for module in modules:
        program.link_in(module)
    for value in (*program.functions, *program.global_variables):
        if not value.is_declaration and not value.name.startswith("tabiya_"):
            value.linkage, value.name = "internal", _source_name(value.name)


def _optimise(program: Any, machine: Any) -> None:
    program.triple, program.data_layout = machine.triple, str(machine.target_data)
    # The first round removes Numba's scaffolding, so that the second can judge what is worth inlining.
    for level in (1,) if checks.enabled else (1, 3):
        options = llvm.create_pipeline_tuning_options(speed_level=level)
        options.loop_unrolling = False
        builder = llvm.create_pass_builder(machine, options)
        builder.getModulePassManager().run(program, builder)
    needed = {function.name for function in program.functions if function.is_declaration}
    if foreign := {name for name in needed - _MAY_CALL if not name.startswith("llvm.")}:
        raise TabiyaError(f"kernel code must not raise, allocate or call Python, but it needs {sorted(foreign)}")


def _translate(game: str, unit: str) -> tuple[Any, dict[str, Any]]:
    """The unit as one unoptimised LLVM module, and its manifest."""
    modules = patches.collect_modules()
    patches.drop_negative_indices()
    patches.keep_temporaries()
    patches.describe_records_quickly()
    patches.explain_unknown_fields()
    patches.choose_assertions(keep=failures.is_checked())
    if failures.is_checked():
        checks.enable()
    # This binds the game-independent code, which imports the contract in rules.pyi, to one game.
    sys.modules["tabiya.kernel.rules"] = import_module(f"tabiya.kernel.{game}.rules")
    entries = import_module(f"tabiya.kernel.{unit}.entries")
    program = _c_wrappers()
    _link(program, modules)
    exports = {name: dispatcher.py_func.__code__.co_argcount for name, dispatcher in jit.EXPORTS.items()}
    return program, {**entries.manifest(), "exports": exports, "sites": list(checks.SITES)}


def build(game: str, unit: str, paths: Mapping[str, Path]) -> None:
    """Writes a file for each of LLVM's triples. Numba's part, which takes most of the time, is done once for all."""
    translated, manifest = _translate(game, unit)
    for triple, path in paths.items():
        program, machine = translated.clone(), processor.target_machine(triple)
        _optimise(program, machine)
        code = machine.emit_object(program)
        save(path, {**manifest, "imports": undefined_symbols(code)}, code)


def _explain(error: Exception) -> str:
    if isinstance(error, TabiyaError | OSError):
        return str(error)
    if isinstance(error, NumbaError):
        return jit.with_record_names(re.sub(r"(?m)^(Failed in nopython mode|During: Pass ).*\n?", "", str(error)))
    # Of a traceback through Numba, only the last of its frames says anything.
    report = traceback.TracebackException.from_exception(error)
    report.stack[:-1] = [frame for frame in report.stack[:-1] if "numba" not in Path(frame.filename).parts]
    return "".join(report.format())


if __name__ == "__main__":
    gc.disable()  # Nearly all that Numba allocates lives to the end, so collecting would only cost time.
    game, unit, *targets = sys.argv[1:]
    try:
        build(game, unit, {triple: Path(file) for triple, file in zip(targets[::2], targets[1::2], strict=True)})
    except Exception as error:
        sys.exit(_explain(error))

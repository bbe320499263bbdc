"""The processor and the system that the kernel is compiled for."""

import os
from functools import cache
from typing import Any

import llvmlite.binding as llvm

GENERIC = ("generic", "")

# These have PEXT, but in microcode that is slower than the fallback.
_SLOW_PEXT = ("bdver4", "znver1", "znver2")


def describe() -> tuple[str, str]:
    """The processor's name and features. ``TABIYA_CPU=generic`` asks for code that runs on any of its family."""
    return GENERIC if os.environ.get("TABIYA_CPU") == "generic" else _host()


@cache
def _host() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return GENERIC


def has_avx2() -> bool:
    return "+avx2" in describe()[1].split(",")


def has_avx512() -> bool:
    """With its operations on 16-bit lanes."""
    return "+avx512bw" in describe()[1].split(",")


def can_compress_bytes() -> bool:
    return "+avx512vbmi2" in describe()[1].split(",")


def has_fast_pext() -> bool:
    name, features = describe()
    return "+bmi2" in features.split(",") and name not in _SLOW_PEXT


def host_triple() -> str:
    """LLVM's name for this architecture and operating system, such as ``x86_64-pc-windows-msvc``."""
    return str(llvm.get_process_triple())


def target_machine(triple: str) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    name, features = describe()
    # The small code model is the fastest. It needs code and data within 2 GB of each other, which `library` ensures.
    # Other processors keep LLVM's defaults for a JIT, as Numba does.
    model = {"reloc": "pic", "codemodel": "small"} if triple.startswith("x86_64") else {}
    if model and "windows" in triple:
        triple += "-elf"  # LLVM's loader takes ELF files there too, and not Windows's own kind.
    return llvm.Target.from_triple(triple).create_target_machine(cpu=name, features=features, opt=3, jit=True, **model)

"""``TABIYA_KERNEL=checked``, as the calling process sees it: a check that fails in the kernel becomes an error.

The failing code reports its site through a callback and returns, and so does each of its callers. `checks` writes
that code, and the manifest lists the sites.
"""

import ctypes
import linecache
import os
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tabiya.support.errors import InputError, TabiyaError

REPORT_SYMBOL = "tabiya_report_failure"
FAILED = -0x7AB1_7AFA_11ED_C0DE
"""What an exported function returns after a failure. No real result is likely ever to be this."""
PACKAGE_PARENT = Path(__file__).parents[3]
"""Sites name their files from here, so that one compiled kernel serves every copy of the sources."""

_MOST_CALLERS = 8


class KernelFailure(TabiyaError):
    """A bounds check or an assertion failed, which is a fault in Tabiya. The engine that met it is unusable."""


class Site(NamedTuple):
    file: str
    line: int
    function: str
    message: str
    """Each ``{}`` stands for a value reported. It is empty where the site is a call that passes a failure on."""


def is_checked() -> bool:
    choice = os.environ.get("TABIYA_KERNEL") or "normal"
    if choice not in ("normal", "checked"):
        raise InputError(f"the environment variable TABIYA_KERNEL must be checked or normal, not {choice!r}")
    return choice == "checked"


class _Reports(threading.local):
    def __init__(self) -> None:
        self.pending: list[tuple[int, ...]] = []
        """A site's number and two values, for the check that failed and then for each caller."""


_reports = _Reports()
_callback = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 3)(lambda *report: _reports.pending.append(report))
REPORT_ADDRESS = ctypes.cast(_callback, ctypes.c_void_p).value


def raise_reported(sites: Sequence[Site]) -> None:
    """Raises `KernelFailure` if this thread's last call into the kernel failed."""
    reports, _reports.pending = _reports.pending, []
    if not reports:
        return
    failed, *callers = (sites[report[0]] for report in reports)
    message = failed.message
    for value in reports[0][1:]:
        message = message.replace("{}", str(value), 1)
    lines = [f"a check failed in the kernel: {message}", _place("at", failed)]
    lines += [_place("called from", site) for site in callers[:_MOST_CALLERS]]
    if len(callers) > _MOST_CALLERS:
        lines.append(f"  and {len(callers) - _MOST_CALLERS} more calls")
    raise KernelFailure("\n".join(lines))


def _place(label: str, site: Site) -> str:
    source = linecache.getline(str(PACKAGE_PARENT / site.file), site.line).strip()
    return f"  {label} {site.file}:{site.line}, in {site.function}\n      {source}"

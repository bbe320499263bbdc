"""Windows has no process groups to kill. It has job objects, which can end their processes when they are closed."""

import ctypes
import sys
from ctypes import wintypes
from functools import cache

assert sys.platform == "win32"

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000
_SET_QUOTA_AND_TERMINATE = 0x0100 | 0x0001

_kernel32 = ctypes.WinDLL("kernel32")
_kernel32.CreateJobObjectW.restype = _kernel32.OpenProcess.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 64-bit Windows, of which we set only the flags."""

    _fields_ = (("times", ctypes.c_int64 * 2), ("flags", wintypes.DWORD), ("rest", ctypes.c_int64 * 15))


@cache
def _job() -> wintypes.HANDLE:
    """We hold its only handle, and never close it: Windows does, however this process ends."""
    job, limits = wintypes.HANDLE(_kernel32.CreateJobObjectW(None, None)), _Limits(flags=_KILL_ON_JOB_CLOSE)
    _kernel32.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits))
    return job


def end_with_this_process(pid: int) -> None:
    """That process, and all that it starts from now on. It is no error if the process has ended already."""
    if process := wintypes.HANDLE(_kernel32.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid)):
        _kernel32.AssignProcessToJobObject(_job(), process)
        _kernel32.CloseHandle(process)

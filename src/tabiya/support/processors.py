"""How many processors this process may keep busy."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MEMBERSHIPS = Path("/proc/self/cgroup")
_CONTROL_GROUPS = Path("/sys/fs/cgroup")


def processor_count() -> int:
    """The fewest that the machine, the process's affinity and any container's quota allow, rounded up."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *map(math.ceil, _quotas())])


def _quotas() -> Iterator[float]:
    """Linux's limits on processor time, in processors. A control group is also bound by each group above it.

    A container may see its own group as the root, so that some of the groups named have no folder.
    """
    try:
        memberships = os.fsdecode(_MEMBERSHIPS.read_bytes()).splitlines()
    except OSError:
        return
    for membership in memberships:
        controllers, _, name = membership.partition(":")[2].partition(":")
        if not controllers:  # cgroup v2
            root, files = _CONTROL_GROUPS, ["cpu.max"]
        elif "cpu" in controllers.split(","):  # cgroup v1
            root, files = _CONTROL_GROUPS / "cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = PurePosixPath(name.lstrip("/"))
        for each in (group, *group.parents):
            with suppress(OSError, ValueError):  # No limit is "max" in v2, and -1 in v1.
                quota, period = (int(word) for file in files for word in (root / each / file).read_bytes().split())
                if quota > 0:
                    yield quota / period

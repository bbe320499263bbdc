"""Keeps a worker on processors of its own. The programs that it starts inherit them."""

from collections.abc import Collection


def pin(pid: int, place: int, workers: int, wanted: Collection[int] | None) -> str | None:
    """Give the worker at this ``place`` its share of the ``wanted`` processors, or of all. Returns why it cannot."""
    import psutil

    if not hasattr(psutil.Process, "cpu_affinity"):
        return "this system has no processor affinity"
    usable = [each for each in psutil.Process().cpu_affinity() if wanted is None or each in wanted]
    if len(usable) < workers:
        return f"{workers} workers cannot share out {len(usable)} usable processors"
    try:
        # Linux numbers a core's second thread after all the first ones, so a stride tends to keep the two together.
        psutil.Process(pid).cpu_affinity(usable[place::workers][: len(usable) // workers])
    except (psutil.Error, OSError) as error:
        return f"the system refuses: {error}"
    return None

"""How many processors this process may keep busy."""


def processor_count() -> int:
    """The fewest that the machine, the process's affinity and a container's quota allow."""
    import loky  # Slow to import, and most commands never ask.

    return int(loky.cpu_count())

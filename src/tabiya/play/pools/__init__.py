"""Workers that play jobs, on this machine or on a Dask cluster."""

from tabiya.play.pools.base import Pool
from tabiya.play.pools.local import LocalPool
from tabiya.support.errors import InputError, argument

__all__ = ["Pool", "open_pool"]


def open_pool(game: str, workers: int | None = None, scheduler: str | None = None) -> Pool:
    """Use it in a ``with`` block, for as many batches as you like. By default, one worker for each processor."""
    if workers is not None and workers < 1:
        raise InputError(f"{argument('workers')} must be at least 1, not {workers}")
    if scheduler is None:
        return LocalPool(game, workers)
    try:
        from tabiya.play.pools.cluster import ClusterPool
    except ModuleNotFoundError as error:
        raise InputError(f"{argument('scheduler')} needs Dask ({error}): pip install 'tabiya[cluster]'") from None
    return ClusterPool(game, scheduler, workers)

"""What local workers and Dask workers both do with a job."""

from collections.abc import Callable

from tabiya.play.generators.kernel import KernelGenerator
from tabiya.play.generators.outside import OutsideGenerator
from tabiya.play.jobs import AnyJob, Event, Job, Result
from tabiya.play.referee import Referee
from tabiya.players.seating import Seating


def perform(
    job: AnyJob,
    seating: Seating,
    tell: Callable[[Event], None],
    patience: float,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Result | None:
    """None if it was cancelled."""
    if isinstance(job, Job):
        return Referee(job, seating, tell, patience).play(is_cancelled)
    return (KernelGenerator if job.player.program is None else OutsideGenerator)(job, seating).play(is_cancelled)

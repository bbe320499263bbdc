"""How many games can be played at once without taking time from each other's clocks."""

from tabiya.config.models.root import Config
from tabiya.config.models.time_control import TimeMode
from tabiya.experiments.design import draw_up
from tabiya.support.processors import processor_count

_THREAD_OPTIONS = ("threads", "cores")


def default_workers(config: Config, scheduler: str | None) -> int | None:
    """None leaves it to the pool, which has one for each processor."""
    if scheduler is not None:
        return None
    players = draw_up(config).players.values()
    controls = (each.search_options.time_control for each in players if each.search_options.runs_in_real_time)
    if not any(control and control.mode is not TimeMode.INFINITE for control in controls):
        return None
    sides = 2 if any(each.engine and each.engine.ponder for each in players) else 1
    return max(1, processor_count() // (sides * max(map(_threads, players))))


def _threads(player: Config) -> int:
    if player.engine is None:
        return player.search_options.threads
    given = (str(value) for name, value in player.engine.options.items() if name.lower() in _THREAD_OPTIONS)
    return max([1, *(int(text) for text in given if text.isdecimal())])

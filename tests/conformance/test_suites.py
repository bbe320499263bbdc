import pytest

from tabiya.analysis.suite_tasks import read_tasks
from tabiya.games import get_game
from tests.support import public_data


@pytest.mark.parametrize(
    ("name", "game", "count"),
    [
        ("suites/wacnew.epd", "chess", 300),
        ("suites/eet.epd", "chess", 100),
        ("suites/bk.epd", "chess", 24),
        ("suites/bratko-kopec.epd", "chess", 24),
        ("suites/zugzwang.epd", "chess", 30),
        ("problems/mates2000.epd", "chess", 2000),
        ("xiangqi/mates.epd", "xiangqi", 45),
    ],
)
def test_every_line_of_a_public_suite_is_a_task(name, game, count):
    tasks, skipped = read_tasks(public_data(name), get_game(game))
    assert (len(tasks), skipped) == (count, [])


def test_the_strategic_test_suite_is_worth_ten_points_a_position():
    tasks, _ = read_tasks(public_data("suites/STS1-STS15_LAN_v3.epd"), get_game("chess"))
    assert [max(task.points.values()) for task in tasks] == [10] * 1500
    assert {move.uci(): points for move, points in tasks[0].points.items()} == {
        "f4f5": 10, "d4e5": 2, "d4f2": 3, "f3g4": 2,
    }  # fmt: skip

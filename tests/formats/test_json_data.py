from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import pytest

from tabiya.formats.json_data import json_of, json_value
from tabiya.games import get_game


class Side(Enum):
    WHITE = "white"


class Effort(NamedTuple):
    nodes_per_move: int


@dataclass
class Result:
    first_side: Side
    efforts: dict

    @property
    def player_count(self):
        return len(self.efforts)


def test_fields_become_camel_case_and_users_keys_stay():
    result = Result(Side.WHITE, {"my_player": (Effort(3),)})
    assert json_of(result) == {"firstSide": "white", "efforts": {"my_player": [{"nodesPerMove": 3}]}}
    assert json_of(result, "player_count", next_side=Side.WHITE) == {"playerCount": 1, "nextSide": "white"}


@pytest.mark.parametrize(("game", "move"), [("chess", "a7a8q"), ("xiangqi", "h2e2")])
def test_a_move_is_its_coordinates(game, move):
    assert json_value([get_game(game).move_from_uci(move)]) == [move]

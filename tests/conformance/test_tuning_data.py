"""Labelled positions that other tuners use."""

from itertools import islice

import pytest

import tabiya
from tests.support import public_data


@pytest.mark.parametrize("name", ["lichess-test.book", "zurichess-style-1000.epd"])
def test_real_games_put_equal_pieces_in_order(name, tmp_path):
    data = tmp_path / name
    with public_data(f"tuning/{name}").open(encoding="utf-8") as lines:
        data.write_text("".join(islice(lines, 8000)), encoding="utf-8")
    pieces = ("pawn", "knight", "rook", "queen")
    config = tabiya.load_config(
        "classic",
        {
            "randomSeed": 1,
            "ioOptions.pgnOptions": None,
            "evaluationOptions.rankValues": dict.fromkeys(("bishop", *pieces[1:]), 0.3),
            "tuning": {"data": [str(data)], "confirm": None},
        },
    )
    result = tabiya.tune(config, session=tmp_path / "a.tabiya")
    values = [getattr(result.config.evaluation_options.rank_values, piece) for piece in pieces]
    means = [value.middle_game + value.end_game for value in values]
    assert means == sorted(set(means))
    assert result.rounds[0].loss_after < result.rounds[0].loss_before

import pytest

from tabiya.config.loading.loader import load_config, with_overrides
from tabiya.config.loading.parameters import parameters
from tabiya.config.loading.players import resolve_player
from tabiya.support.errors import InputError
from tabiya.tuning.texel.tables import SquareTables

PAWNS = "evaluationOptions.pieceSquareTables.middleGame.pawn"


@pytest.mark.parametrize(
    ("preset", "length", "square", "index"),
    [
        ("classic", 32, "a7", 24),
        ("classic", 32, "g2", 5),
        ("classic", 64, "g2", 14),
        ("abyss", 50, "e6", 34),
        ("abyss", 90, "i0", 8),
    ],
)
def test_a_cell_is_named_by_its_square(preset, length, square, index):
    start = load_config(preset, {PAWNS: [0.5] * length})
    expected = with_overrides(start, {f"{PAWNS}.{index}": 0.25})
    assert with_overrides(start, {f"{PAWNS}.{square}": 0.25}) == expected
    assert [each.path for each in parameters(start, f"{PAWNS}.{square}")] == [f"{PAWNS}.{index}"]
    assert with_overrides(start, {SquareTables(start).by_square(f"{PAWNS}.{index}"): 0.25}) == expected
    batch = with_overrides(start, {"batch.players": {"a": {f"{PAWNS}.{square}": 0.25}}})
    assert resolve_player(batch, "a").evaluation_options == expected.evaluation_options


@pytest.mark.parametrize("square", ["i1", "a0", "a9"])
def test_a_square_off_the_board_is_refused(square):
    with pytest.raises(InputError, match="no such square"):
        load_config("classic", {f"{PAWNS}.{square}": 0.25})
